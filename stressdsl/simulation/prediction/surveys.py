"""Observed counts of languages, and how well predicted shares fit them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.model import Observation
from stressdsl.simulation.prediction.iterated import membership
from stressdsl.simulation.prediction.transitions import matrix_of


class Survey:
    """Observed counts of languages, each of one pattern or of a group."""

    def __init__(self, patterns: Sequence[str], observed: Sequence[Observation]):
        self.names = [one.name for one in observed]
        self.groups = membership(patterns, [one.patterns for one in observed])  # pattern, observation
        self.counts = np.array([one.count for one in observed])
        self.total = float(self.counts.sum())

    def scaled(self, shares: Floats) -> Floats:
        """Counts by pattern, such that the counted ones add up to the observed total."""
        return shares * (self.total / np.maximum(shares @ self.groups.sum(axis=1), 1e-300))[..., None]

    def predicted(self, shares: Floats) -> Floats:
        """Counts by observation."""
        return self.scaled(shares) @ self.groups

    def sse(self, shares: Floats, counts: Floats | None = None) -> Floats:
        return ((self.predicted(shares) - (self.counts if counts is None else counts)) ** 2).sum(axis=-1)

    @property
    def baseline_sse(self) -> float:
        """The squared error of giving every pattern the same count."""
        return float(self.sse(np.ones(len(self.groups))))

    def probabilities(self, shares: Floats, learners: float) -> Floats:
        """By observation. None is below half a learner's share, since no simulation shows one to be 0."""
        return matrix_of(np.maximum(self.predicted(shares) / self.total, 0.5 / learners))

    def log_likelihood(self, shares: Floats, learners: float) -> float:
        """Multinomial, with its coefficient."""
        orders = math.lgamma(self.total + 1) - sum(math.lgamma(count + 1) for count in self.counts)
        return float(orders + self.counts @ np.log(self.probabilities(shares, learners)))

    def resampled(
        self, probabilities: Floats, random: np.random.Generator, size: int | None = None
    ) -> Floats:
        """Counts of as many languages as were observed, drawn with these probabilities."""
        languages = max(1, round(self.total))
        return np.multiply(random.multinomial(languages, probabilities, size), self.total / languages)

    def closest(self, grouped: Floats, counts: Floats | None = None) -> np.ndarray:
        """For each table of shares by observation, its first row with the least squared error.

        `counts` has a row for each table, in place of the observed ones.
        """
        grouped = grouped.reshape(len(grouped), -1, len(self.counts))
        totals = np.maximum(grouped @ np.ones(len(self.counts)), 1e-150)
        target = (self.counts if counts is None else counts)[..., None] / self.total
        squares = np.einsum("mgo,mgo->mg", grouped, grouped)
        errors = squares / totals**2 - 2 * (grouped @ target)[..., 0] / totals
        return np.argmax(errors <= errors.min(axis=1, keepdims=True) + 1e-12, axis=1)
