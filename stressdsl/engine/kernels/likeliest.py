"""The most probable overt form of a word, from each arc's probability in `scratch.arc_weight`."""

from __future__ import annotations

import numpy as np

from stressdsl.array_types import Indices
from stressdsl.engine.kernels.compiling import called
from stressdsl.engine.kernels.extents import extent, positions, word_extent
from stressdsl.engine.kernels.layout import LEARNER, ONE, TIED, Index, Work
from stressdsl.engine.kernels.passes import TIE

# Finding the most probable form is NP-hard in general. A search this long means a nearly flat grammar,
# which is taken to match no pattern.
SEARCH_STEPS = 100_000
STEPS_FOR_A_FORM = 3_000  # after the learner is known to match none, when only its form is left to find


@called
def _bound_forms(work: Work, word: Index) -> None:
    """For each state, an upper bound on the probability of any one way to finish the overt form.

    Also records the first state at each position.
    """
    packed, measuring = work.packed, work.measuring
    start, state, _ = word_extent(work, word)
    measuring.bound[state] = 1.0
    measuring.layer[packed.length[word]], measuring.layer[packed.length[word] + 1] = state, state + ONE
    while state > start:
        state -= ONE
        measuring.layer[packed.position[state]] = state
        measuring.bound[state] = 0.0
        arcs = extent(packed.first_arc, state)
        for arc in arcs:
            measuring.by_label[packed.label[arc]] += (
                work.scratch.arc_weight[LEARNER, arc] * measuring.bound[packed.target[arc]]
            )
            measuring.bound[state] = max(measuring.bound[state], measuring.by_label[packed.label[arc]])
        for arc in arcs:
            measuring.by_label[packed.label[arc]] = 0.0


@called
def _extend_prefix(work: Work, depth: Index, label: Index) -> float:
    """Forward step over the arcs with this label. Returns a bound on any one form that begins so."""
    packed, measuring = work.packed, work.measuring
    mass, layer = measuring.prefix_mass, measuring.layer
    for state in range(layer[depth + 1], layer[depth + 2]):
        mass[state] = 0.0
    promise = 0.0
    for arc in range(packed.first_arc[layer[depth]], packed.first_arc[layer[depth + 1]]):
        if packed.label[arc] == label:
            share = mass[packed.source[arc]] * work.scratch.arc_weight[LEARNER, arc]
            mass[packed.target[arc]] += share
            promise += share * measuring.bound[packed.target[arc]]
    return promise


@called
def _greedy_form(work: Work, word: Index, form: Indices) -> float:
    """Takes the most promising label at each step, into `form`. Returns that form's probability."""
    packed, measuring = work.packed, work.measuring
    layer, promises, probability = measuring.layer, measuring.by_label, 0.0
    for depth in range(np.int64(packed.length[word])):
        arcs = range(packed.first_arc[layer[depth]], packed.first_arc[layer[depth + 1]])
        best = np.int64(packed.label[packed.first_arc[layer[depth]]])
        for arc in arcs:
            share = measuring.prefix_mass[packed.source[arc]] * work.scratch.arc_weight[LEARNER, arc]
            promises[packed.label[arc]] += share * measuring.bound[packed.target[arc]]
            if promises[packed.label[arc]] > promises[best]:
                best = np.int64(packed.label[arc])
        for arc in arcs:
            promises[packed.label[arc]] = 0.0
        form[depth] = best
        probability = _extend_prefix(work, depth, best)
    return probability


@called
def find_likeliest(work: Work, word: Index, listed: float, known: int, form: Indices) -> bool:
    """Finds the most probable overt form by branch and bound, into `form`.

    `known` forms of the patterns have the probability `listed`. Returns whether any other has as much.
    """
    packed, measuring = work.packed, work.measuring
    _bound_forms(work, word)
    measuring.prefix_mass[measuring.layer[0]] = 1.0
    best = max(listed, _greedy_form(work, word, form))
    beaten = best > listed * (1 + TIE)
    if best > 0.5 + TIE:
        return beaten
    found, depth, steps = 0, np.int64(0), STEPS_FOR_A_FORM if beaten else SEARCH_STEPS
    measuring.next_label[0] = 0
    while depth >= 0 and steps:
        steps -= 1
        label = np.int64(measuring.next_label[depth])
        if label == measuring.by_label.shape[0]:
            depth -= 1
            continue
        measuring.next_label[depth] += 1
        promise = _extend_prefix(work, depth, label)
        enough_ties = beaten and found > 1  # only a better form can change the answer now
        if promise < best * (1 + TIE if enough_ties else 1 - TIE) or promise == 0.0:
            continue
        if depth + 1 < packed.length[word]:
            depth += 1
            measuring.next_label[depth] = 0
            continue
        if promise > best * (1 + TIE):
            best, found, beaten = promise, 0, True
        found += 1
        beaten |= found > known
        steps = min(steps, STEPS_FOR_A_FORM) if beaten else steps
        for position in range(depth + 1):
            form[position] = measuring.next_label[position] - 1
    if found != 1 or depth >= 0:
        for position in positions(work, word):
            form[position] = TIED
    return beaten or depth >= 0
