"""Renders a document in the terminal. Users' text only ever reaches rich as `Text`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from stressdsl.errors import Diagnostic, printable
from stressdsl.report.document import (
    WIDEST_LINE,
    Bar,
    Block,
    Cell,
    Code,
    Columns,
    Fields,
    Paragraph,
    Phrases,
    Section,
    Style,
    Styled,
    cell_text,
)
from stressdsl.report.wording import counted

_STYLES = {"": "", "strong": "bold", "muted": "dim", "good": "green", "bad": "red", "warning": "yellow"}
_gathered: ContextVar[list[Block] | None] = ContextVar("gathered", default=None)


def new_console(stderr: bool = False, file: IO[str] | None = None) -> Console:
    return Console(stderr=stderr, file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)


@contextmanager
def gathering() -> Iterator[list[Block]]:
    """What would be printed meanwhile goes into this list, for a notebook to display."""
    blocks: list[Block] = []
    token = _gathered.set(blocks)
    try:
        yield blocks
    finally:
        _gathered.reset(token)


def in_notebook_cell() -> bool:
    return _gathered.get() is not None


def is_gathered(blocks: Iterable[Block]) -> bool:
    """Hands the blocks to `gathering`, if that is under way."""
    if (gathered := _gathered.get()) is not None:
        gathered += blocks
    return gathered is not None


def _style(cell: Cell) -> str:
    return "" if isinstance(cell, str) else "cyan" if isinstance(cell, Bar) else _STYLES[cell.style]


def _text(cell: Cell) -> Text:
    return Text(cell_text(cell), _style(cell))


def say(console: Console, message: str, style: Style = "") -> None:
    if not is_gathered([Paragraph(message, style)]):
        console.print(_text(Styled(message, style)), soft_wrap=not console.is_terminal)


def show(console: Console, blocks: Iterable[Block], *, full: bool = False) -> None:
    """`full` shows the details too, and every row of a long table."""
    if is_gathered(blocks):
        return
    for block in blocks:
        match block:
            case Paragraph() if full or not block.detail:
                _show_paragraph(console, block.text, block.style)
            case Columns() if full or not block.detail:
                _show_columns(console, block, full)
            case Phrases():
                _show_phrases(console, block)
            case Fields():
                _show_fields(console, block)
            case Code():
                console.out("\n".join(map(printable, block.text.split("\n"))))
            case Section():
                if block.kind != "topic":
                    console.print()
                    console.rule(_text(block.title))
                show(console, block.blocks, full=full)


def _lines(console: Console, text: Text, indent: int = 0) -> list[Text]:
    """Broken at spaces. A file or a pipe takes lines as wide as the widest window does."""
    width = min(console.width, WIDEST_LINE) if console.is_terminal else WIDEST_LINE
    lines = text.wrap(console, max(width - indent, 20))
    for line in lines:
        line.rstrip()
    return list(lines)


def _show_paragraph(console: Console, text: str, style: Style) -> None:
    indent = len(text) - len(text.lstrip(" "))
    for line in _lines(console, _text(Styled(text[indent:], style)), indent):
        console.print(Text(" " * indent) + line, soft_wrap=True)


def _show_fields(console: Console, fields: Fields) -> None:
    labels = [_text(Styled(label, "muted")) for label, _ in fields.values]
    indent = 4 + max((label.cell_len for label in labels), default=0)
    for label, (_, value) in zip(labels, fields.values, strict=True):
        lead = Text("  ") + label + " " * (indent - 2 - label.cell_len)
        for line in _lines(console, _text(value), indent):
            console.print(lead + line, soft_wrap=True)
            lead = Text(" " * indent)


def _show_columns(console: Console, table: Columns, full: bool) -> None:
    """A table too wide for the window runs over, rather than breaking names apart."""
    if table.title:
        console.print()
        console.print(_text(Styled(table.title, "strong")), soft_wrap=True)
    rows = table.rows[: table.most_rows] if table.rest and not full else table.rows
    headers = list(table.headers)
    lines = _aligned([headers, *rows] if headers else rows, table.left, console.is_terminal)
    if table.keyed and console.is_terminal and max(line.cell_len for line in lines) > console.width:
        say(console, "   ".join(f"{n}={headers[place]}" for n, place in enumerate(table.keyed, 1)), "muted")
        headers[table.keyed.start : table.keyed.stop] = (str(n + 1) for n in range(len(table.keyed)))
        lines = _aligned([headers, *rows], table.left, True)
    if headers:
        lines[0].stylize("bold")
        lines.insert(1, Text("─" * max(line.cell_len for line in lines), "dim"))
    for line in lines:
        if line.spans or line.style:
            console.print(line, soft_wrap=True)
        else:  # many times quicker, for listings of thousands of rows
            console.file.write(line.plain + "\n")
    if len(rows) < len(table.rows):
        say(console, f"{counted(len(table.rows) - len(rows), 'more row')} with --full.", "muted")
    if table.note:
        _show_paragraph(console, table.note, "muted")


def _aligned(rows: Sequence[Sequence[Cell]], left: int, styled: bool) -> list[Text]:
    texts = [list(map(cell_text, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    lines = []
    for row, own in zip(rows, texts, strict=True):
        padded = []
        for place, (text, width) in enumerate(zip(own, widths, strict=True)):
            room = " " * (width - cell_len(text))
            padded.append(text + room if place < left else room + text)
        line, start = Text("  ".join(padded).rstrip()), 0
        for cell, text in zip(row, padded, strict=True) if styled else ():
            if style := _style(cell):
                line.stylize(style, start, start + len(text))
            start += len(text) + 2
        lines.append(line)
    return lines


def _show_phrases(console: Console, block: Phrases) -> None:
    """Breaks at the spaces of a phrase only if it is wider than a whole line."""
    room, line = console.width - block.indent - 2, Text(" " * block.indent)
    for phrase in map(_text, block.phrases):
        for piece in phrase.split(" ") if phrase.cell_len > room else [phrase]:
            if line.plain.strip() and line.cell_len + 1 + piece.cell_len > console.width:
                console.print(line, soft_wrap=True)
                line = Text(" " * (block.indent + 2))
            line.append(" " if line.plain.strip() else "").append(piece)
    console.print(line, soft_wrap=True)


def show_diagnostics(console: Console, diagnostics: Iterable[Diagnostic], line: int | None = None) -> None:
    """`line` is that of a REPL script. Typed text has no place to name, so only its excerpt is shown."""
    for number, diagnostic in enumerate(diagnostics):
        if number:
            console.print()
        message, span = str(diagnostic), diagnostic.span
        if span and span.source.name.startswith("<"):
            message = message.removeprefix(f"{span}: ")
        if is_gathered([Code(message)]):
            continue
        shown = Text(f"line {line}: {message}" if line else message)
        colour = "bold red" if diagnostic.severity == "error" else "bold yellow"
        shown.highlight_regex(rf"(?m)\b{diagnostic.severity}:|^ +\^+$", colour)
        console.print(shown, soft_wrap=True)
