"""A sheet of a workbook (xlsx, xls or ods) as a table."""

from __future__ import annotations

import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from stressdsl.errors import Source, StressError, suggest
from stressdsl.formats.tables.delimited import Row, Table, looks_like_violations, number_text, tidy, trimmed
from stressdsl.formats.tables.refusals import NeedsSetting
from stressdsl.formats.tables.workbook_xml import MergedRange, is_ods, ods_merged_ranges, uncalculated_lines
from stressdsl.phrases import quoted, some

MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 500_000_000
KEPT_DIGITS = 15  # of a number, in a spreadsheet
_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_ROUNDED_STRESS = re.compile(r"[12]\.[012]+e\+\d+")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(data: bytes, path: Path, sheet: str | None, how: str) -> Table:
    """The named sheet, or the only visible one that has cells. Its lines are the sheet's row numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        archive = ZipFile(io.BytesIO(data)) if data.startswith(_ZIP) else None
        if archive and sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise StressError(
                f"once it is uncompressed, {path} is larger than the limit of "
                f"{MAX_UNPACKED_BYTES // 10**6} MB"
            )
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _chosen_sheet(workbook, path, sheet, how)
        values, merged = _values_and_merged_ranges(workbook, archive, name)
        uncalculated = uncalculated_lines(archive, name) if archive else []
    except (CalamineError, BadZipFile, ParseError, KeyError, ValueError) as error:
        raise StressError(
            f"cannot read {path} as a workbook: {error}", hint="Save it as xlsx, xls, ods or CSV."
        ) from None
    rows = _rows([list(map(_text, row)) for row in values], merged)
    source = Source(f"{path}[{name}]", "\n".join("\t".join(row.cells) for row in rows))
    _refuse_uncalculated(source, uncalculated)
    _refuse_rounded_stress(source, values)
    if not any(row.cells for row in rows):
        raise StressError(f"{source.name} has only empty cells")
    return Table(source, "\t", [row for row in rows if row.cells])


def _chosen_sheet(workbook: Any, path: Path, name: str | None, how: str) -> str:
    from python_calamine import SheetVisibleEnum

    names, sheet_named = workbook.sheet_names, partial(workbook.get_sheet_by_name, load_merged_cells=False)
    if name is not None:
        if name not in names:
            hint = suggest(name, names) or f"Its sheets are {some(names)}."
            raise StressError(f"{path} has no sheet {quoted(name)}", hint=hint)
        return name
    if len(names) == 1:
        return names[0]
    filled = [one for one in workbook.sheets_metadata if sheet_named(one.name).height]
    choices = [one for one in filled if one.visible == SheetVisibleEnum.Visible] or filled
    if not choices:
        raise StressError(f"{path} has only empty cells")
    if len(choices) > 1:
        raise NeedsSetting(
            f"{path} has several sheets: {some([quoted(one.name) for one in choices])}",
            hint=f"{how.format(choices[0].name)}, or another.",
        )
    return choices[0].name


def _values_and_merged_ranges(
    workbook: Any, archive: ZipFile | None, name: str
) -> tuple[list[list[object]], list[MergedRange]]:
    if archive and is_ods(archive):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        merged = list(ods_merged_ranges(archive, name))
    else:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_CELLS:
        raise StressError(f"the sheet {quoted(name)} has more than the limit of {MAX_CELLS:,} cells")
    # An error such as #DIV/0! must not become a blank, which is read as 0.
    return sheet.to_python(skip_empty_area=False, preserve_errors=True), merged


def _rows(grid: list[list[str]], merged: Iterable[MergedRange]) -> list[Row]:
    """A merged cell counts for all its rows, and a merged number for all its columns too.

    Text across several columns is a title or a label, so it stays in the first.
    """
    continued: defaultdict[int, set[int]] = defaultdict(set)
    for (top, left), (bottom, right) in merged:
        if top >= len(grid) or left >= len(grid[top]):
            continue
        text = grid[top][left]
        rows, columns = range(top, min(bottom + 1, len(grid))), range(left, right + 1)
        for row, column in product(rows, columns):
            grid[row] += [""] * (column + 1 - len(grid[row]))
            grid[row][column] = text if column == left or looks_like_violations(text) else ""
            if row > top:
                continued[row].add(column)
    for row, covered in continued.items():
        if not any(cell for column, cell in enumerate(grid[row]) if column not in covered):
            grid[row] = []  # it is only the lower part of the row above
    return [
        Row(row + 1, trimmed(cells), tuple(sorted(continued.get(row, ())))) for row, cells in enumerate(grid)
    ]


def _refuse_uncalculated(source: Source, lines: Sequence[int]) -> None:
    if lines:
        others = f" ({len(lines):,} rows: lines {some(lines, 8)})" if len(lines) > 1 else ""
        raise StressError(
            f"this row has a formula whose result is not stored in the file{others}",
            source.line_span(lines[0]),
            "Open the workbook in a spreadsheet program, recalculate it, and save it. "
            "In LibreOffice, choose Recalculate Hard.",
        )


def _refuse_rounded_stress(source: Source, values: Sequence[Sequence[object]]) -> None:
    """Other huge numbers, such as the exponential of a harmony, lose nothing that matters."""
    for line, row in enumerate(values, 1):
        for value in row:
            if _is_rounded(value) and _ROUNDED_STRESS.fullmatch(_text(value)):
                raise StressError(
                    f"{quoted(_text(value))} looks like stress digits stored as a number, "
                    f"of which a spreadsheet keeps only the first {KEPT_DIGITS} digits",
                    source.line_span(line),
                    "Format the column as text, and type the long forms again.",
                )


def _is_rounded(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) >= 10**KEPT_DIGITS


def _text(value: object) -> str:
    if _is_rounded(value):
        return f"{value:.{KEPT_DIGITS}g}"  # with an exponent, so that no lost digit is made up
    if isinstance(value, float) and math.isfinite(value):
        return number_text(value)
    return tidy(unicodedata.normalize("NFC", str(getattr(value, "value", value))).replace("\r", " "))
