"""What splitting has found out about one teacher's rare outcomes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.splitting import Ladder
from stressdsl.estimates import TAILS, Estimate

# Splitting beats counting below about this share, and it takes this many learners to see what is so rare.
RARE_SHARE, COUNT_FIRST = 2e-4, 5000
SMALLEST_OUTLAY = 8000  # learners: a pilot, and about as many again


def rare_outcomes(counts: Floats) -> tuple[int, ...]:
    """The outcomes rare enough to split for; none until enough learners have been counted."""
    rare = np.flatnonzero(counts <= RARE_SHARE * counts.sum())
    return tuple(rare.tolist()) if counts.sum() >= COUNT_FIRST else ()


class RareTally:
    """The evidence so far on the rare outcomes of one teacher's learners."""

    def __init__(self, outcomes: Sequence[int]):
        self.ladder = Ladder(tuple(outcomes))
        self.roots = self.learners = 0
        self._hits = np.zeros(len(outcomes))
        self._sums = self._squares = np.zeros(0)  # over roots: past each level, and then at any outcome

    def add(self, rows: dict[str, np.ndarray]) -> None:
        self.learners += int(rows["learners"])
        if "levels" in rows:
            self.ladder = Ladder(
                self.ladder.outcomes, tuple(rows["scales"].tolist()), tuple(rows["levels"].tolist())
            )
            self._sums = self._squares = np.zeros(len(self.ladder.levels) + 1)
            return
        reached = np.column_stack([rows["passed"], rows["hits"].sum(axis=1)])
        self.roots += len(reached)
        self._hits += rows["hits"].sum(axis=0)
        self._sums, self._squares = self._sums + reached.sum(axis=0), self._squares + (reached**2).sum(axis=0)

    def roots_for(self, learners: float) -> int:
        return round(learners / (len(self.ladder.levels) + 1))

    @property
    def shares(self) -> Floats:
        """Unbiased, by outcome."""
        return self._hits / self.roots

    @property
    def worth(self) -> float:
        """The effective sample size: how many counted learners would be as precise.

        A root's descendants succeed or fail together, so one hit is taken to weigh what a typical root's do,
        at the farthest level that any reached.
        """
        reached = np.flatnonzero(self._sums)
        return float(
            self.roots * (self._sums[reached[-1]] / self._squares[reached[-1]] if len(reached) else 1)
        )

    def estimates(self) -> list[Estimate]:
        """Gamma intervals, as for a weighted count."""
        from scipy.special import gammaincinv

        hits = self.shares * self.worth
        low = np.where(hits > 0, gammaincinv(np.maximum(hits, 1e-3), TAILS[0]), 0) / self.worth
        high = np.minimum(gammaincinv(hits + 1, TAILS[1]) / self.worth, 1)
        return [Estimate(*row) for row in np.stack([self.shares, low, high], axis=1).tolist()]

    def contradicts(self, counts: Floats) -> bool:
        """Whether counted learners show a route to these outcomes that splitting has missed."""
        from scipy.special import gammainc

        seen = counts[list(self.ladder.outcomes)]
        expected = np.array([estimate.high for estimate in self.estimates()]) * counts.sum()
        return bool(np.any(gammainc(seen[seen > 0], expected[seen > 0]) < 0.01))
