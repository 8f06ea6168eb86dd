"""Lists and quotations, as messages word them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def some(items: Sequence[object], most: int = 12) -> str:
    """The first few of a list, and how many more there are."""
    shown = ", ".join(map(str, items[:most]))
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def in_words(items: Sequence[str], conjunction: str = "and") -> str:
    """As in `A, B and C`."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(text: str) -> str:
    """A user's text in backticks, cut short enough for a message."""
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"


def quoted_names(names: Iterable[str], most: int = 6) -> str:
    """As a list in a sentence, cut short if it is long."""
    shown = list(map(quoted, names))
    return some(shown, most - 1) if len(shown) > most else in_words(shown)
