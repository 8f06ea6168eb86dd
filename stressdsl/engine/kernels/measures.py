"""Measuring MaxEnt grammars exactly, eight at a time: their errors, and how near they are to patterns."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats, Indices
from stressdsl.engine.kernels.channel import load_form
from stressdsl.engine.kernels.classifying import some_pattern_has_all, tally_word
from stressdsl.engine.kernels.compiling import called, entry, inlined
from stressdsl.engine.kernels.extents import all_words, extent, positions, view_extent, word_extent
from stressdsl.engine.kernels.lanes import LANES, Lanes, count_true, in_lanes, lane_numbers, lane_of, where
from stressdsl.engine.kernels.layout import (
    ALL,
    GROUP,
    HEARD,
    LEARNER,
    NO,
    ONE,
    Index,
    Measured,
    PackedForms,
    Work,
)
from stressdsl.engine.kernels.likeliest import find_likeliest
from stressdsl.engine.kernels.passes import (
    TIE,
    TINY,
    find_parses,
    reweigh,
    set_weights,
    sum_members,
    sum_products,
)
from stressdsl.engine.kernels.references import by_address

NEGLIGIBLE = 1e-290  # a state's mass, beside a partition function of at least TINY


@called
def _load_weights(work: Work, weights: Floats, agent: Index, trial: Index) -> None:
    """Lanes past the last learner repeat it."""
    trial = min(trial, weights.shape[0] - 1)
    set_weights(work, agent, weights[trial] if agent == LEARNER else work.teaching.grammars[trial, 0])


@called
def _normalise(work: Work, weights: Floats, agent: Index, first_trial: Index, word: Index) -> None:
    """Works out the agent's probability of taking each arc from its state, into `measuring.chance`."""
    packed, scratch, measuring = work.packed, work.scratch, work.measuring
    start, end, first = word_extent(work, word)
    chance, mass = in_lanes(measuring.chance[agent], first), in_lanes(measuring.mass, start)
    factor = in_lanes(measuring.factor, 0)
    first_factors = in_lanes(measuring.first_factors[agent, first_trial % GROUP // LANES], 0)
    for slot in range(weights.shape[1] + 1):
        factor[slot] = first_factors[slot]
    mass[end] = 1.0
    total = sum_products(work, word, factor, chance, mass)
    for lane in range(LANES if count_true(total > TINY) < LANES else 0):
        if not lane_of(total, lane) > TINY:
            _load_weights(work, weights, agent, first_trial + lane)
            reweigh(work, agent, ALL, word, NO)
            for arc in view_extent(work, ALL, word):
                measuring.chance[agent, arc - first, lane] = scratch.arc_weight[agent, arc]
            for state in range(start, end):
                measuring.mass[state - start, lane] = scratch.mass[agent, ALL, state]
    for state in range(start, end):
        scale = where(mass[state] > NEGLIGIBLE, 1.0 / mass[state], 0.0)
        for arc in extent(packed.first_arc, state):
            chance[arc] = chance[arc] * mass[packed.target[arc]] * scale


@called
def _agreement(work: Work, one: Index, other: Index, word: Index) -> Lanes:
    """The probability that the two agents give the same overt form: a backward pass over pairs of arcs."""
    pairs, measuring = work.pairs, work.measuring
    start, end = np.uint64(pairs.first_node[word]), np.uint64(pairs.first_node[word + ONE]) - ONE
    first, arcs = word_extent(work, word)[2], pairs.arcs
    own, others = in_lanes(measuring.chance[one], first), in_lanes(measuring.chance[other], first)
    mass = in_lanes(measuring.node_mass, start)
    mass[end] = 1.0
    pair, previous, total = np.uint64(pairs.first_arc[word + ONE]), end, 0.0
    while pair > pairs.first_arc[word]:
        pair -= ONE
        through = own[arcs[pair, 2]] * others[arcs[pair, 3]] * mass[arcs[pair, 1]]
        node = np.uint64(arcs[pair, 0])
        total = total + through if node == previous else through
        mass[node], previous = total, node
    return total


@called
def _probability_of(work: Work, forms: PackedForms, trial: Index, form: Index, word: Index) -> Lanes:
    """Each learner's probability of a listed form, whose parses are left in the view HEARD."""
    load_form(work, forms, trial, form, word, HEARD)
    find_parses(work, HEARD, word)
    start, _, first = word_extent(work, word)
    chance, mass = in_lanes(work.measuring.chance[LEARNER], first), in_lanes(work.measuring.mass, start)
    mass[start] = 0.0
    return sum_members(work, HEARD, word, chance, mass)


@called
def _compare_with_teacher(work: Work, first_trial: Index, word: Index) -> tuple[Lanes, Lanes]:
    """The squared error over all overt forms, and the chance that learner and teacher give the same one.

    The error is expanded as Σp² - 2Σpq + Σq², so that forms never have to be listed.
    """
    listed, taught, shared = work.teaching.listed, 0.0, 0.0
    if work.teaching.grammars.shape[1]:
        taught = _agreement(work, ONE, ONE, word)
        shared = _agreement(work, LEARNER, ONE, word)
    else:
        for form in extent(listed.first, word):
            probability = _probability_of(work, listed, first_trial, form, word)
            for lane in range(1, LANES if listed.labels.shape[0] > 1 else 0):  # each has its own teacher
                own = _probability_of(work, listed, first_trial + lane, form, word)
                probability = where(lane_numbers() == lane, own, probability)
            taught += listed.share[form] ** 2
            shared += listed.share[form] * probability
    return _agreement(work, LEARNER, LEARNER, word) - 2.0 * shared + taught, shared


@called
def _log_mass(work: Work, view: Index, word: Index) -> float:
    """The log of the view's summed weight, safe from underflow."""
    cheapest = reweigh(work, LEARNER, view, word, NO)
    return math.log(work.scratch.mass[LEARNER, view, work.packed.first_state[word]]) - cheapest


@inlined
def _greedy_path(work: Work, lane: Index, word: Index, labels: Indices) -> float:
    """Takes the likeliest arc at each step, and spells that path. Returns its probability."""
    packed = work.packed
    state, _, first = word_extent(work, word)
    probability = 1.0
    for position in positions(work, word):
        most, chosen = -1.0, first
        for arc in extent(packed.first_arc, state):
            chance = work.measuring.chance[LEARNER, arc - first, lane]
            most, chosen = max(most, chance), arc if chance > most else chosen
        labels[position], state = packed.label[chosen], np.uint64(packed.target[chosen])
        probability *= most
    return probability


@called
def _classify(work: Work, weights: Floats, first_trial: Index, word: Index, found: Measured) -> None:
    """Scores the word's form in each pattern, and finds each learner's most probable one."""
    scratch, targets, measuring = work.scratch, work.targets, work.measuring
    lanes, first_form = min(LANES, weights.shape[0] - first_trial), np.uint64(targets.forms.first[word])
    for form in extent(targets.forms.first, word):
        probability = _probability_of(work, targets.forms, first_trial, form, word)
        in_lanes(measuring.log_probability, first_form)[form] = probability
        logs = measuring.log_probability[form - first_form]
        for lane in range(lanes):
            if logs[lane] > TINY**0.4:
                logs[lane] = math.log(logs[lane])
            else:
                set_weights(work, LEARNER, weights[first_trial + lane])
                logs[lane] = _log_mass(work, HEARD, word) - _log_mass(work, ALL, word)
    first = word_extent(work, word)[2]
    for lane in range(lanes):
        trial = first_trial + lane
        tied, best, best_form = tally_word(work, word, trial % GROUP, found.scores[trial])
        labels = found.forms[trial, word]
        if best > math.log(0.5) + TIE:
            for position in positions(work, word):
                labels[position] = targets.forms.labels[0, best_form, position]
            continue
        if _greedy_path(work, lane, word, labels) > 0.5 + TIE:  # so no listed form is likeliest
            measuring.listed_forms[trial % GROUP] += 1
            continue
        for arc in view_extent(work, ALL, word):
            scratch.arc_weight[LEARNER, arc] = measuring.chance[LEARNER, arc - first, lane]
        measuring.listed_forms[trial % GROUP] += find_likeliest(work, word, math.exp(best), tied, labels)


@entry
def measure(work: Work, weights: Floats, found: Measured) -> None:
    """Fills those fields of `found` that have room."""
    work, found = by_address(work), by_address(found)
    first_factors = work.measuring.first_factors
    agents = np.uint64(2 if work.teaching.grammars.shape[1] and found.errors.shape[1] else 1)
    for first in range(0, weights.shape[0], GROUP):
        last = min(first + GROUP, weights.shape[0])
        for agent in range(agents):
            for place in range((last - first + LANES - 1) // LANES * LANES):
                _load_weights(work, weights, agent, first + place)
                for slot in range(weights.shape[1] + 1):
                    first_factors[agent, place // LANES, slot, place % LANES] = work.scratch.factor[
                        agent, slot
                    ]
        for word in all_words(work):
            for first_trial in range(first, last, LANES):
                for agent in range(agents):
                    _normalise(work, weights, agent, first_trial, word)
                if found.errors.shape[1]:
                    errors, shared = _compare_with_teacher(work, first_trial, word)
                    for lane in range(min(LANES, last - first_trial)):
                        found.errors[first_trial + lane, word] = max(lane_of(errors, lane), 0.0)
                        found.accuracy[first_trial + lane, word] = lane_of(shared, lane)
                if found.forms.shape[2]:
                    _classify(work, weights, first_trial, word, found)
        for trial in range(first, last):
            found.matched[trial] = some_pattern_has_all(work, trial - first)
