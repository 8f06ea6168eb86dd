"""Samples of languages, read from a CLDF StructureDataset or from a table with a row per language."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from stressdsl.formats.language_sample import cldf_files
from stressdsl.formats.language_sample.cldf import cldf_sample
from stressdsl.formats.language_sample.table import read_table
from stressdsl.formats.tables.refusals import Skip
from stressdsl.formats.tables.table_file import as_table, open_table
from stressdsl.model.samples import LanguageSample


def read_language_sample(
    path: str | Path,
    feature: str | None = None,
    *,
    classification: Sequence[str] = (),
    area: str | None = None,
    sheet: str | None = None,
    skip: Skip = False,
) -> LanguageSample:
    """Read the languages that have a value for one feature: a CLDF parameter, or a table's column.

    `path` is a table, or a CLDF data set's folder, metadata file or table of values.
    `classification` names the columns that classify a language, largest group first, and `area` the column
    of areas; both are found by their usual headings.
    `sheet` is that of a workbook, and `skip` leaves out the rows that cannot be read.
    """
    path = Path(path)
    path = cldf_files.main_file(path) if path.is_dir() else path
    if path.suffix.lower() == ".json":
        return cldf_sample(cldf_files.from_metadata(path), feature, classification, area, skip)
    table = as_table(open_table(path, sheet, 'Add --sheet "{}"'))
    if dataset := cldf_files.from_values(table, path):
        return cldf_sample(dataset, feature, classification, area, skip)
    return read_table(table, feature, classification, area, skip)
