"""Dynamic programming over one word's lattice, and sampling paths from it."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.across_lanes import sum_of
from stressdsl.engine.kernels.compiling import called, inlined
from stressdsl.engine.kernels.exponential import at_least_exp, exp_of_minus
from stressdsl.engine.kernels.extents import (
    all_constraints,
    constraint_rows,
    extent,
    positions,
    view_extent,
    word_extent,
)
from stressdsl.engine.kernels.lanes import Lanes, Rows, in_lanes, where
from stressdsl.engine.kernels.layout import ALL, NO, ONE, SAID, TIED, USUAL, ZERO, Flag, Index, Stream, Work
from stressdsl.engine.kernels.random import uniform

# Below this a sum of products may have lost terms that matter, so it is redone on a relative scale.
TINY = 1e-200
TIE = 1e-9


@called
def set_weights(work: Work, agent: Index, weights: Floats) -> None:
    """Gives an agent these weights, which makes whatever was computed for it stale."""
    scratch = work.scratch
    for constraint in range(weights.shape[0]):
        scratch.weights[agent, constraint] = weights[constraint]
        # A teacher's negative weight could overflow a product. NaN sends its sums to the relative scale.
        is_negative = weights[constraint] < 0.0
        scratch.factor[agent, constraint + 1] = math.nan if is_negative else math.exp(-weights[constraint])
    scratch.version[agent] += 1
    scratch.factored[agent] = scratch.version[agent]


@inlined
def find_parses(work: Work, view: Index, word: Index) -> bool:
    """Fills the view with the arcs that spell its form. False if no candidate has that form."""
    scratch, is_known = work.scratch, True
    for position in positions(work, word):
        label = scratch.forms[view, word, position]
        is_known &= scratch.member_forms[view, word, position] == label
        scratch.member_forms[view, word, position] = label
    if not is_known:
        _fill_view(work, view, word)
    return scratch.members_end[view, word] > word_extent(work, word)[2]


@called
def _fill_view(work: Work, view: Index, word: Index) -> None:
    packed, scratch = work.packed, work.scratch
    start, end, first = word_extent(work, word)
    last = first
    scratch.reached[start] = True
    for state in range(start, end):
        if scratch.reached[state]:
            scratch.reached[state] = False
            label = scratch.forms[view, word, packed.position[state]]
            for arc in extent(packed.first_arc, state):
                if packed.label[arc] == label:
                    scratch.reached[packed.target[arc]] = True
                    scratch.members[view, last] = arc
                    last += ONE
    # Dead ends go: the arcs that stay are packed against `last`, then moved down.
    kept, index = last, last
    while index > first:
        index -= ONE
        arc = scratch.members[view, index]
        if scratch.reached[packed.target[arc]]:
            scratch.reached[packed.source[arc]] = True
            kept -= ONE
            scratch.members[view, kept] = arc
    for index in range(kept, last):
        arc = scratch.members[view, index]
        scratch.members[view, first + index - kept] = arc
        scratch.reached[packed.source[arc]] = False
    scratch.reached[end] = False
    scratch.members_end[view, word] = first + last - kept
    for agent in range(scratch.mass.shape[0]):
        for state in range(start, end):
            scratch.mass[agent, view, state] = 0.0


@inlined
def has_one_parse(work: Work, view: Index, word: Index) -> bool:
    return len(view_extent(work, view, word)) == len(positions(work, word))


@inlined
def take_only_parse(work: Work, view: Index, word: Index, row: Index) -> None:
    """Copies the view's one path into a row of `scratch.paths`."""
    first = word_extent(work, word)[2]
    for position in positions(work, word):
        work.scratch.paths[row, position] = work.scratch.members[view, first + position]


@inlined
def sum_members(work: Work, view: Index, word: Index, arc_weight: Rows, mass: Rows) -> Lanes:
    """Backward pass over a view: the summed weight of its paths."""
    start, end, first = word_extent(work, word)
    index, previous, total = np.uint64(work.scratch.members_end[view, word]), end, 0.0
    while index > first:
        index -= ONE
        arc = work.scratch.members[view, index]
        state = np.uint64(work.packed.source[arc])
        through = arc_weight[arc] * mass[work.packed.target[arc]]
        total = total + through if state == previous else through
        mass[state] = total
        previous = state
    return mass[start]


@inlined
def sum_view(work: Work, agent: Index, view: Index, word: Index) -> float:
    """`sum_members` for one agent, from the arc weights in place."""
    scratch = work.scratch
    return np.float64(sum_members(work, view, word, scratch.arc_weight[agent], scratch.mass[agent, view]))


