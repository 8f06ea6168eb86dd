"""Learners whose grammar adds noise to the weights and takes the best candidate: Noisy HG, Stochastic OT."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats, Integers
from stressdsl.engine.kernels.channel import draw_listed, load_form, mishear
from stressdsl.engine.kernels.compiling import called, entry, inlined
from stressdsl.engine.kernels.extents import all_constraints, positions
from stressdsl.engine.kernels.lanes import LANES, count_true, in_lanes, lane_numbers, lane_of
from stressdsl.engine.kernels.layout import (
    ALL,
    HEARD,
    LEARNER,
    MAGRI,
    ONE,
    PARSE_ATTEMPTS,
    PARSED,
    PRODUCED,
    SAID,
    TIED,
    USUAL,
    ZERO,
    Index,
    Stream,
    Work,
)
from stressdsl.engine.kernels.maxent import end_trial, load_agents, pick_speaker
from stressdsl.engine.kernels.passes import copy_form, find_parses, has_one_parse, same_form, take_only_parse
from stressdsl.engine.kernels.random import GOLDEN, draw_normals, draw_word, mixed, random_bits
from stressdsl.engine.kernels.references import by_address
from stressdsl.engine.kernels.updates import compare_paths, own_turn, update
from stressdsl.engine.kernels.winners import (
    UNDECIDED,
    form_key,
    perturb,
    pick_best,
    redraw,
    sample_keys,
    screen,
    sole_winner,
    winner_in_lane,
)

RARE = 0.1  # a word this infrequent seldom recurs within a draw, so screening it would gain nothing


@called
def _first_unlearned(work: Work, trial: Index, suspect: Index, stream: Stream) -> Index:
    """As for MaxEnt, but by sampling. A teacher grammar's form is drawn afresh for each sample."""
    rules, teaching = work.rules, work.teaching
    words, spare = work.packed.length.shape[0], np.uint64(work.scratch.weights.shape[0])
    for turn in range(words):
        word = np.uint64((suspect + turn) % words)
        share, misses = 1.0, 0
        if not teaching.grammars.shape[1]:
            form = np.uint64(teaching.listed.first[word])
            share = teaching.listed.share[form]
            load_form(work, teaching.listed, trial, form, word, HEARD)
        taught = form_key(work, HEARD, word)
        for sampled in range(0, rules.samples, LANES):
            if teaching.grammars.shape[1]:
                redraw(work, ONE, spare, stream)
                taught = sample_keys(work, spare, word, random_bits(stream))
            redraw(work, LEARNER, spare, stream)
            hits = sample_keys(work, spare, word, random_bits(stream)) == taught
            wanted = lane_numbers() < rules.samples - sampled
            misses += count_true(wanted) - count_true(hits & wanted)
            if rules.samples - misses < rules.samples * rules.criterion * share:
                return np.int64(word)
    return -1


@inlined
def _winning_key(work: Work, agent: Index, word: Index, lane: Index) -> float:
    """An agent's own draw has a lane for each of eight data. Its results last until the weights change."""
    noisy = work.noisy
    version = work.scratch.version[agent]
    if noisy.screened[agent, word] != version:
        if noisy.perturbed[agent] != version:
            perturb(work, agent, agent)
            noisy.perturbed[agent] = version
        arc = sole_winner(work, agent, lane, ALL, word)
        if arc != TIED:
            return np.float64(noisy.label_keys[0, work.packed.label[arc]])
        if work.packed.frequency[word] < RARE:
            return UNDECIDED
        in_lanes(noisy.winners[agent], 0)[word] = screen(work, agent, word)
        noisy.screened[agent, word] = version
    return np.float64(noisy.winners[agent, word, lane])


@called
def _resample_parse(work: Work, agent: Index, word: Index, stream: Stream) -> bool:
    """Evaluates until the form HEARD comes out, and leaves that path in PRODUCED. False if it gives up."""
    spare, heard = np.uint64(work.scratch.weights.shape[0]), form_key(work, HEARD, word)
    for tried in range(0, PARSE_ATTEMPTS, LANES):
        redraw(work, agent, spare, stream)
        keys = screen(work, spare, word)
        if count_true(keys == heard) == 0 and count_true(keys >= 0.0) == LANES:
            continue
        for lane in range(min(LANES, PARSE_ATTEMPTS - tried)):
            key = lane_of(keys, lane)
            if key == heard or math.isnan(key):
                pick_best(work, spare, lane, USUAL if key == heard else ALL, word, stream)
                if same_form(work, word, SAID, HEARD):
                    return True
    if not work.rules.gives_up:
        pick_best(work, spare, (PARSE_ATTEMPTS - 1) % LANES, USUAL, word, stream)
    return not work.rules.gives_up


