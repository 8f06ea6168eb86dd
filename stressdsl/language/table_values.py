"""The kinds of value that the settings of a `table` take."""

from __future__ import annotations

from stressdsl.formats.headings import NO_COLUMN, ColumnName
from stressdsl.formats.refusals import Skip
from stressdsl.formats.words.inventory import ALPHABETS
from stressdsl.language.setting_values import ValueSyntax
from stressdsl.language.values import Value
from stressdsl.prosody.phones import HEAVY_IF


def _column(value: Value) -> ColumnName:
    if value.is_word("none"):
        return NO_COLUMN
    if value.dereference().kind == "number":
        return value.integer("a column's number", 1, 100_000)
    return value.word("a heading in quotes, or a column's number")


def _listed(value: Value) -> list[Value]:
    return [] if value.is_word("none") else value.items()


def phones(*words: str) -> ValueSyntax:
    return ValueSyntax(
        lambda value, name, _: frozenset(item.word("phones, as in {ai, au}") for item in _listed(value)),
        words=("none", *words),
    )


def _symbols(value: Value) -> tuple[tuple[str, str] | str, ...]:
    """From `xsampa`, `{ "ᵻ": ɨ }`, or both in one list."""
    if value.dereference().kind != "list":
        return (value.choice(ALPHABETS),)
    found: dict[str, tuple[str, str] | str] = {}
    for entry in value.dereference().parts:
        symbol, _, ipa = entry.parts
        written = symbol.word("a symbol in quotes")
        if not written or written in found:
            raise symbol.error("each symbol is given once, and none can be empty")
        found[written] = (written, ipa.word("its IPA, in quotes")) if ipa else symbol.choice(ALPHABETS)
    return tuple(found.values())


def _skip(value: Value) -> Skip:
    if value.dereference().kind in ("name", "reference"):
        return value.choice(("yes", "no")) == "yes"
    return value.number("the share of rows that `skip` may leave out", 0, 1)


SYMBOLS = ValueSyntax(lambda value, name, _: _symbols(value), words=ALPHABETS)
SKIP = ValueSyntax(lambda value, name, _: _skip(value), words=("yes", "no"))
TEXT = ValueSyntax(lambda value, name, _: value.word("a name in quotes"))
COLUMN = ValueSyntax(lambda value, name, _: _column(value), words=("none",))
COLUMNS = ValueSyntax(lambda value, name, _: tuple(map(_column, _listed(value))), words=("none",))
HEAVY = ValueSyntax(
    lambda value, name, _: tuple(item.choice(HEAVY_IF) for item in _listed(value)), words=(*HEAVY_IF, "none")
)
