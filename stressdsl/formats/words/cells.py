"""A row of a word table as its word and its forms."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from stressdsl.formats.tables.delimited import Row, Table, check_width
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.columns import WordColumns
from stressdsl.formats.words.options import WordOptions
from stressdsl.formats.words.pronunciation import ReadCell
from stressdsl.formats.words.stress_notation import MAY_VARY, Letters, digits, variants
from stressdsl.formats.words.tokens import NOTATIONS
from stressdsl.formats.words.transcription import Transcriber
from stressdsl.phrases import quoted
from stressdsl.prosody.phones import HEAVY_IF
from stressdsl.prosody.syllables import Morpheme

MAX_SYLLABLES = 100
MAX_CELL_LENGTH = 1_000


class Pronunciation(NamedTuple):
    word: str
    form: str | None  # with the table's own digits
    in_digits: bool = False
    shapes: tuple[int, ...] = ()  # of a transcription's syllables, where that gave the word
    zeros_restored: bool = False
    transcription: ReadCell | None = None
    morphemes: tuple[Morpheme, ...] = ()


class CellReader:
    def __init__(self, table: Table, columns: WordColumns, rows: Sequence[Row], options: WordOptions):
        self._table, self._columns, self._options = table, columns, options
        self._letters = Letters(options.letters)
        self._heavy = sum(1 << HEAVY_IF.index(cause) for cause in set(options.heavy_if or ()))
        self._words: dict[tuple[int, ...], str] = {}
        self.transcriber, self.form_digits = None, []
        if (column := columns.transcription) is not None:
            cells = [row[column] for row in rows if row[column]]
            self.transcriber = Transcriber(cells, options.phonotactics, options.stress)
        self._in_digits = bool(self.transcriber and self.transcriber.has_digits)
        if (column := columns.form) is not None and column != columns.transcription:
            self.form_digits = [(row, form) for row in rows if (form := digits(row[column]))]
        self._width = len(columns.headings.cells)
        # The column of transcriptions, if no other says anything of the word or its stress.
        is_alone = (
            columns.form == columns.transcription and columns.weights is None and columns.syllables is None
        )
        self._only_column = columns.form if is_alone else None
        self.zeros_kept = any(len(form) > 1 and form[0] == "0" for _, form in self.form_digits)

    def pronunciations(self, row: Row) -> list[Pronunciation]:
        """One for each variant. Raises BadRow."""
        columns, cells = self._columns, row.cells
        if self._only_column is not None and self._only_column < len(cells) <= self._width:
            cell = cells[self._only_column]
            if 0 < len(cell) <= MAX_CELL_LENGTH and not MAY_VARY.search(cell):
                return [self._from_transcription(row, cell)]
        check_width(row, self._width)
        transcribed: list[ReadCell | None] = [None]
        if self.transcriber and (written := self._variants(row, columns.transcription)):
            transcribed = list(map(self.transcriber.read, written))
        own_column = columns.form != columns.transcription and self._options.stress != "none"
        if not own_column and (
            transcribed[0] or columns.weights is not None or columns.syllables is not None
        ):
            return [self._transcribed(row, syllables) for syllables in transcribed]
        forms = self._variants(row, columns.form) or [""]
        if len(transcribed) == 1:
            transcribed *= len(forms)
        elif len(forms) == 1:
            forms *= len(transcribed)
        elif len(forms) != len(transcribed):
            raise BadRow("the form and the transcription have different numbers of variants")
        return [self._written(row, *pair) for pair in zip(forms, transcribed, strict=True)]

    def _from_transcription(self, row: Row, cell: str) -> Pronunciation:
        """The usual row of a large lexicon, by a shorter way than `_transcribed`."""
        assert self.transcriber
        read = self.transcriber.read(cell)
        word = self._words.get(read.shapes) or self._word(row, read)[0]
        is_marked = self._in_digits or read.form.strip("0")
        return Pronunciation(
            word, read.form if is_marked else None, self._in_digits, read.shapes, False, read
        )

    def _variants(self, row: Row, column: int | None) -> list[str]:
        cell = "" if column is None else row[column]
        if len(cell) > MAX_CELL_LENGTH:
            raise BadRow(f"the form is longer than the limit of {MAX_CELL_LENGTH:,} characters")
        return variants(cell) if cell else []

    def _transcribed(self, row: Row, syllables: ReadCell | None) -> Pronunciation:
        word, shapes = self._word(row, syllables)
        if syllables is None or self._columns.form is None:
            return Pronunciation(word, None, shapes=shapes, transcription=syllables)
        form = syllables.form
        _check_length(word, form)
        is_marked = self._in_digits or form.strip("0")
        return Pronunciation(word, form if is_marked else None, self._in_digits, shapes, False, syllables)

    def _written(self, row: Row, cell: str, syllables: ReadCell | None) -> Pronunciation:
        """From a form in digits or letters, with any transcription beside it."""
        if not cell or self._options.stress in ("from left", "from right"):
            word, shapes = self._word(row, syllables)
            form = self._positioned(cell, len(word)) if cell else None
            return Pronunciation(word, form, shapes=shapes, transcription=syllables)
        if form := digits(cell):
            word, shapes = self._word(row, syllables, "L" * len(form))
            restored = form if self.zeros_kept else form.zfill(len(word))
            _check_length(word, restored)
            main = restored.find(str(self._options.primary_digit))
            if syllables and not self._in_digits and syllables.form.find("1") not in (-1, main):
                raise BadRow("the form and the transcription stress different syllables")
            return Pronunciation(word, restored, True, shapes, restored != form, syllables)
        lettered = self._letters.word_and_form(cell)
        if lettered is None:
            raise _unreadable(cell)
        spelled, form = lettered
        if (word := self._stated_word(row) or spelled) != spelled:
            detail = f"the word is {quoted(word)}, but its form spells {quoted(spelled)}"
            raise BadRow("the syllable types in the form are not those of the word", detail=detail)
        return Pronunciation(_within_limit(word), form, True, transcription=syllables)

    def _positioned(self, cell: str, length: int) -> str:
        if not re.fullmatch(r"-?[0-9]{1,3}", cell) or not 1 <= abs(int(cell)) <= length:
            raise BadRow("the form is not the number of one of the word's syllables")
        if cell[0] == "-" and self._options.stress == "from left":
            raise BadRow(
                "the number of the stressed syllable is negative, but the table counts from the left"
            )
        form = ("0" * (abs(int(cell)) - 1) + "1").ljust(length, "0")
        return form if self._options.stress == "from left" else form[::-1]

    def _stated_word(self, row: Row) -> str | None:
        cell = "" if self._columns.weights is None else row[self._columns.weights]
        word = self._letters.word(cell)
        if cell and not word:
            cause = f"is not a word made of the syllable types {', '.join(self._options.letters)}"
            hint = (
                "Write one letter for each syllable. If this column does not hold syllable types, set "
                "weights = none."
            )
            raise BadRow(f"the word {cause}", hint, f"{quoted(cell)} {cause}")
        return word

    def _word(self, row: Row, syllables: ReadCell | None, otherwise: str = "") -> tuple[str, tuple[int, ...]]:
        """The word, and the shapes that it was read from."""
        columns = self._columns
        if columns.weights is not None:
            if not (word := self._stated_word(row)):
                raise BadRow(
                    f"this row has nothing in the column `{columns.headings.label(columns.weights)}`",
                    "Write one letter for each syllable, such as LLH, or set weights = none.",
                )
            return _within_limit(word), ()
        if "L" not in self._options.letters:
            raise BadRow("this row gives no syllable types, and there is no type L", "Add a `word` column.")
        if syllables:
            if (shapes := syllables.shapes) not in self._words:
                self._words[shapes] = _within_limit("".join("H" if s & self._heavy else "L" for s in shapes))
            if columns.syllables is not None and self._length(row, columns.syllables) != len(shapes):
                hint = "Set syllables = none to go by the transcription."
                raise BadRow(
                    "the transcription does not have the number of syllables that the row states", hint
                )
            return self._words[shapes], shapes
        if self._heavy:
            raise BadRow("this row has no transcription to show which syllables are heavy")
        if columns.syllables is not None:
            return "L" * self._length(row, columns.syllables), ()
        if not otherwise:
            raise BadRow("this row has neither a word nor a form")
        return _within_limit(otherwise), ()

    def _length(self, row: Row, column: int) -> int:
        length = self._table.number(row, column, "number of syllables")
        if length != int(length) or not 1 <= length <= MAX_SYLLABLES:
            raise BadRow(f"the number of syllables must be from 1 to {MAX_SYLLABLES}")
        return int(length)


def _within_limit(word: str) -> str:
    if len(word) > MAX_SYLLABLES:
        raise BadRow(f"this word is longer than the limit of {MAX_SYLLABLES} syllables")
    return word


def _check_length(word: str, form: str) -> None:
    if len(form) != len(word):
        detail = f"the word {quoted(word)} has {len(word)} syllables, but its form has {len(form)}"
        raise BadRow("the word and its form differ in length", detail=detail)


def _unreadable(cell: str) -> BadRow:
    if cell.isdigit():
        hint = (
            "Write 1 for primary stress, 2 for secondary stress and 0 for none. If the column gives the "
            "number of the stressed syllable, set stress = from left."
        )
        return BadRow("the form has a digit other than 0, 1 and 2", hint)
    if re.fullmatch(r"\d[\d.,]*+([eE]\+?\d+)?", cell):
        hint = "Format the column as text, and type the stress again."
        return BadRow("the form has been rewritten as a number, probably by a spreadsheet", hint)
    return BadRow("the form is not in the notation of the other rows", NOTATIONS)
