"""Reads the values that the settings of a `table` take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from stressdsl.formats.tables.headings import NO_COLUMN, ColumnName
from stressdsl.formats.tables.refusals import Skip
from stressdsl.formats.words.options import RootPlace
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.phones import ALPHABETS, HEAVY_IF


def _column(value: Value) -> ColumnName:
    if value.is_word("none"):
        return NO_COLUMN
    if value.dereference().kind == "number":
        return value.integer("a column's number", 1, 100_000)
    return value.word("a heading in quotes, or a column's number")


def _listed(value: Value) -> list[Value]:
    return [] if value.is_word("none") else value.items()


def tag_entries(value: Value) -> list[tuple[Value, Value | None]]:
    """Each tag of `{pos, gender: {m, f}}`, with the list of its values if that is given."""
    if value.dereference().kind != "list":
        return [(tag, None) for tag in _listed(value)]
    return [(entry.parts[0], entry.parts[2] or None) for entry in value.dereference().parts]


def _symbols(value: Value) -> tuple[tuple[str, str] | str, ...]:
    """From `xsampa`, `{ "ᵻ": ɨ }`, or both in one list."""
    if value.dereference().kind != "list":
        return (value.choice(ALPHABETS),)
    found: dict[str, tuple[str, str] | str] = {}
    for entry in value.dereference().parts:
        symbol, _, ipa = entry.parts
        written = symbol.word("a symbol in quotes")
        if not written or written in found:
            raise symbol.error("a symbol cannot be empty, and can be given only once")
        found[written] = (written, ipa.word("its IPA, in quotes")) if ipa else symbol.choice(ALPHABETS)
    return tuple(found.values())


def _root(value: Value) -> ColumnName | RootPlace:
    return RootPlace[value.word().upper()] if value.is_word("first", "last") else _column(value)


def _skip(value: Value) -> Skip:
    if value.dereference().kind in ("name", "reference"):
        return value.choice(("yes", "no")) == "yes"
    return value.number("the share of rows that `skip` may leave out", 0, 1)


TABLE_READERS: dict[str, Callable[[Value], Any]] = {
    "text": lambda value: value.word("a name in quotes"),
    "column": _column,
    "columns": lambda value: tuple(map(_column, _listed(value))),
    "tags": lambda value: tuple(_column(tag) for tag, _ in tag_entries(value)),
    "heavy": lambda value: tuple(item.choice(HEAVY_IF) for item in _listed(value)),
    "phones": lambda value: frozenset(item.word("phones, as in {ai, au}") for item in _listed(value)),
    "symbols": _symbols,
    "root": _root,
    "skip": _skip,
}
