"""Opening a table, whether it is text or a workbook."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from stressdsl.errors import Source, StressError
from stressdsl.files import read_bytes
from stressdsl.formats import text_file
from stressdsl.formats.delimited import Table, split_table
from stressdsl.formats.workbook import is_workbook, read_sheet
from stressdsl.phrases import quoted


def open_table(path: Path, sheet: str | None = None, how: str = 'Set sheet = "{}"') -> Table | Source:
    """A workbook's sheet, or else the file's text, which each reader splits in its own way.

    `how` tells the user how to name a sheet.
    """
    data = read_bytes(path, text_file.MAX_BYTES)
    if is_workbook(data):
        return read_sheet(data, path, sheet, how)
    if sheet is not None:
        message = f"{path} is not a workbook, so it has no sheet {quoted(sheet)}"
        raise StressError(message, hint="Leave out the `sheet` setting.")
    return text_file.source_of(data, path)


def as_table(opened: Table | Source, split: Callable[[Source], Table] = split_table) -> Table:
    return opened if isinstance(opened, Table) else split(opened)
