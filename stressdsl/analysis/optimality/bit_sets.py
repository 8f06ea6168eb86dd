"""Sets as the bits of an integer, and compiling functions of them once that pays."""

from __future__ import annotations

import time
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stressdsl.array_types import Array

WIDEST = 62  # members of a set in compiled code
PATIENCE = 0.4  # seconds: about what it costs to load numba


def bits(members: int) -> Iterator[int]:
    """The members of a set that is held as the bits of a number."""
    while members:
        lowest = members & -members
        yield lowest.bit_length() - 1
        members ^= lowest


def bit_sets(flags: Array) -> list[int]:
    """Each row of flags, as the bits of a number."""
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(flags, axis=1, bitorder="little")]


def packed(numbers: Sequence[int]) -> Sequence[int]:
    """In a form that compiled code takes at no cost, if they fit."""
    return array("q", numbers) if max(numbers, default=0).bit_length() <= WIDEST else numbers


class CompiledWhenBusy:
    """A function of integers and lists of them. It gives the same result either way.

    Python runs it until that has taken a while, and always if the sets are too wide for the machine's
    integers. The time is that of all such functions together, since numba is loaded only once.
    """

    _spent = 0.0

    def __init__(self, function: Callable[..., Any]):
        self._function = function

    @cached_property
    def _compiled(self) -> Any:
        from stressdsl.engine.kernels.caching import cached_njit  # this loads numba

        return cached_njit()(self._function)

    def compiles(self, width: int) -> bool:
        return self._spent > PATIENCE and width <= WIDEST

    def __call__(self, width: int, *arguments: Sequence[int] | int) -> Any:
        if self.compiles(width):
            return self._compiled(
                *(one if isinstance(one, int) else np.asarray(one, np.int64) for one in arguments)
            )
        began = time.perf_counter()
        result = self._function(*arguments)
        CompiledWhenBusy._spent += time.perf_counter() - began
        return result
