"""The online MaxEnt learner: stochastic gradient ascent, with hidden structure sampled from the grammar.

Most data cause no error. So each word caches the probability that the learner's form differs from the
teacher's usual one. One random number decides whether it does, and only then is a candidate sampled, from
those that differ. The weights have exactly the distribution that sampling a candidate for every datum would
give.
"""

from __future__ import annotations

import numpy as np

from stressdsl.array_types import Floats, Integers
from stressdsl.engine.kernels.channel import (
    apply_rule,
    draw_listed,
    load_form,
    next_rule,
    prepare_usual_form,
    use_listed_forms,
)
from stressdsl.engine.kernels.compiling import called, entry, inlined
from stressdsl.engine.kernels.extents import all_words, extent, positions
from stressdsl.engine.kernels.layout import (
    ALL,
    HEARD,
    LEARNER,
    NO,
    ONE,
    PARSE_ATTEMPTS,
    PARSED,
    PRODUCED,
    SAID,
    USUAL,
    YES,
    Index,
    Stream,
    Work,
)
from stressdsl.engine.kernels.passes import (
    TINY,
    backward_pass,
    copy_form,
    evaluate,
    find_parses,
    has_one_parse,
    is_surely_right,
    note_p_error,
    reweigh,
    same_form,
    sample_form,
    sample_path,
    set_weights,
    sum_view,
    take_only_parse,
)
from stressdsl.engine.kernels.random import below, draw_word, fork, uniform
from stressdsl.engine.kernels.references import by_address
from stressdsl.engine.kernels.tableaux import NO_LABEL, draw_candidate, is_short, weigh_candidates
from stressdsl.engine.kernels.updates import compare_paths, own_turn, update


@called
def error_probability(work: Work, agent: Index, word: Index) -> float:
    """`evaluate`, off the hot path."""
    return evaluate(work, agent, word)


@called
def _use_likeliest_form(work: Work, word: Index) -> None:
    """Takes the usual form from a greedy path of the first teacher.

    Any would do; a likely one is quickest.
    """
    packed, scratch = work.packed, work.scratch
    backward_pass(work, ONE, word)
    state = np.uint64(packed.first_state[word])
    for position in positions(work, word):
        most, chosen = -1.0, np.uint64(0)
        for arc in extent(packed.first_arc, state):
            share = scratch.arc_weight[ONE, arc] * scratch.mass[ONE, ALL, packed.target[arc]]
            if share > most:
                most, chosen = share, arc
        scratch.forms[USUAL, word, position] = packed.label[chosen]
        state = np.uint64(packed.target[chosen])
    prepare_usual_form(work, word, YES)


@called
def load_agents(work: Work, trial: Index, weights: Floats) -> None:
    """Gives the agents the weights of one learner and its teachers."""
    set_weights(work, LEARNER, weights[trial])
    for teacher in range(np.uint64(work.teaching.grammars.shape[1])):
        set_weights(work, teacher + ONE, work.teaching.grammars[trial, teacher])


@called
def begin_trial(work: Work, trial: Index, weights: Floats) -> None:
    """Loads the weights, and the usual form of each word."""
    teaching = work.teaching
    load_agents(work, trial, weights)
    if teaching.grammars.shape[1]:
        for word in all_words(work):
            _use_likeliest_form(work, word)
    elif trial < np.uint64(teaching.listed.labels.shape[0]):
        use_listed_forms(work, trial)


@called
def end_trial(work: Work, trial: Index, weights: Floats) -> None:
    """Copies the learned weights out of the scratch space."""
    for constraint in range(weights.shape[1]):
        weights[trial, constraint] = work.scratch.weights[LEARNER, constraint]
        if work.teaching.mutual:
            work.teaching.grammars[trial, 0, constraint] = work.scratch.weights[ONE, constraint]


@inlined
def pick_speaker(work: Work, listener: Index, stream: Stream) -> Index:
    """One of the listener's teachers, at random; in mutual teaching, the other agent."""
    teachers = work.teaching.grammars.shape[1]
    return ONE + below(stream, teachers) if teachers > 1 else ONE - listener


@inlined
def pass_channel(work: Work, listener: Index, word: Index, view: Index, stream: Stream) -> Index:
    """Applies the mishearing rules to the view's form. Returns the view of what is then heard."""
    rule = next_rule(work, np.int64(0), stream)
    while rule >= 0:
        if view == USUAL:
            copy_form(work, word, USUAL, HEARD)
        if apply_rule(work, word, rule, view == USUAL, stream):
            error_probability(work, listener, word)
            sample_form(work, listener, ALL, word, NO, stream)
            copy_form(work, word, SAID, HEARD)
        view, rule = HEARD, next_rule(work, rule + 1, stream)
    return USUAL if view == USUAL or same_form(work, word, HEARD, USUAL) else HEARD


@inlined
def hear(work: Work, trial: Index, listener: Index, word: Index, stream: Stream) -> Index:
    """The view of what reaches the listener: USUAL, or HEARD with its form filled in."""
    scratch, teaching, view = work.scratch, work.teaching, USUAL
    if teaching.grammars.shape[1]:
        speaker = pick_speaker(work, listener, stream)
        if scratch.evaluated[speaker, word] != scratch.version[speaker]:
            error_probability(work, speaker, word)
        if uniform(stream) < scratch.p_error[speaker, word]:
            sample_form(work, speaker, USUAL, word, YES, stream)
            copy_form(work, word, SAID, HEARD)
            view = HEARD
    else:
        form = draw_listed(teaching.listed, word, stream)
        if form != teaching.listed.first[word]:
            load_form(work, teaching.listed, trial, form, word, HEARD)
            view = HEARD
    return pass_channel(work, listener, word, view, stream)


