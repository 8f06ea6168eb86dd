"""Underlying features, such as accent, which each morpheme has on one syllable or on none."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from stressdsl.prosody.syllables import UNDERLYINGLY_HEAVY, Morpheme
from stressdsl.prosody.word import Word

Places = Mapping[str, int]  # by morpheme, the syllable that has a feature, from 1; or 0 for none


def morphemes_in(word: Word) -> tuple[Morpheme, ...]:
    """A word that is not divided is one morpheme, which is known by its letters."""
    return word.morphemes or (Morpheme(word.shape, "root", word.length),)


def with_features(word: Word, places: Mapping[str, Places]) -> Word:
    """The word with each of these features on the syllables where its morphemes have it."""
    syllables, start = list(word.syllables), 0
    for morpheme in morphemes_in(word):
        for feature, of_morphemes in places.items():
            if 0 < (place := of_morphemes.get(morpheme.name, 0)) <= morpheme.length:
                own = syllables[start + place - 1]
                syllables[start + place - 1] = own._replace(features=own.features | {_stored_as(feature)})
        start += morpheme.length
    return replace(word, syllables=tuple(syllables))


def _stored_as(feature: str) -> str:
    return UNDERLYINGLY_HEAVY if feature == "heavy" else feature


@dataclass(frozen=True)
class Underlying:
    """The setting `underlying`: each feature, with the morphemes whose place for it is stated."""

    stated: tuple[tuple[str, tuple[tuple[str, int], ...]], ...] = ()

    @classmethod
    def of(cls, places: Mapping[str, Places]) -> Underlying:
        return cls(tuple((feature, tuple(own.items())) for feature, own in places.items()))

    def __bool__(self) -> bool:
        return bool(self.stated)

    @cached_property
    def places(self) -> dict[str, dict[str, int]]:
        return {feature: dict(own) for feature, own in self.stated}

    @property
    def features(self) -> frozenset[str]:
        """As syllables have them."""
        return frozenset(map(_stored_as, self.places))

    @property
    def hides_weight(self) -> bool:
        """Then every word is spelled light, and its forms mark the syllables that surface heavy."""
        return "heavy" in self.places

    def word(self, word: Word) -> Word:
        """With the features that are stated for its morphemes."""
        return with_features(word, self.places) if any(self.places.values()) else word

    def unknown(self, words: Iterable[Word]) -> dict[tuple[str, str], int]:
        """Each morpheme and feature whose place is not stated, with the most syllables that it has."""
        lengths: dict[str, int] = {}
        for word in words if self else ():
            for name, _, length in morphemes_in(word):
                lengths[name] = max(length, lengths.get(name, 0))
        return {
            (name, feature): length
            for name, length in lengths.items()
            for feature, stated in self.places.items()
            if length and name not in stated
        }
