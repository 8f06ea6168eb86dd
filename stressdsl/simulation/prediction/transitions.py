"""The counts behind a transition matrix, and drawing the matrices that they make plausible."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.estimates import batch_sizes
from stressdsl.stopping import check_stop

_STICKS = 30  # what is left after so many is about e^-30 of a learner
_CHUNK_CELLS = 1_000_000
_EXACT = 1e12  # learners that a deterministic one is as good as


def matrix_of(counts: Floats) -> Floats:
    """The transition matrix: each teacher's counts of learners, as shares."""
    return counts / counts.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, eq=False)
class TransitionCounts:
    """For each transition, how many learners made it and out of how many.

    Counting gives a row one total. Splitting is as if many more had been counted for its rare cells.
    """

    counts: Floats
    totals: Floats

    @classmethod
    def counted(cls, counts: Floats, exact: bool = False) -> TransitionCounts:
        counts = counts * _EXACT if exact else counts
        return cls(counts, counts.sum(axis=1, keepdims=True) * np.ones_like(counts))

    @property
    def matrix(self) -> Floats:
        return matrix_of(self.counts / self.totals)

    @property
    def expected(self) -> Floats:
        """The mean of `draw_cells`."""
        return (self.counts + 1 / len(self.counts)) / self.totals

    def draw_cells(self, draws: int, random: np.random.Generator) -> Floats:
        """Once scaled to add up to 1, a counted row is a draw from Dirichlet(counts + 1/K)."""
        size = len(self.counts)
        if size <= 2 * _STICKS:
            return random.standard_gamma(self.counts + 1 / size, (draws, size, size)) / self.totals
        # In a large matrix nearly all of the prior's draws are negligible. Those that are not come from
        # breaking a stick (Sethuraman 1994), and the counts' own draws are added to them.
        left = np.cumprod(random.random((draws * size, _STICKS + 1)), axis=1)
        pieces = -np.diff(left / left[:, :1]) * random.standard_exponential((draws * size, 1))
        places = random.integers(size, size=pieces.shape) + np.arange(draws * size)[:, None] * size
        cells = np.zeros((draws, size, size))
        np.add.at(cells.ravel(), places.ravel(), pieces.ravel())
        rows, columns = np.nonzero(self.counts)
        cells[:, rows, columns] += random.standard_gamma(self.counts[rows, columns], (draws, len(rows)))
        return np.divide(cells, self.totals, out=cells)

    def draw_matrices(self, draws: int, random: np.random.Generator, cells_each: int = 0) -> Iterator[Floats]:
        """In stacks small enough to bound memory, if the caller needs `cells_each` for each."""
        for size in batch_sizes(draws, max(self.counts.size, cells_each), _CHUNK_CELLS):
            check_stop()
            yield matrix_of(self.draw_cells(size, random))
