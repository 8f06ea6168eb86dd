"""Evaluating a noisy grammar: which candidate wins, for eight draws of noise at once.

`screen` finds the winning form in every lane, as a key, and is all that most evaluations need. `pick_best`
works one lane out in full, where forms tie or the winner's violations are wanted.
"""

from __future__ import annotations

import math

import numpy as np

from stressdsl.engine.kernels.compiling import called, inlined
from stressdsl.engine.kernels.exponential import AS_EXPONENT, power_of_two
from stressdsl.engine.kernels.extents import all_constraints, positions, view_extent, word_extent
from stressdsl.engine.kernels.lanes import (
    LANES,
    Lanes,
    count_true,
    in_lanes,
    lane_numbers,
    lane_of,
    where,
)
from stressdsl.engine.kernels.layout import (
    ALL,
    EXACT_BITS,
    LEARNER,
    NO,
    ONE,
    PRODUCED,
    SAID,
    TIED,
    YES,
    Index,
    Stream,
    Work,
)
from stressdsl.engine.kernels.passes import (
    TIE,
    price_arcs,
    price_slots,
    sample_form,
    viterbi,
    weigh_relative_to_best,
)
from stressdsl.engine.kernels.random import GOLDEN, draw_normals, mixed, random_bits
from stressdsl.engine.kernels.tableaux import NO_LABEL, cheapest_candidate, is_short

UNDECIDED = math.nan  # the key in a lane whose best paths have more than one form


@inlined
def _worth(depth: Lanes, bits: float, done: float) -> Lanes:
    """Strict domination as weights: a power of 2 that outweighs all violations of lower constraints.

    It is 0 outside the EXACT_BITS that follow the first `done` bits of the ranking.
    """
    power = where(depth <= done + EXACT_BITS, power_of_two((AS_EXPONENT + EXACT_BITS + done) - depth), 0.0)
    return where(depth >= done + bits, power, 0.0)


@called
def perturb(work: Work, agent: Index, draw: Index) -> None:
    """Adds a draw's noise to the agent's weights, and works out what each violation then costs."""
    scratch, noisy, rules = work.scratch, work.noisy, work.rules
    noise, values = in_lanes(noisy.noise[draw], 0), in_lanes(noisy.values[draw], 0)
    depth, worth = in_lanes(noisy.depth[draw], 0), in_lanes(noisy.worth[draw], 0)
    for constraint in all_constraints(work):
        owner = rules.owner[constraint]
        value = scratch.weights[agent, owner] + rules.noise * noise[owner]
        values[constraint], worth[constraint] = value, where(value > 0.0, value, 0.0)
    if not rules.ranked:
        return
    for constraint in all_constraints(work):
        value, bits = values[constraint], rules.bits[constraint]
        above = bits
        for other in range(constraint):
            is_higher = values[other] >= value  # of equal values, the one declared first is higher
            above += where(is_higher, rules.bits[other], 0.0)
            depth[other] += where(is_higher, 0.0, bits)
        depth[constraint] = above
    for constraint in all_constraints(work):
        worth[constraint] = _worth(depth[constraint], rules.bits[constraint], 0.0)


@called
def screen(work: Work, draw: Index, word: Index) -> Lanes:
    """Viterbi pass that carries the key of the best paths' form from each state.

    A long ranking is judged by its top EXACT_BITS alone, so a tie there is UNDECIDED too.
    """
    packed, noisy = work.packed, work.noisy
    start, state, _ = word_extent(work, word)
    slot_cost, worth = in_lanes(noisy.slot_cost, 0), in_lanes(noisy.worth[draw], 0)
    for constraint in all_constraints(work):
        slot_cost[constraint + 1] = worth[constraint]
    price_slots(work, word, slot_cost)
    least, keys = in_lanes(noisy.least, start), in_lanes(noisy.keys, start)
    least[state], keys[state] = 0.0, 0.0
    while state > start:
        state -= ONE
        label_keys, arc = noisy.label_keys[packed.position[state]], np.uint64(packed.first_arc[state])
        best = slot_cost[packed.slot[arc]] + least[packed.target[arc]]
        key = label_keys[packed.label[arc]] + keys[packed.target[arc]]
        for arc in range(np.uint64(packed.first_arc[state]) + ONE, np.uint64(packed.first_arc[state + ONE])):
            cost = slot_cost[packed.slot[arc]] + least[packed.target[arc]]
            own, lead = label_keys[packed.label[arc]] + keys[packed.target[arc]], best - cost
            key = where(lead > TIE, own, where(lead < -TIE, key, where(own == key, key, UNDECIDED)))
            best = where(cost < best, cost, best)
        least[state], keys[state] = best, key
    return keys[start]


