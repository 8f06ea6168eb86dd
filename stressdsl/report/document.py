"""The blocks that a view is made of. All strings in them are text, never markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from stressdsl.errors import printable

Style = Literal["", "strong", "muted", "good", "bad", "warning"]
WIDEST_LINE = 120  # of prose, and of a table that is made to fit


class Styled(NamedTuple):
    text: str
    style: Style = ""


class Stacked(NamedTuple):
    """A figure, with a smaller one such as its interval beneath it where there is room."""

    text: str
    beneath: str
    style: Style = ""


class Bar(NamedTuple):
    share: float
    width: int = 12


Cell = str | Styled | Stacked | Bar


@dataclass(frozen=True)
class Paragraph:
    """Code goes in backticks."""

    text: str
    style: Style = ""
    detail: bool = False  # the terminal shows it only on request
    is_legend: bool = False  # it says how to read a table, and is given only once


@dataclass(frozen=True)
class Phrases:
    """A paragraph whose lines break between its phrases."""

    phrases: Sequence[str | Styled]
    indent: int = 0


@dataclass(frozen=True)
class Columns:
    """A table. Without headers, it has no rule above its rows."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    left: int = 1  # how many columns are set left; the rest are set right
    title: str = ""
    note: str = ""
    keyed: range = range(0)  # columns whose headers may move to a key, if the table is too wide
    rest: str = ""  # where all rows can be found. With this, a long table is cut short
    most_rows: int = 20  # that the terminal then shows
    detail: bool = False  # the terminal shows it only on request, and a page folds it
    is_diagram: bool = False  # its cells line up character by character


@dataclass(frozen=True)
class Fields:
    """Labelled lines, which wrap."""

    values: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Code:
    text: str
    title: str = ""


@dataclass(frozen=True)
class Plots:
    """The figures of the enclosing section's result whose names begin so. The terminal has none."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    kind: Literal["topic", "run", "headline"] = "topic"  # a topic's tables have titles of their own
    figures_of: object = None  # the results or the run that its `Plots` are of


Block = Paragraph | Phrases | Columns | Fields | Code | Plots | Section


def notes(*texts: str, detail: bool = False) -> list[Block]:
    return [Paragraph(text, "muted", detail) for text in texts if text]


def legend(*texts: str, detail: bool = False) -> list[Block]:
    return [Paragraph(text, "muted", detail, is_legend=True) for text in texts if text]


def told_once(blocks: Iterable[Block], told: set[str]) -> Iterator[Block]:
    """Without the legends that are in `told`, to which the others are added."""
    for block in blocks:
        if isinstance(block, Section):
            yield replace(block, blocks=list(told_once(block.blocks, told)))
        elif not (isinstance(block, Paragraph) and block.is_legend):
            yield block
        elif block.text not in told:
            told.add(block.text)
            yield block


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Bar):
        whole, eighths = divmod(round(min(max(cell.share, 0.0), 1.0) * cell.width * 8), 8)
        return ("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()).ljust(cell.width)
    return printable(cell if isinstance(cell, str) else cell.text)