@inlined
def price_slots(work: Work, word: Index, slot_cost: Rows) -> None:
    """Works out the cost in the slot of each arc, from the constraints' values in slots 1 and up."""
    packed = work.packed
    free = np.uint64(packed.constraints) + ONE
    for step in range(np.uint64(packed.program[word, 0]), np.uint64(packed.program[word, 1])):
        slot_cost[free] = slot_cost[packed.steps[step, 0]] + slot_cost[packed.steps[step, 1]]
        free += ONE
    if not packed.whole:
        for arc in view_extent(work, ALL, word):
            cost = 0.0
            for constraint in all_constraints(work):
                cost += packed.vectors[packed.kind[arc], constraint] * slot_cost[constraint + 1]
            slot_cost[packed.slot[arc]] = cost


@called
def price_arcs(work: Work, view: Index, word: Index, values: Floats) -> None:
    """Each arc's violations weighted by `values`, into `scratch.cost`."""
    scratch = work.scratch
    for constraint in all_constraints(work):
        scratch.slot_cost[constraint + 1] = values[constraint]
    price_slots(work, word, scratch.slot_cost)
    for index in view_extent(work, view, word):
        arc = scratch.members[view, index]
        scratch.cost[arc] = scratch.slot_cost[work.packed.slot[arc]]


@called
def viterbi(work: Work, view: Index, word: Index) -> None:
    """Finds each state's least cost to the end and the arc that has it, and adds that to the arcs' costs."""
    packed, scratch = work.packed, work.scratch
    _, end, first = word_extent(work, word)
    index, previous, least, choice = np.uint64(scratch.members_end[view, word]), end, 0.0, TIED
    scratch.least[end] = 0.0
    while index > first:
        index -= ONE
        arc = scratch.members[view, index]
        state, cost = np.uint64(packed.source[arc]), scratch.cost[arc] + scratch.least[packed.target[arc]]
        least = where(state == previous, least, math.inf)
        lead = least - cost
        choice = arc if lead > TIE else choice if lead < -TIE else TIED
        least, previous = min(least, cost), state
        scratch.cost[arc], scratch.least[state], scratch.choice[state] = cost, least, choice


@called
def weigh_relative_to_best(work: Work, agent: Index, view: Index, word: Index, only_best: Flag) -> None:
    """After `viterbi`, a backward pass with each arc's cost taken relative to the best path from its state.

    Nothing can underflow that way. With `only_best`, an arc off every best path weighs 0, so that sampling
    chooses evenly among the best.
    """
    scratch = work.scratch
    for index in view_extent(work, view, word):
        arc = scratch.members[view, index]
        loss = scratch.cost[arc] - scratch.least[work.packed.source[arc]]
        scratch.arc_weight[agent, arc] = np.float64(loss <= TIE) if only_best else math.exp(-loss)
    scratch.evaluated[agent, word] = -1
    sum_view(work, agent, view, word)


@called
def reweigh(work: Work, agent: Index, view: Index, word: Index, only_best: Flag) -> float:
    """`weigh_relative_to_best` under the agent's own weights. Returns the cost of the best path."""
    price_arcs(work, view, word, work.scratch.weights[agent])
    viterbi(work, view, word)
    weigh_relative_to_best(work, agent, view, word, only_best)
    return work.scratch.least[work.packed.first_state[word]]


@inlined
def sum_products(work: Work, word: Index, factor: Rows, arc_weight: Rows, mass: Rows) -> Lanes:
    """Backward algorithm: weighs each arc by exp(-cost), and sums the paths from each state to the end.

    Returns the word's partition function, which may underflow. Without a program it gives 0.
    """
    packed = work.packed
    start, state, _ = word_extent(work, word)
    total = 0.0
    if packed.whole:
        free = np.uint64(packed.constraints) + ONE
        for step in range(np.uint64(packed.program[word, 0]), np.uint64(packed.program[word, 1])):
            factor[free] = factor[packed.steps[step, 0]] * factor[packed.steps[step, 1]]
            free += ONE
        arc = np.uint64(packed.first_arc[state])
        while state > start:
            state -= ONE
            total, first = 0.0, np.uint64(packed.first_arc[state])
            while arc > first:
                arc -= ONE
                weight = factor[packed.slot[arc]]
                arc_weight[arc] = weight
                total += weight * mass[packed.target[arc]]
            mass[state] = total
    return total


@inlined
def backward_pass(work: Work, agent: Index, word: Index) -> float:
    """`sum_products` for one agent, rescaled if it would underflow."""
    scratch = work.scratch
    if scratch.factored[agent] != scratch.version[agent]:
        scratch.factored[agent] = scratch.version[agent]
        weights, factors = in_lanes(scratch.weights[agent], 0), in_lanes(scratch.factor[agent, 1:], 0)
        for row in constraint_rows(work):
            factors[row] = exp_of_minus(weights[row])
    mass = scratch.mass[agent, ALL]
    if not sum_products(work, word, scratch.factor[agent], scratch.arc_weight[agent], mass) >= TINY:
        reweigh(work, agent, ALL, word, NO)
    return np.float64(mass[work.packed.first_state[word]])


