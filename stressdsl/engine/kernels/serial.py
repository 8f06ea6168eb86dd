"""The online learner of a serial grammar: MaxEnt, Noisy HG or Stochastic OT.

It derives the word itself. If it hears another form, it finds a derivation of that one and compares the two.
`engine/serial_reference.py` states the same learner plainly.
"""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats, Integers
from stressdsl.engine.kernels.channel import draw_listed, load_form, mishear
from stressdsl.engine.kernels.compiling import called, entry, inlined
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import (
    HEARD,
    LEARNER,
    NO,
    ONE,
    PARSE_ATTEMPTS,
    PARSED,
    PRODUCED,
    YES,
    ZERO,
    Index,
    PackedForms,
    Stream,
    Work,
)
from stressdsl.engine.kernels.maxent import end_trial, load_agents, pick_speaker
from stressdsl.engine.kernels.random import draw_word, fork, uniform
from stressdsl.engine.kernels.references import by_address
from stressdsl.engine.kernels.serial_layout import ANY_FORM, Steps
from stressdsl.engine.kernels.serial_maxent import (
    add_surprises,
    add_violations,
    log_probability,
    mark_ancestors,
    sample_derivation,
)
from stressdsl.engine.kernels.serial_winners import best_derivation, use_lane, use_weights
from stressdsl.engine.kernels.updates import own_turn, update
from stressdsl.engine.kernels.winners import redraw


@called
def listed_form(
    work: Work, steps: Steps, forms: PackedForms, trial: Index, form: Index, word: Index
) -> Index:
    """A listed form, in the numbering of all words. It is left as the form HEARD."""
    load_form(work, forms, trial, form, word, HEARD)
    return steps.graphs.first_form[word] + work.scratch.forms[HEARD, word, 0]


@called
def _produce(work: Work, steps: Steps, agent: Index, word: Index, stream: Stream) -> Index:
    """The agent's own form, with its derivation in the path PRODUCED."""
    if not steps.graphs.is_noisy:
        return sample_derivation(work, steps, agent, word, ANY_FORM, steps.paths[PRODUCED], stream)
    redraw(work, agent, ZERO, stream)
    use_lane(work, steps, np.int64(0))
    return best_derivation(work, steps, word, ANY_FORM, NO, steps.paths[PRODUCED], stream)


@inlined
def _hear(work: Work, steps: Steps, trial: Index, listener: Index, word: Index, stream: Stream) -> Index:
    """The form that reaches the listener."""
    teaching, first, forms = work.teaching, steps.graphs.first_form[word], work.scratch.forms
    if teaching.grammars.shape[1]:
        forms[HEARD, word, 0] = (
            _produce(work, steps, pick_speaker(work, listener, stream), word, stream) - first
        )
    else:
        listed_form(work, steps, teaching.listed, trial, draw_listed(teaching.listed, word, stream), word)
    rule = np.int64(0)
    while True:
        rule = mishear(work, word, rule, stream)
        if rule < 0:
            return first + forms[HEARD, word, 0]
        forms[HEARD, word, 0] = _produce(work, steps, listener, word, stream) - first


@called
def _parse(work: Work, steps: Steps, agent: Index, word: Index, form: Index, stream: Stream) -> bool:
    """Finds a derivation of the heard form, into the path PARSED. False if the learner gives up."""
    rules, path = work.rules, steps.paths[PARSED]
    mark_ancestors(steps, word, form)
    if not (rules.best_parse or steps.graphs.is_noisy):
        chance = math.exp(log_probability(work, steps, agent, word, form))
        if rules.gives_up and uniform(stream) < (1.0 - chance) ** PARSE_ATTEMPTS:
            return False
        sample_derivation(work, steps, agent, word, form, path, stream)
        return True
    for attempt in range(0 if rules.best_parse else PARSE_ATTEMPTS):
        if attempt % LANES == 0:
            redraw(work, agent, ZERO, stream)
        use_lane(work, steps, np.int64(attempt % LANES))
        if best_derivation(work, steps, word, form, NO, path, stream) == form:
            return True
    if not rules.gives_up:
        best_derivation(work, steps, word, form, YES, path, stream)
    return not rules.gives_up


