"""What the learner hears: the teacher's listed forms, and the rules that alter them."""

from __future__ import annotations

import numpy as np

from stressdsl.array_types import Indices, Integers
from stressdsl.engine.kernels.compiling import called, inlined
from stressdsl.engine.kernels.extents import all_words, positions
from stressdsl.engine.kernels.layout import (
    DROP,
    HEARD,
    LABEL_BITS,
    NO,
    ONE,
    RANDOM,
    RANDOM_UNSTRESSED,
    REPARSE,
    SAID,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    STRESS_LEVELS,
    TIED,
    USUAL,
    Flag,
    Index,
    PackedForms,
    Stream,
    Work,
)
from stressdsl.engine.kernels.passes import copy_form, find_parses
from stressdsl.engine.kernels.random import below, uniform


@inlined
def load_form(work: Work, forms: PackedForms, trial: Index, form: Index, word: Index, view: Index) -> None:
    """Copies a listed form into a row of `scratch.forms`."""
    row = min(np.int64(trial), forms.labels.shape[0] - 1)
    for position in positions(work, word):
        work.scratch.forms[view, word, position] = forms.labels[row, form, position]


@inlined
def draw_listed(forms: PackedForms, word: Index, stream: Stream) -> Index:
    """Draws one of the word's listed forms by its probability."""
    form, last = np.uint64(forms.first[word]), np.uint64(forms.first[word + ONE]) - ONE
    if form < last:
        left = uniform(stream) - forms.share[form]
        while form < last and left >= 0.0:
            form += ONE
            left -= forms.share[form]
    return form


@inlined
def _unpack_form(work: Work, view: Index, word: Index) -> None:
    """Writes a form into `scratch.syllables`, a label for each syllable even if its word is flattened."""
    scratch, teaching = work.scratch, work.teaching
    first = teaching.first_form[word]
    flattened = teaching.first_form[word + ONE] > first
    code = teaching.forms[first + scratch.forms[view, word, 0]] if flattened else 0
    for place in range(np.int64(teaching.lengths[word])):
        packed = code >> LABEL_BITS * place & (1 << LABEL_BITS) - 1
        scratch.syllables[place] = packed if flattened else np.int64(scratch.forms[view, word, place])


@called
def _repack_form(work: Work, word: Index) -> None:
    """Makes `scratch.syllables` the form HEARD, if any candidate has it."""
    scratch, teaching = work.scratch, work.teaching
    first, last = np.int64(teaching.first_form[word]), np.int64(teaching.first_form[word + ONE])
    if first == last:
        copy_form(work, word, HEARD, SAID)
        for place in range(np.int64(teaching.lengths[word])):
            scratch.forms[HEARD, word, place] = scratch.syllables[place]
        if not find_parses(work, HEARD, word):
            copy_form(work, word, SAID, HEARD)
        return
    code = 0
    for place in range(np.int64(teaching.lengths[word])):
        code |= scratch.syllables[place] << LABEL_BITS * place
    for form in range(first, last):
        if teaching.forms[form] == code:
            scratch.forms[HEARD, word, 0] = form - first


@called
def _site_of(syllables: Integers, letters: Indices, length: Index, accepts: Integers, shape: Integers) -> int:
    """The first stress in the rule's leftmost match that has one; -1 if there is none."""
    optional, repeats, slots, at_start, at_end = shape[0], shape[1], shape[2], shape[3], shape[4]
    for start in range(1 if at_start else length):
        cursors, stress = np.int64(1), -1
        for place in range(start, length + 1):
            while (cursors & optional) << 1 & ~cursors:
                cursors |= (cursors & optional) << 1
            if stress >= 0 and cursors >> slots and (place == length or not at_end):
                return stress
            if place == length or not cursors:
                break
            if stress < 0 and syllables[place] % STRESS_LEVELS:
                stress = place
            cursors &= accepts[letters[place], syllables[place]]
            cursors = (cursors & ~repeats) << 1 | cursors & repeats
    return -1


