"""All that a file can tell words apart by. The items of a lexicon that agree in it are one word."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from stressdsl.errors import StressError
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.constraints.combined_terms import ByColumns
from stressdsl.prosody.constraints.conditions import TagCondition
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.probes import Probe, SyllableColumns
from stressdsl.prosody.structure import MORPHEME
from stressdsl.prosody.syllables import HEAVY, Named, StructureTest, tests_in
from stressdsl.prosody.underlying import morphemes_in
from stressdsl.prosody.word import Word

_CLASS_KINDS = ("either", "both", "not", "among", "compared")
_STEPS_BY_TABLE = ("like", "winners", "counted_words")  # and `forms`, unless it has a list


@dataclass(frozen=True)
class Distinctions:
    """What constraints, patterns and rules of mishearing ask about a word."""

    probes: frozenset[Probe] = frozenset()
    conditions: tuple[TagCondition, ...] = ()  # on tags
    morpheme_conditions: tuple[TagCondition, ...] = ()
    columns: tuple[str, ...] = ()  # of numbers
    sees_types: bool = False  # whether each syllable's type can matter, even where no probe asks for it
    sees_morphemes: bool = False  # likewise each morpheme, as it does with underlying features

    @classmethod
    def of(cls, constraints: Iterable[Constraint], probes: Iterable[Probe] = ()) -> Distinctions:
        """Those of these constraints, and of any further probes."""
        constraints = list(constraints)
        terms = (term for one in constraints for term in one.terms if isinstance(term, ByColumns))
        return cls(
            frozenset(probes).union(*(one.probes for one in constraints)),
            tuple(condition for one in constraints for condition in one.conditions),
            columns=tuple(sorted({column for term in terms for column in term.columns})),
        )

    def without_tag_for_morphemes(self) -> Distinctions:
        """For words with no tag called `morpheme`, in which `when morpheme = ...` tests the morphemes."""
        own = tuple(one for one in self.conditions if one.tag == MORPHEME)
        others = tuple(one for one in self.conditions if one.tag != MORPHEME)
        return replace(self, conditions=others, morpheme_conditions=own)

    @cached_property
    def tests(self) -> list[StructureTest]:
        """Those of phones or morphemes, in the order of the text."""
        found = (test for probe in self.probes for test in probe.tests)
        return sorted(found, key=lambda test: test.span.start if test.span else 0)

    @cached_property
    def needs_phones(self) -> bool:
        return any(probe.times for probe in self.probes) or any(one.reads == "segments" for one in self.tests)

    @cached_property
    def needs_morphemes(self) -> bool:
        is_tested = any(test.reads == "morpheme" for test in self.tests)
        return is_tested or self.sees_morphemes or bool(self.morpheme_conditions)

    @property
    def needs_structure(self) -> bool:
        """Otherwise a word is just its letters and its tags."""
        return self.needs_phones or self.needs_morphemes

    @property
    def for_merging(self) -> Hashable:
        """Where words are just letters and tags, a new constraint seldom changes them."""
        return self if self.needs_structure else (self.conditions, self.columns)

    @property
    def tests_weight(self) -> bool:
        return any(test in (HEAVY, Named("light")) for probe in self.probes for test in tests_in(probe.of))

    def covers(self, other: Distinctions) -> bool:
        """Whether words that agree in these are sure to agree in the others too."""
        may_differ = [
            one
            for one in other.probes
            if one.times or one.tests or (self.needs_structure and not self.sees_types and one.reads_types)
        ]
        return self.probes.issuperset(may_differ) and set(other.columns) <= set(self.columns)

    def keys(self, words: Sequence[Word]) -> list[Hashable]:
        """For each of these words, a value that those share which cannot be told apart."""
        sees_types = self.sees_types or not all(word.is_transcribed for word in words)
        signatures = SyllableColumns.of(words).signatures(self.probes, sees_types=sees_types).tolist()
        conditions = self.conditions + self.morpheme_conditions
        return [
            (
                signature,
                *[condition.holds(word) for condition in conditions],
                *sorted(number for number in word.numbers if number[0] in self.columns),
                self.sees_morphemes and morphemes_in(word),
            )
            for signature, word in zip(signatures, words, strict=True)
        ]


def probes_in(value: Value, read: Sequences) -> Iterator[Probe]:
    """One for each class that a pattern or a rule of mishearing mentions. Mistakes are reported elsewhere."""
    with suppress(StressError):
        value = value.dereference()
        if value.kind in _CLASS_KINDS or read.is_class(value):
            yield Probe(read.syllable_class(value))
        elif value.is_word("moraic"):
            yield Probe(HEAVY)
        elif value.kind not in ("list", "forms"):
            for part in value.parts:
                yield from probes_in(part, read)


def may_see_types(pattern: Value) -> bool:
    """Whether the body of a pattern has steps or lists that could depend on the type of any syllable."""
    actions = [step.parts[0] for step in pattern.parts] if pattern.kind == "steps" else []
    return any(
        action.parts[0].dereference().kind == "list"
        if action.kind == "forms"
        else action.kind not in _STEPS_BY_TABLE
        for action in actions
    )
