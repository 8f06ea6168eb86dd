"""Rows of cells separated by tabs, semicolons or commas, as people and spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from stressdsl.errors import Source, StressError
from stressdsl.formats.tables.refusals import BadRow, NeedsSetting
from stressdsl.phrases import quoted

MAX_NUMBER = 1e15
STARS = re.compile(r"\*++!?\**+")

_PLAIN_NUMBER = re.compile(r"[+-]?(\d++\.?\d*+|\.\d++)([eE][+-]?\d++)?", re.ASCII)
_GROUPED_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}([,. '’\xa0\u202f])\d{3}(\1\d{3})*+(?P<decimals>[.,]\d+)?")
# X-SAMPA's stress mark is a quote, and tab-separated files hold it bare.
_BARE_QUOTE = re.compile(r'(?:^|\t) *+"(?![^\t]{0,500}" *+(?:\t|$))', re.MULTILINE)
# What a spreadsheet would run or rewrite: a formula, 010 (as 10), (10) (as -10), or a long run of digits.
_FRAGILE = re.compile(r"'*+(?:\s*+[=+\-@].*|0\d+|\(\d+\)|\d{12,})", re.DOTALL)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]++[!?])")
_DECIMAL_COMMA = re.compile(r"-?[\d.]++,\d{1,2}")
_DECIMAL_POINT = re.compile(r"-?(0?\.\d++|[\d,]++\.(\d{1,2}|\d{4,}))%?")
_BETWEEN_EDGES = re.compile(r"#[^#]++#")

DecimalMark = Literal["point", "comma"]


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen class is slow to make
class Row:
    line: int
    cells: tuple[str, ...]  # trimmed, with no blank cells at the end
    continued: tuple[int, ...] = ()  # the columns in which a workbook's merged cell goes on from above

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def begins(self, column: int) -> bool:
        """Whether the cell has text of its own, and is not the lower part of a merged one."""
        return bool(self[column]) and column not in self.continued

    def without_margin(self, margin: int) -> Row:
        continued = tuple(column - margin for column in self.continued if column >= margin)
        return Row(self.line, self.cells[margin:], continued)

    @property
    def is_comment(self) -> bool:
        """`#LL#` is a word between its edges, and `#N/A` a spreadsheet's error."""
        first = self[0]
        return first.startswith("#") and not (is_spreadsheet_error(first) or _BETWEEN_EDGES.fullmatch(first))

    def name(self, column: int) -> str:
        """A cell's text without the apostrophe that shields it from spreadsheets."""
        cell = self[column]
        return cell[1:] if cell.startswith("'") and _FRAGILE.fullmatch(cell) else cell


@dataclass(frozen=True)
class Table:
    source: Source
    separator: str
    rows: Sequence[Row] = field(compare=False)  # none is blank
    decimal: DecimalMark | None = None  # as the user states it

    def error(self, row: Row, message: str, hint: str | None = None) -> StressError:
        return StressError(message, self.source.line_span(row.line), hint)

    @cached_property
    def _shows_decimal_points(self) -> bool:
        cells = [cell for row in self.rows for cell in row.cells]
        with_point, with_comma = (
            (cell for cell in cells if "." in cell),
            (cell for cell in cells if "," in cell),
        )
        return any(map(_DECIMAL_POINT.fullmatch, with_point)) and not any(
            map(_DECIMAL_COMMA.fullmatch, with_comma)
        )

    @cached_property
    def _plain_decimal(self) -> re.Pattern[str]:
        """The numbers that Python reads as this table means them."""
        has_points = self.decimal == "point" or (self.decimal is None and self._shows_decimal_points)
        return re.compile(r"-?\d{1,14}(\.\d+)?" if has_points else r"-?\d{1,14}", re.ASCII)

    def number(self, row: Row, column: int, what: str) -> float:
        """Raises BadRow, unless the fault is that the table's decimal mark is in doubt."""
        cell = row[column]
        if self._plain_decimal.fullmatch(cell):
            return float(cell)
        text = cell.replace("−", "-").removeprefix("'").removesuffix("%").strip()
        if grouped := _GROUPED_NUMBER.fullmatch(text):
            mark, decimals = grouped[1], grouped["decimals"] or ""
            stated = {"point": ".", "comma": ",", None: mark}[self.decimal]
            if decimals or grouped[2] or mark not in ".," or mark != stated:
                text = text.removesuffix(decimals).replace(mark, "") + decimals
            elif not self.decimal and not (mark == "." and self._shows_decimal_points):
                own, other = ("point", "comma") if mark == "." else ("comma", "point")
                raise self.ask(
                    row,
                    f"the {what} {quoted(cell)} could have a decimal mark or a thousands separator",
                    f"Set decimal = {other} if it is {text.replace(mark, '')}, or else decimal = {own}.",
                )
        text = text.replace(",", ".")
        if not cell:
            raise BadRow(f"the {what} is missing")
        if not _PLAIN_NUMBER.fullmatch(text):
            raise _bad_number(what, cell, "is not a number")
        if abs(float(text)) > MAX_NUMBER:
            raise _bad_number(what, cell, f"is larger than the limit of {MAX_NUMBER:g}")
        return float(text) / (100 if cell.endswith("%") else 1)

    def frequency(self, row: Row, column: int, what: str = "frequency") -> float:
        value = self.number(row, column, what)
        if value < 0:
            raise _bad_number(what, row[column], "is negative")
        return value

    def ask(self, row: Row, message: str, hint: str) -> NeedsSetting:
        return NeedsSetting(message, self.source.line_span(row.line), hint)