@inlined
def _site_in(work: Work, rule: Index, view: Index, word: Index) -> int:
    teaching = work.teaching
    _unpack_form(work, view, word)
    length = np.int64(teaching.lengths[word])
    return _site_of(
        work.scratch.syllables, teaching.letters[word], length, teaching.accepts[rule], teaching.shape[rule]
    )


@called
def prepare_usual_form(work: Work, word: Index, has_rivals: Flag) -> None:
    """Finds the parses of the word's usual form, and notes whether the learner can ever hear another."""
    scratch = work.scratch
    find_parses(work, USUAL, word)
    for agent in range(scratch.p_error.shape[0]):
        scratch.p_error[agent, word] = 1.0
    scratch.varies[word] = has_rivals
    for rule in range(work.teaching.probability.shape[0]):
        scratch.sites[word, rule] = _site_in(work, rule, USUAL, word)
        scratch.misheard[word, rule, 0] = TIED
        scratch.varies[word] |= scratch.sites[word, rule] >= 0


@called
def use_listed_forms(work: Work, trial: Index) -> None:
    """Makes each word's likeliest listed form its usual one."""
    teaching = work.teaching
    for word in all_words(work):
        first = np.uint64(teaching.listed.first[word])
        load_form(work, teaching.listed, trial, first, word, USUAL)
        prepare_usual_form(work, word, teaching.listed.first[word + ONE] > first + ONE)


@called
def _alter(form: Integers, length: Index, action: int, site: int, stream: Stream) -> bool:
    """Moves or drops the stress at `site`. False if the form stays as it was."""
    to = site
    if action == SHIFT_LEFT:
        to = site - 1
    elif action == SHIFT_RIGHT:
        to = site + 1
    elif action == RANDOM:
        to = np.int64(below(stream, length))
    elif action != DROP:
        free = 0
        for place in range(length):
            if form[place] % STRESS_LEVELS == 0:
                free += 1
                to = place if uniform(stream) * free < 1.0 else to
    if to < 0 or to >= length or (to == site and action != DROP):
        return False
    moved, there = form[site] % STRESS_LEVELS, form[to] % STRESS_LEVELS
    form[site] -= moved
    if to != site:
        form[to] += (min(there, moved) if there else moved) - there  # the lower level is the stronger
    return True


@inlined
def next_rule(work: Work, first: Index, stream: Stream) -> Index:
    """The first rule from `first` on whose chance comes up; -1 if none does."""
    for rule in range(first, work.teaching.probability.shape[0]):
        if uniform(stream) < work.teaching.probability[rule]:
            return rule
    return -1


@inlined
def apply_rule(work: Work, word: Index, rule: Index, is_usual: Flag, stream: Stream) -> bool:
    """Alters the form HEARD. True if the rule asks for the learner's own form, which the caller must supply.

    `is_usual` says that the form is still the usual one, whose sites are known.
    """
    teaching, scratch = work.teaching, work.scratch
    site: Index = scratch.sites[word, rule] if is_usual else _site_in(work, rule, HEARD, word)
    action, length = teaching.shape[rule, 5], np.int64(teaching.lengths[word])
    if site < 0 or action == REPARSE:
        return site >= 0
    known = scratch.misheard[word, rule]
    if is_usual and known[0] != TIED:
        for position in positions(work, word):
            scratch.forms[HEARD, word, position] = known[position]
        return False
    _unpack_form(work, HEARD, word)
    if _alter(scratch.syllables, length, action, site, stream):
        _repack_form(work, word)
    if is_usual and action != RANDOM and action != RANDOM_UNSTRESSED:
        for position in positions(work, word):
            known[position] = scratch.forms[HEARD, word, position]
    return False


@inlined
def mishear(work: Work, word: Index, first: Index, stream: Stream) -> Index:
    """Applies the rules from `first` on to the form HEARD.

    Returns the next rule if one asks for the learner's own form, which the caller must supply; else -1.
    """
    rule = next_rule(work, first, stream)
    while rule >= 0:
        if apply_rule(work, word, rule, NO, stream):
            return rule + 1
        rule = next_rule(work, rule + 1, stream)
    return -1
