"""Batch gradient ascent for MaxEnt: each step follows the expected update over all words."""

from __future__ import annotations

import numpy as np

from stressdsl.array_types import Floats, Integers
from stressdsl.engine.kernels.channel import load_form
from stressdsl.engine.kernels.compiling import called, entry
from stressdsl.engine.kernels.extents import all_constraints, all_words, extent, view_extent, word_extent
from stressdsl.engine.kernels.layout import ALL, HEARD, LEARNER, ONE, Index, Stream, Work
from stressdsl.engine.kernels.maxent import (
    begin_trial,
    end_trial,
    error_probability,
    first_unlearned,
    hear,
    pass_channel,
    weigh_parses,
)
from stressdsl.engine.kernels.passes import set_weights
from stressdsl.engine.kernels.references import by_address
from stressdsl.engine.kernels.updates import own_turn, update


@called
def add_expected(work: Work, agent: Index, view: Index, word: Index, scale: float) -> None:
    """Forward pass: adds `scale` times the view's expected violations to `scratch.change`."""
    packed, scratch = work.packed, work.scratch
    start, end, _ = word_extent(work, word)
    arriving, mass = scratch.least, scratch.mass[agent, view]
    for state in range(start, end + ONE):
        arriving[state] = 0.0
    arriving[start] = scale
    for index in view_extent(work, view, word):
        arc = scratch.members[view, index]
        source, target = packed.source[arc], packed.target[arc]
        if arriving[source] != 0.0:
            onward = scratch.arc_weight[agent, arc] * mass[target] / mass[source]
            share = arriving[source] * onward
            arriving[target] += share
            for constraint in all_constraints(work):
                scratch.change[constraint] += share * packed.vectors[packed.kind[arc], constraint]


@called
def _add_form(work: Work, agent: Index, view: Index, word: Index, share: float) -> None:
    """Adds one form's gradient: the expected violations of all candidates, less those of its parses."""
    error_probability(work, agent, word)
    add_expected(work, agent, ALL, word, share)
    weigh_parses(work, agent, view, word)
    add_expected(work, agent, view, word, -share)


@entry
def learn(work: Work, weights: Floats, streams: Stream, first: int, last: int, reached: Integers) -> None:
    """Listed forms count by their shares. A teacher grammar and mishearing are sampled once a word."""
    work = by_address(work)
    packed, teaching = work.packed, work.teaching
    listed = teaching.listed
    for trial in range(np.uint64(weights.shape[0])):
        begin_trial(work, trial, weights)
        stream, suspect = streams[trial, 0], np.int64(0)
        for step in range(first, last + 1):
            if work.rules.criterion and reached[trial] < 0:
                suspect = first_unlearned(work, suspect)
                reached[trial] = -1 if suspect >= 0 else step
            if step == last:
                break
            agent = np.uint64(step & 1) if teaching.mutual else LEARNER
            for word in all_words(work):
                if teaching.grammars.shape[1]:
                    view = hear(work, trial, agent, word, stream)
                    _add_form(work, agent, view, word, packed.frequency[word])
                    continue
                for form in extent(listed.first, word):
                    load_form(work, listed, trial, form, word, HEARD)
                    view = pass_channel(work, agent, word, HEARD, stream)
                    _add_form(work, agent, view, word, packed.frequency[word] * listed.share[form])
            update(work, agent, own_turn(teaching, step), work.scratch.weights[agent])
            # Rounding can decide between symmetric parses, so these factors are worked out in full.
            set_weights(work, agent, work.scratch.weights[agent, : packed.constraints])
        end_trial(work, trial, weights)
