"""A user's table of words, with their stress and counts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np

from stressdsl.collector import collector_paused
from stressdsl.errors import Source, StressError
from stressdsl.files import read_bytes
from stressdsl.formats.tables.delimited import Row, Table, split_table
from stressdsl.formats.tables.refusals import BadRow, BadRows
from stressdsl.formats.tables.table_file import (
    MAX_BYTES,
    as_table,
    encoding_note,
    naming_encoding,
    open_table,
    opened_from,
)
from stressdsl.formats.words import doubts, stored
from stressdsl.formats.words.cells import CellReader, Pronunciation
from stressdsl.formats.words.columns import WordColumns, find_columns
from stressdsl.formats.words.morphemes import MorphemeReader
from stressdsl.formats.words.options import WordOptions
from stressdsl.formats.words.syllabification import VowelSequence
from stressdsl.formats.words.table import COMMENT, WordTable, segments_in
from stressdsl.formats.words.tokens import has_digit_phones
from stressdsl.prosody.columns import Column
from stressdsl.prosody.word import ITEM
from stressdsl.read_summary import LeftOut, ReadSummary

_SWAP_DIGITS = str.maketrans("12", "21")
_VARIANT_NUMBER = re.compile(r"\(\d+\)$")
_DICTIONARY_ENTRY = re.compile(r"(?![A-Za-z]{1,2}\d? [^/])\S[^\s,;]*+ ++([^\t,;#]++(?:, /[^\t]*+)?)(?:#.*)?")


def read_word_table(path: Path, *, sheet: str | None = None, **options: Any) -> WordTable:
    """The options are the fields of `WordOptions`, of which `letters` is needed."""
    if options.get("heavy_if") is not None:
        options["heavy_if"] = tuple(options["heavy_if"])
    data, settings = read_bytes(path, MAX_BYTES), WordOptions(**options)

    def read() -> WordTable:
        opened = opened_from(data, path, sheet)
        with naming_encoding(opened), collector_paused():
            return _read(opened, settings)

    return stored.remembered(data, path, sheet, settings, read)


def possible_headings(path: Path) -> set[str]:
    """In lower case, the cells of the table's first rows."""
    return {cell.lower() for row in as_table(open_table(path), _split).rows[:10] for cell in row.cells}


def _read(opened: Table | Source, options: WordOptions) -> WordTable:
    table = as_table(opened, _split)
    # `# word,stress` can be a header; any other row that begins with # is a comment.
    first = table.rows[0]
    is_header = re.fullmatch(r"#\s*\w*", first[0]) and first[1]
    comments = {
        row.line
        for row in table.rows
        if row.cells[0][:1] == "#" and row.is_comment and not (is_header and row is first)
    }
    kept = [row for row in table.rows if row.line not in comments]
    if not kept:
        raise StressError(f"{table.source.name} has only comments")
    table = replace(table, rows=kept, decimal=options.decimal)
    columns, rows = find_columns(table, options)
    reader = CellReader(table, columns, rows, options)
    doubts.check_notation(table, columns, rows[0], reader, options)
    bad = BadRows(table.source)
    read, figures = _read_rows(table, columns, rows, reader, options, bad)
    if options.stress == "none":
        read = [(row, one._replace(form=None)) for row, one in read]
    if options.stress is None and columns.form is not None and columns.form != columns.transcription:
        doubts.check_not_positions(table, columns.form, rows, read)
    doubts.check_primary_digit(table, read, options.primary_digit)
    if options.primary_digit == 2:
        read = [(row, _swapped(one)) for row, one in read]
    read = _with_sound_stress(read, bad)
    if options.heavy_if is None:
        doubts.check_weight_is_idle(table, read)
    left_out = bad.settle(skip=options.skip, kept=len({row.line for row, _ in read}))
    if comments:
        left_out += (LeftOut(COMMENT, tuple(sorted(comments))),)
    kept_rows, entries = zip(*read, strict=True)
    shapes, forms, in_digits, _, restored, cells, morphemes = zip(*entries, strict=True)
    lines = [row.line for row in kept_rows]
    tags = {tag: Column.of([row[column] for row in kept_rows]) for tag, column in columns.tags.items()}
    if (spellings := columns.item) is not None:
        tags[ITEM] = Column.of([_without_variant_number(row[spellings]) for row in kept_rows])
    counts, *numbers = np.array(list(map(figures.__getitem__, lines))).T.copy()
    summary = _summary(table, columns, reader, options, lines, left_out)
    primary_digit = options.primary_digit if any(compress(forms, in_digits)) else None
    words, has_phones = Column.of(shapes), options.needs_phones and any(cells)
    return WordTable(
        table.source,
        replace(summary, primary_digit=primary_digit, zeros_restored=sum(restored)),
        lines=np.array(lines),
        shapes=words,
        forms=Column.of(forms),
        counts=counts,
        numbers=dict(zip(columns.numbers, numbers, strict=True)),
        tags=tags,
        morphemes=Column.of(morphemes),
        boundaries=Column.of(
            [cell.boundaries if cell else () for cell in cells] if has_phones else [()] * len(lines)
        ),
        segments=segments_in(cells, words)
        if has_phones
        else Column.all_of(None, int(words.array(len).sum())),
        weight_is_transcribed=columns.transcription is not None and columns.weights is None,
    )


def _without_variant_number(item: str) -> str:
    return _VARIANT_NUMBER.sub("", item) if item.endswith(")") else item


