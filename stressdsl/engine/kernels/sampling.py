"""Measuring a noisy grammar, whose probabilities have no closed form, by evaluating each word many times."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats, Indices
from stressdsl.engine.kernels.channel import load_form
from stressdsl.engine.kernels.classifying import some_pattern_has_all, tally_word
from stressdsl.engine.kernels.compiling import called, entry, inlined
from stressdsl.engine.kernels.extents import all_words, extent, positions
from stressdsl.engine.kernels.lanes import LANES, count_true, in_lanes, lane_numbers, where
from stressdsl.engine.kernels.layout import (
    ALL,
    LEARNER,
    NO,
    ONE,
    SAID,
    TIED,
    Index,
    Measured,
    PackedForms,
    Stream,
    Work,
)
from stressdsl.engine.kernels.passes import backward_pass, sample_form, set_weights
from stressdsl.engine.kernels.random import random_bits
from stressdsl.engine.kernels.references import by_address
from stressdsl.engine.kernels.winners import form_key, redraw, sample_keys, winner_in_lane

COUNTED = -1.0  # in place of a key


@inlined
def _draws_of(work: Work, agent: Index) -> range:
    """All words are evaluated under the same draws, which leaves each one's estimate unbiased."""
    each = (work.rules.samples + LANES - 1) // LANES
    return range(np.int64(agent) * each, (np.int64(agent) + 1) * each)


@called
def _sample(work: Work, agent: Index, word: Index, seed: Index) -> None:
    left = work.rules.samples
    for draw in _draws_of(work, agent):
        keys = sample_keys(work, np.uint64(draw), word, seed)
        in_lanes(work.noisy.sampled, 0)[draw] = where(lane_numbers() < left, keys, COUNTED)
        left -= LANES


@called
def _times_drawn(work: Work, agent: Index, key: float) -> int:
    times = 0
    for draw in _draws_of(work, agent):
        times += count_true(in_lanes(work.noisy.sampled, 0)[draw] == key)
    return times


@called
def _agreement(work: Work, one: Index, other: Index) -> tuple[float, int, int, int]:
    """An unbiased estimate of the chance that the agents' evaluations agree.

    Also the count of the commonest form, how many forms have it, and a sample that gave one of them.
    """
    noisy, rules = work.noisy, work.rules
    uncounted, pairs, most, tied, commonest = in_lanes(noisy.uncounted, 0), 0, 0, 0, 0
    for draw in _draws_of(work, one):
        uncounted[draw] = in_lanes(noisy.sampled, 0)[draw]
    for draw in _draws_of(work, one):
        for lane in range(LANES if count_true(uncounted[draw] > COUNTED) else 0):
            key, times = noisy.uncounted[draw, lane], 0
            if key == COUNTED:
                continue
            for later in _draws_of(work, one):
                same = uncounted[later] == key
                times, uncounted[later] = times + count_true(same), where(same, COUNTED, uncounted[later])
            pairs += times * (times - 1 if one == other else _times_drawn(work, other, key))
            if times > most:
                most, tied, commonest = times, 0, draw * LANES + lane
            tied += times == most
    return pairs / (rules.samples * (rules.samples - (one == other))), most, tied, commonest


@called
def _times_listed(work: Work, forms: PackedForms, trial: Index, form: Index, word: Index) -> int:
    load_form(work, forms, trial, form, word, SAID)
    return _times_drawn(work, LEARNER, form_key(work, SAID, word))


@entry
def measure(work: Work, weights: Floats, streams: Stream, found: Measured) -> None:
    work = by_address(work)
    teaching, targets, measuring = work.teaching, work.targets, work.measuring
    listed, samples, lane = teaching.listed, work.rules.samples, np.int64(0)
    agents = np.uint64(2 if teaching.grammars.shape[1] and found.errors.shape[1] else 1)
    for trial in range(np.uint64(weights.shape[0])):
        stream = streams[trial]
        for agent in range(agents):
            set_weights(work, agent, teaching.grammars[trial, 0] if agent else weights[trial])
            for draw in _draws_of(work, agent):
                redraw(work, agent, np.uint64(draw), stream)
        for word in all_words(work):
            seed = random_bits(stream)
            for agent in range(agents):
                _sample(work, agent, word, seed)
            own, most, tied, commonest = _agreement(work, LEARNER, LEARNER)
            taught, shared = 0.0, 0.0
            if agents > ONE:
                taught, shared = _agreement(work, ONE, ONE)[0], _agreement(work, LEARNER, ONE)[0]
            elif found.errors.shape[1]:
                for form in extent(listed.first, word):
                    times = _times_listed(work, listed, trial, form, word)
                    taught += listed.share[form] ** 2
                    shared += listed.share[form] * times / samples
            if found.errors.shape[1]:
                found.errors[trial, word], found.accuracy[trial, word] = own - 2.0 * shared + taught, shared
            if not found.forms.shape[2]:
                continue
            first_form, as_common = np.uint64(targets.forms.first[word]), 0
            for form in extent(targets.forms.first, word):
                times = _times_listed(work, targets.forms, trial, form, word)
                measuring.log_probability[form - first_form, lane] = math.log((times + 0.5) / (samples + 1.0))
                as_common += times == most
            tally_word(work, word, lane, found.scores[trial])
            measuring.listed_forms[lane] += tied - as_common
            draw = commonest // LANES
            winner_in_lane(work, np.uint64(draw), commonest % LANES, word, seed)
            for position in positions(work, word):
                label = work.scratch.forms[SAID, word, position]
                found.forms[trial, word, position] = label if tied == 1 else TIED
        found.matched[trial] = some_pattern_has_all(work, lane)


@entry
def draw_forms(work: Work, streams: Stream, labels: Indices) -> None:
    """For each trial and word, the form of a path drawn uniformly from a lattice without constraints."""
    work = by_address(work)
    for word in all_words(work):
        backward_pass(work, LEARNER, word)
        for trial in range(labels.shape[0]):
            sample_form(work, LEARNER, ALL, word, NO, streams[trial])
            for position in positions(work, word):
                labels[trial, word, position] = work.scratch.forms[SAID, word, position]
