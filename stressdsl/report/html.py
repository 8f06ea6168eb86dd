"""Renders a document as HTML. Everything is escaped unless it was made here, so that text stays text."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import Any

from stressdsl.errors import printable
from stressdsl.report.document import (
    Bar,
    Block,
    Cell,
    Code,
    Columns,
    Fields,
    Paragraph,
    Phrases,
    Plots,
    Section,
    Stacked,
    Styled,
    notes,
)

OPEN_ROWS, MOST_ROWS = 16, 200  # a longer table starts folded; one that may be cut short ends here
Draw = Callable[[Any, tuple[str, ...]], Iterable[str]]  # gives the images of a result with those names


class Html(str):
    """Markup, as opposed to text."""


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else _escaped(part) for part in parts))


def _escaped(text: str) -> str:
    return escape("\n".join(map(printable, text.split("\n"))))


def tag(name: str, *children: str, kind: str = "", **attributes: str) -> Html:
    """`kind` is the element's class."""
    attributes |= {"class": kind} if kind else {}
    opening = name + "".join(f' {key}="{_escaped(value)}"' for key, value in attributes.items())
    return Html(f"<{opening}>" if name in ("img", "meta") else f"<{opening}>{joined(children)}</{name}>")


def with_code(text: str) -> Html:
    """For our own sentences, which put code in backticks."""
    return joined(tag("code", part) if place % 2 else part for place, part in enumerate(text.split("`")))


def _breakable(name: str) -> Html:
    """A family's member may break before its bracket."""
    return name if isinstance(name, Html) else Html(_escaped(name).replace("(", "<wbr>("))


def _cell(cell: Cell) -> str:
    if isinstance(cell, Stacked):
        return joined([_cell(Styled(cell.text, cell.style)), tag("small", cell.beneath)])
    if isinstance(cell, Bar):
        return tag("span", kind="bar", style=f"width: {min(max(cell.share, 0), 1) * cell.width / 2:.2f}em")
    if isinstance(cell, Styled):
        return tag("span", cell.text, kind=cell.style) if cell.style else cell.text
    return cell


def _table(headers: Sequence[str], rows: Iterable[Sequence[Cell]], left: int) -> Html:
    """Where it does not fit, it scrolls."""

    def row(cells: Sequence[Cell], name: str) -> Html:
        made = (
            tag(name, _cell(cell), kind="left" if place < left or isinstance(cell, Bar) else "")
            for place, cell in enumerate(cells)
        )
        return joined([tag("tr", *made), "\n"])

    head = tag("thead", row(list(map(_breakable, headers)), "th")) if any(headers) else ""
    return tag("div", tag("table", head, tag("tbody", *(row(cells, "td") for cells in rows))), kind="scroll")


def _folded(summary: str, *content: str, open: bool = False) -> Html:
    return tag("details", tag("summary", summary), *content, **({"open": ""} if open else {}))


def _columns(table: Columns) -> Html:
    rows = table.rows[:MOST_ROWS] if table.rest else table.rows
    cut = f"The first {len(rows):,} of {len(table.rows):,} rows. {table.rest}"
    content = [
        tag("div", _table(table.headers, rows, table.left), kind="diagram" if table.is_diagram else ""),
        render(notes(cut if len(rows) < len(table.rows) else "", table.note)),
    ]
    is_open = len(rows) <= OPEN_ROWS and not table.detail
    return _folded(table.title, *content, open=is_open) if table.title else joined(content)


def render(
    blocks: Iterable[Block], draw: Draw = lambda source, names: (), source: object = None, level: int = 2
) -> Html:
    """`source` is the result that the figures are of, and `level` that of the headings."""
    parts: list[str] = []
    for number, block in enumerate(blocks):
        match block:
            case Paragraph() if block.text:
                parts.append(tag("p", with_code(block.text), kind=block.style))
            case Phrases():
                spans = (tag("span", _cell(phrase), kind="item") for phrase in block.phrases)
                parts.append(tag("p", Html(" ".join(spans)), style=f"margin: 0.2em 0 0.2em {block.indent}ch"))
            case Columns():
                parts.append(_columns(block))
            case Fields():
                parts.append(
                    _table([], [(Styled(label, "strong"), value) for label, value in block.values], 2)
                )
            case Code():
                parts.append(
                    _folded(block.title, tag("pre", block.text)) if block.title else tag("pre", block.text)
                )
            case Plots():
                parts += draw(source, block.names)
            case Section(kind="headline"):
                parts.append(tag("div", render(block.blocks), kind="headline"))
            case Section():
                content = render(block.blocks, draw, block.figures_of or source, level + 1)
                anchor = {"id": f"part-{number}"} if level == 2 else {}
                heading = tag(f"h{level}", block.title) if block.title else ""
                parts.append(tag("section", heading, content, **anchor))
    return joined(parts)


def image(content: bytes, format: str, description: str, inches: float) -> Html:
    source = f"data:image/{'svg+xml' if format == 'svg' else format};base64,{b64encode(content).decode()}"
    return tag("figure", tag("img", src=source, alt=description, width=f"{inches * 108:.0f}"))


def _styles(*names: str) -> Html:
    sheets = ((files("stressdsl.report") / f"{name}.css").read_text("utf-8") for name in names)
    return tag("style", *map(Html, sheets))


def fragment(*content: str) -> Html:
    """For another's page, such as a notebook. The classes keep MathJax from reading names as formulae."""
    return tag("div", _styles("content"), *content, kind="stressdsl tex2jax_ignore mathjax_ignore")


def document(title: str, *content: str) -> str:
    """A page that needs no other file, and that forbids the browser to fetch or run anything."""
    policy = {"http-equiv": "Content-Security-Policy"}
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", content="default-src 'none'; img-src data:; style-src 'unsafe-inline'", **policy),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", title),
        _styles("content", "page"),
    )
    return f"<!DOCTYPE html>\n{tag('html', head, tag('body', *content, kind='stressdsl'), lang='en')}\n"
