"""A sheet of a workbook (xlsx, xls or ods) as a table."""

from __future__ import annotations

import io
import unicodedata
import zipfile
from functools import partial
from pathlib import Path
from typing import Any

from stressdsl.errors import Source, StressError, suggest
from stressdsl.formats.delimited import Row, Table, number_text, tidy, trimmed
from stressdsl.formats.refusals import NeedsSetting
from stressdsl.phrases import quoted, some

MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 500_000_000
_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(data: bytes, path: Path, sheet: str | None, how: str) -> Table:
    """The named sheet, or the only one that has cells. Its lines are the sheet's row numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise StressError(f"{path} unpacks past the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        chosen = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), path, sheet, how)
        last_row, last_column = chosen.end or (0, 0)
        if (last_row + 1) * (last_column + 1) > MAX_CELLS:
            raise StressError(f"the sheet {quoted(chosen.name)} is past the limit of {MAX_CELLS:,} cells")
        # An error such as #DIV/0! must not become a blank, which is read as 0.
        values_by_row = chosen.to_python(skip_empty_area=False, preserve_errors=True)
        lines = [trimmed(list(map(_text, values))) for values in values_by_row]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise StressError(
            f"cannot read {path} as a workbook: {error}", hint="Save it as xlsx, xls, ods or CSV."
        ) from None
    source = Source(f"{path}[{chosen.name}]", "\n".join("\t".join(cells) for cells in lines))
    rows = [Row(line, cells) for line, cells in enumerate(lines, 1) if cells]
    if not rows:
        raise StressError(f"{source.name} has only empty cells")
    return Table(source, "\t", rows)


def _chosen_sheet(workbook: Any, path: Path, name: str | None, how: str) -> Any:
    names, sheet_named = workbook.sheet_names, partial(workbook.get_sheet_by_name, load_merged_cells=False)
    if name is not None:
        if name not in names:
            hint = suggest(name, names) or f"Its sheets are {some(names)}."
            raise StressError(f"{path} has no sheet {quoted(name)}", hint=hint)
        return sheet_named(name)
    filled = [sheet for sheet in map(sheet_named, names) if sheet.height]
    if not filled:
        raise StressError(f"{path} has only empty cells")
    if len(filled) > 1:
        raise NeedsSetting(
            f"{path} has several sheets: {some([quoted(sheet.name) for sheet in filled])}",
            hint=f"{how.format(filled[0].name)}, or another.",
        )
    return filled[0]


def _text(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    return tidy(unicodedata.normalize("NFC", str(getattr(value, "value", value))).replace("\r", " "))
