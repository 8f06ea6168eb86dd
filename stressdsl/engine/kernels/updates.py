"""How weights change after an error."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.compiling import called, inlined
from stressdsl.engine.kernels.extents import positions
from stressdsl.engine.kernels.layout import EDCD, GLA, MAGRI, PARSED, PRODUCED, WINNOW, Index, Teaching, Work

# Winnow can grow a weight without bound, and sums of infinite costs are undefined.
HEAVIEST = 1e12


@inlined
def compare_paths(work: Work, word: Index) -> None:
    """Adds the violations of the path PRODUCED, less those of the path PARSED, to `scratch.change`."""
    packed, scratch = work.packed, work.scratch
    for position in positions(work, word):
        own = packed.vectors[packed.kind[scratch.paths[PRODUCED, position]]]
        taught = packed.vectors[packed.kind[scratch.paths[PARSED, position]]]
        for constraint in range(scratch.change.shape[0]):
            scratch.change[constraint] += own[constraint] - taught[constraint]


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


@inlined
def _update_by_table(work: Work, agent: Index) -> bool:
    """Plain SGA without exponentials or branches. Declines where a factor is near underflow."""
    scratch, rules = work.scratch, work.rules
    weights, heaviest = scratch.weights[agent], 0.0
    for constraint in range(weights.shape[0]):
        farthest = weights[constraint] + abs(scratch.change[constraint]) * rules.rates[constraint]
        heaviest = max(heaviest, farthest)
    if heaviest > 300.0:
        return False
    middle = rules.effects.shape[1] // 2
    for constraint in range(weights.shape[0]):
        change = scratch.change[constraint]
        scratch.change[constraint] = 0.0
        weights[constraint] = max(weights[constraint] + rules.rates[constraint] * change, 0.0)
        effect = rules.effects[constraint, np.uint64(middle + np.int64(change))]
        scratch.factor[agent, constraint + 1] = min(scratch.factor[agent, constraint + 1] * effect, 1.0)
    return True


@inlined
def _set_weight(work: Work, agent: Index, constraint: Index, weight: float) -> None:
    """Only a ranking value may fall below 0."""
    if not work.rules.ranked:
        weight = max(weight, 0.0)
        work.scratch.factor[agent, constraint + 1] = math.exp(-weight)
    work.scratch.weights[agent, constraint] = weight


@called
def _keep_fixed_rankings(work: Work, agent: Index, pace: float) -> None:
    """As in Praat, the lower constraint of a pair steps down by its rate until it is below the higher."""
    rules, weights = work.rules, work.scratch.weights[agent]
    for pair in range(rules.fixed.shape[0]):
        higher, lower = rules.fixed[pair, 0], rules.fixed[pair, 1]
        excess, step = weights[lower] - weights[higher], pace * rules.rates[lower]
        if excess >= 0.0:
            drop = (np.floor(excess / step) + 1.0) * step if step > 0.0 else excess
            _set_weight(work, agent, lower, weights[lower] - drop)


@inlined
def update(work: Work, agent: Index, datum: int, ranking: Floats) -> None:
    """Moves the weights by `scratch.change`, and clears it. `ranking` is what the error was made under."""
    scratch, rules = work.scratch, work.rules
    scratch.version[agent] += 1
    if rules.effects.shape[1] and _update_by_table(work, agent):
        return
    if rules.update == MAGRI:
        _magri_update(scratch.change, ranking)
    pace = rules.schedule[min(datum, rules.schedule.shape[0] - 1)]
    if rules.update == EDCD:
        _demote(scratch.weights[agent], scratch.change, rules.rates, pace)
    for constraint in range(scratch.change.shape[0]):
        change = scratch.change[constraint]
        if change != 0.0:
            scratch.change[constraint] = 0.0
            size = math.copysign(1.0, change) if rules.update == GLA else change
            weight, step = scratch.weights[agent, constraint], pace * rules.rates[constraint] * size
            if rules.update == WINNOW:
                _set_weight(work, agent, constraint, min(weight * math.exp(min(step, 50.0)), HEAVIEST))
            else:
                _set_weight(work, agent, constraint, weight + step)
    if rules.fixed.shape[0]:
        _keep_fixed_rankings(work, agent, pace)


@inlined
def own_turn(teaching: Teaching, datum: int) -> int:
    """How many data this agent has heard. Two who teach each other take turns, so each hears half."""
    return datum // 2 if teaching.mutual else datum
