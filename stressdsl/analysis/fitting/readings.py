"""Every way in which hidden underlying features could lie in the words of some data.

A morpheme's *option* places each of its hidden features. A word's *reading* has an option for each morpheme.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from stressdsl import limits
from stressdsl.analysis.fitting.likelihood import Datum, Likelihood
from stressdsl.array_types import Floats, Places
from stressdsl.errors import StressError
from stressdsl.lattice.lattices import concatenated_ranges
from stressdsl.lattice.numbering import firsts_of
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import ANY
from stressdsl.prosody.underlying import morphemes_in, with_features
from stressdsl.prosody.word import Word

Option = tuple[tuple[str, int], ...]  # each hidden feature, with its syllable from 1, or 0


def options_of(hidden: Mapping[tuple[str, str], int]) -> dict[str, list[Option]]:
    """By morpheme, all its options. The first has no feature anywhere."""
    places: dict[str, list[list[tuple[str, int]]]] = {}
    for (morpheme, feature), length in hidden.items():
        places.setdefault(morpheme, []).append([(feature, place) for place in range(length + 1)])
    return {morpheme: list(product(*by_feature)) for morpheme, by_feature in places.items()}


def places_of(chosen: Mapping[str, Option]) -> dict[str, dict[str, int]]:
    """By feature and then by morpheme."""
    places: dict[str, dict[str, int]] = {}
    for morpheme, option in chosen.items():
        for feature, place in option:
            places.setdefault(feature, {})[morpheme] = place
    return places


def _hidden_in(word: Word, options: Mapping[str, Sequence[Option]]) -> list[str]:
    return [name for name in dict.fromkeys(one.name for one in morphemes_in(word)) if name in options]


def readings_of(word: Word, options: Mapping[str, Sequence[Option]]) -> list[Word]:
    """The word under each combination of its morphemes' options. The last morpheme's changes fastest."""
    names = _hidden_in(word, options)
    _refuse_too_many(math.prod(len(options[name]) for name in names))
    combinations = product(*(options[name] for name in names))
    return [with_features(word, places_of(dict(zip(names, chosen, strict=True)))) for chosen in combinations]


def _refuse_too_many(count: float) -> None:
    if count > limits.READINGS:
        raise StressError(
            f"these words can have their underlying features in more than {limits.READINGS:,} ways in all",
            hint="Use fewer words, or state the features of some morphemes in `underlying`.",
        )


class Readings:
    """A *cell* is one datum under one reading. Options are numbered across all the morphemes."""

    def __init__(self, space: StressSpace, data: Sequence[Datum]):
        self.options = options_of(space.hidden_underlying)
        self.first_option = firsts_of(np.array([len(own) for own in self.options.values()]))
        numbers = {name: number for number, name in enumerate(self.options)}
        hidden = [[numbers[name] for name in _hidden_in(word, self.options)] for word in space.inputs]
        # By datum, its hidden morphemes. Shorter rows end in a stand-in that has a single option.
        width = max(map(len, hidden))
        by_word = np.array([own + [len(numbers)] * (width - len(own)) for own in hidden], np.intp)
        self.morphemes = by_word[[datum.word for datum in data]]
        self._sizes = np.r_[np.diff(self.first_option), 1][self.morphemes]
        _refuse_too_many(self._sizes.prod(axis=1, dtype=float).sum())
        counts = self._sizes.prod(axis=1)
        self.first_cell = firsts_of(counts)
        self.strides = counts[:, None] // self._sizes.cumprod(axis=1)
        self.datum, self._reading = concatenated_ranges(0 * counts, counts)
        self.likelihood, first_rows = self._compiled(space, data)
        self.row = first_rows[self.datum] + self._reading  # by cell, its datum in that likelihood

    def _compiled(self, space: StressSpace, data: Sequence[Datum]) -> tuple[Likelihood, Places]:
        """Words that are built alike share their readings. Also returns the first row of each datum."""
        keys = list(self._builds(space))
        words: list[Word] = []
        rows: list[Datum] = []
        readings: dict[Hashable, range] = {}
        first_rows: dict[Hashable, int] = {}
        for word, form, _ in data:
            if keys[word] not in readings:
                own = readings_of(space.inputs[word], self.options)
                readings[keys[word]] = range(len(words), len(words) + len(own))
                words += own
            if (keys[word], form) not in first_rows:
                first_rows[keys[word], form] = len(rows)
                rows += [Datum(reading, form, 1.0) for reading in readings[keys[word]]]
        firsts = np.array([first_rows[keys[word], form] for word, form, _ in data])
        return Likelihood(replace(space, inputs=tuple(words)).lattices, rows), firsts

    def _builds(self, space: StressSpace) -> Iterator[Hashable]:
        """For each word, all that its readings' violations depend on."""
        # A probe may ask for a hidden feature together with something else, so each test is asked alone.
        probes = {probe for one in space.constraints for probe in one.probes}
        probes = {one._replace(of=ANY) for one in probes} | {
            one._replace(of=test) for one in probes for test in one.tests
        }
        signatures = space.syllable_columns.signatures(probes, sees_types=True).tolist()
        conditional = [one for one in space.constraints if one.conditions]
        for word, signature in zip(space.inputs, signatures, strict=True):
            names = _hidden_in(word, self.options)
            parts = [
                (names.index(name) if name in names else None, length)
                for name, _, length in morphemes_in(word)
            ]
            applies = [one.applies_to(word) for one in conditional]
            yield signature, *parts, *(self.options[name][-1] for name in names), *applies, word.numbers

    @cached_property
    def option(self) -> Places:
        """By cell, the option of each of its morphemes. The stand-in's is one past the last."""
        own = self._reading[:, None] // self.strides[self.datum] % self._sizes[self.datum]
        return self.first_option[self.morphemes[self.datum]] + own

    def cells(self, chosen: Places) -> Places:
        """By datum, its cell when each morpheme has its chosen option, counted from its own first."""
        return self.first_cell[:-1] + (np.r_[chosen, 0][self.morphemes] * self.strides).sum(axis=1)

    @cached_property
    def rounds(self) -> list[Places]:
        """The morphemes, in sets of which no two meet in a word, so that a set can be changed at once."""
        count = len(self.options)
        neighbours: list[set[int]] = [set() for _ in range(count + 1)]
        for row in np.unique(self.morphemes, axis=0).tolist():
            for morpheme in row:
                neighbours[morpheme].update(row)
        colours: dict[int, int] = {}
        for morpheme in sorted(range(count), key=lambda one: len(neighbours[one])):
            taken = {colours.get(other) for other in neighbours[morpheme]}
            colours[morpheme] = next(colour for colour in range(count) if colour not in taken)
        by_morpheme = np.array([colours[morpheme] for morpheme in range(count)])
        return [np.flatnonzero(by_morpheme == colour) for colour in range(by_morpheme.max() + 1)]

    def scores(self, chosen: Places, logs: Floats, tokens: Floats) -> Floats:
        """By option, the log-likelihood of its morpheme's words if that morpheme alone changed to it."""
        now = np.r_[self.first_option[:-1] + chosen, self.first_option[-1]]
        differs = self.option != now[self.morphemes[self.datum]]
        is_near = differs.sum(axis=1, keepdims=True) == differs  # no other morpheme differs
        cell, place = np.nonzero(is_near)
        amounts = tokens[self.datum[cell]] * logs[self.row[cell]]
        return np.bincount(self.option[cell, place], amounts, self.first_option[-1] + 1)[:-1].astype(float)
