"""The exponential function, in lanes and as a quick upper bound."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.engine.kernels.compiling import inlined
from stressdsl.engine.kernels.lanes import Lanes, reinterpreted, where

LARGEST = 700.0  # beyond this exp(x) nearly overflows, and exp(-x) nearly underflows
# Adding 2^52 rounds a number to a whole one, which is left in the float's lowest bits. With 1023 more, those
# bits are the exponent of that power of 2.
AS_EXPONENT = 2.0**52 + 1023
_LOG2_HIGH, _LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # whole multiples of the first are exact


@inlined
def power_of_two(exponent: Lanes) -> Lanes:
    """For a whole number to which AS_EXPONENT has been added."""
    return reinterpreted(reinterpreted(exponent, np.uint64) << np.uint64(52), np.float64)


@inlined
def exp_of_minus(cost: Lanes) -> Lanes:
    """exp(-cost) to 14 digits, for costs of 0 or more. It is 2^k exp(x), with x small enough for a series."""
    exponent = AS_EXPONENT - cost * (1 / math.log(2.0))
    k = exponent - AS_EXPONENT
    x = k * -_LOG2_HIGH - cost - k * _LOG2_LOW
    # Taylor's series in groups of four terms, which the processor can work on at the same time.
    square = x * x
    fourth = square * square
    low = (1.0 + x) + square * (1 / 2 + x * (1 / 6))
    middle = (1 / 24 + x * (1 / 120)) + square * (1 / 720 + x * (1 / 5040))
    high = (1 / 40320 + x * (1 / 362880)) + square * (1 / 3628800 + x * (1 / 39916800))
    series = low + fourth * middle + fourth * fourth * high
    return where(cost < LARGEST, series * power_of_two(exponent), 0.0)


@inlined
def at_least_exp(x: float) -> float:
    """For x of 0 or more: the straight line between the powers of 2 on each side of exp(x).

    Past LARGEST it grows no further, which is still enough to lift any chance of error above 1.
    """
    bits = np.int64(where(x < LARGEST, x, LARGEST) * (2.0**52 / math.log(2.0))) + (1023 << 52)
    return reinterpreted(bits, np.float64)
