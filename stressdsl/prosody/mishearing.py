"""Rules by which a stress is misheard."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from stressdsl.engine.kernels.layout import STRESS_LEVELS
from stressdsl.engine.settings import Action, Mishearing
from stressdsl.errors import Span
from stressdsl.lattice.numbering import first_seen
from stressdsl.prosody.constraints.matching import stretches
from stressdsl.prosody.constraints.sequences import Sequence
from stressdsl.prosody.notation import read_parse
from stressdsl.prosody.probes import Probe
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import (
    PRIMARY,
    SECONDARY,
    UNSTRESSED,
    Role,
    Syllable,
    SyllableTypes,
    WordSyllable,
    weight_change,
)
from stressdsl.prosody.word import Word


@dataclass(frozen=True)
class Mishear:
    """A rule by which a learner sometimes hears another form than was said."""

    sequence: Sequence
    action: Action
    probability: float
    span: Span | None = field(default=None, compare=False, repr=False)

    def _accepts(self, base: WordSyllable) -> tuple[int, ...]:
        """For each label that the syllable can have, the slots that it then fits."""
        return tuple(
            _mask(slot.of.matches(Syllable(base, Role(stress, moras=moras))) for slot in self.sequence.slots)
            for moras in (0, weight_change(base.features))
            for stress in (UNSTRESSED, PRIMARY, SECONDARY)
        )

    @property
    def probes(self) -> list[Probe]:
        return [Probe(slot.of) for slot in self.sequence.slots]

    def may_match_stress(self, types: SyllableTypes) -> bool:
        """False if no stressed syllable of any word can be in a match."""
        if any(probe.tests for probe in self.probes):
            return True
        by_letter = (self._accepts(WordSyllable(*pair)) for pair in types.items())
        return any(mask for masks in by_letter for label, mask in enumerate(masks) if label % STRESS_LEVELS)

    def compile(self, letters: Iterable[WordSyllable]) -> Mishearing:
        """For words that are spelled with the numbers of these syllables."""
        slots, accepts = self.sequence.slots, tuple(map(self._accepts, letters))
        optional, repeats = _mask(slot.optional for slot in slots), _mask(slot.repeats for slot in slots)
        anchors = self.sequence.at_start, self.sequence.at_end
        return Mishearing(accepts, optional, repeats, len(slots), *anchors, self.action, self.probability)

    def site(self, word: Word, form: str) -> int | None:
        """The place of the stress that the rule alters: the first one in its leftmost match."""
        roles = read_parse(form)
        syllables = [Syllable(*pair) for pair in zip(word.syllables, roles, strict=True)]
        matches = sorted(stretches(self.sequence, syllables))
        return next((place for match in matches for place in range(*match) if roles[place].stress), None)


def spelled_for(rules: Iterable[Mishear], space: StressSpace) -> tuple[list[WordSyllable], list[list[int]]]:
    """The kinds of syllable that the rules can tell apart, and each word in the numbers of those."""
    probes = {probe for rule in rules for probe in rule.probes}
    if not (space.gen.underlying or any(probe.tests for probe in probes)):
        numbers = {letter: number for number, letter in enumerate(space.types)}
        letters = [WordSyllable(*pair) for pair in space.types.items()]
        return letters, [[numbers[one.letter] for one in word.syllables] for word in space.inputs]
    columns = space.syllable_columns
    firsts, kinds = first_seen(columns.answers(probes))
    return columns.syllables(firsts), [word.tolist() for word in np.split(kinds, columns.first[1:-1])]


def _mask(bits: Iterable[bool]) -> int:
    return sum(bit << place for place, bit in enumerate(bits))
