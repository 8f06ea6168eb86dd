"""Iterated learning as powers of a transition matrix."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.estimates import Estimate
from stressdsl.simulation.prediction.transitions import TransitionCounts, matrix_of
from stressdsl.simulation.results import Trajectories
from stressdsl.stopping import check_stop

LAST_GENERATION = 10_000
GENERATIONS_SHOWN = sorted({0, *(round(10 ** (step / 10)) for step in range(41))})
BAND_DRAWS = 200


def after(start: Floats, matrices: Floats, generations: Sequence[int]) -> Floats:
    """The shares by matrix, generation and pattern."""
    shares = np.tile(start, (len(matrices), len(generations), 1))
    bits, power = np.array(generations), matrices
    while bits.any():
        check_stop()
        shares[:, bits % 2 == 1] = shares[:, bits % 2 == 1] @ power
        bits, power = bits // 2, power @ power
    return shares


def stationary(start: Floats, matrices: Floats) -> Floats:
    """The long-run shares, which depend on the start where patterns never mix."""
    power = (matrices + np.eye(len(start))) / 2  # has the same limit, and never cycles
    for _ in range(50):
        check_stop()
        power = matrix_of(power @ power)
    return start @ power


def _until_settled(start: Floats, matrices: Floats) -> list[Floats] | None:
    """Each generation's shares, if they stop changing while that is still quicker than taking powers."""
    steps = [np.tile(start, (len(matrices), 1))]
    for _ in range(len(start) // 2):
        steps.append((steps[-1][:, None] @ matrices)[:, 0])
        if np.allclose(steps[-1], steps[-2], rtol=1e-13, atol=0):
            return steps
    return None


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
        if steps := _until_settled(start, matrices):
            shares = np.stack(
                [steps[min(n, len(steps) - 1)] for n in (*GENERATIONS_SHOWN, len(steps))], axis=1
            )
        else:
            limit = stationary(start, matrices)[:, None]
            shares = np.concatenate([after(start, matrices, GENERATIONS_SHOWN), limit], axis=1)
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
