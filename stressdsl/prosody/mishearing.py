"""Rules by which a stress is misheard."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from stressdsl.engine.settings import Action, Mishearing
from stressdsl.errors import Span
from stressdsl.prosody.constraints.matching import stretches
from stressdsl.prosody.constraints.sequences import Sequence
from stressdsl.prosody.notation import read_parse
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

    def compile(self, types: SyllableTypes) -> Mishearing:
        """Letters are numbered in the order of `types`."""
        slots = self.sequence.slots
        accepts = tuple(
            tuple(
                _mask(
                    slot.of.matches(Syllable(WordSyllable(letter, features), Role(stress, moras=moras)))
                    for slot in slots
                )
                for moras in (0, weight_change(features))
                for stress in (UNSTRESSED, PRIMARY, SECONDARY)
            )
            for letter, features in types.items()
        )
        optional, repeats = _mask(slot.optional for slot in slots), _mask(slot.repeats for slot in slots)
        anchors = self.sequence.at_start, self.sequence.at_end
        return Mishearing(accepts, optional, repeats, len(slots), *anchors, self.action, self.probability)

    def site(self, word: Word, form: str) -> int | None:
        """The place of the stress that the rule alters: the first one in its leftmost match."""
        roles = read_parse(form)
        syllables = [Syllable(*pair) for pair in zip(word.syllables, roles, strict=True)]
        matches = sorted(stretches(self.sequence, syllables))
        return next((place for match in matches for place in range(*match) if roles[place].stress), None)


def _mask(bits: Iterable[bool]) -> int:
    return sum(bit << place for place, bit in enumerate(bits))
