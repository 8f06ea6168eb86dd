"""Columns by their headings or numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence

from stressdsl.errors import suggest
from stressdsl.formats.tables.delimited import Row, Table
from stressdsl.formats.tables.refusals import NeedsSetting
from stressdsl.phrases import quoted, some

ColumnName = str | int  # a heading, or a number from 1
NO_COLUMN = 0  # what `count = none` names
NOTES = ("note", "comment", "remark", "gloss", "meaning", "translation")


def key_of(heading: str) -> str:
    """A heading without its case, spacing, bracketed note or plural ending."""
    return re.sub(
        r"(?<=..[^s])s$", "", re.sub(r"\([^()]*\)|[\W_]", "", heading.lower()).replace("cies", "cy")
    )


class Headings:
    """A table's header. Where it has none, `cells` is empty and `row` is the first row."""

    def __init__(self, table: Table, row: Row, cells: Sequence[str], width: int):
        self._table, self._row = table, row
        self.cells = [*cells, *[""] * (width - len(cells))]
        self.keys = list(map(key_of, self.cells))

    def headed(self, keys: Sequence[str]) -> list[int]:
        return [column for column, key in enumerate(self.keys) if key in keys]

    def named(self, name: ColumnName) -> int | None:
        if name == NO_COLUMN:
            return None
        if isinstance(name, int):
            if not 1 <= name <= len(self.cells):
                raise self.ask(f"there is no column {name}", f"The table has {len(self.cells)} columns.")
            return name - 1
        found = [column for column, cell in enumerate(self.cells) if cell == name] or [
            column for column, cell in enumerate(self.cells) if cell.lower() == name.lower()
        ]
        if len(found) > 1:
            raise self.ask(f"two columns are headed {quoted(name)}", "Name one by its number.")
        if not found:
            known = list(filter(None, self.cells))
            listing = f"The headings are {some(known, 20)}." if known else "Name it by its number."
            raise self.ask(f"no column is headed {quoted(name)}", suggest(name, known) or listing)
        return found[0]

    def only(self, columns: Sequence[int], setting: str, what: str) -> int | None:
        """The one of these columns, if there is any."""
        if len(columns) > 1:
            raise self.ask(
                f"{self.listed(columns)} could each be {what}",
                f"Set {setting} = {self.written(columns[0])}, or another.",
            )
        return columns[0] if columns else None

    def label(self, column: int) -> str:
        return self.cells[column] or f"column {column + 1}"

    def listed(self, columns: Sequence[int]) -> str:
        return some([quoted(self.cells[c]) if self.cells[c] else self.label(c) for c in columns])

    def written(self, column: int) -> str:
        """The column as a setting names it."""
        heading = self.cells[column]
        is_distinct = heading and self.cells.count(heading) == 1 and '"' not in heading
        return f'"{heading}"' if is_distinct else str(column + 1)

    def ask(self, message: str, hint: str) -> NeedsSetting:
        return self._table.ask(self._row, message, hint)
