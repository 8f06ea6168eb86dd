"""What constraints and patterns can see of a word's syllables.

A lexicon has thousands of distinct syllables, of which a model can tell only a few kinds apart in each place.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from stressdsl.array_types import Places
from stressdsl.lattice.numbering import combined, first_seen, firsts_of, run_hashes
from stressdsl.prosody.phones import Part, Segments
from stressdsl.prosody.structure import size_of
from stressdsl.prosody.syllables import (
    BUILT_IN_CLASSES,
    Morpheme,
    Named,
    Role,
    StructureTest,
    Syllable,
    SyllableClass,
    WordSyllable,
    tests_in,
)
from stressdsl.prosody.word import Word

Distances = tuple[int, float]  # the fewest and the most syllables
ANYWHERE: Distances = (0, math.inf)
# One role for each way that the built-in classes can come out.
_ROLES = [
    Role(stress, depth, adjunct=is_adjunct, moras=moras)
    for stress, (depth, is_adjunct), moras in product(
        range(3), [(0, False), (1, False), (1, True)], (0, 1, -1)
    )
]


_OF_ROLES = BUILT_IN_CLASSES.keys() - {"light", "lengthened", "shortened"}


class Probe(NamedTuple):
    """A question that is asked of the syllables that stand so far from each edge of the word."""

    of: SyllableClass
    times: Part | None = None  # of those that match, it also asks how many phones this part has
    before: Distances = ANYWHERE
    after: Distances = ANYWHERE

    @property
    def tests(self) -> list[StructureTest]:
        """Those that it makes of phones or morphemes."""
        return [test for test in tests_in(self.of) if isinstance(test, StructureTest)]

    @property
    def reads_types(self) -> bool:
        """Whether the answer can depend on a syllable's letter."""
        return any(isinstance(test, Named) and test.name not in _OF_ROLES for test in tests_in(self.of))

    def reaches(self, before: int, after: int) -> bool:
        return self.before[0] <= before <= self.before[1] and self.after[0] <= after <= self.after[1]


class Column(NamedTuple):
    """One field of many syllables."""

    values: Sequence[Any]  # the distinct ones
    numbers: Places  # by syllable

    @classmethod
    def of(cls, values: Iterable[Hashable]) -> Column:
        values = list(values)
        numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
        return cls(list(numbers), np.fromiter(map(numbers.__getitem__, values), np.intp, len(values)))

    @classmethod
    def by_identity(cls, values: Sequence[Any]) -> Column:
        """Quicker than `of` where equal values are mostly one object."""
        firsts, numbers = first_seen(np.fromiter(map(id, values), np.intp, len(values)))
        distinct = cls.of(values[first] for first in firsts.tolist())
        return cls(distinct.values, distinct.numbers[numbers])

    def at(self, places: Places) -> Column:
        return Column(self.values, self.numbers[places])

    def listed(self) -> list[Any]:
        return list(map(self.values.__getitem__, self.numbers.tolist()))


