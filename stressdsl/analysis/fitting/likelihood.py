"""The MaxEnt likelihood of overt forms, and its exact gradient, from passes over the lattices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stressdsl.array_types import Floats, Places
from stressdsl.engine.settings import EncodedPattern
from stressdsl.lattice.lattices import Labels, Lattices
from stressdsl.lattice.listing import in_one_step
from stressdsl.lattice.trellis import Merged, padded, trellis_of_data


class Datum(NamedTuple):
    """An overt form of a word, and how often it was observed."""

    word: int
    form: Labels
    tokens: float


LARGE = 100_000  # arcs, from which it pays to list the candidates, and to begin with a sample of the words
ARCS_AT_ONCE = 8_000


class Likelihood:
    """The trellis has a part for each word that is heard, then one for the parses of each datum."""

    def __init__(self, lattices: Lattices, data: Sequence[Datum]):
        words, forms, tokens = zip(*data, strict=True)
        if len(lattices.kind) > LARGE and (listed := in_one_step(lattices)):
            lattices, labels = listed.lattices, listed.labels(forms)[:, None]
        else:
            labels = padded(forms)
        self._set(lattices, np.array(words), labels, np.array(tokens, float))

    def _set(self, lattices: Lattices, words: Places, labels: Places, tokens: Floats) -> None:
        heard = self._take(lattices, words, labels, tokens)
        self.trellis = trellis_of_data(lattices, heard, words, labels)
        self.is_concave = bool((self.trellis.path_counts()[self.words :] == 1).all())
        is_used = np.bincount(self.trellis.kind, minlength=len(self.vectors)) > 0
        self.tells_apart = np.asarray((self.vectors != 0)[is_used].any(axis=0))

    def _take(self, lattices: Lattices, words: Places, labels: Places, tokens: Floats) -> Places:
        """Notes all that follows from the data alone. Returns the words that are heard."""
        self.lattices, self.vectors, self._words, self._labels = lattices, lattices.vectors, words, labels
        heard, self.word_part = np.unique(words, return_inverse=True)
        self.words, self.tokens = len(heard), tokens
        totals = np.bincount(self.word_part, self.tokens)
        self.shares = self.tokens / totals[self.word_part]
        self.amounts = np.r_[totals, -self.tokens]
        self.is_categorical = len(tokens) == self.words
        self.ceiling = float(self.tokens @ np.log(self.shares))  # if every share were matched
        return heard

    def recounted(self, tokens: Floats, vectors: Floats | None = None) -> Likelihood:
        """With these tokens for its data, and without the data that have none. It may take other vectors."""
        other, kept = object.__new__(Likelihood), tokens > 0
        lattices = self.lattices if vectors is None else replace(self.lattices, vectors=vectors)
        other._set(lattices, self._words[kept], self._labels[kept], tokens[kept])
        return other

    @property
    def is_large(self) -> bool:
        return len(self.trellis.kind) > LARGE / 2

    def sample(self, arcs: int) -> Likelihood:
        """That of evenly spaced words, with about so many arcs, whose tokens stand for all."""
        step = max(1, len(self.trellis.kind) // arcs)
        is_kept = self.word_part % step == 0
        words, numbers = np.unique(self._words[is_kept], return_inverse=True)
        other = object.__new__(Likelihood)
        other._set(self.lattices.only(words), numbers, self._labels[is_kept], self.tokens[is_kept] * step)
        return other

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
        for arcs, nodes, starts, target in trellis.backward_blocks(ARCS_AT_ONCE):
            through = self.vectors[trellis.kind[arcs]] + expected[target]
            expected[nodes] = np.add.reduceat(chances[arcs, None] * through, starts)
            steps = through - expected[trellis.source[arcs]]
            information += steps.T @ (flows[arcs, None] * steps)
        return information

    def violations(self, flows: Floats) -> Floats:
        return np.bincount(self.trellis.kind, flows, len(self.vectors)) @ self.vectors

    def language(self) -> EncodedPattern:
        by_word: list[list[tuple[Labels, float]]] = [[] for _ in range(self.lattices.word_count)]
        lengths = self.lattices.lengths.tolist()
        for word, labels, share in zip(
            self._words.tolist(), self._labels.tolist(), self.shares.tolist(), strict=True
        ):
            by_word[word].append((tuple(labels[: lengths[word]]), share))
        return tuple(map(tuple, by_word))
