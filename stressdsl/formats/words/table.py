"""A table of words as it was read."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, compress, pairwise
from typing import TypeVar

import numpy as np

from stressdsl.errors import Source, Span
from stressdsl.formats.tables.refusals import BadRow, BadRows, Skip
from stressdsl.formats.words.pronunciation import Transcription
from stressdsl.lattice.lattices import concatenated_ranges
from stressdsl.lattice.numbering import combined, first_seen, firsts_of
from stressdsl.prosody.phones import Segments
from stressdsl.prosody.probes import Column, SyllableColumns
from stressdsl.prosody.syllables import Morpheme
from stressdsl.prosody.word import ITEM
from stressdsl.read_summary import LeftOut, ReadSummary

T = TypeVar("T")
# The causes for leaving a row out that are no fault of it.
COMMENT, OTHER_LENGTH = "a comment", "the word has a length that `syllables` leaves out"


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

    source: Source
    summary: ReadSummary
    lines: Sequence[int]
    shapes: Sequence[str]
    forms: Sequence[str | None]
    counts: Sequence[float]  # a row's variants share its count equally
    numbers: Mapping[str, Sequence[float]]  # by the name after `times`
    morphemes: Sequence[tuple[Morpheme, ...]]  # none, unless they were asked for
    transcriptions: Sequence[Transcription | None]
    tags: Mapping[str, Sequence[str]]  # those of the setting `tags`, and the item if the words are spelled
    weight_is_transcribed: bool  # and not given in a column of its own

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, entry: int) -> WordRow:
        item = self.tags[ITEM][entry] if ITEM in self.tags else ""
        shape, form, count = self.shapes[entry], self.forms[entry], self.counts[entry]
        return WordRow(shape, form, count, item, self.transcriptions[entry], self.span(entry))

    def __iter__(self) -> Iterator[WordRow]:
        return map(self.__getitem__, range(len(self)))

    def span(self, entry: int) -> Span:
        return self.source.line_span(self.lines[entry])

    def values(self, tag: str) -> Sequence[str]:
        """Each entry's value for the tag; blank where the table lacks it."""
        return self.tags.get(tag) or [""] * len(self)

    def without(self, faults: Iterable[BadRow | None], *, skip: Skip) -> WordTable:
        """Leaves out the rows whose entries have a fault, or without `skip` refuses them."""
        by_line = {line: fault for line, fault in zip(self.lines, faults, strict=True) if fault}
        if not by_line:
            return self
        bad = BadRows(self.source)
        for line, fault in by_line.items():
            bad.add(line, fault)
        rows = self.summary.rows - len(by_line)
        earlier = [one for one in self.summary.left_out if one.cause not in (COMMENT, OTHER_LENGTH)]
        faultless = [one for one in self.summary.left_out if one not in earlier]
        left_out = (*bad.settle(skip=skip, kept=rows, earlier=earlier), *faultless)
        return self._keeping([line not in by_line for line in self.lines], rows, left_out)

    def of_lengths(self, lengths: Container[int]) -> WordTable:
        """Without the entries that have another number of syllables."""
        is_kept = [len(shape) in lengths for shape in self.shapes]
        if all(is_kept):
            return self
        kept = set(compress(self.lines, is_kept))
        others = tuple(sorted(set(self.lines) - kept))
        return self._keeping(is_kept, len(kept), (*self.summary.left_out, LeftOut(OTHER_LENGTH, others)))

    def _keeping(self, is_kept: Sequence[bool], rows: int, left_out: tuple[LeftOut, ...]) -> WordTable:
        def kept(column: Sequence[T]) -> list[T]:
            return list(compress(column, is_kept))

        return replace(
            self,
            summary=replace(self.summary, rows=rows, left_out=left_out),
            lines=kept(self.lines),
            shapes=kept(self.shapes),
            forms=kept(self.forms),
            counts=kept(self.counts),
            numbers={name: kept(column) for name, column in self.numbers.items()},
            morphemes=kept(self.morphemes),
            transcriptions=kept(self.transcriptions),
            tags={tag: kept(column) for tag, column in self.tags.items()},
        )

    @cached_property
    def syllable_columns(self) -> SyllableColumns:
        """The entries' syllables, with their letters and no features."""
        letters = np.frombuffer("".join(self.shapes).encode("utf-32-le"), np.uint32)
        distinct, types = np.unique(letters, return_inverse=True)
        segments = morphemes = Column([None], np.zeros(len(letters), np.intp))
        if all(self.transcriptions):
            stretches = Column.by_identity(
                [one for word in self.transcriptions if word for one in word.stretches]
            )
            by_stretch = [stretch.syllables for stretch in stretches.values]
            first = firsts_of(np.array(list(map(len, by_stretch))))
            _, places = concatenated_ranges(first[stretches.numbers], first[stretches.numbers + 1])
            segments = Column.by_identity(list(chain.from_iterable(by_stretch))).at(places)
        if any(self.morphemes):
            values, numbers = Column.of(chain.from_iterable(self.morphemes))
            morphemes = Column(values, np.repeat(numbers, np.array([one.length for one in values])[numbers]))
        return SyllableColumns(
            firsts_of(np.fromiter(map(len, self.shapes), np.intp, len(self))),
            Column([(chr(letter), frozenset()) for letter in distinct.tolist()], types),
            segments,
            morphemes,
        )

    def with_letters(self, letter_of: Callable[[Segments, str], str]) -> WordTable:
        """With each syllable's letter decided anew, from its phones and its present letter."""
        columns = self.syllable_columns
        firsts, numbers = first_seen(combined(columns.types.numbers, columns.segments.numbers))
        distinct = [
            letter_of(one.segments, one.letter) if one.segments else one.letter
            for one in columns.syllables(firsts)
        ]
        letters = "".join(Column(distinct, numbers).listed())
        return replace(self, shapes=[letters[start:end] for start, end in pairwise(columns.first.tolist())])

    def with_weight_in_forms(self) -> WordTable:
        """With every H spelled L, and marked `+` in the form."""

        @cache
        def marked(shape: str, form: str | None) -> str | None:
            return form and "".join(
                digit + "+" * (own == "H") for own, digit in zip(shape, form, strict=True)
            )

        forms = list(map(marked, self.shapes, self.forms))
        return replace(self, shapes=[shape.replace("H", "L") for shape in self.shapes], forms=forms)
