"""Spearman's rank correlation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stressdsl.array_types import Floats


def can_correlate(xs: Sequence[float], ys: Sequence[float]) -> bool:
    return len(xs) >= 3 and len(set(xs)) > 1 and len(set(ys)) > 1


def unit_ranks(values: Sequence[float]) -> Floats:
    """The ranks, with ties averaged, centred and scaled so that the product of two is their correlation."""
    # Numbers of rankings can pass the range of a float, so only their order reaches numpy.
    place = {value: index for index, value in enumerate(sorted(set(values)))}
    places = [place[value] for value in values]
    times = np.bincount(places)
    ranks = (np.cumsum(times) - (times - 1) / 2)[places] - (len(values) + 1) / 2
    return ranks / np.linalg.norm(ranks)


def rank_correlation(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """None with fewer than three pairs, or if one side never varies."""
    return float(unit_ranks(xs) @ unit_ranks(ys)) if can_correlate(xs, ys) else None
