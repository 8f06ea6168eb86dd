"""Operations that combine the lanes with one another.

Each takes its terms in a fixed order, so that every processor rounds alike.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from stressdsl.engine.kernels.lanes import FLOATS, LANES, lowered

_INT = ir.IntType(32)
_DISTANCES = [1 << power for power in range(LANES.bit_length() - 1)]


def _shuffled(builder: Any, lanes: Any, places: Iterable[int]) -> Any:
    """The lanes at these places. The place LANES holds 0."""
    order = ir.Constant(ir.VectorType(_INT, LANES), list(places))
    return builder.shuffle_vector(lanes, ir.Constant(lanes.type, None), order)


def _folded(builder: Any, lanes: Any, combine: Callable[[Any, Any], Any]) -> Any:
    for distance in reversed(_DISTANCES):
        lanes = combine(lanes, _shuffled(builder, lanes, (lane ^ distance for lane in range(LANES))))
    return builder.extract_element(lanes, _INT(0))


@intrinsic
def sum_of(typing_context: Any, lanes: Any) -> Any:
    return lowered(types.float64, FLOATS)(lambda builder, value: _folded(builder, value, builder.fadd))


@intrinsic
def least_of(typing_context: Any, lanes: Any) -> Any:
    def generate(builder: Any, value: Any) -> Any:
        return _folded(builder, value, lambda a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))

    return lowered(types.float64, FLOATS)(generate)


@intrinsic
def running_sums(typing_context: Any, lanes: Any) -> Any:
    """In each lane, its own number plus those of the lanes before it."""

    def generate(builder: Any, value: Any) -> Any:
        for distance in _DISTANCES:
            before = (lane - distance if lane >= distance else LANES for lane in range(LANES))
            value = builder.fadd(value, _shuffled(builder, value, before))
        return value

    return lowered(FLOATS, FLOATS)(generate)


@intrinsic
def bits_of(typing_context: Any, tests: Any) -> Any:
    """A whole number with a bit for each lane, the first lane's lowest."""
    return lowered(types.uint64, tests)(
        lambda builder, value: builder.zext(builder.bitcast(value, ir.IntType(LANES)), ir.IntType(64))
    )


@intrinsic
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return lowered(types.uint64, types.uint64)(lambda builder, value: builder.cttz(value, ir.IntType(1)(0)))