@called
def _learn_from(
    work: Work, steps: Steps, agent: Index, word: Index, form: Index, turn: int, stream: Stream
) -> bool:
    """On an error, parses the heard form and updates. Returns whether it did."""
    if _produce(work, steps, agent, word, stream) == form:
        return False
    if not steps.graphs.is_noisy:
        use_weights(work, agent)
    for constraint in range(steps.erred_under.shape[0]):
        steps.erred_under[constraint] = work.scratch.values[constraint]
    if not _parse(work, steps, agent, word, form, stream):
        return False
    produced, parsed, parting = steps.paths[PRODUCED], steps.paths[PARSED], 1
    while produced[parting] == parsed[parting]:
        parting += 1
    add_violations(work, steps, produced[parting], 1.0)
    add_violations(work, steps, parsed[parting], -1.0)
    if steps.graphs.follows_gradient:
        add_surprises(work, steps, agent, produced, parting, 1.0)
        add_surprises(work, steps, agent, parsed, parting, -1.0)
    update(work, agent, turn, steps.erred_under)
    return True


@called
def _is_learned(work: Work, steps: Steps, trial: Index, word: Index, stream: Stream) -> bool:
    """Whether the teacher's usual form meets the criterion. A noisy teacher speaks anew for each sample."""
    rules, listed, has_grammar = work.rules, work.teaching.listed, work.teaching.grammars.shape[1] > 0
    form, share = ANY_FORM, 1.0
    if not has_grammar:
        usual = np.uint64(listed.first[word])
        form, share = listed_form(work, steps, listed, trial, usual, word), listed.share[usual]
    if not steps.graphs.is_noisy:
        if has_grammar:
            use_weights(work, ONE)
            form = best_derivation(work, steps, word, ANY_FORM, NO, steps.paths[PRODUCED], stream)
            share = math.exp(log_probability(work, steps, ONE, word, form))
        return math.exp(log_probability(work, steps, LEARNER, word, form)) >= rules.criterion * share
    hits = rules.samples
    for _ in range(rules.samples):
        form = _produce(work, steps, ONE, word, stream) if has_grammar else form
        hits -= _produce(work, steps, LEARNER, word, stream) != form
        if hits < rules.samples * rules.criterion * share:
            return False
    return True


@called
def _first_unlearned(work: Work, steps: Steps, trial: Index, suspect: Index, stream: Stream) -> Index:
    """A word that falls short of the criterion, trying `suspect` first; -1 if none does."""
    words = work.packed.length.shape[0]
    for turn in range(words):
        if not _is_learned(work, steps, trial, np.uint64((suspect + turn) % words), stream):
            return (suspect + turn) % words
    return -1


@entry
def learn(
    work: Work, steps: Steps, weights: Floats, streams: Stream, first: int, last: int, reached: Integers
) -> None:
    """Gives each trial the data from `first` up to `last`. `reached` is -1 until it meets the criterion."""
    work, steps = by_address(work), by_address(steps)
    rules, teaching = work.rules, work.teaching
    for trial in range(np.uint64(weights.shape[0])):
        load_agents(work, trial, weights)
        # As in `maxent.py`, a datum takes its word from the trunk and all else from a branch, for splitting.
        trunk, watching, stream = streams[trial, 0], streams[trial, 1], streams[trial, 2]
        suspect = np.int64(0)
        if rules.criterion and first == 0 and (last > 0 or not steps.graphs.is_noisy):
            suspect = _first_unlearned(work, steps, trial, suspect, watching)
            reached[trial] = -1 if suspect >= 0 else 0
        for datum in range(first, last):
            word = draw_word(work, trunk)
            fork(trunk, stream)
            agent = np.uint64(datum & 1) if teaching.mutual else LEARNER
            form = _hear(work, steps, trial, agent, word, stream)
            changed = _learn_from(work, steps, agent, word, form, own_turn(teaching, datum), stream)
            if changed and rules.criterion and reached[trial] < 0:
                suspect = _first_unlearned(work, steps, trial, suspect, watching)
                reached[trial] = -1 if suspect >= 0 else datum + 1
        end_trial(work, trial, weights)
