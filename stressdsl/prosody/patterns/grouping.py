"""Applies a pattern to many words at once.

A derivation looks at few of a word's syllables. Words of one length that agree in what it looked at have the
same derivation, so only one of them is derived.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from typing import Any, TypeVar, cast

from stressdsl.prosody.patterns.recipes import Forms, Recipe
from stressdsl.prosody.syllables import WordSyllable
from stressdsl.prosody.word import Word

T = TypeVar("T")
Look = tuple[int, int]  # the place of a syllable, and the number of one of its fields


def _watched_field(name: str) -> Any:
    number = WordSyllable._fields.index(name)

    def read(syllable: _Watched) -> Any:
        syllable.looks[syllable.place, number] = None
        return syllable.base[number]

    return property(read)


class _Watched:
    """Stands for a word's syllable, and notes which of its fields are read. Steps never read its letter."""

    __slots__ = ("base", "letter", "looks", "place")
    features, segments, morpheme = map(_watched_field, ("features", "segments", "morpheme"))

    def __init__(self, base: WordSyllable, place: int, looks: dict[Look, None]):
        self.base, self.letter, self.place, self.looks = base, base.letter, place, looks


def in_groups(
    recipe: Recipe, words: Sequence[Word], ask: Callable[[Word], T]
) -> Iterator[tuple[list[int], T]]:
    """The places of words that the recipe treats alike, with what `ask` finds out from it about one of them.

    Large groups tend to come first.
    """
    if not recipe.has_only_steps:
        yield from (([number], ask(word)) for number, word in enumerate(words))
        return
    by_length = defaultdict(list)
    for number, word in enumerate(words):
        by_length[len(word.syllables)].append(number)
    # With each group, how many looks of a derivation its words are known to agree in.
    waiting = sorted((-len(group), group, 0) for group in by_length.values())
    while waiting:
        _, group, agreed = heappop(waiting)
        word = words[group[0]]
        if len(group) == 1:
            yield group, ask(word)
            continue
        looks: dict[Look, None] = {}
        watched = tuple(_Watched(base, place, looks) for place, base in enumerate(word.syllables))
        answer = ask(replace(word, syllables=cast(tuple[WordSyllable, ...], watched)))
        for count, (place, field) in enumerate(list(looks)[agreed:], agreed + 1):
            by_value: dict[Hashable, list[int]] = defaultdict(list)
            for number in group:
                by_value[words[number].syllables[place][field]].append(number)
            group, *others = by_value.values()
            for other in others:
                heappush(waiting, (-len(other), other, count))
        yield group, answer


def forms_of_all(recipe: Recipe, words: Sequence[Word]) -> list[Forms]:
    """What `recipe.forms` gives each word."""
    found: list[Forms] = [{}] * len(words)
    for group, forms in in_groups(recipe, words, recipe.forms):
        for number in group:
            found[number] = forms
    return found
