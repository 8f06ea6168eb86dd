"""An exponential distribution of word lengths, fitted to a word list (Staubs 2014, equation 1.9)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from stressdsl.analysis.statistics.common import check_amounts
from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.result import Result, Tables

MAX_SYLLABLES = 100
_STEEPEST = 50.0


@dataclass(frozen=True)
class LengthFit(Result):
    """p(n) proportional to exp(-k n), which is `base` to the power -n.

    `misfit` is the share of words that would have to change length to match the curve (total variation), and
    `left_out` the share whose length is outside the range fitted.
    """

    k: float
    base: float
    observed: dict[int, float]
    fitted: dict[int, float]
    misfit: float
    left_out: float

    def tables(self) -> Tables:
        return {
            "lengths": lambda: (
                {"syllables": n, "observed": share, "fitted": self.fitted[n]}
                for n, share in self.observed.items()
            )
        }


def length_counts(words: Iterable[tuple[int, float]]) -> dict[int, float]:
    """Total frequency by number of syllables, from each word's length and frequency."""
    totals: dict[int, float] = defaultdict(float)
    for length, frequency in words:
        totals[length] += frequency
    return dict(sorted(totals.items()))


def fit_word_lengths(counts: Mapping[int, float], shortest: int = 1, longest: int = 8) -> LengthFit:
    """The maximum-likelihood k for counts or shares of each length, within a range of lengths."""
    from scipy.optimize import brentq

    check_amounts({f"{length} syllables": count for length, count in counts.items()})
    if not 1 <= shortest < longest <= MAX_SYLLABLES:
        raise StressError(
            f"cannot fit a curve to lengths {shortest}..{longest}",
            hint=f"Give a range of two or more lengths within 1..{MAX_SYLLABLES}.",
        )
    lengths = np.arange(shortest, longest + 1)
    inside = np.array([counts.get(length, 0) for length in lengths.tolist()], dtype=float)
    if not inside.any():
        raise StressError(f"no word has {shortest} to {longest} syllables")
    observed = inside / inside.sum()

    def curve(k: float) -> Floats:
        weights = np.exp(-k * lengths - (-k * lengths).max())
        return weights / weights.sum()

    def excess_length(k: float) -> float:
        """Zero where the likelihood peaks: there the curve's mean length is that of the data."""
        return float((curve(k) - observed) @ lengths)

    if max(observed[0], observed[-1]) > 1 - 1e-12:
        only = lengths[observed.argmax()]
        raise StressError(f"every word in the range has the same length, {only}, so no curve can be fitted")
    k = float(brentq(excess_length, -_STEEPEST, _STEEPEST))
    outside = sum(count for length, count in counts.items() if not shortest <= length <= longest)
    return LengthFit(
        k=k,
        base=float(np.exp(k)),
        observed=dict(zip(lengths.tolist(), observed.tolist(), strict=True)),
        fitted=dict(zip(lengths.tolist(), curve(k).tolist(), strict=True)),
        misfit=float(abs(curve(k) - observed).sum() / 2),
        left_out=outside / sum(counts.values()),
    )
