"""What calamine does not report of a sheet: formulas with no result, and an ods file's merged cells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

Place = tuple[int, int]  # a row and a column, from 0
MergedRange = tuple[Place, Place]  # its first cell and its last

_XLSX_INDEX, _XLSX_LINKS, _ODS_CONTENT = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "content.xml"


def is_ods(archive: ZipFile) -> bool:
    return _ODS_CONTENT in archive.namelist()


def uncalculated_lines(archive: ZipFile, sheet: str) -> list[int]:
    """The rows, from 1, with a formula that no spreadsheet has worked out. Scripts write such files."""
    if is_ods(archive):
        lines = [row + 1 for (row, _), cell in _ods_cells(archive, sheet) if _lacks_ods_result(cell)]
    else:
        lines = _uncalculated_xlsx_lines(archive, sheet) if _XLSX_INDEX in archive.namelist() else []
    return sorted(set(lines))


def ods_merged_ranges(archive: ZipFile, sheet: str) -> Iterator[MergedRange]:
    for (row, column), cell in _ods_cells(archive, sheet):
        height, width = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if height > 1 or width > 1:
            yield (row, column), (row + height - 1, column + width - 1)


def _uncalculated_xlsx_lines(archive: ZipFile, sheet: str) -> list[int]:
    index = fromstring(archive.read(_XLSX_INDEX))
    results = list(_xlsx_formula_results(archive.read(_xlsx_part(archive, index, sheet))))
    # XlsxWriter, which pandas uses, stores 0 for every formula and asks for all to be worked out on opening.
    awaits_opening = any(one.get("fullCalcOnLoad") in ("1", "true") for one in index.iterfind("{*}calcPr"))
    if awaits_opening and all(result in (None, "0") for _, result in results):
        return [line for line, _ in results]
    return [line for line, result in results if result is None]


def _xlsx_part(archive: ZipFile, index: Element, sheet: str) -> str:
    """The name of the archive's file that holds this sheet."""
    links = {one.get("name"): _attribute(one, "id") for one in index.iterfind("{*}sheets/{*}sheet")}
    targets = {one.get("Id"): one.attrib["Target"] for one in fromstring(archive.read(_XLSX_LINKS))}
    path = "xl/" + targets[links[sheet]].removeprefix("/").removeprefix("xl/")
    return {name.lower(): name for name in archive.namelist()}[path.lower()]


def _xlsx_formula_results(xml: bytes) -> Iterator[tuple[int, str | None]]:
    """Each formula's line, and its stored result if it has one."""
    if not re.search(rb"[<:]f[ />]", xml):  # parsing a long lexicon takes seconds
        return
    line = 0
    for _, row in iterparse(BytesIO(xml)):
        if _name(row.tag) == "row":
            line = int(row.get("r", line + 1))
            for cell in row:
                if cell.find("{*}f") is not None:
                    result = cell.findtext("{*}v")
                    is_empty_text = result == "" and cell.get("t") == "str"
                    yield line, result if result or is_empty_text else None
            row.clear()


def _ods_cells(archive: ZipFile, sheet: str) -> Iterator[tuple[Place, Element]]:
    """A run of equal cells, or of equal rows, is given once, at its first place."""
    xml = archive.read(_ODS_CONTENT)
    if not re.search(rb"-spanned=|:formula=", xml):  # parsing a long lexicon takes seconds
        return
    current, row = None, 0
    for event, element in iterparse(BytesIO(xml), ("start", "end")):
        if event == "start" and _name(element.tag) == "table":
            current, row = _attribute(element, "name"), 0
        elif event == "end" and _name(element.tag) == "table-row":
            column = 0
            for cell in element if current == sheet else ():
                yield (row, column), cell
                column += _count(cell, "number-columns-repeated")
            row += _count(element, "number-rows-repeated")
            element.clear()


def _lacks_ods_result(cell: Element) -> bool:
    has_result = _attribute(cell, "value-type") is not None or cell.find("{*}p") is not None
    return _attribute(cell, "formula") is not None and not has_result


def _name(qualified: str) -> str:
    """Without its XML namespace, which differs between versions of a format."""
    return qualified.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.items() if _name(key) == name), None)


def _count(element: Element, name: str) -> int:
    return int(_attribute(element, name) or 1)
