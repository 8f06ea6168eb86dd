"""Evaluating a *short tableau*: a word of one step, with few enough candidates to put them in lanes.

A pass over a lattice branches at every state, and the processor often guesses those branches wrongly. Here
eight candidates are priced at once, and one is chosen by its bit in a mask.
"""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.across_lanes import bits_of, least_of, lowest_bit, running_sums, sum_of
from stressdsl.engine.kernels.compiling import inlined
from stressdsl.engine.kernels.exponential import exp_of_minus
from stressdsl.engine.kernels.extents import extent, word_extent
from stressdsl.engine.kernels.lanes import LANES, Lanes, Rows, in_lanes, lane_of, where
from stressdsl.engine.kernels.layout import ONE, TIED, ZERO, Flag, Index, Work
from stressdsl.engine.kernels.passes import TIE

NO_LABEL = -2.0  # that of no candidate, and of no empty lane


@inlined
def is_short(work: Work, word: Index) -> bool:
    return work.tableaux.first_row[word + ONE] > work.tableaux.first_row[word]


@inlined
def _candidates(work: Work, word: Index) -> Rows:
    """A number for each of the word's candidates, by the rows of `work.tableaux`."""
    return in_lanes(work.scratch.candidates, work.tableaux.first_row[word])


@inlined
def _costs(work: Work, row: Index, values: Floats) -> Lanes:
    violations = in_lanes(work.tableaux.violations[row], 0)
    costs = where(in_lanes(work.tableaux.labels, 0)[row] < 0.0, math.inf, 0.0)
    # Two sums, so that each addition need not wait for the one before.
    count, others = np.uint64(work.packed.constraints), 0.0
    for pair in range(count >> ONE):
        first = pair + pair
        costs += violations[first] * values[first]
        others += violations[first + ONE] * values[first + ONE]
    if count & ONE:
        costs += violations[count - ONE] * values[count - ONE]
    return costs + others


@inlined
def _placed(work: Work, word: Index, row: Index, tests: Lanes) -> Index:
    """The row's bits in a mask of the word's candidates."""
    return bits_of(tests) << (row - np.uint64(work.tableaux.first_row[word])) * np.uint64(LANES)


@inlined
def weigh_candidates(work: Work, word: Index, weights: Floats, label: float) -> tuple[float, float]:
    """Weighs each candidate by exp(-cost). Returns the sum for those with the label, and for the others."""
    weighed, labels = _candidates(work, word), in_lanes(work.tableaux.labels, 0)
    own, others = 0.0, 0.0
    for row in extent(work.tableaux.first_row, word):
        weight = exp_of_minus(_costs(work, row, weights))
        weighed[row] = weight
        own += where(labels[row] == label, weight, 0.0)
        others += where(labels[row] == label, 0.0, weight)
    return sum_of(own), sum_of(others)


@inlined
def draw_candidate(work: Work, word: Index, label: float, avoid: Flag, spot: float) -> Index:
    """The arc at which the summed weight of the candidates with the label passes `spot`.

    With `avoid`, it is the other candidates that count.
    """
    weighed, labels = _candidates(work, word), in_lanes(work.tableaux.labels, 0)
    possible, past = ZERO, ZERO
    for row in extent(work.tableaux.first_row, word):
        own = labels[row] == label
        weight = where(own, 0.0, weighed[row]) if avoid else where(own, weighed[row], 0.0)
        sums = running_sums(weight)
        possible |= _placed(work, word, row, weight > 0.0)
        past |= _placed(work, word, row, sums > spot)
        spot -= lane_of(sums, LANES - 1)
    # Rounding can leave the spot just beyond the last candidate.
    return word_extent(work, word)[2] + lowest_bit(possible & past or possible)


@inlined
def cheapest_candidate(work: Work, word: Index, values: Floats, label: float) -> Index:
    """The cheapest arc with the label, or of all for NO_LABEL. TIED if there are several."""
    costs, labels = _candidates(work, word), in_lanes(work.tableaux.labels, 0)
    least, cheapest = math.inf, ZERO
    for row in extent(work.tableaux.first_row, word):
        cost = _costs(work, row, values)
        if label != NO_LABEL:
            cost = where(labels[row] == label, cost, math.inf)
        costs[row], least = cost, where(cost < least, cost, least)
    lowest = least_of(least)
    for row in extent(work.tableaux.first_row, word):
        cheapest |= _placed(work, word, row, costs[row] - lowest <= TIE)
    return np.uint64(TIED) if cheapest & cheapest - ONE else word_extent(work, word)[2] + lowest_bit(cheapest)
