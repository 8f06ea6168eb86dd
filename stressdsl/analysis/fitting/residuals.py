"""Where a fitted grammar misses the data: by word, and by the items of a lexicon."""

from __future__ import annotations

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from stressdsl.analysis.fitting.likelihood import Datum
from stressdsl.analysis.fitting.predictions import MOST_FORMS
from stressdsl.analysis.serial.probabilities import form_search
from stressdsl.array_types import Floats, Places
from stressdsl.lattice.listing import LikelyForms
from stressdsl.model import Model, Pattern

EXAMPLES = 3
TIE = 1e-9  # a relative difference in probability that counts as none


class Item(NamedTuple):
    """A row of a lexicon."""

    name: str
    word: str
    form: str  # as it is heard
    tokens: float


@dataclass(frozen=True)
class FittedForm:
    """A form's observed frequency, beside what the weights predict."""

    word: str
    form: str
    tokens: float
    observed: float  # its share of the word's tokens
    predicted: float
    deviance: float  # its term in its word's: twice the tokens times the log of observed over predicted


@dataclass(frozen=True)
class Misfit:
    """How far the weights are from one word's observed forms."""

    word: str
    tokens: float
    deviance: float
    share: float  # of the whole deviance
    form: str  # the one that the grammar most underrates
    observed: float
    predicted: float
    examples: tuple[str, ...]  # the commonest items with that form


class Accuracy(NamedTuple):
    """How often the observed form is the grammar's likeliest. A tie among k forms counts 1/k."""

    items: float  # each row of a lexicon counts once; without a lexicon, each word
    tokens: float