@inlined
def form_key(work: Work, view: Index, word: Index) -> float:
    key = 0.0
    for position in positions(work, word):
        key += work.noisy.label_keys[position, work.scratch.forms[view, word, position]]
    return key


@inlined
def _follow_choices(work: Work, word: Index) -> bool:
    """Takes the best path as PRODUCED and its form as SAID. False if there is more than one."""
    packed, scratch = work.packed, work.scratch
    state = np.uint64(packed.first_state[word])
    for position in positions(work, word):
        arc = scratch.choice[state]
        if arc == TIED:
            return False
        scratch.paths[PRODUCED, position], scratch.forms[SAID, word, position] = arc, packed.label[arc]
        state = np.uint64(packed.target[arc])
    return True


@inlined
def sole_winner(work: Work, draw: Index, lane: Index, view: Index, word: Index) -> Index:
    """The view's best arc in one lane, if the word is a short tableau and no other arc ties. Else TIED."""
    if not is_short(work, word):
        return np.uint64(TIED)
    label = NO_LABEL if view == ALL else np.float64(work.scratch.forms[view, word, 0])
    return cheapest_candidate(work, word, work.noisy.worth[draw, :, lane], label)


@called
def pick_best(work: Work, draw: Index, lane: Index, view: Index, word: Index, stream: Stream) -> None:
    """The view's best path in one lane, into the path PRODUCED and the form SAID. Ties are drawn evenly."""
    arc = sole_winner(work, draw, lane, view, word)
    if arc == TIED:
        _pick_best_path(work, draw, lane, view, word, stream)
    else:
        work.scratch.paths[PRODUCED, 0], work.scratch.forms[SAID, word, 0] = arc, work.packed.label[arc]


@called
def _pick_best_path(work: Work, draw: Index, lane: Index, view: Index, word: Index, stream: Stream) -> None:
    scratch, noisy = work.scratch, work.noisy
    count, done, deepest = scratch.values.shape[0], 0.0, 0.0
    for constraint in range(count):
        scratch.values[constraint] = noisy.worth[draw, constraint, lane]
        deepest = max(deepest, noisy.depth[draw, constraint, lane])
    price_arcs(work, view, word, scratch.values)
    viterbi(work, view, word)
    if _follow_choices(work, word):
        return
    weigh_relative_to_best(work, LEARNER, view, word, YES)
    while deepest > done + EXACT_BITS:  # the next part of a long ranking decides among the paths left
        limit = done + EXACT_BITS
        for constraint in range(count):
            if noisy.depth[draw, constraint, lane] <= limit:
                done = max(done, noisy.depth[draw, constraint, lane])
        for constraint in range(count):
            depth = noisy.depth[draw, constraint, lane]
            scratch.values[constraint] = _worth(depth, work.rules.bits[constraint], done)
        price_arcs(work, view, word, scratch.values)
        for index in view_extent(work, view, word):
            if scratch.arc_weight[LEARNER, scratch.members[view, index]] == 0.0:
                scratch.cost[scratch.members[view, index]] = math.inf
        viterbi(work, view, word)
        weigh_relative_to_best(work, LEARNER, view, word, YES)
    sample_form(work, LEARNER, view, word, NO, stream)


@inlined
def redraw(work: Work, agent: Index, draw: Index, stream: Stream) -> None:
    """Perturbs the agent's weights with fresh noise."""
    draw_normals(random_bits(stream), work.noisy.noise[draw])
    perturb(work, agent, draw)


@called
def winner_in_lane(work: Work, draw: Index, lane: Index, word: Index, seed: Index) -> float:
    """Leaves a lane's form in SAID, and returns its key. The same seed breaks a tie the same way."""
    sample = np.int64(draw) * LANES + lane
    for place in range(4):
        work.noisy.branch[place] = mixed(seed + np.uint64(sample * 4 + place) * GOLDEN)
    pick_best(work, draw, lane, ALL, word, work.noisy.branch)
    return form_key(work, SAID, word)


@called
def sample_keys(work: Work, draw: Index, word: Index, seed: Index) -> Lanes:
    """The key of the form that comes out in each lane, with ties broken."""
    keys = screen(work, draw, word)
    for lane in range(LANES if count_true(keys >= 0.0) < LANES else 0):
        if math.isnan(lane_of(keys, lane)):
            key = winner_in_lane(work, draw, lane, word, seed)
            keys = where(lane_numbers() == lane, key, keys)
    return keys
