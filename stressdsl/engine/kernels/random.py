"""Random numbers. Each learner has a stream of its own: Doty-Humphrey's SFC64, as in numpy."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.compiling import called, entry, inlined
from stressdsl.engine.kernels.lanes import (
    LANES,
    Lanes,
    converted,
    in_lanes,
    lane_numbers,
    reinterpreted,
    square_root,
)
from stressdsl.engine.kernels.layout import ONE, Index, Stream, Work

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def random_bits(stream: Stream) -> Index:
    a, b, c, counter = stream[0], stream[1], stream[2], stream[3]
    bits = a + b + counter
    stream[0] = b ^ (b >> np.uint64(11))
    stream[1] = c + (c << np.uint64(3))
    stream[2] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + bits
    stream[3] = counter + ONE
    return bits


@inlined
def uniform(stream: Stream) -> float:
    return np.int64(random_bits(stream) >> np.uint64(11)) * (1.0 / 9007199254740992.0)


@inlined
def mixed(bits: Lanes) -> Lanes:
    """SplitMix64's mixing, under which multiples of GOLDEN are a random sequence."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def fork(stream: Stream, branch: Stream) -> None:
    """Seeds the branch from where the stream stands, without advancing it."""
    for place in range(4):
        branch[place] = mixed(stream[place])


@inlined
def below(stream: Stream, count: Index) -> Index:
    return np.uint64(np.int64(uniform(stream) * count))


@called
def normal_pair(stream: Stream) -> tuple[float, float]:
    """Marsaglia's polar method."""
    while True:
        x, y = 2.0 * uniform(stream) - 1.0, 2.0 * uniform(stream) - 1.0
        square = x * x + y * y
        if 0.0 < square < 1.0:
            scale = math.sqrt(-2.0 * math.log(square) / square)
            return x * scale, y * scale


@inlined
def _log(x: Lanes) -> Lanes:
    """For single precision: x is 2^k m with m near 1, and log m is a series in (m - 1) / (m + 1)."""
    root_half = 0x3F3504F3
    shifted = reinterpreted(x, np.int32) + (0x3F800000 - root_half)
    near_one = reinterpreted((shifted & 0x7FFFFF) + root_half, np.float32)
    ratio = (near_one - 1.0) / (near_one + 1.0)
    square = ratio * ratio
    series = ratio * (2.0 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))
    return converted((shifted >> 23) - 127, np.float32) * math.log(2.0) + series


@called
def draw_normals(seed: Index, normals: Floats) -> None:
    """Fills an even number of rows of lanes by Box and Muller's method, to within 1e-5 and up to 6.6 sd."""
    rows, counters = in_lanes(normals, 0), seed + lane_numbers() * GOLDEN
    for row in range(0, normals.shape[0], 2):
        bits = mixed(counters)
        counters += np.uint64(LANES) * GOLDEN
        low, high = converted(bits, np.int32), converted(bits >> 33, np.int32)
        radius = square_root(-2.0 * _log((converted(high, np.float32) + 0.5) * 2.0**-31))
        # Taylor's series for a quarter of the angle, which is then doubled twice.
        angle = converted(low, np.float32) * (math.pi * 2.0**-33)
        square = angle * angle
        sine = angle * (1.0 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040))))
        cosine = 1.0 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * (1 / 40320))))
        for _ in range(2):
            sine, cosine = 2.0 * sine * cosine, cosine * cosine - sine * sine
        rows[row], rows[row + 1] = (
            converted(radius * sine, np.float64),
            converted(radius * cosine, np.float64),
        )


@inlined
def draw_word(work: Work, stream: Stream) -> Index:
    packed = work.packed
    spot = uniform(stream) * packed.keep.shape[0]
    column = np.int64(spot)
    word = np.uint64(column)
    other = np.uint64(packed.alias[word])
    return word if spot - column < packed.keep[word] else other


@entry
def draw_starts(streams: Stream, starts: Floats, weights: Floats) -> None:
    """`starts` holds each constraint's mean, sd, and 1 if negative draws are reflected."""
    for trial in range(weights.shape[0]):
        for constraint in range(weights.shape[1]):
            weight = -1.0
            while weight < 0.0:
                weight = starts[constraint, 0] + starts[constraint, 1] * normal_pair(streams[trial])[0]
                if starts[constraint, 2]:
                    weight = abs(weight)
            weights[trial, constraint] = weight


@entry
def draw_uniforms(streams: Stream, numbers: Floats) -> None:
    for trial in range(numbers.shape[0]):
        for column in range(numbers.shape[1]):
            numbers[trial, column] = uniform(streams[trial])
