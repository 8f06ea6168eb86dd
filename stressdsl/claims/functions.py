"""The functions that a claim can apply to other measures."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from stressdsl.analysis.statistics.ranks import rank_correlation
from stressdsl.claims.arrays import IntervalArray, Unavailable, aligned, combined
from stressdsl.claims.measures import measure
from stressdsl.errors import StressError
from stressdsl.estimates import NORMAL_QUANTILE, Estimate


@measure("numbers", "term [axis]")
def mean(array: IntervalArray, axis: str | None = None) -> IntervalArray:
    return array.reduced(np.mean, axis)


@measure("numbers", "term [axis]")
def total(array: IntervalArray, axis: str | None = None) -> IntervalArray:
    return array.reduced(np.sum, axis)


@measure("numbers", "term [axis]")
def least(array: IntervalArray, axis: str | None = None) -> IntervalArray:
    return array.reduced(np.min, axis)


@measure("numbers", "term [axis]")
def most(array: IntervalArray, axis: str | None = None) -> IntervalArray:
    return array.reduced(np.max, axis)


@measure("numbers", "order")
def count(truths: IntervalArray) -> IntervalArray:
    return truths.reduced(np.sum)


@measure("numbers", "term axis")
def steps(array: IntervalArray, axis: str) -> IntervalArray:
    """Each member less the one before it."""
    place = array.place(axis)
    labels = tuple(f"{before} to {after}" for before, after in pairwise(array.axes[axis]))
    if not labels:
        raise StressError(f"there is only one value of `{axis}`, so there are no steps")
    later, earlier = (
        IntervalArray({**array.axes, axis: labels}, np.delete(array.cells, dropped, place))
        for dropped in (0, -1)
    )
    return combined(np.subtract, later, earlier)


@measure("numbers", "term axis")
def best(array: IntervalArray, axis: str) -> IntervalArray:
    """Where along the axis the value is least. The interval spans every place where it may be."""
    cells = np.moveaxis(array.cells, array.place(axis), -2)
    if (numbers := array.numbers(axis)) is None:
        raise StressError(f"the values of `{axis}` are not numbers")
    places = np.array(numbers)
    possible = cells[..., 1] <= cells[..., 2].min(axis=-1, keepdims=True)
    ends = (
        places[cells[..., 0].argmin(axis=-1)],
        np.where(possible, places, np.inf).min(axis=-1),
        np.where(possible, places, -np.inf).max(axis=-1),
    )
    return IntervalArray(
        {name: labels for name, labels in array.axes.items() if name != axis}, np.stack(ends, axis=-1)
    )


@measure("numbers", "term term")
def correlation(first: IntervalArray, second: IntervalArray) -> IntervalArray:
    """Spearman's, with the interval of Fieller, Hartley & Pearson (1957)."""
    xs, ys = (array.rows[:, 0].round(9) for array in aligned([first, second]))
    if len(xs) < 4 or (rho := rank_correlation(xs.tolist(), ys.tolist())) is None:
        raise Unavailable("a correlation needs four pairs or more, and both sides must vary")
    # A perfect order of a few is no certainty, so the interval starts from one swap short of it.
    nearly = 1 - 12 / (len(xs) ** 3 - len(xs))
    centre = math.atanh(max(-nearly, min(rho, nearly)))
    reach = NORMAL_QUANTILE * math.sqrt(1.06 / (len(xs) - 3))
    low, high = math.tanh(centre - reach), math.tanh(centre + reach)
    return IntervalArray.of(Estimate(rho, min(rho, low), max(rho, high)))


@measure("numbers", "term generation")
def power(matrix: IntervalArray, exponent: int) -> IntervalArray:
    shape = matrix.cells.shape[:-1]
    if len(shape) != 2 or shape[0] != shape[1] or matrix.cells.min() < 0:
        raise StressError("`power` takes a square table with no negative number")
    with np.errstate(all="ignore"):
        return IntervalArray(
            matrix.axes, np.linalg.matrix_power(matrix.cells.transpose(2, 0, 1), exponent).transpose(1, 2, 0)
        )
