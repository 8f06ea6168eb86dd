"""The MaxEnt likelihood of overt forms, and its exact gradient, from passes over the lattices."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stressdsl.array_types import Floats, Places
from stressdsl.engine.settings import EncodedPattern
from stressdsl.lattice.lattices import Labels, Lattices
from stressdsl.lattice.trellis import Merged, Part, trellis_of


class Datum(NamedTuple):
    """An overt form of a word, and how often it was observed."""

    word: int
    form: Labels
    tokens: float


class Likelihood:
    """The trellis has a part for each word that is heard, then one for the parses of each datum."""

    def __init__(self, lattices: Lattices, data: Sequence[Datum]):
        self.lattices, self.vectors = lattices, lattices.vectors
        words = self._take(data, lattices.word_count)
        parts = [Part(word) for word in words] + [Part(d.word, [d.form], among=True) for d in data]
        self.trellis = trellis_of(lattices, parts)
        self.is_concave = bool((self.trellis.path_counts()[self.words :] == 1).all())
        self.tells_apart = self.vectors[np.unique(self.trellis.kind)].any(axis=0)

    def _take(self, data: Sequence[Datum], word_count: int) -> Places:
        """Notes all that follows from the data alone. Returns the words that are heard."""
        self.data, self._word_count = data, word_count
        words, self.word_part = np.unique([datum.word for datum in data], return_inverse=True)
        self.words = len(words)
        self.tokens = np.array([datum.tokens for datum in data])
        totals = np.bincount(self.word_part, self.tokens)
        self.shares = self.tokens / totals[self.word_part]
        self.amounts = np.r_[totals, -self.tokens]
        self.is_categorical = len(data) == self.words
        self.ceiling = float(self.tokens @ np.log(self.shares))  # if every share were matched
        return words

    def with_data(self, data: Sequence[Datum]) -> Likelihood:
        return Likelihood(self.lattices, data)

    @cached_property
    def merged(self) -> Merged:
        return self.trellis.merged()

    def costs(self, weights: Floats) -> Floats:
        return (self.vectors @ weights)[self.trellis.kind]

    def _by_datum(self, log_masses: Floats) -> Floats:
        return np.minimum(log_masses[self.words : self.trellis.parts] - log_masses[self.word_part], 0)

    def log_probabilities(self, weights: Floats) -> Floats:
        return self._by_datum(self.trellis.log_masses(self.costs(weights)))

    def value(self, weights: Floats) -> float:
        return float(self.tokens @ self.log_probabilities(weights))

    def with_gradient(self, weights: Floats) -> tuple[float, Floats]:
        """The gradient is the violations expected of all candidates less those expected of the parses."""
        costs = self.costs(weights)
        log_masses = self.trellis.log_masses(costs)
        flows = self.trellis.flows(costs, log_masses, self.amounts)
        return float(self.tokens @ self._by_datum(log_masses)), self.violations(flows)

    def information(self, weights: Floats) -> Floats:
        """The observed information, or negative Hessian: the covariance of the violations of all candidates,
        less that of the observed parses.

        A path's deviation from the mean is a sum of uncorrelated steps, one for each arc, so the covariance
        is a sum over arcs.
        """
        trellis, costs = self.trellis, self.costs(weights)
        log_masses = trellis.log_masses(costs)
        flows = trellis.flows(costs, log_masses, self.amounts)
        chances = np.exp(log_masses[trellis.target] - costs - log_masses[trellis.source])
        expected = np.zeros((trellis.size, len(weights)))  # from each node to the end
        information = np.zeros((len(weights), len(weights)))
        for arcs, nodes, starts, target in reversed(trellis.layers):
            through = self.vectors[trellis.kind[arcs]] + expected[target]
            expected[nodes] = np.add.reduceat(chances[arcs, None] * through, starts)
            steps = through - expected[trellis.source[arcs]]
            information += steps.T @ (flows[arcs, None] * steps)
        return information

    def violations(self, flows: Floats) -> Floats:
        return np.bincount(self.trellis.kind, flows, len(self.vectors)) @ self.vectors

    def language(self) -> EncodedPattern:
        by_word: list[list[tuple[Labels, float]]] = [[] for _ in range(self._word_count)]
        for datum, share in zip(self.data, self.shares.tolist(), strict=True):
            by_word[datum.word].append((datum.form, share))
        return tuple(map(tuple, by_word))
