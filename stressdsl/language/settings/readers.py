"""Reads the value of a setting, by the kind that the table of settings gives it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol, TypeVar

import numpy as np

from stressdsl import limits
from stressdsl.engine.settings import Start, UniformStart
from stressdsl.errors import map_all
from stressdsl.language.resolve.counts import observations
from stressdsl.language.resolve.grammars import Grammars
from stressdsl.language.resolve.records import Records
from stressdsl.language.resolve.scopes import Declared, by_constraint
from stressdsl.language.resolve.values import Value
from stressdsl.language.settings.table_readers import TABLE_READERS, tag_entries
from stressdsl.model import Schedule
from stressdsl.model.schedule import OPERATORS
from stressdsl.model.settings import SETTINGS, Setting
from stressdsl.model.spelling import number_text
from stressdsl.prosody.phones import HEAVY_IF
from stressdsl.prosody.syllables import BUILT_IN_CLASSES, SyllableTypes, features_of
from stressdsl.prosody.underlying import Underlying

T = TypeVar("T")


class SettingContext(Protocol):
    """What a setting's value can mention."""

    types: SyllableTypes
    records: Records

    @property
    def con(self) -> Mapping[Declared, str]: ...

    @property
    def chosen_patterns(self) -> Mapping[Declared, str]: ...

    @property
    def grammars(self) -> Grammars: ...


DEFAULT_RATE, DEFAULT_START = 0.1, Start(10.0)


def _for_each_constraint(
    value: Value, context: SettingContext, read: Callable[[Value], T], default: T
) -> tuple[T, ...]:
    con = list(context.con)
    if value.dereference().kind != "list":
        return (read(value),) * len(con)
    entries = by_constraint(value.entries("{ Parse: 1, else: 10 }"), con)
    given = {declared: read(own) for declared, own in entries.items()}
    return tuple(given.get(declared, default) for declared in con)


def _read_rates(value: Value, setting: Setting, context: SettingContext) -> tuple[float, ...]:
    return _for_each_constraint(value, context, lambda rate: rate.number("a rate", 0, 1000), DEFAULT_RATE)


def _read_starts(value: Value, setting: Setting, context: SettingContext) -> tuple[Start, ...]:
    if (weights := context.grammars.start_weights(value)) is not None:
        return tuple(Start(weights.get(declared, 0.0)) for declared in context.con)
    return _for_each_constraint(value, context, _start, DEFAULT_START)


def _start(value: Value) -> Start:
    if value.is_word("uniform"):
        ends = value.dereference().parts
        if len(ends) != 2:
            raise value.error(
                "`uniform` takes two numbers: the lowest weight and the highest",
                "For example: uniform(0, 10)",
            )
        least = ends[0].number("the lowest weight", 0, limits.WEIGHT)
        most = ends[1].number("the highest weight", least, limits.WEIGHT)
        return UniformStart.between(least, most) if most > least else Start(least)
    if not value.is_word("normal", "folded_normal"):
        return Start(value.number("a starting weight", 0, limits.WEIGHT))
    value = value.dereference()
    if len(value.parts) != 2:
        raise value.error(
            f"`{value.node.text}` takes a mean and a standard deviation",
            f"For example: {value.node.text}(10, 10)",
        )
    mean, sd = value.parts
    spread = sd.number("a standard deviation", 0, limits.WEIGHT)
    return Start(
        mean.number("the mean", 0, limits.WEIGHT), spread, bool(spread) and value.is_word("folded_normal")
    )


def _read_feature(value: Value, setting: Setting, context: SettingContext) -> str:
    return value.choice(["light", "any", *features_of(context.types)])


