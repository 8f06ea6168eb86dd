"""The entries of a table, as a model sees them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from stressdsl import limits
from stressdsl.array_types import Array, Places
from stressdsl.errors import StressError
from stressdsl.formats.words.table import WordTable
from stressdsl.formats.words.tokens import tied
from stressdsl.language.resolve.distinctions import Distinctions
from stressdsl.lattice.lattices import concatenated_ranges
from stressdsl.lattice.numbering import combined, firsts_of
from stressdsl.model.spelling import number_text
from stressdsl.prosody.constraints.conditions import TagMerger
from stressdsl.prosody.probes import Column, SyllableColumns
from stressdsl.prosody.syllables import SyllableTypes
from stressdsl.prosody.word import ITEM, WEIGHTS, Tag, Word, letters_of, morpheme_tags

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Entries:
    """Says which entries are alike, and makes words of them."""

    table: WordTable
    types: SyllableTypes
    distinctions: Distinctions

    @cached_property
    def are_transcribed(self) -> bool:
        """Whether their words have phones, and are named by them."""
        return self.distinctions.needs_structure and all(self.table.transcriptions)

    @cached_property
    def columns(self) -> SyllableColumns:
        """Their syllables, with only what the model needs."""
        columns = self.table.syllable_columns
        types = Column(
            [(letter, self.types[letter]) for letter, _ in columns.types.values], columns.types.numbers
        )
        undivided = Column([None], np.zeros_like(types.numbers))
        return replace(
            columns,
            types=types,
            morpheme=columns.morpheme if self.distinctions.needs_morphemes else undivided,
        )

    @cached_property
    def _tags(self) -> list[Column]:
        """What is left of each tag that the model tests or multiplies by. A value may be None."""
        merger = TagMerger(self.distinctions.conditions)
        columns = []
        for name in [one for one in merger.tested if one not in self.distinctions.columns]:
            values, numbers = Column.of(self.table.values(name))
            columns.append(Column.of(merger.tag(name, value) for value in values).at(numbers))
        for name in self.distinctions.columns:
            distinct, numbers = np.unique(self.table.numbers[name], return_inverse=True)
            columns.append(Column([Tag(name, number_text(number)) for number in distinct.tolist()], numbers))
        return columns

    def keys(self) -> Array:
        """A number for each entry, which those share that the model cannot tell apart."""
        table, distinctions = self.table, self.distinctions
        shapes = Column.of(table.shapes)
        if len(longest := max(shapes.values, key=len)) > limits.SYLLABLES:
            message = f"a word may have at most {limits.SYLLABLES} syllables, not {len(longest):,}"
            raise StressError(message, table.span(table.shapes.index(longest)))
        parts = [shapes.numbers, *(column.numbers for column in self._tags)]
        if distinctions.needs_structure:
            sees_types = distinctions.sees_types or not self.are_transcribed
            parts[0] = self.columns.signatures(distinctions.probes, sees_types=sees_types)
        if distinctions.sees_morphemes:
            parts.append(Column.of(table.morphemes).numbers)
        if conditions := distinctions.morpheme_conditions:
            parts.append(
                Column.of(tuple(one.holds_of(own) for one in conditions) for own in table.morphemes).numbers
            )
        return combined(*parts)

    @cached_property
    def names(self) -> Sequence[str]:
        """Each entry's spelling; or else its transcription, where words are named by those."""
        spellings = self.table.values(ITEM)
        if all(spellings) or not self.are_transcribed:
            return spellings
        written = self._transcriptions(np.arange(len(self.table)))
        return [spelling or f"/{text}/" for spelling, text in zip(spellings, written, strict=True)]

    def words(self, entries: Places, stand_for_several: Sequence[bool]) -> list[Word]:
        """These entries, each as a word."""
        table, places = self.table, entries.tolist()
        by_tag = [column.at(entries).listed() for column in self._tags]
        present = cache(lambda own: tuple(filter(None, own)))
        tags = list(map(present, zip(*by_tag, strict=True))) or [()] * len(places)
        if not self.distinctions.needs_structure:
            return [
                Word.of_letters(table.shapes[entry], self.types, own)
                for entry, own in zip(places, tags, strict=True)
            ]
        syllables = self._by_entry(entries, tuple(self.columns.syllables(self._syllables_of(entries))))
        has_morphemes = self.distinctions.needs_morphemes
        morphemes = [table.morphemes[entry] if has_morphemes else () for entry in places]
        if has_morphemes or not table.weight_is_transcribed:
            tags = [own + self._structure_tags(entry) for entry, own in zip(places, tags, strict=True)]
        if not self.are_transcribed:
            return list(map(Word.of, syllables, tags, morphemes))
        spellings = map(table.values(ITEM).__getitem__, places)
        written = self._transcriptions(entries)
        return list(
            map(
                Word.transcribed,
                spellings,
                written,
                syllables,
                tags,
                morphemes,
                stand_for_several,
            )
        )

    def _structure_tags(self, entry: int) -> tuple[Tag, ...]:
        """Those that say what the rest of its word's name leaves open."""
        table = self.table
        tags: tuple[Tag, ...] = ()
        read = table.transcriptions[entry] if self.are_transcribed else None
        if self.distinctions.needs_morphemes:
            morphemes = table.morphemes[entry]
            tags = morpheme_tags(
                morphemes, read.morphemes if read else letters_of(table.shapes[entry], morphemes)
            )
        return (
            (*tags, Tag(WEIGHTS, table.shapes[entry])) if read and not table.weight_is_transcribed else tags
        )

    def _syllables_of(self, entries: Places) -> Places:
        return concatenated_ranges(self.columns.first[entries], self.columns.first[entries + 1])[1]

    def _by_entry(self, entries: Places, by_syllable: tuple[T, ...]) -> list[tuple[T, ...]]:
        edges = firsts_of(self.columns.lengths[entries]).tolist()
        return [by_syllable[start:end] for start, end in pairwise(edges)]

    def _transcriptions(self, entries: Places) -> list[str]:
        if self.distinctions.needs_morphemes:
            read = (self.table.transcriptions[entry] for entry in entries.tolist())
            return [one.text() for one in read if one]
        values, numbers = self.columns.segments.at(self._syllables_of(entries))
        is_used = np.bincount(numbers, minlength=len(values)).tolist()
        texts = [
            used and "".join([tied(one.symbol) for one in own.phones])
            for own, used in zip(values, is_used, strict=True)
        ]
        return list(map(".".join, self._by_entry(entries, tuple(Column(texts, numbers).listed()))))