@dataclass(frozen=True, eq=False)
class Residuals:
    """The data beside what some weights predict. Its lists are made when they are asked for."""

    model: Model
    pattern: Pattern
    weights: Floats
    data: Sequence[Datum]
    observed: Floats  # by datum
    logs: Floats  # of its predicted probability

    @cached_property
    def _words(self) -> Places:
        return np.array([datum.word for datum in self.data])

    @cached_property
    def _tokens(self) -> Floats:
        return np.array([datum.tokens for datum in self.data])

    @cached_property
    def _deviances(self) -> Floats:
        return 2 * self._tokens * (np.log(self.observed) - self.logs)

    @cached_property
    def _first_datum(self) -> Places:
        """By word that has data, and one past the last."""
        return np.flatnonzero(np.r_[True, self._words[1:] != self._words[:-1], True])

    @property
    def word_count(self) -> int:
        return len(self._first_datum) - 1

    def _forms(self, data: slice) -> list[FittedForm]:
        figures = self._tokens[data], self.observed[data], np.exp(self.logs[data]), self._deviances[data]
        names, decode = self.model.words, self.model.space.decode
        return [
            FittedForm(names[word], decode(word, form), *row)
            for (word, form, _), row in zip(self.data[data], np.column_stack(figures).tolist(), strict=True)
        ]

    @cached_property
    def forms(self) -> tuple[FittedForm, ...]:
        return tuple(self._forms(slice(None)))

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """The spelled rows that the pattern was read from, with tokens that add up to those of its forms."""
        return tuple(self._items_of(self.forms))

    @property
    def data_key(self) -> Hashable:
        """The same for fits to the same observations, however their rows were gathered into words."""
        own = self.pattern.items
        if not own.forms:
            return frozenset((form.word, form.form, form.tokens) for form in self.forms)
        totals: dict[str, float] = defaultdict(float)
        for word, form, tokens in self.data:
            totals[self.model.space.decode(word, form)] += tokens
        return (
            tuple(map(self._heard, own.forms)),
            tuple(own.counts),
            frozenset((form, f"{total:.9g}") for form, total in totals.items()),
        )

    def has_words_of(self, other: Residuals) -> bool:
        """Whether the two read their words alike, without which neither model contains the other."""
        return self.model.words == other.model.words and all(
            one.shape == theirs.shape
            for one, theirs in zip(self.model.space.inputs, other.model.space.inputs, strict=True)
        )

    @cached_property
    def _heard(self) -> Callable[[str], str]:
        space = self.model.space
        return cache(space.with_syllables().gen.heard) if space.has_syllables else str

    def _items_of(self, forms: Sequence[FittedForm]) -> Iterator[Item]:
        own, wanted = self.pattern.items, {one.word for one in forms}
        if not own.names:
            return
        by_form: dict[tuple[str, str], list[tuple[str, float]]] = {}
        rows = zip(own.names, own.words, own.forms, own.counts, strict=True)
        for name, word, form, count in compress(rows, map(wanted.__contains__, own.words)):
            by_form.setdefault((word, self._heard(form)), []).append((name, count))
        for one in forms:
            named = by_form[one.word, one.form]
            total = sum(count for _, count in named)
            if not total:
                named = [(name, one.tokens / len(named)) for name, _ in named]
            elif not math.isclose(total, one.tokens):
                named = [(name, count * (one.tokens / total)) for name, count in named]
            yield from (Item(name, one.word, one.form, count) for name, count in named if count)

    def misfits(self, most: int | None = None) -> tuple[Misfit, ...]:
        """The words, from the largest deviance down."""
        first = self._first_datum
        deviances = np.add.reduceat(self._deviances, first[:-1]).clip(0)
        order, total = np.argsort(-deviances, kind="stable")[:most].tolist(), deviances.sum() or 1.0
        by_word = [self._forms(slice(first[word], first[word + 1])) for word in order]
        worst = [max(forms, key=lambda form: form.deviance) for forms in by_word]
        items: dict[str, list[Item]] = {}
        for item in self._items_of(worst):
            items.setdefault(item.word, []).append(item)
        return tuple(
            Misfit(
                one.word,
                sum(form.tokens for form in forms),
                float(deviance),
                float(deviance / total),
                one.form,
                one.observed,
                one.predicted,
                _examples(items.get(one.word, [])),
            )
            for one, forms, deviance in zip(worst, by_word, deviances[order], strict=True)
        )

    def _best_forms(self, words: Places, least: Floats) -> LikelyForms:
        """Each word's likeliest forms. Some form of each is known to be at `least` so likely."""
        search, every = form_search(self.model.space, self.weights, words), np.arange(len(words))
        if (in_doubt := np.flatnonzero(least < 0.05)).size:  # a higher floor keeps their search small
            least = least.copy()
            least[in_doubt] = np.maximum(least[in_doubt], search.forms(in_doubt, 1.0, 1).probability)
        found = search.forms(every, least * (1 - TIE), MOST_FORMS)
        is_best = found.probability >= found.probability[np.searchsorted(found.word, found.word)] * (1 - TIE)
        return LikelyForms(found.word[is_best], found.labels[is_best], found.probability[is_best])

    @cached_property
    def _best_observed(self) -> Floats:
        return np.exp(np.maximum.reduceat(self.logs, self._first_datum[:-1]))

    @cached_property
    def likeliest(self) -> dict[str, str]:
        """By word, the form that the grammar prefers."""
        space, words = self.model.space, self._words[self._first_datum[:-1]]
        found = self._best_forms(words, self._best_observed)
        rows = found.labels[np.searchsorted(found.word, np.arange(len(words)))].tolist()
        return {
            space.words[word]: space.decode(word, tuple(row[:length]))
            for word, row, length in zip(
                words.tolist(), rows, space.compile().lengths[words].tolist(), strict=True
            )
        }

    @cached_property
    def accuracy(self) -> Accuracy:
        first, sizes, predicted = self._first_datum[:-1], np.diff(self._first_datum), np.exp(self.logs)
        best = self._best_observed.copy()
        ties = np.add.reduceat(predicted >= np.repeat(best, sizes) * (1 - TIE), first, dtype=float)
        # Only where the forms that were never observed have enough probability can one of them be the best.
        open_words = np.flatnonzero(1 - np.add.reduceat(predicted, first) >= best * (1 - TIE))
        if len(open_words):
            found = self._best_forms(self._words[first[open_words]], best[open_words])
            best[open_words[found.word]], ties[open_words] = found.probability, np.bincount(found.word)
        credit = (predicted >= np.repeat(best, sizes) * (1 - 2 * TIE)) / np.repeat(ties, sizes)
        return Accuracy(*(float(np.average(credit, weights=each)) for each in (self._rows(), self._tokens)))

    def _rows(self) -> Floats:
        """By datum, how many rows of the lexicon have it; or without a lexicon, its share of its word."""
        own, space = self.pattern.items, self.model.space
        if not own.forms:
            return self.observed
        if set(own.counts) == {1} and len(own.counts) == round(self._tokens.sum(), 3):
            return self._tokens
        rows = Counter(zip(own.words, map(self._heard, own.forms), strict=True))
        return np.array(
            [rows[space.words[word], space.decode(word, form)] for word, form, _ in self.data], float
        )


def _examples(items: Sequence[Item]) -> tuple[str, ...]:
    """The commonest. Where all count alike, some from across the list and not only from under A."""
    if len({item.tokens for item in items}) == 1:
        items = items[len(items) // (2 * EXAMPLES) :: max(1, len(items) // EXAMPLES)]
    return tuple(
        dict.fromkeys(item.name for item in heapq.nlargest(EXAMPLES, items, key=lambda item: item.tokens))
    )
