"""A table of words as it was read."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from stressdsl.array_types import Floats, Mask, Places
from stressdsl.errors import Span
from stressdsl.formats.tables.refusals import BadRow, BadRows, Lines, Skip
from stressdsl.formats.words.pronunciation import ReadCell, Transcription
from stressdsl.lattice.lattices import concatenated_ranges
from stressdsl.lattice.numbering import combined, first_seen, firsts_of
from stressdsl.prosody.columns import Column
from stressdsl.prosody.phones import Segments
from stressdsl.prosody.probes import SyllableColumns
from stressdsl.prosody.syllables import Morpheme
from stressdsl.prosody.word import ITEM
from stressdsl.read_summary import LeftOut, ReadSummary

# The causes for leaving a row out that are no fault of it.
COMMENT, OTHER_LENGTH = "a comment", "the word's length is outside the range that `syllables` gives"


@dataclass(frozen=True, slots=True)
class WordRow:
    """One entry of a table."""

    word: str  # one letter a syllable
    form: str | None  # one digit a syllable: 1 primary, 2 secondary, 0 none
    count: float
    item: str  # the word as it is spelled, without a variant's number; empty if the table has none
    transcription: Transcription | None  # has its syllables' phones, and its morphemes
    span: Span


@dataclass(frozen=True, eq=False)
class WordTable:
    """An entry for each row and variant, in order, held in columns. Rows of the same word are not merged."""

    source: Lines
    summary: ReadSummary
    lines: Places
    shapes: Column[str]
    forms: Column[str | None]
    counts: Floats  # a row's variants share its count equally
    numbers: Mapping[str, Floats]  # by the name after `times`
    tags: Mapping[str, Column[str]]  # those of the setting `tags`, and the item if the words are spelled
    # The next three are blank unless they were asked for.
    morphemes: Column[tuple[Morpheme, ...]]
    boundaries: Column[tuple[int, ...]]  # as a `Transcription` has them
    segments: Column[Segments | None]  # of every syllable, laid end to end
    weight_is_transcribed: bool  # and not given in a column of its own

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, entry: int) -> WordRow:
        item = self.tags[ITEM][entry] if ITEM in self.tags else ""
        shape, form, count = self.shapes[entry], self.forms[entry], float(self.counts[entry])
        return WordRow(shape, form, count, item, self.transcription(entry), self.span(entry))

    def __iter__(self) -> Iterator[WordRow]:
        return map(self.__getitem__, range(len(self)))

    def span(self, entry: int) -> Span:
        return self.source.line_span(int(self.lines[entry]))

    def values(self, tag: str) -> Column[str]:
        """Each entry's value for the tag; blank where the table lacks it."""
        return self.tags[tag] if tag in self.tags else Column.all_of("", len(self))

    @cached_property
    def first_syllable(self) -> Places:
        """By entry, and one past the last."""
        return firsts_of(self.shapes.array(len))

    @property
    def is_transcribed(self) -> bool:
        """Whether every entry has phones."""
        return None not in self.segments.values

    def transcription(self, entry: int) -> Transcription | None:
        start, end = self.first_syllable[:-1][entry], self.first_syllable[1:][entry]
        syllables = tuple(filter(None, self.segments[start:end]))
        return Transcription(syllables, self.boundaries[entry]) if syllables else None

    def without(self, faults: Column[BadRow | None], *, skip: Skip) -> WordTable:
        """Leaves out the rows whose entries have a fault, or without `skip` refuses them."""
        faulty = np.flatnonzero(faults.array(bool))
        if not len(faulty):
            return self
        by_line = dict(zip(self.lines[faulty].tolist(), filter(None, faults.at(faulty)), strict=True))
        bad = BadRows(self.source)
        for line, fault in by_line.items():
            bad.add(line, fault)
        rows = self.summary.rows - len(by_line)
        earlier = [one for one in self.summary.left_out if one.cause not in (COMMENT, OTHER_LENGTH)]
        faultless = [one for one in self.summary.left_out if one not in earlier]
        left_out = (*bad.settle(skip=skip, kept=rows, earlier=earlier), *faultless)
        return self._keeping(~np.isin(self.lines, self.lines[faulty]), rows, left_out)

    def of_lengths(self, lengths: Container[int]) -> WordTable:
        """Without the entries that have another number of syllables."""
        is_kept = self.shapes.array(lambda shape: len(shape) in lengths)
        if is_kept.all():
            return self
        kept = np.unique(self.lines[is_kept])
        others = LeftOut(OTHER_LENGTH, tuple(np.setdiff1d(self.lines, kept).tolist()))
        return self._keeping(is_kept, len(kept), (*self.summary.left_out, others))

    def _keeping(self, is_kept: Mask, rows: int, left_out: tuple[LeftOut, ...]) -> WordTable:
        return replace(
            self,
            summary=replace(self.summary, rows=rows, left_out=left_out),
            lines=self.lines[is_kept],
            shapes=self.shapes.only(is_kept),
            forms=self.forms.only(is_kept),
            counts=self.counts[is_kept],
            numbers={name: column[is_kept] for name, column in self.numbers.items()},
            tags={tag: column.only(is_kept) for tag, column in self.tags.items()},
            morphemes=self.morphemes.only(is_kept),
            boundaries=self.boundaries.only(is_kept),
            segments=self.segments.only(np.repeat(is_kept, np.diff(self.first_syllable))),
        )

    @cached_property
    def syllable_columns(self) -> SyllableColumns:
        """The entries' syllables, with their letters and no features."""
        types = _spread(self.shapes.map(lambda shape: tuple((letter, frozenset[str]()) for letter in shape)))
        morphemes: Column[Morpheme | None] = Column.all_of(None, len(types))
        if any(self.morphemes.values):
            morphemes = _spread(
                self.morphemes.map(lambda own: tuple(one for one in own for _ in range(one.length)))
            )
        return SyllableColumns(self.first_syllable, types, self.segments, morphemes)

    def with_letters(self, letter_of: Callable[[Segments, str], str]) -> WordTable:
        """With each syllable's letter decided anew, from its phones and its present letter."""
        columns = self.syllable_columns
        firsts, numbers = first_seen(combined(columns.types.numbers, columns.segments.numbers))
        distinct = [
            letter_of(one.segments, one.letter) if one.segments else one.letter
            for one in columns.syllables(firsts)
        ]
        letters = "".join(Column(distinct, numbers))
        return replace(
            self, shapes=Column.of(letters[start:end] for start, end in pairwise(columns.first.tolist()))
        )

    def with_weight_in_forms(self) -> WordTable:
        """With every H spelled L, and marked `+` in the form."""

        def marked(entry: tuple[str, str | None]) -> str | None:
            shape, form = entry
            return form and "".join(
                digit + "+" * (own == "H") for own, digit in zip(shape, form, strict=True)
            )

        forms = Column.of(zip(self.shapes, self.forms, strict=True)).map(marked)
        return replace(self, shapes=self.shapes.map(lambda shape: shape.replace("H", "L")), forms=forms)


def _spread(runs: Column[Any]) -> Column[Any]:
    """The members of each run, laid end to end."""
    first = firsts_of(np.array(list(map(len, runs.values))))
    _, places = concatenated_ranges(first[runs.numbers], first[runs.numbers + 1])
    return Column.of(chain.from_iterable(runs.values)).at(places)


def segments_in(cells: Sequence[ReadCell | None], shapes: Column[str]) -> Column[Segments | None]:
    """Those of all these entries' syllables. An entry with no transcription has None for each."""
    stretches = Column.by_identity(
        [
            one
            for cell, shape in zip(cells, shapes, strict=True)
            for one in (cell.stretches if cell else [None] * len(shape))
        ]
    )
    by_stretch = [stretch.syllables if stretch else (None,) for stretch in stretches.values]
    first = firsts_of(np.array(list(map(len, by_stretch))))
    _, places = concatenated_ranges(first[stretches.numbers], first[stretches.numbers + 1])
    return Column.by_identity(list(chain.from_iterable(by_stretch))).at(places)