def _bad_number(what: str, cell: str, fault: str) -> BadRow:
    return BadRow(f"the {what} {fault}", detail=f"the {what} {quoted(cell)} {fault}")


def check_width(row: Row, width: int, cure: str = "") -> None:
    """`cure` is a further sentence for the hint."""
    if len(row.cells) > width:
        hint = (
            "If a cell has a comma or another separator in it, put it in quotes. Give every column a heading."
        )
        raise BadRow(
            "the row has more cells than the table has columns",
            f"{hint} {cure}".strip(),
            f"this row has {len(row.cells)} cells, but the table has {width} columns",
        )


def tidy(cell: str) -> str:
    """A cell without the differences that a spreadsheet does not show."""
    return cell.replace("\n", " ").replace("\xa0", " ").replace("\u200b", "").strip()


def trimmed(cells: list[str]) -> tuple[str, ...]:
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def looks_numeric(cell: str) -> bool:
    return bool(re.fullmatch(r"['+\-−]?[.,]?\d[\d.,'’\s]*+([eE][+-]?\d+)?%?", cell))


def looks_like_violations(cell: str) -> bool:
    return looks_numeric(cell) or bool(STARS.fullmatch(cell))


def is_spreadsheet_error(cell: str) -> bool:
    return bool(_SPREADSHEET_ERROR.fullmatch(cell))


def split_table(source: Source, separator: str | None = None) -> Table:
    declared = re.match(r'"?sep=([\t;,|])"?\n', source.text)  # Excel's own first line
    separator = separator or (declared[1] if declared else _find_separator(source.text))
    bare_quotes = separator == "\t" and _BARE_QUOTE.search(source.text)
    reader = csv.reader(
        io.StringIO(re.sub(r'" ++(?=[\t;,]|$)', '"', source.text, flags=re.MULTILINE)),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if bare_quotes else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    rows, line = [], 1
    tidied = tidy if any(mark in source.text for mark in '"\xa0\u200b') else str.strip
    try:
        for record in reader:
            cells = trimmed(list(map(tidied, record)))
            if cells and not (declared and line == 1):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise StressError(
            f"this row cannot be split into cells: {error}",
            source.line_span(line),
            'A cell that opens with " must close with it, and a " inside it is doubled.',
        ) from None
    if not rows:
        raise StressError(f"{source.name} has only empty cells")
    return Table(source, separator, rows)


def _find_separator(text: str) -> str:
    lines = islice((line for line in io.StringIO(text) if line.strip()), 40)
    sample = [re.sub(r'"[^"\t]*"', "", line.rstrip()) for line in lines]
    lines_with = {separator: sum(separator in line for line in sample) for separator in "\t;,"}
    most = max(lines_with.values())
    # Commas also occur in names and numbers, so the others win even if a title or two lacks them.
    return next((mark for mark, count in lines_with.items() if count > max(most - 3, most / 2)), "\t")


def number_text(value: float) -> str:
    """1.234 is written 1.2340, which no one can take for thousands."""
    text = str(int(value)) if value == int(value) else repr(float(value))
    return text + "0" if "." in text and _GROUPED_NUMBER.fullmatch(text) else text


def shielded(name: str) -> str:
    """The name, behind an apostrophe if a spreadsheet would run or rewrite it."""
    return "'" + name if _FRAGILE.fullmatch(name) else name


def join_rows(rows: Iterable[Sequence[str | float]], separator: str, also_quote: str = "") -> str:
    """Text that `split_table` reads back, and whose names a spreadsheet leaves as they are."""
    needs_quotes = re.compile("[" + re.escape('"' + also_quote + (",;" if separator == "," else "")) + "]")

    def cell_text(cell: str | float) -> str:
        if not isinstance(cell, str):
            return number_text(cell)
        text = shielded(cell)
        return '"' + text.replace('"', '""') + '"' if needs_quotes.search(text) else text

    return "".join(separator.join(map(cell_text, row)) + "\n" for row in rows)
