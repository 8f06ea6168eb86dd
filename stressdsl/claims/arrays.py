"""Numbers with intervals, laid out along named axes.

Intervals combine by worst cases. That is wider than need be for independent estimates, but assumes nothing
about predictions that share one matrix, and it allows for picking the best of many runs.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.errors import StressError, suggest
from stressdsl.estimates import Estimate

T = TypeVar("T")
ROUNDING = 1e-9
MOST_CELLS = 1_000_000


class Unavailable(Exception):
    """What is asked for cannot be measured with what is at hand. The message says why."""


@dataclass(frozen=True, eq=False)
class IntervalArray:
    """Values with intervals, along named axes such as pattern and word."""

    axes: Mapping[str, tuple[str, ...]]  # the labels along each
    cells: Floats  # the last dimension holds value, low and high

    @classmethod
    def of(cls, number: Number) -> IntervalArray:
        if isinstance(number, IntervalArray):
            return number
        if isinstance(number, int | float):
            return cls({}, np.full(3, float(number)))
        return cls({}, np.array([number.value, number.low, number.high]))

    @classmethod
    def along(cls, axis: str, members: Iterable[tuple[object, Number]]) -> IntervalArray:
        labels, given = zip(*members, strict=True)
        arrays = aligned([cls.of(member) for member in given])
        if axis in arrays[0].axes:
            raise StressError(f"this has the axis `{axis}` twice")
        return cls({axis: tuple(map(str, labels)), **arrays[0].axes}, np.stack([one.cells for one in arrays]))

    @classmethod
    def each(cls, axis: str, labels: Iterable[T], compute: Callable[[T], Number]) -> IntervalArray:
        return cls.along(axis, ((label, compute(label)) for label in labels))

    @property
    def rows(self) -> Floats:
        return self.cells.reshape(-1, 3)

    def labelled(self) -> Iterator[tuple[dict[str, str], Estimate]]:
        for labels, row in zip(product(*self.axes.values()), self.rows.tolist(), strict=True):
            yield dict(zip(self.axes, labels, strict=True)), Estimate(*row)

    def place(self, axis: str) -> int:
        if axis not in self.axes:
            others = f"It varies by {', '.join(self.axes)}." if self.axes else "It is a single number."
            raise StressError(f"this does not vary by `{axis}`", hint=suggest(axis, self.axes) or others)
        return list(self.axes).index(axis)

    def numbers(self, axis: str) -> list[float] | None:
        """The labels of an axis, if they are numbers."""
        try:
            return [float(label) for label in self.axes[axis]]
        except ValueError:
            return None

    def reduced(self, function: Callable[..., Floats], axis: str | None = None) -> IntervalArray:
        if axis is None:
            return IntervalArray({}, function(self.rows, axis=0))
        cells = function(self.cells, axis=self.place(axis))
        return IntervalArray({name: labels for name, labels in self.axes.items() if name != axis}, cells)

    def without_intervals(self) -> IntervalArray:
        return IntervalArray(self.axes, np.repeat(self.cells[..., :1], 3, axis=-1))


Number = IntervalArray | Estimate | float


def aligned(arrays: Sequence[IntervalArray]) -> list[IntervalArray]:
    """With the same axes. Along a shared one, members are paired in order, under the first's labels."""
    axes: dict[str, tuple[str, ...]] = {}
    for name, labels in (axis for array in arrays for axis in array.axes.items()):
        known = axes.setdefault(name, labels)
        if len(known) == 1 < len(labels):
            axes[name] = labels
        elif len(labels) not in (1, len(known)):
            raise StressError(f"{len(known)} values of `{name}` cannot be paired with {len(labels)}")
    shape = [len(labels) for labels in axes.values()]
    if math.prod(shape) > MOST_CELLS:
        raise StressError(f"this has more than {MOST_CELLS:,} values")

    def spread(array: IntervalArray) -> Floats:
        order = [array.place(name) for name in axes if name in array.axes]
        sizes = [len(array.axes.get(name, [""])) for name in axes]
        return np.broadcast_to(array.cells.transpose(*order, -1).reshape(*sizes, 3), (*shape, 3))

    return [IntervalArray(axes, spread(array)) for array in arrays]


def combined(
    operation: Callable[[Floats, Floats], Floats], first: IntervalArray, second: IntervalArray
) -> IntervalArray:
    first, second = aligned([first, second])
    a, b = first.cells, second.cells
    if operation is np.divide and np.any((b[..., 1] <= 0) & (b[..., 2] >= 0)):
        raise Unavailable("it divides by a number that may be 0")
    corners = [operation(a[..., i], b[..., j]) for i in (1, 2) for j in (1, 2)]
    ends = operation(a[..., 0], b[..., 0]), np.min(corners, axis=0), np.max(corners, axis=0)
    return IntervalArray(first.axes, np.stack(ends, axis=-1))


def below(lesser: IntervalArray, greater: IntervalArray) -> IntervalArray:
    """1 or 0 for each pair: whether it is so as estimated, certainly, and possibly."""
    difference = combined(np.subtract, greater, lesser)
    return IntervalArray(difference.axes, (difference.cells > ROUNDING).astype(float))
