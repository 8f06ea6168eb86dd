"""How weights change after an error."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.compiling import called, inlined
from stressdsl.engine.kernels.extents import all_constraints, constraint_rows, positions
from stressdsl.engine.kernels.lanes import in_lanes, where
from stressdsl.engine.kernels.layout import EDCD, GLA, MAGRI, PARSED, PRODUCED, WINNOW, Index, Teaching, Work

# Winnow can grow a weight without bound, and sums of infinite costs are undefined.
HEAVIEST = 1e12


@inlined
def compare_paths(work: Work, word: Index) -> None:
    """Adds the violations of the path PRODUCED, less those of the path PARSED, to `scratch.change`."""
    packed, scratch = work.packed, work.scratch
    change = in_lanes(scratch.change, 0)
    for row in constraint_rows(work):
        difference = change[row]
        for position in positions(work, word):
            own = in_lanes(packed.vectors[packed.kind[scratch.paths[PRODUCED, position]]], 0)
            taught = in_lanes(packed.vectors[packed.kind[scratch.paths[PARSED, position]]], 0)
            difference += own[row] - taught[row]
        change[row] = difference


@called
def _magri_update(change: Floats, ranking: Floats) -> None:
    """Magri (2012): demote only undominated loser-preferrers, and promote by less than that in all."""
    promoted, demoted, highest = 0, 0, -math.inf
    for constraint in range(change.shape[0]):
        if change[constraint] > 0.0:
            promoted += 1
            highest = max(highest, ranking[constraint])
    if not promoted:  # no ranking can prefer the parse, and demoting would never end
        highest = math.inf
    for constraint in range(change.shape[0]):
        demoted += change[constraint] < 0.0 and ranking[constraint] >= highest
    for constraint in range(change.shape[0]):
        if change[constraint] > 0.0:
            change[constraint] = demoted / (promoted + 1.0)
        elif change[constraint] < 0.0:
            change[constraint] = -1.0 if ranking[constraint] >= highest else 0.0


@called
def _demote(weights: Floats, change: Floats, rates: Floats, pace: float) -> None:
    """Tesar & Smolensky (2000): loser-preferrers drop to a step below the highest winner-preferrer."""
    pivot = -math.inf
    for constraint in range(change.shape[0]):
        if change[constraint] > 0.0:
            pivot = max(pivot, weights[constraint])
    for constraint in range(change.shape[0]):
        if change[constraint] < 0.0 and pivot > -math.inf:
            weights[constraint] = min(weights[constraint], pivot - pace * rates[constraint])
        change[constraint] = 0.0


@called
def _multiply(work: Work, agent: Index, pace: float) -> None:
    """Winnow's update, which multiplies where the others add."""
    weights, change = work.scratch.weights[agent], work.scratch.change
    for constraint in all_constraints(work):
        if change[constraint] != 0.0:
            step = pace * work.rules.rates[constraint] * change[constraint]
            weights[constraint] = min(weights[constraint] * math.exp(min(step, 50.0)), HEAVIEST)
            change[constraint] = 0.0


@inlined
def _lightest(work: Work) -> float:
    """Only a ranking value may fall below 0."""
    return -math.inf if work.rules.ranked else 0.0


@called
def _keep_fixed_rankings(work: Work, agent: Index, pace: float) -> None:
    """As in Praat, the lower constraint of a pair steps down by its rate until it is below the higher."""
    rules, weights = work.rules, work.scratch.weights[agent]
    for pair in range(rules.fixed.shape[0]):
        higher, lower = rules.fixed[pair, 0], rules.fixed[pair, 1]
        excess, step = weights[lower] - weights[higher], pace * rules.rates[lower]
        if excess >= 0.0:
            drop = (np.floor(excess / step) + 1.0) * step if step > 0.0 else excess
            weights[lower] = max(weights[lower] - drop, _lightest(work))


@inlined
def update(work: Work, agent: Index, datum: int, ranking: Floats) -> None:
    """Moves the weights by `scratch.change`, and clears it. `ranking` is what the error was made under."""
    scratch, rules = work.scratch, work.rules
    scratch.version[agent] += 1
    pace = rules.schedule[min(datum, rules.schedule.shape[0] - 1)]
    if rules.update == MAGRI:
        _magri_update(scratch.change, ranking)
    elif rules.update == EDCD:
        _demote(scratch.weights[agent], scratch.change, rules.rates, pace)
    elif rules.update == WINNOW:
        _multiply(work, agent, pace)
    weights, change = in_lanes(scratch.weights[agent], 0), in_lanes(scratch.change, 0)
    rates, lightest = in_lanes(rules.rates, 0), _lightest(work)
    for row in constraint_rows(work):
        size, change[row] = change[row], 0.0
        if rules.update == GLA:
            size = where(size > 0.0, 1.0, where(size < 0.0, -1.0, 0.0))
        weight = weights[row] + pace * rates[row] * size
        weights[row] = where(weight < lightest, lightest, weight)
    if rules.fixed.shape[0]:
        _keep_fixed_rankings(work, agent, pace)


@inlined
def own_turn(teaching: Teaching, datum: int) -> int:
    """How many data this agent has heard. Two who teach each other take turns, so each hears half."""
    return datum // 2 if teaching.mutual else datum
