"""Holding many languages against a pattern at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stressdsl.analysis.typology.targets import Target
from stressdsl.array_types import Mask, Places
from stressdsl.model.catalogue import main_stress

Overt = tuple[tuple[str, ...], ...]  # by word, the forms that tie


class OvertTable:
    """The overt forms of some languages, with a number for each different outcome of a word."""

    def __init__(self, words: Sequence[str], languages: Sequence[Overt]):
        self.words, self.languages = words, languages
        self._outcomes: list[list[tuple[str, ...]]] = [[] for _ in words]
        self._numbers = np.zeros((len(words), len(languages)), np.int32)
        for place, column in enumerate(zip(*languages, strict=True)):
            numbers = {forms: number for number, forms in enumerate(dict.fromkeys(column))}
            self._outcomes[place], self._numbers[place] = list(numbers), [numbers[forms] for forms in column]

    def departures(self, target: Target) -> Mask:
        """By word and language, whether it differs from the pattern. A word with no form is left open."""
        compared = main_stress if target.main_only else str
        found = np.zeros(self._numbers.shape, bool)
        for place, word in enumerate(self.words):
            if wanted := set(map(compared, target.pattern.forms[word])):
                differs = [set(map(compared, forms)) != wanted for forms in self._outcomes[place]]
                found[place] = np.array(differs, bool)[self._numbers[place]]
        return found

    def agreeing(self, target: Target) -> Places:
        """The languages that have the pattern."""
        return np.flatnonzero(~self.departures(target).any(axis=0) & target.has_words)

    def telling_words(self, most: int) -> list[int]:
        """A few words that between them tell the languages apart, as far as so many can."""
        chosen: list[int] = []
        classes, count = np.zeros(len(self.languages), np.int64), 1
        while len(chosen) < most and count < len(self.languages):
            finer = [np.unique(classes * len(classes) + row, return_inverse=True) for row in self._numbers]
            best = max(range(len(finer)), key=lambda place: len(finer[place][0]))
            if len(finer[best][0]) == count:
                break
            chosen.append(best)
            count, classes = len(finer[best][0]), finer[best][1]
        return sorted(chosen)
