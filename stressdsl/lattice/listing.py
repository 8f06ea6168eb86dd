"""Listing the candidates or the overt forms of many words at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stressdsl.array_types import Array, Floats, Places
from stressdsl.lattice.lattices import Labels, Lattices, concatenated_ranges
from stressdsl.lattice.numbering import first_seen, firsts_of

WORDS_AT_ONCE = 4_000  # which keeps the arrays in the processor's cache


def all_paths(lattices: Lattices, words: Places, label_bits: int) -> tuple[Places, Places, Floats]:
    """For every path of these words: its word, its labels packed from the low bits up, and its violations."""
    states = lattices.first_state[words].astype(np.int64)
    codes, violations = np.zeros(len(words), np.int64), np.zeros((len(words), lattices.constraint_count))
    finished = [(words[:0], codes[:0], violations[:0])]
    for place in range(lattices.lengths[words].max(initial=0)):
        path, arcs = concatenated_ranges(lattices.first_arc[states], lattices.first_arc[states + 1])
        words, states = words[path], lattices.target[arcs].astype(np.int64)
        codes = codes[path] | lattices.label[arcs].astype(np.int64) << label_bits * place
        violations = violations[path] + lattices.vectors[lattices.kind[arcs]]
        done = lattices.lengths[words] == place + 1
        finished.append((words[done], codes[done], violations[done]))
    words, codes, violations = map(np.concatenate, zip(*finished, strict=True))
    return words, codes, violations


class InOneStep(NamedTuple):
    """Lattices with an arc for each candidate, whose label numbers its whole form."""

    lattices: Lattices
    label_bits: int
    codes: Places  # by label, the form's own labels, packed

    def labels(self, forms: Sequence[Labels]) -> Places:
        """The label of each of these forms."""
        packed = {
            form: sum(label << self.label_bits * place for place, label in enumerate(form))
            for form in set(forms)
        }
        return np.searchsorted(self.codes, np.fromiter(map(packed.__getitem__, forms), np.int64, len(forms)))


def in_one_step(lattices: Lattices) -> InOneStep | None:
    """None unless that takes fewer arcs, as it does with one stress a word."""
    bits, counts = max(1, int(lattices.label.max()).bit_length()), lattices.rough_candidate_counts
    if counts.sum() >= len(lattices.kind) or bits * int(lattices.lengths.max()) > 62:
        return None
    first = firsts_of(counts.astype(np.intp))
    codes, vectors = np.empty(first[-1], np.int64), np.empty((first[-1], lattices.constraint_count))
    for start in range(0, lattices.word_count, WORDS_AT_ONCE):
        end = min(start + WORDS_AT_ONCE, lattices.word_count)
        words, own_codes, violations = all_paths(lattices, np.arange(start, end), bits)
        order, arcs = np.argsort(words, kind="stable"), slice(first[start], first[end])
        codes[arcs], vectors[arcs] = own_codes[order], violations[order]
    distinct, labels = np.unique(codes, return_inverse=True)
    states = np.arange(2 * lattices.word_count + 1, dtype=np.uint32)
    listed = Lattices(
        first_state=states[::2],
        first_arc=np.repeat(first, 2)[1:].astype(np.uint32),
        position=states[:-1] % 2,
        target=np.repeat(states[1::2], np.diff(first)),
        label=labels.astype(np.uint32),
        symbol=labels.astype(np.uint32),
        kind=np.arange(len(codes), dtype=np.uint32),
        vectors=vectors,
        offsets=lattices.offsets,
    )
    return InOneStep(listed, bits, distinct)


class LikelyForms(NamedTuple):
    """A row for each form, in the order of the words and then from the likeliest down."""

    word: Places  # its place among the words that were asked for
    labels: Places  # as many columns as the longest word has steps
    probability: Floats


class FormSearch:
    """The forward algorithm under MaxEnt weights, run for each beginning of a form."""

    def __init__(self, lattices: Lattices, weights: Floats):
        self._lattices, self._first_arc = lattices, lattices.first_arc.astype(np.intp)
        scores = -(lattices.vectors @ weights)[lattices.kind]
        ahead = np.zeros(len(lattices.position))
        for arcs in reversed(lattices.layers):
            source, through = lattices.source[arcs], scores[arcs] + ahead[lattices.target[arcs]]
            starts = np.flatnonzero(np.r_[True, source[1:] != source[:-1]])
            ahead[source[starts]] = top = np.maximum.reduceat(through, starts)
            ahead[source[starts]] = top + np.log(np.add.reduceat(np.exp(through - ahead[source]), starts))
        self._chances = np.exp(scores + ahead[lattices.target] - ahead[lattices.source])

    def forms(self, words: Places, least: Floats | float, most: int) -> LikelyForms:
        """Of each word, at `most` so many forms that are at `least` so likely, and never none."""
        lattices, least = self._lattices, np.broadcast_to(least, len(words))
        lengths = lattices.lengths[words]
        word, labels = np.arange(len(words)), np.zeros((len(words), int(lengths.max(initial=0))), np.intp)
        beginning, state = word, lattices.first_state[words].astype(np.intp)
        mass: Array = np.ones(len(words))
        found, width = [(word[:0], labels[:0], mass[:0])], int(lattices.label.max()) + 1
        for place in range(labels.shape[1]):
            source, arcs = concatenated_ranges(self._first_arc[state], self._first_arc[state + 1])
            masses = mass[source] * self._chances[arcs]
            firsts, longer = first_seen(beginning[source] * width + lattices.label[arcs])
            shorter, totals = beginning[source[firsts]], np.bincount(longer, masses)
            kept = _likeliest(word[shorter], totals, least, most)
            word, labels = word[shorter[kept]], labels[shorter[kept]]
            labels[:, place] = lattices.label[arcs[firsts[kept]]]
            is_whole = lengths[word] == place + 1
            found.append((word[is_whole], labels[is_whole], totals[kept[is_whole]]))
            number = np.full(len(totals), -1)
            number[kept[~is_whole]] = np.flatnonzero(~is_whole)
            going = np.flatnonzero(number[longer] >= 0)
            beginning, state = number[longer[going]], lattices.target[arcs[going]].astype(np.intp)
            firsts, same = first_seen(beginning * len(lattices.position) + state)
            beginning, state, mass = beginning[firsts], state[firsts], np.bincount(same, masses[going])
        word, labels, probability = (np.concatenate(column) for column in zip(*found, strict=True))
        order = np.argsort(word, kind="stable")
        return LikelyForms(word[order], labels[order], probability[order])


def _likeliest(word: Places, totals: Array, least: Floats, most: int) -> Places:
    """The places of the beginnings to go on with, by word and then from the likeliest down."""
    order = np.lexsort((-totals, word))
    rank = np.arange(len(order)) - np.searchsorted(word[order], word[order])
    return order[(rank == 0) | ((rank < most) & (totals[order] >= least[word[order]]))]
