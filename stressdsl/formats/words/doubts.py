"""The ways a whole table of words can have two meanings. Each is refused with the setting that settles it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from stressdsl.errors import StressError
from stressdsl.formats.tables.delimited import Row, Table
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.cells import CellReader, Pronunciation
from stressdsl.formats.words.columns import WordColumns
from stressdsl.formats.words.options import WordOptions
from stressdsl.formats.words.tokens import MACRON
from stressdsl.formats.words.transcription import Transcriber
from stressdsl.phrases import quoted, some

ReadRows = Sequence[tuple[Row, Pronunciation]]


def check_notation(
    table: Table, columns: WordColumns, first: Row, reader: CellReader, options: WordOptions
) -> None:
    """What can be seen before any row is read."""
    if reader.transcriber:
        _check_transcriptions(table, first, reader.transcriber)
        needs_length = "long" in (options.heavy_if or ()) and columns.weights is None
        if needs_length and reader.transcriber.is_arpabet and not options.phonotactics.long:
            message = "long vowels are set to be heavy, but ARPAbet does not mark which vowels are long"
            raise table.ask(
                first, message, "List the long vowels, as in long = {IY, UW, AW, AY, EY, OW, OY}."
            )
    if options.stress is None and {columns.weights, columns.syllables, columns.transcription} == {None}:
        _check_no_zeros_lost(table, reader)


def _check_transcriptions(table: Table, first: Row, transcriber: Transcriber) -> None:
    try:
        transcriber.stated  # noqa: B018
    except BadRow as fault:
        raise StressError(fault.cause.replace("the form", "a list of phones", 1), hint=fault.hint) from None
    if transcriber.marks_are_in_doubt:
        message = "this table could be marking stress either with its accents or with its apostrophes"
        hint = "Set stress = accents if the apostrophes are ejectives, and otherwise stress = marks."
        raise table.ask(first, message, hint)
    if vowels := transcriber.doubtful_macrons:
        as_length, as_tone = (
            ", ".join(f"{normalize('NFC', vowel + MACRON)}: {vowel}{mark}" for vowel in vowels)
            for mark in ("ː", "")
        )
        raise table.ask(
            first,
            "this table marks tone with accents, so its macrons could be length or a mid tone",
            f"Set phones = {{ {as_length} }} for length, or phones = {{ {as_tone} }} for tone.",
        )
    if transcriber.hyphens_are_in_doubt():
        raise table.ask(
            first,
            "this table's hyphens could separate either syllables or morphemes, which would give "
            "different codas",
            'Set phones = { "-": "." } if they separate syllables, or phones = { "-": "+" } for morphemes.',
        )


def _check_no_zeros_lost(table: Table, reader: CellReader) -> None:
    """With no lengths to go by, the only trace of lost zeros is that different words now look alike."""
    first_seen: dict[str, Row] = {}
    for row, form in () if reader.zeros_kept else reader.form_digits:
        if first_seen.setdefault(form, row) is not row:
            raise table.ask(
                row,
                f"{quoted(form)} is also on line {first_seen[form].line}, and no form begins with 0: "
                "a spreadsheet may have dropped leading zeros",
                "Add a `syllables` column, or set stress = digits if no zero was lost.",
            )


def check_not_positions(table: Table, column: int, rows: Sequence[Row], read: ReadRows) -> None:
    """`1` for a longer word is final stress that lost its zeros, or else the number of a syllable."""
    if not all(re.fullmatch(r"-?\d|\D*", row[column]) for row in rows):
        return
    as_written = {row.line for row, one in read if not one.zeros_restored}
    for row in rows:
        if row[column][-1:].isdigit() and row.line not in as_written:
            raise table.ask(
                row,
                f"{quoted(row[column])} could be the number of the stressed syllable, or stress digits "
                "that have lost their leading zeros",
                "Set stress = from left, stress = from right or stress = digits.",
            )


def check_vowel_sequences(table: Table, sequences: Sequence[tuple[Row, str]]) -> None:
    if sequences:
        commonest = [vowels for vowels, _ in Counter(vowels for _, vowels in sequences).most_common()]
        rows = f"{len(sequences):,} rows have" if len(sequences) > 1 else "this row has"
        raise table.ask(
            sequences[0][0],
            f"{rows} vowels that could be one syllable or two: {some(commonest, 30)}",
            f"List the sequences that are one syllable, as in diphthongs = {{{', '.join(commonest[:2])}}}. "
            "Or set diphthongs = all, or diphthongs = none.",
        )


def check_primary_digit(table: Table, read: ReadRows, primary_digit: int) -> None:
    primary, other = str(primary_digit), str(3 - primary_digit)
    forms = [(row, one.form) for row, one in read if one.in_digits and one.form and one.form.strip("0")]
    fitting, swapped = (sum(form.count(digit) == 1 for _, form in forms) for digit in (primary, other))
    # A few faulty rows must not hide the convention, or `skip` would keep just the rows that mislead.
    if swapped > fitting and swapped >= 0.9 * len(forms):
        row, form = next((row, form) for row, form in forms if form.count(primary) != 1)
        raise table.ask(
            row,
            f"this table marks primary stress with {other}, not {primary}: its forms have one "
            f"{other}, and {quoted(form)} has {form.count(primary) or 'no'} {primary}s",
            f"Set primary = {other}" + (", as for StressTyp2." if other == "2" else "."),
        )


def check_weight_is_idle(table: Table, read: ReadRows) -> None:
    """With weight unstated, words of one length are one word. That must not turn weight into variation."""
    firsts: dict[int, dict[tuple[str, tuple[int, ...]], Row]] = {}
    for row, one in read:
        if one.form and one.shapes:
            seen = firsts.setdefault(len(one.form), {})
            if (one.form, one.shapes) in seen:
                continue
            for (form, shapes), earlier in seen.items():
                if form != one.form and shapes != one.shapes:
                    raise table.ask(
                        row,
                        f"this word differs from the one on line {earlier.line} both in stress and in the "
                        "shape of its syllables, but the table does not say which syllables are heavy",
                        "Say what makes a syllable heavy, as in heavy = {long, diphthong, closed}, or set "
                        "heavy = none if weight plays no part.",
                    )
            seen[one.form, one.shapes] = row
