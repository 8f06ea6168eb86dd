"""The morphemes of a row: where they part, what they are called, and which is the root."""

from __future__ import annotations

import re
from functools import cache

from stressdsl.formats.tables.delimited import Row
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.cells import Pronunciation
from stressdsl.formats.words.columns import WordColumns
from stressdsl.formats.words.options import RootPlace, WordOptions
from stressdsl.formats.words.stress_notation import Letters
from stressdsl.phrases import quoted
from stressdsl.prosody.syllables import Morpheme
from stressdsl.prosody.word import BOUNDARIES, morphemes_of, place_of_root


class MorphemeReader:
    """Boundaries come from the transcription, or else from the letters, as in `LL-L`."""

    def __init__(self, columns: WordColumns, options: WordOptions):
        self._columns, self._root, self._letters = columns, options.root, Letters(options.letters)
        self._morphemes_of = cache(morphemes_of)

    def morphemes(self, row: Row, read: Pronunciation) -> tuple[Morpheme, ...]:
        """Raises BadRow."""
        written, lengths = self._parts(row, read)
        names = written
        if self._columns.morphemes is not None:
            cell = row[self._columns.morphemes]
            names = tuple(filter(None, map(str.strip, BOUNDARIES.split(cell))))
            if len(names) != len(written):
                raise BadRow(
                    "the word and the names of its morphemes are divided differently",
                    "Put a hyphen at each boundary in both. Join the name of a morpheme that has no phones "
                    "to its neighbour with a dot, as in cat.SG.",
                    f"the word is divided as {quoted('-'.join(written))}, and its names as {quoted(cell)}",
                )
        return self._morphemes_of(names, lengths, self._place_of_root(row, names, written))

    def _parts(self, row: Row, read: Pronunciation) -> tuple[tuple[str, ...], tuple[int, ...]]:
        """Each morpheme as it is written, and how many syllables it has."""
        if read.transcription:
            transcription = read.transcription.transcription
            return transcription.morphemes, tuple(transcription.morpheme_lengths)
        for column in (self._columns.weights, self._columns.form):
            pieces = BOUNDARIES.split("" if column is None else re.sub("[012]", "", row[column]))
            parts = tuple(self._letters.word(piece) or "" for piece in pieces)
            if len(parts) > 1 and "".join(parts) == read.word:
                return parts, tuple(map(len, parts))
        return (read.word,), (len(read.word),)

    def _place_of_root(self, row: Row, names: tuple[str, ...], written: tuple[str, ...]) -> int:
        if self._columns.root is None or len(names) == 1:
            return len(names) - 1 if self._root is RootPlace.LAST else 0
        cell = row[self._columns.root].strip("-+=")
        if (place := place_of_root(cell, names, written)) is None:
            raise BadRow(
                "the root is not one of the word's morphemes",
                "Give the root's name, its phones, or its position, where 1 is the first morpheme.",
                f"the root {quoted(cell)} is not one of the morphemes {quoted('-'.join(names))}",
            )
        return place
