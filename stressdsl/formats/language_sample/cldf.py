"""A sample from a CLDF StructureDataset."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from stressdsl.errors import StressError, missing_extra, suggest
from stressdsl.formats.language_sample.languages import LanguageSample
from stressdsl.formats.language_sample.records import LanguageRecord, SampleColumns, key_of, text_of
from stressdsl.formats.refusals import BadRow
from stressdsl.read_summary import ReadSummary

_UNKNOWN = ("", "?")  # CLDF's own signs for no value. `-` and `NA` are values there


def read_cldf(
    path: Path, feature: str | None, classification: Sequence[str], area: str | None
) -> LanguageSample:
    path = _metadata_file(path)
    try:
        from pycldf import Dataset
    except ImportError:
        raise missing_extra("reading CLDF needs pycldf", "cldf") from None
    try:
        _check_local(path)
        return _cldf_sample(path, Dataset.from_metadata(path), feature, classification, area)
    except BadRow as fault:
        raise StressError(f"{path}: {fault.detail}", hint=fault.hint) from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, csv.Error) as error:
        raise StressError(f"cannot read {path} as a CLDF StructureDataset: {error}") from error


def _metadata_file(path: Path) -> Path:
    if not path.is_dir():
        return path
    found = sorted(path.glob("*-metadata.json")) or sorted(path.glob("cldf/*-metadata.json"))
    found = [each for each in found if each.name.startswith("StructureDataset")] or found
    if len(found) != 1:
        raise StressError(
            f"{path} holds {len(found) or 'no'} CLDF metadata files",
            hint="Give the data set's StructureDataset-metadata.json, or a table with a row per language.",
        )
    return found[0]


def _check_local(path: Path) -> None:
    """pycldf would download any part that the metadata gives by its address."""
    metadata = json.loads(path.read_bytes())
    for table in [metadata, *metadata["tables"]]:
        for link in (table.get(key) for key in ("url", "tableSchema", "dialect")):
            if isinstance(link, str) and "://" in link:
                raise StressError(
                    f"{path} refers to {link}", hint="Download it, and refer to the local file."
                )


def _cldf_sample(
    path: Path, dataset: Any, feature: str | None, classification: Sequence[str], area: str | None
) -> LanguageSample:
    def records(table: str, *terms: str) -> Iterable[dict[str, Any]]:
        if dataset.get(table) is None:
            return ()
        return dataset.iter_rows(table, *(term for term in terms if dataset.get((table, term)) is not None))

    for table in ("ValueTable", "LanguageTable"):
        if dataset.get(table) is None:
            raise ValueError(f"it has no {table}")
    values = list(records("ValueTable", "languageReference", "parameterReference", "value", "codeReference"))
    titles = {row["id"]: text_of(row.get("name")) for row in records("ParameterTable", "id", "name")}
    parameter = _parameter({row["parameterReference"]: "" for row in values} | titles, feature)
    codes = {
        row["id"]: text_of(row.get("name"), ()) or row["id"]
        for row in records("CodeTable", "id", "name", "parameterReference")
        if row["parameterReference"] == parameter
    }
    languages = {row["id"]: row for row in records("LanguageTable", "id")}
    rows: dict[str, LanguageRecord] = {}
    aliases = {code: name for code, name in codes.items() if name not in _UNKNOWN}
    unknown = 0
    for row in values:
        name, raw = row["languageReference"], text_of(row.get("value"), _UNKNOWN)
        value = codes.get(row.get("codeReference"), raw)
        if row["parameterReference"] != parameter:
            continue
        if value in _UNKNOWN:
            unknown += 1
            continue
        if name not in languages:
            raise ValueError(f"the language `{name}` has a value but is not in the LanguageTable")
        if rows.setdefault(name, LanguageRecord(name, value, languages[name])).value != value:
            raise ValueError(f"the language `{name}` has two values for {parameter}")
        if raw:
            aliases[raw] = value
    if not rows:
        raise StressError(f"no language has a value for {parameter}")
    terms = {"area": "macroarea", "latitude": "latitude", "longitude": "longitude"}
    declared = {
        role: column.name for role, term in terms.items() if (column := dataset.get(("LanguageTable", term)))
    }
    header = [column.name for column in dataset["LanguageTable"].tableSchema.columns]
    listed = dict.fromkeys([*aliases.values(), *(row.value for row in rows.values())])
    columns = SampleColumns([row.cells for row in rows.values()], header, classification, area, declared)
    found = tuple(map(columns.language, rows.values()))
    notes = (*columns.notes, *([f"Values that are unknown, and left out: {unknown:,}."] if unknown else []))
    summary = ReadSummary(str(path), len(found), {"feature": parameter} | columns.used, notes=notes)
    return LanguageSample(found, tuple(listed), aliases, summary)


def _parameter(titles: Mapping[str, str], feature: str | None) -> str:
    if feature is not None and feature in titles:
        return feature
    matches = [
        id_
        for id_, title in titles.items()
        if feature is None or key_of(feature) in (key_of(id_), key_of(title))
    ]
    if len(matches) == 1:
        return matches[0]
    first = "; ".join(f"{id_} {title}".strip() for id_, title in list(titles.items())[:8])
    listing = f"The data set has {len(titles)}: {first}{'; ...' if len(titles) > 8 else '.'}"
    if feature is None:
        raise StressError("name the feature to count", hint=listing)
    raise StressError(
        f"no single feature is called `{feature}`",
        hint=suggest(feature, [*titles, *titles.values()]) or listing,
    )
