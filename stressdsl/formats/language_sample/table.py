"""A sample from a table with a row per language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from stressdsl.formats.language_sample.records import (
    HEADINGS,
    LINEAGES,
    MISSING,
    RANKS,
    LanguageRecord,
    SampleColumns,
    column_for,
    folded,
    key_of,
    text_of,
)
from stressdsl.formats.tables.delimited import Table, check_width
from stressdsl.formats.tables.refusals import AS_OPTION, BadRow, BadRows, Skip
from stressdsl.model.samples import Language, LanguageSample
from stressdsl.read_summary import LeftOut, ReadSummary

_TITLE_ROWS = 50


def read_table(
    table: Table, feature: str | None, classification: Sequence[str], area: str | None, skip: Skip
) -> LanguageSample:
    named = map(key_of, [feature or "", area or "", *classification])
    known = {*chain(*HEADINGS.values()), *RANKS, *LINEAGES, *named}
    top = max(
        table.rows[:_TITLE_ROWS], key=lambda row: len({key_of(cell) for cell in row.cells} & known - {""})
    )
    header = top.cells
    for key, times in Counter(map(key_of, header)).items():
        if key and times > 1 and key in known:
            raise table.error(top, f"two columns are headed `{key}`", "Rename one of them.")
    values = [heading for heading in header if key_of(heading) in HEADINGS["value"]]
    if feature is None and len(values) > 1:
        message = f"`{values[0]}` and `{values[1]}` could each be the column to count"
        raise table.error(top, message, f'Name the feature, as in --feature "{values[0]}".')
    value = column_for(header, feature, "value")
    if value is None:
        hint = 'Name the column to count, as in --feature "HEADING".'
        raise table.error(top, "no column is headed `value` or `pattern`", hint)
    identifier = column_for(header, None, "id")
    rows = [row for row in table.rows if row.line > top.line and row.cells != header]
    by_heading = [{heading: row.name(column) for column, heading in enumerate(header)} for row in rows]
    columns = SampleColumns(by_heading, header, classification, area, {})
    # Beside `+`, a `-` is the other value and not a gap.
    missing = MISSING - {"-"} if any(cells[value] == "+" for cells in by_heading) else MISSING
    languages: dict[str, Language] = {}
    spellings: dict[str, str] = {}
    bad = BadRows(table.source)
    passed: dict[str, list[int]] = {}
    for row, cells in zip(rows, by_heading, strict=True):
        text, name = text_of(cells[value], missing), cells.get(identifier or "") or f"line {row.line}"
        try:
            if not row.is_comment:
                check_width(row, len(header))
            if row.is_comment or not text:
                passed.setdefault("a comment" if row.is_comment else "no value", []).append(row.line)
                continue
            if text.count("(") != text.count(")"):
                cause = "has an unmatched bracket"
                raise BadRow(f"the value {cause}", "Put it in quotes.", f"the value `{text}` {cause}")
            if name in languages:
                hint = "Give each language one row, and its own ID."
                raise BadRow("the language is listed twice", hint, f"`{name}` is listed twice")
            record = LanguageRecord(name, spellings.setdefault(folded(text), text), cells)
            languages[name] = columns.language(record)
        except BadRow as fault:
            bad.add(row.line, fault)
    left_out = bad.settle(skip=skip, kept=len(languages), how=AS_OPTION)
    if not languages:
        raise table.error(
            top, f"no language has a value under `{value}`", "Name another column with --feature."
        )
    used = ({"language": identifier} if identifier else {}) | {"feature": value} | columns.used
    summary = ReadSummary(
        table.source.name,
        len(languages),
        used,
        tuple(heading for heading in header if heading and heading not in used.values()),
        (*left_out, *(LeftOut(cause, tuple(lines)) for cause, lines in passed.items())),
        notes=columns.notes,
    )
    return replace(LanguageSample.of(languages.values()), summary=summary)
