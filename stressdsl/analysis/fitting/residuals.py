"""Where a fitted grammar misses the data: by word, and by the items of a lexicon."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from stressdsl.model import Model, Pattern

EXAMPLES = 3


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


def items_of(model: Model, pattern: Pattern, forms: Sequence[FittedForm]) -> list[Item]:
    """The spelled rows that the pattern was read from, with tokens that add up to those of its forms."""
    if not pattern.items.names:
        return []
    heard = cache(model.space.with_syllables().gen.heard) if model.space.has_syllables else str
    by_form: dict[tuple[str, str], list[tuple[str, float]]] = {}
    for name, word, form, count in zip(*pattern.items, strict=True):
        by_form.setdefault((word, heard(form)), []).append((name, count))
    items = []
    for one in forms:
        rows = by_form[one.word, one.form]
        total = sum(count for _, count in rows)
        if not total:
            rows = [(name, one.tokens / len(rows)) for name, _ in rows]
        elif not math.isclose(total, one.tokens):
            rows = [(name, count * (one.tokens / total)) for name, count in rows]
        items += [Item(name, one.word, one.form, count) for name, count in rows if count]
    return items


def misfits(forms: Sequence[FittedForm], items: Sequence[Item]) -> Iterator[Misfit]:
    """The words, from the largest deviance down."""
    by_word: dict[str, list[FittedForm]] = {}
    for form in forms:
        by_word.setdefault(form.word, []).append(form)
    by_form: dict[tuple[str, str], list[Item]] = {}
    for item in items:
        by_form.setdefault((item.word, item.form), []).append(item)
    deviances = {word: max(0.0, sum(form.deviance for form in own)) for word, own in by_word.items()}
    total = sum(deviances.values()) or 1.0
    for word, deviance in sorted(deviances.items(), key=lambda entry: -entry[1]):
        worst = max(by_word[word], key=lambda form: form.deviance)
        examples = _examples(by_form.get((word, worst.form), []))
        tokens = sum(form.tokens for form in by_word[word])
        yield Misfit(
            word, tokens, deviance, deviance / total, worst.form, worst.observed, worst.predicted, examples
        )


def _examples(items: Sequence[Item]) -> tuple[str, ...]:
    """The commonest. Where all count alike, some from across the list and not only from under A."""
    if len({item.tokens for item in items}) == 1:
        items = items[len(items) // (2 * EXAMPLES) :: max(1, len(items) // EXAMPLES)]
    return tuple(
        dict.fromkeys(item.name for item in heapq.nlargest(EXAMPLES, items, key=lambda item: item.tokens))
    )
