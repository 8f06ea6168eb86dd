"""The underlying forms that one pattern's data call for, and all that a fit needs to know of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from stressdsl.analysis.fitting.likelihood import Datum
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.readings import Readings, options_of, places_of, readings_of
from stressdsl.analysis.fitting.underlying import AS_GOOD, UnderlyingSearch
from stressdsl.array_types import Floats
from stressdsl.model import Model, NewWords
from stressdsl.prosody.word import Word


class HiddenLexicon:
    """Learns them as it is made. `model` is then the given one with all its underlying forms stated."""

    def __init__(self, model: Model, data: Sequence[Datum], method: Method):
        space = model.space.with_syllables()
        self.parameters = len(space.hidden_underlying)
        self._readings, self._method = Readings(space, data), method
        self._words, self._tokens = (
            np.array([one.word for one in data]),
            np.array([one.tokens for one in data]),
        )
        self._search = UnderlyingSearch(self._readings, self._tokens, self._ceiling(self._tokens), method)
        self.weights = self._search.best.weights
        self.model = replace(model, space=space.with_underlying(places_of(self._search.chosen)))

    def _ceiling(self, tokens: Floats) -> float:
        heard = tokens > 0
        return float(
            tokens[heard] @ np.log(tokens[heard] / np.bincount(self._words, tokens)[self._words[heard]])
        )

    @property
    def starts(self) -> tuple[int, int]:
        """How many starts were tried, and how many of them led as high as the best."""
        objectives = np.array(self._search.objectives)
        return len(objectives), int((objectives > self._search.best.objective - AS_GOOD).sum())

    def greatest_objective(self, method: Method) -> float:
        """Under another method, with the underlying forms learned anew."""
        ceiling = self._ceiling(self._tokens)
        return UnderlyingSearch(
            self._readings, self._tokens, ceiling, method, self._search.best
        ).best.objective

    def held_out(self, tokens: Floats) -> Floats:
        """By datum, its log probability when only these tokens are learned from."""
        return UnderlyingSearch(
            self._readings, tokens, self._ceiling(tokens), self._method
        ).log_probabilities()

    def left_open(self, weights: Floats) -> dict[str, dict[str, tuple[int, ...]]]:
        """By feature, the morphemes for which several places fit the data as well, with those places."""
        found: dict[str, dict[str, tuple[int, ...]]] = {}
        for morpheme, options in self._search.named(self._search.open | self._search.ties(weights)).items():
            for column in zip(*options, strict=True):
                places = tuple(sorted({place for _, place in column}))
                of_feature = found.setdefault(column[0][0], {})
                if len(places) > 1:
                    of_feature[morpheme] = places
        return found

    def readings_in(self, new: NewWords, weights: Floats) -> Callable[[Word], Sequence[Word]]:
        """A new word's underlying forms: those that tie for a known morpheme, and all for a new one."""
        options = options_of(new.space.hidden_underlying) | self._search.named(self._search.ties(weights))
        return partial(readings_of, options=options)
