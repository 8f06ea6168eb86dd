"""Opening a table, whether it is text or a workbook."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from stressdsl.errors import Source, StressError
from stressdsl.files import decoded, read_bytes
from stressdsl.formats.tables import r_data
from stressdsl.formats.tables.delimited import Table, split_table
from stressdsl.formats.tables.workbook import is_workbook, read_sheet
from stressdsl.phrases import quoted


def open_table(path: Path, sheet: str | None = None, how: str = 'Set sheet = "{}"') -> Table | Source:
    """A workbook's sheet or an R data frame; or else text, which each reader splits in its own way.

    `how` tells the user how to name a sheet.
    """
    data = read_bytes(path, MAX_BYTES)
    if is_workbook(data):
        return read_sheet(data, path, sheet, how)
    if path.suffix.lower() in r_data.SUFFIXES:
        return r_data.read_data_frame(data, path, sheet, how)
    if sheet is not None:
        message = f"{path} is not a workbook, so it has no sheet {quoted(sheet)}"
        raise StressError(message, hint="Leave out the `sheet` setting.")
    return source_of(data, path)


def as_table(opened: Table | Source, split: Callable[[Source], Table] = split_table) -> Table:
    return opened if isinstance(opened, Table) else split(opened)


def encoding_note(source: Source) -> str | None:
    """One stray byte makes all of a UTF-8 file be read in an older encoding, which has no IPA."""
    if source.encoding.startswith("utf"):
        return None
    name = "Mac Roman" if source.encoding == "macroman" else source.encoding.title()
    return f"The file is not valid UTF-8, so it was read as {name}."


@contextmanager
def naming_encoding(opened: Table | Source) -> Iterator[None]:
    """Adds the encoding to any refusal, where it may be the real cause."""
    note = encoding_note(opened) if isinstance(opened, Source) else None
    try:
        yield
    except StressError as error:
        if note is None:
            raise
        first, *others = error.diagnostics
        advice = [note, "If its letters look garbled here, save it again as UTF-8.", first.hint]
        raise type(error)([replace(first, hint=" ".join(filter(None, advice))), *others]) from None


MAX_BYTES = 32_000_000
MAX_LINES = 1_000_000


def read_source(path: Path) -> Source:
    return source_of(read_bytes(path, MAX_BYTES), path)


def source_of(data: bytes, path: Path) -> Source:
    source = decoded(data, str(path))
    if source.text.count("\n") > MAX_LINES:
        raise StressError(f"{path} is longer than the limit of {MAX_LINES:,} lines")
    if not source.text.strip():
        raise StressError(f"{path} is empty")
    return source
