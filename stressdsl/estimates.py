"""Estimates with 95% intervals, from running sums."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stressdsl.array_types import Floats

TAILS = (0.025, 0.975)
NORMAL_QUANTILE = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def each_around(cls, values: Floats, draws: Floats) -> list[Estimate]:
        """For each column, the central 95% of the draws, widened if need be to hold the value."""
        low, high = np.quantile(draws, TAILS, axis=0)
        columns = values, np.minimum(low, values), np.maximum(high, values)
        return [cls(*row) for row in np.stack(columns, axis=1).tolist()]

    def __sub__(self, other: Estimate) -> Estimate:
        """For independent estimates; keeps their asymmetry."""
        difference = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(difference, difference - below, difference + above)


@dataclass(frozen=True)
class Share(Estimate):
    """A proportion of learners, with its 95% interval."""

    count: float  # of learners; one tied between patterns counts a fraction for each


def whole_if_near(counts: ArrayLike) -> Floats:
    """Fractions of learners that add up to whole ones do so exactly, so that all of them make 100%."""
    summed = np.asarray(counts, dtype=float)
    return np.where(np.abs(summed - summed.round()) < 1e-6, summed.round(), summed)


def shares(counts: ArrayLike, total: int) -> list[Share]:
    """With Jeffreys intervals, which keep their coverage for rare outcomes."""
    from scipy.special import betaincinv

    hits = np.clip(whole_if_near(counts), 0, total)
    hits, places = np.unique(hits, return_inverse=True)  # a large matrix is mostly zeros
    low, high = (betaincinv(hits + 0.5, total - hits + 0.5, tail) for tail in TAILS)
    value = hits / total
    columns = value, np.minimum(low, value), np.maximum(high, value), hits
    distinct = [Share(*row) for row in np.stack(columns, axis=1).tolist()]
    return [distinct[place] for place in places.tolist()]


class Moments:
    """The first three moments of each column of the rows added so far."""

    def __init__(self) -> None:
        self.count = 0
        self._origin: Floats = np.zeros(0)  # near the mean, so that the sums lose no precision
        self._sums: Floats = np.zeros(0)

    def add(self, rows: Floats) -> None:
        if not len(rows):
            return
        if not self.count:
            self._origin, self._sums = rows[0].copy(), np.zeros((3, rows.shape[1]))
        shifted = rows - self._origin
        squares = shifted * shifted
        self._sums += np.array([shifted.sum(axis=0), squares.sum(axis=0), (squares * shifted).sum(axis=0)])
        self.count += len(rows)

    def means(self, lowest: float, highest: float) -> list[Estimate]:
        """With Hall's correction for skew, since a few failed learners often make most of the error.

        Values lie from `lowest` to `highest`, which is all that a single row can say.
        """
        from scipy.special import stdtrit

        n = self.count
        first, second, third = self._sums / n
        mean = self._origin + first
        low, high = np.full_like(mean, lowest), np.full_like(mean, highest)
        if n > 1:
            variance = np.maximum(second - first**2, 0)
            skew = (third - 3 * first * second + 2 * first**3) / np.maximum(variance, 1e-200) ** 1.5
            skew = np.where((variance > 1e-200) & (np.abs(skew) > 1e-6), skew, 1e-6)
            sd = np.sqrt(variance * n / (n - 1))
            for bound, tail in ((high, TAILS[0]), (low, TAILS[1])):
                quantile = stdtrit(n - 1, tail) / math.sqrt(n)
                bound[:] = mean - sd * 3 / skew * (np.cbrt(1 + skew * (quantile - skew / (6 * n))) - 1)
        low, high = np.minimum(np.maximum(low, lowest), mean), np.maximum(np.minimum(high, highest), mean)
        return [Estimate(*row) for row in np.stack([mean, low, high], axis=1).tolist()]


def median(counts: Mapping[int, int], total: int, ceiling: int) -> Estimate | None:
    """Of `total` values, of which those not counted exceed `ceiling`. None if the median does too."""
    values = sorted(counts)
    below = np.cumsum([counts[value] for value in values])

    def at_rank(rank: float) -> int | None:
        place = int(np.searchsorted(below, max(rank, 1)))
        return values[place] if place < len(values) else None

    middle, margin = (total + 1) / 2, NORMAL_QUANTILE * math.sqrt(total) / 2
    value, high = at_rank(math.floor(middle)), at_rank(math.ceil(middle + margin))
    if value is None:
        return None
    return Estimate(value, at_rank(math.floor(middle - margin)) or 0, ceiling if high is None else high)


def estimate_columns(name: str, estimate: Estimate | None) -> dict[str, Any]:
    """An estimate as three columns of a tidy table."""
    parts = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
    return dict(zip((name, f"{name}_low", f"{name}_high"), parts, strict=True))


def batch_sizes(draws: int, cells_each: int, most_cells: int = 2_000_000) -> list[int]:
    """How many to draw at a time, so that memory is bounded."""
    most = max(1, most_cells // cells_each)
    return [min(most, draws - done) for done in range(0, draws, most)]