@dataclass(frozen=True, eq=False)
class SyllableColumns:
    """The syllables of many words, laid end to end."""

    first: Places  # by word, and one past the last
    types: Column  # of a letter with its features
    segments: Column
    morpheme: Column

    @classmethod
    def of(cls, words: Sequence[Word]) -> SyllableColumns:
        by_word = list(map(attrgetter("syllables"), words))
        flat = list(chain.from_iterable(by_word))
        firsts, numbers = first_seen(np.fromiter(map(id, flat), np.intp, len(flat)))
        distinct = [flat[first] for first in firsts.tolist()]
        return cls(
            firsts_of(np.fromiter(map(len, by_word), np.intp, len(words))),
            Column.of(one[:2] for one in distinct).at(numbers),
            Column.by_identity([one.segments for one in distinct]).at(numbers),
            Column.by_identity([one.morpheme for one in distinct]).at(numbers),
        )

    @cached_property
    def lengths(self) -> Places:
        return np.diff(self.first)

    def syllables(self, places: Places) -> list[WordSyllable]:
        """Those at these places. Equal ones are one object."""
        columns = [column.at(places) for column in (self.types, self.segments, self.morpheme)]
        firsts, numbers = first_seen(combined(*(column.numbers for column in columns)))
        fields = zip(*(column.at(firsts).listed() for column in columns), strict=True)
        distinct = [
            WordSyllable(letter, features, segments, morpheme)
            for (letter, features), segments, morpheme in fields
        ]
        return Column(distinct, numbers).listed()

    def kinds(self, probes: Collection[Probe], *, sees_types: bool) -> Places:
        """A number for each syllable. Two in the same place share one if no probe tells them apart.

        With `sees_types`, syllables of different types never share one.
        """
        probes = [
            probe for probe in probes if probe.times or probe.tests or (probe.reads_types and not sees_types)
        ]
        if not probes:
            return self.types.numbers * sees_types
        examples, example_of = first_seen(self.answers(probes))
        bases = self.syllables(examples)
        questions = {(probe.of, probe.times) for probe in probes}
        answers = {question: _answers_to(*question, bases) for question in questions}
        longest = int(self.lengths.max())
        before = np.arange(len(example_of)) - np.repeat(self.first[:-1], self.lengths)
        place = before * longest + np.repeat(self.lengths, self.lengths) - before - 1
        table = np.zeros((longest * longest, len(bases)), np.intp)
        for own in np.flatnonzero(np.bincount(place)).tolist():
            asked = [answers[one.of, one.times] for one in probes if one.reaches(*divmod(own, longest))]
            table[own] = first_seen(combined(self.types.numbers[examples] * sees_types, *asked))[1]
        return table[place, example_of]

    def examples(self, probes: Collection[Probe]) -> list[WordSyllable]:
        """A syllable of each kind that the probes could tell apart, wherever it stands."""
        return self.syllables(first_seen(self.answers(probes))[0])

    def answers(self, probes: Collection[Probe]) -> Places:
        """For each syllable, a number that stands for its type and for how every simple test comes out."""
        tests = {test for probe in probes for test in probe.tests}
        parts = {probe.times for probe in probes}

        def of_segments(segments: Segments | None) -> Hashable:
            one = Syllable(WordSyllable("", frozenset(), segments), Role())
            matched = [test.matches(one) for test in tests if test.reads == "segments"]
            return (*matched, *[size_of(one, part) for part in parts])

        def of_morpheme(morpheme: Morpheme | None) -> Hashable:
            one = Syllable(WordSyllable("", frozenset(), None, morpheme), Role())
            return tuple(test.matches(one) for test in tests if test.reads == "morpheme")

        numbers = self.types.numbers
        for column, answer in ((self.segments, of_segments), (self.morpheme, of_morpheme)):
            answers = Column.of(map(answer, column.values))
            numbers = numbers * len(answers.values) + answers.numbers[column.numbers]
        return numbers

    def signatures(self, probes: Collection[Probe], *, sees_types: bool) -> Places:
        """A number for each word, which those share that the probes do not tell apart."""
        return first_seen(run_hashes(self.kinds(probes, sees_types=sees_types), self.first))[1]


def _answers_to(of: SyllableClass, times: Part | None, bases: Sequence[WordSyllable]) -> Places:
    """A number for each syllable, which stands for the answer under every role."""
    tests = list(dict.fromkeys(tests_in(of)))
    fixed = [test for test in tests if isinstance(test, StructureTest)]
    under_roles: dict[Hashable, tuple[bool, ...]] = {}

    def answer(base: WordSyllable) -> Hashable:
        bare = Syllable(base, Role())
        key = base.features, *[test.matches(bare) for test in fixed]
        if key not in under_roles:
            under_roles[key] = tuple(of.matches(Syllable(base, role)) for role in _ROLES)
        size = size_of(bare, times) if any(under_roles[key]) else 0
        return (under_roles[key], size) if size else None

    return Column.of(map(answer, bases)).numbers