@inlined
def weigh_parses(work: Work, agent: Index, view: Index, word: Index) -> float:
    """Prepares an evaluated word for sampling a parse of the view's form, or for taking the best one.

    Returns the summed weight of those parses.
    """
    if view == HEARD:
        find_parses(work, view, word)
        sum_view(work, agent, view, word)
    mass = np.float64(work.scratch.mass[agent, view, work.packed.first_state[word]])
    if work.rules.best_parse or mass < TINY:
        reweigh(work, agent, view, word, work.rules.best_parse)
    return mass


@called
def first_unlearned(work: Work, suspect: Index) -> Index:
    """A word whose usual form falls short of the criterion, trying `suspect` first; -1 if none does."""
    teaching = work.teaching
    words = work.packed.length.shape[0]
    for turn in range(words):
        word = np.uint64((suspect + turn) % words)
        if teaching.grammars.shape[1]:
            taught = 1.0 - error_probability(work, ONE, word)
        else:
            taught = teaching.listed.share[teaching.listed.first[word]]
        if 1.0 - error_probability(work, LEARNER, word) < work.rules.criterion * taught:
            return np.int64(word)
    return -1


@inlined
def _errs_in_lattice(work: Work, agent: Index, view: Index, word: Index, draw: float, stream: Stream) -> bool:
    p_error = evaluate(work, agent, word)
    if view == USUAL:
        if draw >= p_error:
            return False
        sample_path(work, agent, USUAL, word, YES, PRODUCED, stream)
    else:
        sample_form(work, agent, ALL, word, NO, stream)
        if same_form(work, word, SAID, HEARD):
            return False
    total = work.scratch.mass[agent, ALL, work.packed.first_state[word]]
    chance = weigh_parses(work, agent, view, word) / total
    if work.rules.gives_up and uniform(stream) < (1.0 - chance) ** PARSE_ATTEMPTS:
        return False
    if has_one_parse(work, view, word):
        take_only_parse(work, view, word, PARSED)
    else:
        sample_path(work, agent, view, word, NO, PARSED, stream)
    return True


@inlined
def _errs(work: Work, agent: Index, view: Index, word: Index, draw: float, stream: Stream) -> bool:
    """Whether the agent's form differs from the view's. If so, the paths PRODUCED and PARSED are drawn.

    A short tableau uses the same random numbers in the same way as its lattice would.
    """
    scratch, rules = work.scratch, work.rules
    label, right, wrong = np.float64(scratch.forms[view, word, 0]), 0.0, 0.0
    if is_short(work, word) and not (rules.best_parse or rules.gives_up):
        right, wrong = weigh_candidates(work, word, scratch.weights[agent], label)
    if right < TINY:
        return _errs_in_lattice(work, agent, view, word, draw, stream)
    if view == USUAL:
        note_p_error(work, agent, word, wrong / (right + wrong))
        if draw * (right + wrong) >= wrong:
            return False
        produced = draw_candidate(work, word, label, YES, uniform(stream) * wrong)
    else:
        produced = draw_candidate(work, word, NO_LABEL, YES, uniform(stream) * (right + wrong))
        if work.packed.label[produced] == label:
            return False
    scratch.paths[PRODUCED, 0] = produced
    scratch.paths[PARSED, 0] = draw_candidate(work, word, label, NO, uniform(stream) * right)
    return True


@entry
def learn(work: Work, weights: Floats, streams: Stream, first: int, last: int, reached: Integers) -> None:
    """Gives each trial the data from `first` up to `last`. `reached` is -1 until it meets the criterion."""
    work = by_address(work)
    scratch, rules, teaching = work.scratch, work.rules, work.teaching
    for trial in range(np.uint64(weights.shape[0])):
        begin_trial(work, trial, weights)
        # Each datum takes two numbers from the trunk and all others from a branch. So learners with one seed
        # and nearly the same weights have nearly the same data and errors, which splitting depends on.
        trunk, stream = streams[trial, 0], streams[trial, 1]
        suspect = np.int64(-1)
        if rules.criterion and reached[trial] < 0:
            suspect = first_unlearned(work, np.int64(0))
            reached[trial] = -1 if suspect >= 0 else first
        for datum in range(first, last):
            word, draw = draw_word(work, trunk), uniform(trunk)
            agent = np.uint64(datum & 1) if teaching.mutual else LEARNER
            view = USUAL
            if scratch.varies[word]:
                fork(trunk, stream)
                view = hear(work, trial, agent, word, stream)
            if view == USUAL and is_surely_right(work, agent, word, draw):
                continue
            if not scratch.varies[word]:
                fork(trunk, stream)
            if not _errs(work, agent, view, word, draw, stream):
                continue
            compare_paths(work, word)
            update(work, agent, own_turn(teaching, datum), scratch.weights[agent])
            if suspect >= 0:
                suspect = first_unlearned(work, suspect)
                reached[trial] = -1 if suspect >= 0 else datum + 1
        end_trial(work, trial, weights)
