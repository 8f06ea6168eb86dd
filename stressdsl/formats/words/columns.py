"""Which column of a word table holds what: the one that the user names, or else the only one that can."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from stressdsl.formats.tables.delimited import Row, Table, looks_numeric
from stressdsl.formats.tables.headings import NOTES, Headings, key_of
from stressdsl.formats.words.options import RootPlace, WordOptions
from stressdsl.formats.words.stress_notation import Letters, digits, variants
from stressdsl.formats.words.transcription import is_transcription
from stressdsl.phrases import in_words

ROLES = ("item", "weights", "form", "transcription", "syllables", "count")
NAMED_COLUMNS = (*ROLES, "morphemes", "root")  # the last two are never guessed
_WEIGHTS = ("weight", "syllableweight", "weightpattern", "shape", "wordshape")
_WORDS = ("word", "input", "ur")  # syllable types, or spellings
_ITEMS = ("item", "spelling", "orthography", "lemma")
_FORMS = ("stress", "stresspattern", "overt", "overtform", "form", "output", "sr", "pattern")
_TRANSCRIPTIONS = ("ipa", "transcription", "pronunciation")
_SYLLABLES = ("syllable", "syllablecount", "nsyll", "nsyl")
_COUNTS = (
    "count", "tokencount", "wordcount", "frequency", "tokenfrequency", "wordfrequency", "freq", "token",
    "occurrence", "n", "probability", "proportion",
)  # fmt: skip
_KNOWN = {*_WEIGHTS, *_WORDS, *_ITEMS, *_FORMS, *_TRANSCRIPTIONS, *_SYLLABLES, *_COUNTS, "length"}
_NOT_COUNTS = (*NOTES, "id", "no", "nr", "row", "index", "rank", "page", "length")
_SAMPLE_ROWS = 200
_MAX_COLUMNS = 1_000


@dataclass(frozen=True)
class WordColumns:
    headings: Headings
    item: int | None
    weights: int | None
    form: int | None
    transcription: int | None  # gives length and weight. It may also be the form
    syllables: int | None
    count: int | None
    tags: Mapping[str, int]  # by the name that `when` tests
    numbers: Mapping[str, int]  # by the name after `times`
    morphemes: int | None
    root: int | None

    @property
    def used(self) -> dict[str, int]:
        return {role: column for role in NAMED_COLUMNS if (column := getattr(self, role)) is not None}


def find_columns(table: Table, options: WordOptions) -> tuple[WordColumns, Sequence[Row]]:
    """The columns, and the rows below the header."""
    place = _header_place(table, options)
    rows = table.rows if place is None else table.rows[place + 1 :]
    if not rows:
        raise table.error(table.rows[-1], "no words follow the header")
    sample = rows[:: max(1, len(rows) // _SAMPLE_ROWS)]
    if place is None:
        headings = Headings(table, rows[0], (), _usual_width(sample))
    else:
        headings = Headings(table, table.rows[place], table.rows[place].cells, 0)
    return _Finder(headings, sample, options, table.separator).columns(), rows


def _usual_width(rows: Sequence[Row]) -> int:
    """That of the longest rows, but for a rare one with a stray separator."""
    return sorted(len(row.cells) for row in rows)[-1 - len(rows) // 20]


def _header_place(table: Table, options: WordOptions) -> int | None:
    """The row above the data that has most of the expected headings."""
    letters = Letters(options.letters)
    named = {name.lower() for role in NAMED_COLUMNS if isinstance(name := getattr(options, role), str)}
    named |= {name.lower() for name in (*options.tags, *options.numbers) if isinstance(name, str)}
    place, most = None, 0
    for index, row in enumerate(table.rows[:_SAMPLE_ROWS]):
        if len(row.cells) > _MAX_COLUMNS:
            raise table.error(row, f"this row has more than the limit of {_MAX_COLUMNS:,} columns")
        score = sum(2 if cell.lower() in named else key_of(cell) in _KNOWN for cell in row.cells)
        if score < 2 and any(
            letters.word(c) or digits(c) or letters.is_annotated(c) or is_transcription(c) for c in row.cells
        ):
            break
        if score > most:
            place, most = index, score
    return place


class _Finder:
    def __init__(self, headings: Headings, sample: Sequence[Row], options: WordOptions, separator: str):
        self._headings, self._sample, self._options, self._separator = headings, sample, options, separator
        self._letters = Letters(options.letters)
        self._has_header = any(headings.cells)
        self._found = {
            role: headings.named(name) for role in ROLES if (name := getattr(options, role)) is not None
        }
        self._tags = {
            name if isinstance(name, str) else headings.label(column): column
            for name in options.tags
            if (column := headings.named(name)) is not None
        }
        self._numbers = {
            name: column for name in options.numbers if (column := headings.named(name)) is not None
        }
        for role, name in (("morphemes", options.morphemes), ("root", options.root)):
            self._found[role] = None if name is None or isinstance(name, RootPlace) else headings.named(name)

    def columns(self) -> WordColumns:
        for role, find in (
            ("weights", self._weights),
            ("form", self._form),
            ("transcription", self._transcription),
            ("syllables", self._syllables),
            ("count", self._count),
            ("item", self._item),
        ):
            if role not in self._found:
                self._found[role] = find()
        if all(self._found[role] is None for role in ("weights", "form", "transcription", "syllables")):
            raise self._headings.ask(
                "no column seems to hold stress, transcriptions, or words in the letters "
                + in_words(list(self._options.letters)),
                "Set `form` to the heading or the number of the column that shows stress. Check too that "
                "the columns are separated by tabs, commas or semicolons.",
            )
        return WordColumns(self._headings, **self._found, tags=self._tags, numbers=self._numbers)

    def _free(self, keys: Sequence[str] | None = None) -> list[int]:
        """The columns with no role yet: those with these headings, or any but notes."""
        # A column of counts stays one even if a constraint multiplies by it.
        numbers = [one for one in self._numbers.values() if self._headings.keys[one] not in _COUNTS]
        taken = {*self._found.values(), *self._tags.values(), *numbers}
        return [
            column
            for column, key in enumerate(self._headings.keys)
            if column not in taken and (key not in NOTES if keys is None else key in keys)
        ]

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self._sample if row[column]]

    def _mostly(self, columns: Iterable[int], test: Callable[[str], object]) -> list[int]:
        return [
            column
            for column in columns
            if (cells := self._cells(column)) and 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)
        ]

    def _weights(self) -> int | None:
        headings, is_word = self._headings, self._letters.word
        headed = self._free(_WEIGHTS) or [
            column
            for column in self._free(_WORDS)
            if not self._cells(column)
            or self._mostly([column], lambda cell: is_word(cell) or re.fullmatch("[B-DF-HJ-NP-TV-Z]+", cell))
        ]
        unheaded = [] if headed else self._mostly(self._free(), is_word)
        unheaded = [column for column in unheaded if headings.keys[column] not in _FORMS]
        if unheaded and self._has_header:
            raise headings.ask(
                f"{headings.listed(unheaded)} could be syllable types",
                f"Set weights = {headings.written(unheaded[0])}, or weights = none.",
            )
        return headings.only(headed or unheaded, "weights", "the syllable types")

    def _form(self) -> int | None:
        headings, annotated = self._headings, self._letters.is_annotated
        headed = self._free(_FORMS)
        columns = (
            self._mostly(headed, lambda cell: annotated(cell) or _is_digits(cell) or looks_numeric(cell))
            or self._mostly(self._free(_TRANSCRIPTIONS), annotated)
            or self._mostly(self._free(), annotated)
        )
        if self._options.stress in ("digits", "from left", "from right") and not self._has_header:
            columns = self._mostly(self._free(), looks_numeric)
        if columns and not self._has_header:
            self._refuse_stray_commas(columns[0])
        if columns or headed:
            return headings.only(columns or headed, "form", "the stress")
        if not self._has_header:
            return self._digits_without_header()
        self._refuse_unheaded_digits()
        return None

    def _refuse_stray_commas(self, form: int) -> None:
        if self._separator == "," and form and any(row[form] and not row[form - 1] for row in self._sample):
            raise self._headings.ask(
                "a comma in this table could end an empty cell or mark secondary stress",
                "Write secondary stress as ˌ, or separate the columns with tabs.",
            )

    def _refuse_unheaded_digits(self) -> None:
        headings = self._headings
        free = [c for c in self._free() if headings.keys[c] not in (*_COUNTS, *_SYLLABLES, *_NOT_COUNTS)]
        if columns := self._mostly(free, lambda cell: len(digits(cell) or "") > 1):
            raise headings.ask(
                f"{headings.listed(columns)} looks like stress",
                f"Set form = {headings.written(columns[0])}, or form = none.",
            )

    def _digits_without_header(self) -> int | None:
        """`LL,10` has stress, `LL,37` a count, and `LLL,10` either."""
        columns, weights = self._mostly(self._free(), _is_digits), self._found["weights"]
        for column in columns:
            forms = [(digits(row[column]) or "", row) for row in self._sample if row[column]]
            fitting = sum(
                weights is not None and len(form) == len(self._letters.word(row[weights]) or "")
                for form, row in forms
                if form
            )
            if 2 * fitting > len(forms) or any(len(form) > 1 and form[0] == "0" for form, _ in forms):
                return column
        if not columns or not all(map(_is_digits, self._cells(columns[0]))):
            return None
        has_counts = any(column > columns[0] for column in self._mostly(self._free(), looks_numeric))
        if has_counts or len(self._headings.cells) == 1:
            return columns[0]
        raise self._headings.ask(
            f"column {columns[0] + 1} could be counts, or stress that lost its leading zeros",
            f"Set count = {columns[0] + 1} or form = {columns[0] + 1}.",
        )

    def _transcription(self) -> int | None:
        form = self._found["form"]
        if form is not None and not self._mostly([form], self._has_no_phones) and self._cells(form):
            return form
        if self._found["weights"] is not None:
            return None
        if form is not None and self._mostly([form], self._letters.word_and_form):
            return None
        columns = self._free(_TRANSCRIPTIONS) or self._mostly(self._free(), is_transcription)
        return self._headings.only(columns, "transcription", "the transcription")

    def _has_no_phones(self, cell: str) -> bool:
        return _is_digits(cell) or looks_numeric(cell) or bool(self._letters.word_and_form(variants(cell)[0]))

    def _syllables(self) -> int | None:
        """`length` may count letters or phones, so it is taken only where nothing suggests that."""
        headings = self._headings
        if columns := self._mostly(self._free(_SYLLABLES), looks_numeric):
            return headings.only(columns, "syllables", "the number of syllables")
        length = next(iter(self._mostly(self._free(["length"]), looks_numeric)), None)
        if length is None or self._found["weights"] is not None or self._found["transcription"] is not None:
            return None
        form = self._found["form"]
        if form is not None:
            in_doubt = any(row[length] != str(len(digits(row[form]) or "")) for row in self._sample)
            if self._mostly([form], self._letters.word_and_form):
                return None
        else:
            in_doubt = bool(self._free((*_WORDS, *_ITEMS)))
        if in_doubt:
            raise headings.ask(
                f"{headings.listed([length])} could count syllables, or letters",
                f"Set syllables = {headings.written(length)}, or syllables = none.",
            )
        return length

    def _count(self) -> int | None:
        headings = self._headings
        headed = self._free(_COUNTS)
        # In a LingPy word list, `tokens` are a word's phones.
        headed = [column for column in headed if column not in self._mostly(headed, is_transcription)]
        if headed:
            return headings.only(headed, "count", "the counts")
        numeric = [
            column
            for column in self._mostly(self._free(), looks_numeric)
            if headings.keys[column] not in _NOT_COUNTS and (headings.keys[column] or not self._has_header)
        ]
        if numeric and (self._has_header or self._numbers_the_rows(numeric[0])):
            raise headings.ask(
                f"{headings.listed(numeric)} looks like counts, but its heading does not say so",
                f"Set count = {headings.written(numeric[0])}, or count = none if every row counts once.",
            )
        return headings.only(numeric, "count", "the counts")

    def _numbers_the_rows(self, column: int) -> bool:
        offsets = {int(row[column]) - row.line if row[column].isdecimal() else None for row in self._sample}
        return len(self._sample) > 2 and len(offsets) == 1 and None not in offsets

    def _item(self) -> int | None:
        if self._has_header:
            return next(iter(self._free(_ITEMS) or self._free(_WORDS)), None)
        spelled = self._mostly(self._free(), lambda cell: not looks_numeric(cell))
        if self._found["form"] is None and self._found["transcription"] is None:
            for column in self._mostly(spelled, lambda cell: re.search(r"\w[.'’]\w", cell)):
                raise self._headings.ask(
                    f"column {column + 1} could be a transcription or a gloss",
                    f"Set form = {column + 1} or item = {column + 1}.",
                )
        return next(iter(spelled), None)


def _is_digits(cell: str) -> bool:
    return all(map(digits, variants(cell)))
