"""Iterated learning as powers of a transition matrix."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.estimates import Estimate
from stressdsl.simulation.prediction.transitions import TransitionCounts, matrix_of
from stressdsl.simulation.results import Trajectories
from stressdsl.stopping import check_stop

LAST_GENERATION = 10_000
GENERATIONS_SHOWN = sorted({0, *(round(10 ** (step / 10)) for step in range(41))})
BAND_DRAWS = 200
_CELLS_AT_ONCE = 50_000
_PATTERNS_FOR_A_STEP = 12  # so that all the steps take less time than one squaring


def _squares(matrices: Floats) -> Iterator[Floats]:
    """The matrices to the powers 1, 2, 4, 8 and so on."""
    while True:
        yield matrices
        check_stop()
        matrices = matrices @ matrices


def _advanced(shares: Floats, squares: Iterable[Floats], generations: np.ndarray) -> Floats:
    """Takes each row of shares on by its own number of generations, in place."""
    for bit, power in zip(range(int(generations.max(initial=0)).bit_length()), squares, strict=False):
        rows = (generations >> bit) % 2 == 1
        shares[:, rows] = shares[:, rows] @ power
    return shares


def after(start: Floats, matrices: Floats, generations: Sequence[int]) -> Floats:
    """The shares by matrix, generation and pattern."""
    shares = np.tile(start, (len(matrices), len(generations), 1))
    return _advanced(shares, _squares(matrices), np.array(generations, int))


def stationary(start: Floats, matrices: Floats) -> Floats:
    """The long-run shares, which depend on the start where patterns never mix."""
    power = (matrices + np.eye(len(start))) / 2  # has the same limit, and never cycles
    for _ in range(50):
        check_stop()
        power = matrix_of(power @ power)
    return start @ power


def _until_settled(start: Floats, matrices: Floats, power: Floats) -> Floats | None:
    """The shares after each step by `power`, if they stop changing sooner than it could be squared."""
    steps = [np.tile(start, (len(matrices), 1, 1))]
    for _ in range(len(start) // _PATTERNS_FOR_A_STEP):
        steps.append(steps[-1] @ power)
    if len(steps) == 1:
        return None
    shares = matrix_of(np.concatenate(steps, axis=1))  # a high power's rows do not quite add up to 1
    # A power of a matrix that cycles can stand still, so one plain generation is tried too.
    last = shares[:, -1:]
    return shares if np.allclose([shares[:, -2:-1], last @ matrices], last, rtol=1e-13, atol=0) else None


def long_course(start: Floats, matrices: Floats) -> Floats:
    """The shares by matrix, generation and pattern: at GENERATIONS_SHOWN, and last in the long run.

    Squaring a large matrix is slow, and there is no need to go on once the shares have settled.
    """
    generations = np.array(GENERATIONS_SHOWN)
    squares: list[Floats] = []
    for power in islice(_squares(matrices), LAST_GENERATION.bit_length()):
        if (steps := _until_settled(start, matrices, power)) is not None:
            leaps, rest = np.divmod(generations, 2 ** len(squares))
            shares = _advanced(steps[:, np.minimum(leaps, steps.shape[1] - 1)], squares, rest)
            return np.concatenate([shares, steps[:, -1:]], axis=1)
        squares.append(power)
    shares = _advanced(np.tile(start, (len(matrices), len(generations), 1)), squares, generations)
    return np.concatenate([shares, stationary(start, matrices)[:, None]], axis=1)


def membership(patterns: Sequence[str], groups: Sequence[Sequence[str]]) -> Floats:
    """1 where the pattern is in the group."""
    return np.array([[pattern in group for group in groups] for pattern in patterns], dtype=float)


def trajectories(
    transition_counts: TransitionCounts,
    start: Floats,
    patterns: Sequence[str],
    groups: Mapping[str, Sequence[str]],
    random: np.random.Generator,
) -> Trajectories:
    """Each pattern's share over the generations, with its interval."""
    members = membership(patterns, list(groups.values()))

    def course(matrices: Floats) -> Floats:
        # Large matrices go one at a time, so that none waits for a slower one to settle.
        stacks = np.array_split(matrices, min(len(matrices), math.ceil(matrices.size / _CELLS_AT_ONCE)))
        shares = np.concatenate([long_course(start, stack) for stack in stacks])
        return np.concatenate([shares, shares @ members], axis=2)

    lines = bands(transition_counts, course, random)
    return Trajectories(
        GENERATIONS_SHOWN,
        {name: line[:-1] for name, line in zip(patterns, lines, strict=False)},
        {name: line[:-1] for name, line in zip(groups, lines[len(patterns) :], strict=True)},
        {name: line[-1] for name, line in zip(patterns, lines, strict=False)},
    )


def bands(
    counts: TransitionCounts, course: Callable[[Floats], Floats], random: np.random.Generator
) -> list[list[Estimate]]:
    """Estimates of anything that follows from the matrix, with intervals from matrices drawn at random.

    `course` takes a stack of matrices to a table for each. The result has a list for each of its columns.
    """
    values = course(counts.matrix[None])[0]
    draws = np.concatenate([course(matrices) for matrices in counts.draw_matrices(BAND_DRAWS, random)])
    return [Estimate.each_around(values[:, column], draws[:, :, column]) for column in range(values.shape[1])]