def _split(source: Source) -> Table:
    lines = list(
        islice(filter(None, (m[0].strip() for m in re.finditer(r"(?m)^[^#;\n].*", source.text))), 40)
    )
    entries = [entry[1] for line in lines if (entry := _DICTIONARY_ENTRY.fullmatch(line))]
    if 2 * sum(has_digit_phones(entry) or entry[0] == "/" for entry in entries) > len(lines):
        return _split_dictionary(source)
    # In a bare list of transcriptions, a comma that opens a syllable is a secondary stress.
    one_column = re.search(r"\.,[^\W\d]|^,[^\W\d]++\.", source.text, re.MULTILINE) and not re.search(
        r"[\t;]|[^.\n/\[],|,(?![^\W\d])|^,[^.\n]*+$", source.text, re.MULTILINE
    )
    return split_table(source, "\t" if one_column else None)


def _split_dictionary(source: Source) -> Table:
    """A word, spaces and its pronunciation, as in CMUdict. Comments follow ` #` or `;;;`."""
    rows = []
    for line, text in enumerate(source.text.split("\n"), 1):
        if cells := tuple(text.partition(" #")[0].strip().split(maxsplit=1)):
            rows.append(Row(line, ("#",) if text.startswith(";;;") else cells))
    return Table(source, " ", rows)


def _read_rows(
    table: Table,
    columns: WordColumns,
    rows: Sequence[Row],
    reader: CellReader,
    options: WordOptions,
    bad: BadRows,
) -> tuple[doubts.ReadRows, dict[int, list[float]]]:
    """The pronunciations; and by line, the count of each and then the row's `numbers`."""
    read: list[tuple[Row, Pronunciation]] = []
    figures, sequences = {}, []
    has_morphemes = options.needs_morphemes or options.morphemes is not None or options.root is not None
    divider = MorphemeReader(columns, options) if has_morphemes else None
    may_disagree = (
        options.needs_phones and columns.transcription is not None and columns.transcription != columns.form
    )
    is_divided = reader.transcriber and reader.transcriber.is_divided
    for row in rows:
        try:
            found = reader.pronunciations(row)
            count = 1.0 if columns.count is None else _count(table, row, columns.count)
            own = [count / len(found)]
            for name, column in columns.numbers.items():
                own.append(table.number(row, column, name))
            if may_disagree and any(
                one.transcription and len(one.transcription.form) != len(one.word) for one in found
            ):
                raise BadRow("the transcription and the syllable types differ in length")
            if divider:
                found = [one._replace(morphemes=divider.morphemes(row, one)) for one in found]
        except BadRow as fault:
            # Among undivided words these are no oddities, and leaving them out would bias what is left.
            if isinstance(fault, VowelSequence) and not is_divided:
                sequences.append((row, fault.vowels))
            bad.add(row.line, fault)
            continue
        figures[row.line] = own
        for one in found:
            read.append((row, one))
    doubts.check_vowel_sequences(table, sequences)
    return read, figures


def _count(table: Table, row: Row, column: int) -> float:
    try:
        return table.frequency(row, column, "count")
    except BadRow as fault:
        hint = "If this column does not hold counts, set `count` to the one that does, or set count = none."
        raise BadRow(fault.cause, hint, fault.detail) from None


def _swapped(one: Pronunciation) -> Pronunciation:
    return one._replace(form=one.form.translate(_SWAP_DIGITS)) if one.form and one.in_digits else one


def _with_sound_stress(read: doubts.ReadRows, bad: BadRows) -> doubts.ReadRows:
    """Transcriptions often leave monosyllables unmarked; a longer word without a mark has lost it."""
    any_marked = any(one.form for _, one in read)
    faults = {}
    for row, one in read:
        if one.form and "2" in one.form and "1" not in one.form:
            faults[row.line] = BadRow("the form has a secondary stress but no primary stress")
        elif any_marked and not one.form and len(one.shapes) > 1:
            hint = (
                "Add a stress mark. If a spreadsheet dropped an apostrophe from the start of the cell, "
                "use ˈ instead."
            )
            faults[row.line] = BadRow(
                "the transcription has no stress mark, although others in the table have one", hint
            )
    for line, fault in faults.items():
        bad.add(line, fault)
    return [(row, one) for row, one in read if row.line not in faults] if faults else read


def _summary(
    table: Table,
    columns: WordColumns,
    reader: CellReader,
    options: WordOptions,
    lines: Sequence[int],
    left_out: tuple[LeftOut, ...],
) -> ReadSummary:
    headings, used, transcriber = columns.headings, columns.used, reader.transcriber
    rows = len(set(lines))
    notes = list(filter(None, [encoding_note(table.source)]))
    if transcriber and columns.weights is None:
        heavy = " or ".join(options.heavy_if or ())
        notes.append(f"A syllable is heavy if {heavy}." if heavy else "Every syllable counts as light.")
        if "closed" in heavy and transcriber.uses_onset_rule:
            onset = "a listed onset, or else the last" if options.phonotactics.onsets else "the last"
            notes.append(f"Of the consonants between two vowels, {onset} begins a syllable.")
    if transcriber and not transcriber.is_divided and transcriber.joins_diphthongs:
        notes.append(
            "Two vowels in a row are separate syllables, unless they are written as one phone or listed "
            "in `diphthongs`."
        )
    if transcriber and transcriber.has_boundaries:
        notes.append("The signs -, + and = are read as boundaries between morphemes, not between syllables.")
    if len(lines) > rows:
        notes.append("The variants in a row share its count equally.")
    used |= {f"tag {tag}": column for tag, column in {**columns.tags, **columns.numbers}.items()}
    if columns.transcription == columns.form:
        used.pop("transcription", None)
    return ReadSummary(
        table.source.name,
        rows,
        {role: headings.label(column) for role, column in used.items()},
        tuple(headings.label(c) for c in range(len(headings.cells)) if c not in used.values()),
        left_out,
        vowels=tuple(transcriber.vowels) if transcriber else (),
        notes=tuple(notes),
    )
