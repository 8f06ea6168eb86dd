"""Serial derivations that take the best candidate at each step, under one evaluation's values."""

from __future__ import annotations

import numpy as np

from stressdsl.array_types import Integers
from stressdsl.engine.kernels.compiling import called, inlined
from stressdsl.engine.kernels.layout import ZERO, Flag, Index, Stream, Work
from stressdsl.engine.kernels.passes import TIE
from stressdsl.engine.kernels.random import uniform
from stressdsl.engine.kernels.serial_layout import ANY_FORM, Steps
from stressdsl.engine.kernels.serial_maxent import arcs_from, bare_stage, stages_of


@called
def use_lane(work: Work, steps: Steps, lane: Index) -> None:
    """Evaluates by one lane of the first draw. Each constraint has one bit, so its depth is its rank."""
    noisy, values = work.noisy, work.scratch.values
    for constraint in range(values.shape[0]):
        if work.rules.ranked:
            values[constraint] = noisy.values[ZERO, constraint, lane]
            steps.order[np.int64(noisy.depth[ZERO, constraint, lane]) - 1] = constraint
        else:
            values[constraint] = noisy.worth[ZERO, constraint, lane]


@called
def use_weights(work: Work, agent: Index) -> None:
    """Evaluates by a MaxEnt agent's weights."""
    for constraint in range(work.scratch.values.shape[0]):
        work.scratch.values[constraint] = work.scratch.weights[agent, constraint]


@inlined
def _excess(work: Work, steps: Steps, stage: Index, rival: Index) -> float:
    """Above 0 if the stage is worse than its rival."""
    violations, excess = steps.graphs.violations, 0.0
    if work.rules.ranked:
        for constraint in steps.order:
            excess = violations[stage, constraint] - violations[rival, constraint]
            if abs(excess) > TIE:
                break
        return excess
    for constraint in range(violations.shape[1]):
        excess += work.scratch.values[constraint] * (
            violations[stage, constraint] - violations[rival, constraint]
        )
    return excess


@inlined
def _can_lead_to(steps: Steps, stage: Index, form: Index) -> bool:
    return steps.goes_on[steps.graphs.node[stage]] or steps.graphs.form[stage] == form


@called
def _best_candidate(work: Work, steps: Steps, stage: Index, form: Index, stream: Stream) -> Index:
    """Of those that can lead to the marked form, or of all for ANY_FORM. Ties are drawn evenly."""
    can_end = steps.graphs.form[stage] >= 0 if form < 0 else steps.graphs.form[stage] == form
    best, tied = stage, np.int64(can_end)
    for arc in arcs_from(steps, steps.graphs.node[stage]):
        child = steps.graphs.child[arc]
        for candidate in stages_of(steps, child):
            if form < 0 or _can_lead_to(steps, candidate, form):
                excess = _excess(work, steps, candidate, best) if tied else -1.0
                if excess < -TIE:
                    best, tied = candidate, np.int64(1)
                elif excess <= TIE:
                    tied += 1
                    best = candidate if uniform(stream) * tied < 1.0 else best
    return best


@called
def best_derivation(
    work: Work, steps: Steps, word: Index, form: Index, steered: Flag, path: Integers, stream: Stream
) -> Index:
    """Fills the path, and returns its output's form.

    Given a marked form, a `steered` derivation keeps to the candidates that can lead to it. Any other is
    given up, with the answer ANY_FORM, as soon as it cannot.
    """
    stage, length = bare_stage(steps, word), 1
    path[0] = stage
    while True:
        winner = _best_candidate(work, steps, stage, form if steered else ANY_FORM, stream)
        path[length] = winner
        if winner == stage:
            return steps.graphs.form[stage]
        if form >= 0 and not _can_lead_to(steps, winner, form):
            return ANY_FORM
        stage, length = winner, length + 1