@inlined
def _swap_paths(work: Work, word: Index) -> None:
    paths = work.scratch.paths
    for position in positions(work, word):
        paths[PRODUCED, position], paths[PARSED, position] = (
            paths[PARSED, position],
            paths[PRODUCED, position],
        )


@inlined
def _by_owner(work: Work, agent: Index, lane: Index) -> None:
    """Gives each constraint its noisy value, and the change in the first of its columns that differs."""
    scratch = work.scratch
    for column in all_constraints(work):
        owner, change = work.rules.owner[column], scratch.change[column]
        scratch.change[column] = 0.0
        scratch.change[owner] = scratch.change[owner] or change
        scratch.values[owner] = work.noisy.values[agent, column, lane]


@called
def _learn_from_heard(work: Work, agent: Index, word: Index, lane: Index, datum: int, stream: Stream) -> bool:
    """On an error, parses the form HEARD and updates. Returns whether it did."""
    scratch, rules = work.scratch, work.rules
    pick_best(work, agent, lane, ALL, word, stream)
    if same_form(work, word, SAID, HEARD):
        return False
    _swap_paths(work, word)
    copy_form(work, word, HEARD, USUAL)
    find_parses(work, USUAL, word)
    ambiguous = not has_one_parse(work, USUAL, word)
    if rules.gives_up or (ambiguous and not rules.best_parse):
        if not _resample_parse(work, agent, word, stream):
            return False
    elif ambiguous:
        pick_best(work, agent, lane, USUAL, word, stream)
    if not ambiguous:
        take_only_parse(work, USUAL, word, PRODUCED)
    _swap_paths(work, word)
    compare_paths(work, word)
    if rules.update == MAGRI or rules.has_places:
        _by_owner(work, agent, lane)
    update(work, agent, datum, scratch.values)
    return True


@inlined
def _hear(work: Work, trial: Index, listener: Index, word: Index, lane: Index, stream: Stream) -> None:
    """Puts what reaches the listener in the form HEARD."""
    teaching = work.teaching
    if teaching.grammars.shape[1]:
        speaker = pick_speaker(work, listener, stream)
        key = _winning_key(work, speaker, word, lane)
        seed = random_bits(stream)
        if key != form_key(work, HEARD, word):
            winner_in_lane(work, speaker, lane, word, seed)
            copy_form(work, word, SAID, HEARD)
    else:
        load_form(work, teaching.listed, trial, draw_listed(teaching.listed, word, stream), word, HEARD)
    rule = mishear(work, word, np.int64(0), stream)
    while rule >= 0:
        spare = np.uint64(work.scratch.weights.shape[0])
        redraw(work, listener, spare, stream)
        pick_best(work, spare, np.int64(0), ALL, word, stream)
        copy_form(work, word, SAID, HEARD)
        rule = mishear(work, word, rule, stream)


@entry
def learn(work: Work, weights: Floats, streams: Stream, first: int, last: int, reached: Integers) -> None:
    """Gives each trial the data from `first` up to `last`."""
    work = by_address(work)
    scratch, rules, teaching = work.scratch, work.rules, work.teaching
    agents = np.uint64(scratch.weights.shape[0])
    for trial in range(np.uint64(weights.shape[0])):
        load_agents(work, trial, weights)
        stream, watching, suspect = streams[trial, 0], streams[trial, 1], np.int64(0)
        if first == 0 and last and rules.criterion:
            suspect = _first_unlearned(work, trial, suspect, watching)
            reached[trial] = -1 if suspect >= 0 else 0
        for datum in range(first, last):
            lane = datum % LANES
            for agent in range(agents if lane == 0 or datum == first else ZERO):
                # The noise depends on the datum's number alone, so that pausing changes nothing.
                number = np.uint64(datum // LANES) * agents + agent
                draw_normals(mixed(streams[trial, 2, 0] + number * GOLDEN), work.noisy.noise[agent])
                scratch.version[agent] += 1
            word = draw_word(work, stream)
            agent = np.uint64(datum & 1) if teaching.mutual else LEARNER
            _hear(work, trial, agent, word, lane, stream)
            key = _winning_key(work, agent, word, lane)
            if key == form_key(work, HEARD, word):
                continue
            turn = own_turn(teaching, datum)
            changed = _learn_from_heard(work, agent, word, lane, turn, stream)
            if changed and rules.criterion and reached[trial] < 0:
                suspect = _first_unlearned(work, trial, suspect, watching)
                reached[trial] = -1 if suspect >= 0 else datum + 1
        end_trial(work, trial, weights)
