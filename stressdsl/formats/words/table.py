"""A table of words as it was read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TypeVar

from stressdsl.errors import Source, Span
from stressdsl.formats.tables.refusals import BadRow, BadRows, Skip
from stressdsl.formats.words.transcription import Transcription
from stressdsl.prosody.word import ITEM
from stressdsl.read_summary import ReadSummary

T = TypeVar("T")
COMMENT = "a comment"  # the cause for leaving such a row out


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
        earlier = [one for one in self.summary.left_out if one.cause != COMMENT]
        comments = [one for one in self.summary.left_out if one.cause == COMMENT]
        left_out = (*bad.settle(skip=skip, kept=rows, earlier=earlier), *comments)
        is_kept = [line not in by_line for line in self.lines]

        def kept(column: Sequence[T]) -> list[T]:
            return list(compress(column, is_kept))

        return replace(
            self,
            summary=replace(self.summary, rows=rows, left_out=left_out),
            lines=kept(self.lines),
            shapes=kept(self.shapes),
            forms=kept(self.forms),
            counts=kept(self.counts),
            transcriptions=kept(self.transcriptions),
            tags={tag: kept(column) for tag, column in self.tags.items()},
        )