def read_underlying(value: Value) -> Underlying:
    """From `accented`, `{accented, heavy}` or `{accented: {korov: 2, a: 1}}`."""
    places: dict[str, dict[str, int]] = {}
    for named, stated in tag_entries(value):
        feature = named.word("a feature, such as accented").lower()
        if feature in (*BUILT_IN_CLASSES, *HEAVY_IF, *places):
            hint = "For underlying length, write `heavy`." if feature in HEAVY_IF else None
            raise named.error(
                f"`{feature}` already has a meaning, so it cannot be an underlying feature", hint
            )
        entries = stated.entries("{ korov: 2, a: 0 }") if stated else []
        places[feature] = {
            name.word("a morpheme"): place.integer("a syllable's number", 0, limits.SYLLABLES)
            for name, place in entries
        }
    return Underlying.of(places)


def _read_schedule(value: Value, setting: Setting, context: SettingContext) -> Schedule:
    value.arithmetic(t=np.float64(0), data=np.float64(1))  # finds unknown names and circles
    return Schedule(_arithmetic_text(value), tuple(_postfix(value)), value.span)


def _postfix(value: Value) -> Iterator[float | str]:
    """Each operation after its operands, with parameters written out."""
    if not (value.kind == "reference" and not value.parts and value.node.text in ("t", "data")):
        value = value.dereference()
    for part in value.parts:
        yield from _postfix(part)
    if value.kind == "number":
        yield float(value.node.text)
    elif value.kind == "reference":
        yield value.node.text
    elif value.kind in OPERATORS:
        yield value.kind


def _arithmetic_text(value: Value) -> str:
    """With parameters written out."""
    if value.kind == "reference" and not value.parts and value.node.text in ("t", "data"):
        return value.node.text
    value = value.dereference()
    if value.kind == "number":
        return number_text(float(value.node.text))
    parts = [_arithmetic_text(part) for part in value.parts]
    if sum(map(len, parts)) > 10_000:
        raise value.error("once its parameters are expanded, this expression is too long")
    signs = {"plus": " + ", "minus": " - ", "multiply": " * ", "divide": " / "}
    if value.kind in signs:
        return signs[value.kind] + parts[0]
    if value.kind == "reference":
        return f"{value.node.text}({', '.join(parts)})" if parts else value.node.text
    if value.kind == "negative":
        return f"(-{parts[0]})"
    return f"({('^' if value.kind == 'power' else '').join(parts)})"


def _read_whole(value: Value, setting: Setting, context: SettingContext) -> int:
    low, high = setting.kind.bounds
    return value.integer(f"`{setting.name}`", int(low), high)


# By the name that a `ValueKind` gives.
_READERS: dict[str, Callable[[Value, Setting, SettingContext], Any]] = {
    "unread": lambda value, setting, _: value,
    "whole": _read_whole,
    "number": lambda value, setting, _: value.number(f"`{setting.name}`", *setting.kind.bounds),
    "choice": lambda value, setting, _: setting.kind.meanings[value.choice(setting.kind.meanings)],
    "foot_sizes": lambda value, setting, _: tuple(value.integers("a foot's size", 1, limits.FOOT_SIZE)),
    "stress_counts": lambda value, setting, _: value.bounds("the number of stresses", 0, limits.SYLLABLES),
    "feature": _read_feature,
    "underlying": lambda value, setting, _: read_underlying(value),
    "rates": _read_rates,
    "starts": _read_starts,
    "schedule": _read_schedule,
    "counts": lambda value, setting, context: observations(value, context.chosen_patterns, context.records),
}


def read_block(block: str, given: Mapping[str, Value], context: SettingContext) -> dict[str, Any]:
    """The values of the settings given, by the names of the fields that store them."""

    def read(name: str) -> tuple[str, Any]:
        setting, value = SETTINGS[block][name], given[name]
        field, kind = setting.stored_as.rpartition(".")[2] or name, setting.kind
        if kind.none and value.is_word(kind.none):
            return field, None
        if kind.reader in TABLE_READERS:
            return field, TABLE_READERS[kind.reader](value)
        return field, _READERS[kind.reader](value, setting, context)

    return dict(map_all(read, given))
