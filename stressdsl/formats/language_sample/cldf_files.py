"""The tables of a CLDF StructureDataset, found by its metadata or else by their standard names."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stressdsl.errors import StressError, missing_extra
from stressdsl.formats.language_sample.records import key_of
from stressdsl.formats.tables.delimited import Row, Table, check_width
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.tables.table_file import as_table, open_table

Record = Mapping[str, Any]  # a row's cells, by their headings and also by CLDF's terms

_VALUES_FILE = "values.csv"
_TITLE_ROWS = 50
_TERMS = {
    "id": "id",
    "name": "name",
    "languageid": "languageReference",
    "parameterid": "parameterReference",
    "value": "value",
    "codeid": "codeReference",
}
_PLACE_TERMS = {"area": "macroarea", "latitude": "latitude", "longitude": "longitude"}


@dataclass(frozen=True)
class Dataset:
    """Only the values are needed. With no table of languages, the values' own rows describe them."""

    name: str
    values: Sequence[Record]
    parameters: Sequence[Record]
    codes: Sequence[Record]
    languages: Sequence[Record]
    headings: Sequence[str]  # of the table that describes the languages
    declared: Mapping[str, str] = field(default_factory=dict)  # the headings of area, latitude and longitude


def main_file(folder: Path) -> Path:
    """The data set's metadata, or else its table of values."""
    places = (folder, folder / "cldf")
    found = next(filter(None, (sorted(place.glob("*-metadata.json")) for place in places)), [])
    found = [each for each in found if each.name.startswith("StructureDataset")] or found
    found = found or [place / _VALUES_FILE for place in places if (place / _VALUES_FILE).is_file()][:1]
    if len(found) != 1:
        raise StressError(
            f"{folder} holds {len(found) or 'no'} CLDF metadata files",
            hint=f"Give the data set's StructureDataset-metadata.json or {_VALUES_FILE}, "
            "or a table with a row per language.",
        )
    return found[0]


def from_values(table: Table, path: Path) -> Dataset | None:
    """A data set without metadata. None if the table does not have the headings of CLDF's values."""
    header = _header(table, "languageid", "parameterid", "value")
    if header is None:
        return None

    def beside(name: str) -> tuple[list[Record], Sequence[str]]:
        # Under another name, the values may have nothing to do with the rest of their folder.
        if path.name != _VALUES_FILE or not path.with_name(name).is_file():
            return [], ()
        other = as_table(open_table(path.with_name(name)))
        own_header = _header(other, "id")
        if own_header is None:
            hint = f"Head that column `ID`, or move this file away from {_VALUES_FILE} if it is unrelated."
            raise other.error(other.rows[0], "this table of a CLDF data set has no column of IDs", hint)
        return _records(other, own_header), own_header.cells

    parameters, _ = beside("parameters.csv")
    codes, _ = beside("codes.csv")
    languages, headings = beside("languages.csv")
    values = _records(table, header)
    return Dataset(table.source.name, values, parameters, codes, languages, headings or header.cells)


def _header(table: Table, *keys: str) -> Row | None:
    return next((row for row in table.rows[:_TITLE_ROWS] if set(keys) <= set(map(key_of, row.cells))), None)


def _records(table: Table, header: Row) -> list[Record]:
    terms = {_TERMS[key]: column for column, key in enumerate(map(key_of, header.cells)) if key in _TERMS}
    columns = {heading: column for column, heading in enumerate(header.cells)} | terms
    records: list[Record] = []
    for row in table.rows:
        if row.line > header.line and row.cells != header.cells and not row.is_comment:
            try:
                check_width(row, len(header.cells))
            except BadRow as fault:
                raise table.error(row, fault.detail, fault.hint) from None
            records.append({name: row.name(column) for name, column in columns.items()})
    return records


def from_metadata(path: Path) -> Dataset:
    try:
        import pycldf
    except ImportError:
        raise missing_extra("reading CLDF needs pycldf", "cldf") from None
    try:
        _check_local(path)
        return _described(path, pycldf.Dataset.from_metadata(path))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, csv.Error) as error:
        hint = f"To do without the metadata, give the data set's {_VALUES_FILE}."
        raise StressError(f"cannot read {path} as a CLDF StructureDataset: {error}", hint=hint) from error


def _check_local(path: Path) -> None:
    """pycldf would download any part that the metadata gives by its address."""
    metadata = json.loads(path.read_bytes())
    for table in [metadata, *metadata["tables"]]:
        for link in (table.get(key) for key in ("url", "tableSchema", "dialect")):
            if isinstance(link, str) and "://" in link:
                raise StressError(
                    f"{path} refers to {link}", hint="Download it, and refer to the local file."
                )


def _described(path: Path, dataset: Any) -> Dataset:
    def records(table: str, *terms: str) -> Iterable[Record]:
        if dataset.get(table) is None:
            return ()
        return dataset.iter_rows(table, *(term for term in terms if dataset.get((table, term)) is not None))

    if dataset.get("ValueTable") is None:
        raise ValueError("it has no ValueTable")
    for term in ("languageReference", "parameterReference"):
        if dataset.get(("ValueTable", term)) is None:
            raise ValueError(f"its ValueTable has no column for the {term}")
    languages = list(records("LanguageTable", "id"))
    describing = "LanguageTable" if languages else "ValueTable"
    declared = {role: dataset.get((describing, term)) for role, term in _PLACE_TERMS.items()}
    return Dataset(
        str(path),
        list(records("ValueTable", "languageReference", "parameterReference", "value", "codeReference")),
        list(records("ParameterTable", "id", "name")),
        list(records("CodeTable", "id", "name", "parameterReference")),
        languages,
        [column.name for column in dataset[describing].tableSchema.columns],
        {role: column.name for role, column in declared.items() if column},
    )