@inlined
def note_p_error(work: Work, agent: Index, word: Index, p_error: float) -> None:
    """Keeps the agent's present chance of error, and the weights that it is for."""
    scratch = work.scratch
    scratch.p_error[agent, word] = scratch.ceiling[agent, word] = p_error
    scratch.bounded[agent, word] = scratch.version[agent]
    weights, then = in_lanes(scratch.weights[agent], 0), in_lanes(scratch.evaluated_at[agent, word], 0)
    for row in constraint_rows(work):
        then[row] = weights[row]


@inlined
def evaluate(work: Work, agent: Index, word: Index) -> float:
    """The probability that the agent's form is not the usual one. Cached until its weights change."""
    scratch = work.scratch
    if scratch.evaluated[agent, word] != scratch.version[agent]:
        total = backward_pass(work, agent, word)
        note_p_error(work, agent, word, 1.0 - sum_view(work, agent, USUAL, word) / total)
        scratch.evaluated[agent, word] = scratch.version[agent]
    return scratch.p_error[agent, word]


@inlined
def _p_error_bound(work: Work, agent: Index, word: Index) -> float:
    """A cheap upper bound on what `evaluate` would give, from how far the weights have moved since."""
    scratch = work.scratch
    if scratch.bounded[agent, word] != scratch.version[agent]:
        weights, then = in_lanes(scratch.weights[agent], 0), in_lanes(scratch.evaluated_at[agent, word], 0)
        reach, drift = in_lanes(work.packed.reach[word], 0), 0.0
        for row in constraint_rows(work):
            moved = weights[row] - then[row]
            drift += where(moved > 0.0, moved, 0.0 - moved) * reach[row]
        # No probability has grown by more than exp(drift).
        scratch.ceiling[agent, word] = (scratch.p_error[agent, word] + 1e-13) * at_least_exp(sum_of(drift))
        scratch.bounded[agent, word] = scratch.version[agent]
    return scratch.ceiling[agent, word]


@inlined
def is_surely_right(work: Work, agent: Index, word: Index, draw: float) -> bool:
    """Whether a uniform draw is above any chance of error that the agent can now have."""
    # The bound is never below the last chance, which is known without waiting for an update to finish.
    return draw >= work.scratch.p_error[agent, word] and draw >= _p_error_bound(work, agent, word)


@inlined
def sample_path(
    work: Work, agent: Index, view: Index, word: Index, avoid: Flag, row: Index, stream: Stream
) -> None:
    """Samples a path of the view in proportion to its weight, into a row of `scratch.paths`.

    With `avoid`, it samples among the paths outside the view instead: a candidate that is an error.
    """
    packed, scratch = work.packed, work.scratch
    state = np.uint64(packed.first_state[word])
    inside, outside = (-1.0, 1.0) if avoid else (1.0, 0.0)
    if view == ALL:
        inside, outside = 0.0, 1.0
    whole, own = scratch.mass[agent, ALL], scratch.mass[agent, view]
    for position in positions(work, word):
        label = scratch.forms[view, word, position]
        left = uniform(stream) * (outside * whole[state] + inside * own[state])
        chosen = np.uint64(packed.first_arc[state])
        for arc in extent(packed.first_arc, state):
            target = packed.target[arc]
            agreeing = inside if packed.label[arc] == label else 0.0
            share = scratch.arc_weight[agent, arc] * (outside * whole[target] + agreeing * own[target])
            chosen = arc if share > 0.0 else chosen
            left -= share
            if left < 0.0:
                break
        inside = inside if packed.label[chosen] == label else 0.0
        scratch.paths[row, position] = chosen
        state = np.uint64(packed.target[chosen])


@called
def sample_form(work: Work, agent: Index, view: Index, word: Index, avoid: Flag, stream: Stream) -> None:
    """`sample_path`, not inlined, which also leaves the path's overt form in the row SAID."""
    sample_path(work, agent, view, word, avoid, ZERO, stream)
    for position in positions(work, word):
        work.scratch.forms[SAID, word, position] = work.packed.label[work.scratch.paths[ZERO, position]]


@inlined
def same_form(work: Work, word: Index, one: Index, other: Index) -> bool:
    same = True
    for position in positions(work, word):
        same &= work.scratch.forms[one, word, position] == work.scratch.forms[other, word, position]
    return same


@inlined
def copy_form(work: Work, word: Index, origin: Index, to: Index) -> None:
    for position in positions(work, word):
        work.scratch.forms[to, word, position] = work.scratch.forms[origin, word, position]
