"""The kinds of value that settings take, and how each is written back.

`language.settings.readers` has the reader of each kind, under its name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import Any

from stressdsl.engine.settings import Start, UniformStart
from stressdsl.model import Model, Observation
from stressdsl.model.spelling import braced, number_text, quote_name
from stressdsl.prosody.phones import ALPHABETS, HEAVY_IF
from stressdsl.prosody.underlying import Underlying


@dataclass(frozen=True)
class ValueKind:
    """What a setting's value may be."""

    reader: str = "unread"  # its block reads it, as `words` and `claim` do
    write: Callable[[Any, Model], str] = lambda value, model: str(value)
    words: tuple[str, ...] = ()  # that the value may be
    names: tuple[str, ...] = ()  # kinds of declaration that it may name
    keys: str = ""  # the kind of declaration that it may list in braces
    bounds: tuple[float, float] = (0, 0)  # of a number
    meanings: Mapping[str, object] = field(default_factory=dict)  # of a choice's words
    none: str = ""  # a word that stands for None

    def text(self, value: Any, model: Model) -> str:
        """The value as a file writes it."""
        return self.none if self.none and value is None else self.write(value, model)


def whole(low: int, high: int) -> ValueKind:
    return ValueKind("whole", bounds=(low, high))


def number(low: float, high: float) -> ValueKind:
    return ValueKind("number", lambda value, _: number_text(value), bounds=(low, high))


def choice(*words: str, **meanings: object) -> ValueKind:
    """One of some words. Each stands for itself, or for the value given with it."""
    meanings = {word: word for word in words} | meanings
    spellings = {meaning: word for word, meaning in meanings.items()}
    return ValueKind("choice", lambda value, _: spellings[value], tuple(meanings), meanings=meanings)


def optional(kind: ValueKind, word: str = "none") -> ValueKind:
    """Also takes a word that stands for None."""
    return replace(kind, none=word, words=(word, *kind.words))


def phones(*words: str) -> ValueKind:
    return ValueKind("phones", words=("none", *words))


def _each_text(texts: Iterable[str], model: Model) -> str:
    named = dict(zip(model.constraints, texts, strict=True))
    if len(set(named.values())) == 1:
        return next(iter(named.values()))
    return braced((f"{quote_name(name)}: {text}" for name, text in named.items()), "  ")


def _start_text(start: Start) -> str:
    if isinstance(start, UniformStart):
        return f"uniform({number_text(start.least)}, {number_text(start.most)})"
    if not start.sd:
        return number_text(start.mean)
    distribution = "folded_normal" if start.folded else "normal"
    return f"{distribution}({number_text(start.mean)}, {number_text(start.sd)})"


def _counts_text(observed: Sequence[Observation], model: Model) -> str:
    entries = [f"{quote_name(one.name)}: {number_text(one.count)}" for one in observed]
    return braced(entries, "  ") if entries else "none"


def _range_text(bounds: tuple[int, int | None], model: Model) -> str:
    return f"{bounds[0]}..{'' if bounds[1] is None else bounds[1]}"


def _underlying_text(underlying: Underlying, model: Model) -> str:
    def entry(feature: str, places: Mapping[str, int]) -> str:
        stated = braced((f"{quote_name(name)}: {place}" for name, place in places.items()), "    ")
        return f"{quote_name(feature)}: {stated}" if places else quote_name(feature)

    return braced(starmap(entry, underlying.places.items()), "  ") if underlying else "none"


UNDERLYING = ValueKind("underlying", _underlying_text, ("accented", "heavy", "none"))
FOOT_SIZES = ValueKind("foot_sizes", lambda sizes, _: "{" + ", ".join(map(str, sizes)) + "}")
STRESS_COUNTS = ValueKind("stress_counts", _range_text)
FEATURE = ValueKind("feature", lambda feature, _: quote_name(feature), ("heavy", "light", "any"))
RATES = ValueKind("rates", lambda rates, model: _each_text(map(number_text, rates), model), keys="constraint")
STARTS = ValueKind(
    "starts",
    lambda starts, model: _each_text(map(_start_text, starts), model),
    ("normal", "folded_normal", "uniform"),
    names=("grammar",),
    keys="constraint",
)
SCHEDULE = optional(ValueKind("schedule", lambda schedule, _: schedule.text))
COUNTS = ValueKind("counts", _counts_text, names=("counts",), keys="pattern")

# Of a table's settings.
TEXT = ValueKind("text")
COLUMN = ValueKind("column", words=("none",))
COLUMNS = ValueKind("columns", words=("none",))
ROOT = ValueKind("root", words=("first", "last"))
TYPES = ValueKind("unread", names=("class",))
TAGS = ValueKind("tags", words=("none",))
HEAVY = ValueKind("heavy", words=(*HEAVY_IF, "none"))
SYMBOLS = ValueKind("symbols", words=ALPHABETS)
SKIP = ValueKind("skip", words=("yes", "no"))
