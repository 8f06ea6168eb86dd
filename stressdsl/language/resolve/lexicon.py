"""A table's entries, gathered into the words that the model can tell apart."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stressdsl.array_types import Places
from stressdsl.errors import Span
from stressdsl.formats.words.table import WordTable
from stressdsl.language.resolve.distinctions import Distinctions
from stressdsl.language.resolve.entries import Entries
from stressdsl.lattice.numbering import combined, first_seen, run_hashes
from stressdsl.model import Items
from stressdsl.prosody.probes import Column
from stressdsl.prosody.syllables import SyllableTypes
from stressdsl.prosody.word import ITEM, Word


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A table, with the word that each of its entries counts as."""

    table: WordTable
    words: Sequence[Word]  # each once, in the order of their first entries
    places: Sequence[int]  # for each entry, its word's place among those
    entries: Entries

    @classmethod
    def of(cls, table: WordTable, types: SyllableTypes, distinctions: Distinctions) -> Lexicon:
        """Entries are one word if they agree in all the distinctions."""
        entries = Entries(table, types, distinctions)
        firsts, places = first_seen(entries.keys())
        return cls(
            table,
            entries.words(firsts, _stand_for_several(entries, firsts, places)),
            places.tolist(),
            entries,
        )

    def among(self, known: Sequence[Word]) -> Lexicon:
        """With each word replaced by the known word that it cannot be told from, if there is one."""
        if not (known and self.entries.distinctions.needs_structure):
            return self
        keys = self.entries.distinctions.keys([*known, *self.words])
        by_key = dict(zip(keys[: len(known)][::-1], known[::-1], strict=True))
        return replace(self, words=list(map(by_key.get, keys[len(known) :], self.words)))

    @cached_property
    def totals(self) -> dict[Word, float]:
        """How often each word occurs."""
        totals = np.bincount(self.places, self.table.counts).tolist()
        return dict(zip(self.words, totals, strict=True))

    @cached_property
    def form_counts(self) -> dict[str, dict[str, float]]:
        """By word, how often each form occurs, among the entries that give one."""
        counts: list[dict[str, float]] = [{} for _ in self.words]
        for place, form, count in zip(self.places, self.table.forms, self.table.counts, strict=True):
            if form:
                counts[place][form] = counts[place].get(form, 0) + count
        return {word.name: own for word, own in zip(self.words, counts, strict=True)}

    @cached_property
    def spans(self) -> Mapping[str, Span]:
        """By word, the row of its last entry."""
        return _Rows(self)

    @cached_property
    def names(self) -> list[str]:
        """For each entry, its word's name."""
        return list(map([word.name for word in self.words].__getitem__, self.places))

    @cached_property
    def items(self) -> Items:
        """Without names if the entries are not spelled, unless they are known by their transcriptions."""
        table, names = self.table, self.entries.names
        return Items(
            names if any(names) else (), self.names, [form or "" for form in table.forms], table.counts
        )

    @cached_property
    def tag_values(self) -> Mapping[str, frozenset[str]]:
        """The values that each tag has."""
        return {tag: frozenset(column) - {""} for tag, column in self.table.tags.items()}

    def words_spelled(self, item: str) -> list[Word]:
        """The entries with this spelling: one for each word that they count as."""
        spellings = enumerate(self.table.values(ITEM))
        entries = {self.places[entry]: entry for entry, own in reversed(list(spellings)) if own == item}
        words = [self.words[place] for place in entries]
        if self.entries.distinctions.needs_structure:
            own = self.entries.words(np.array(list(entries.values()), np.intp), [False] * len(entries))
            words = [replace(one, counts_as=word.name) for one, word in zip(own, words, strict=True)]
        return words[::-1]


def _stand_for_several(entries: Entries, firsts: Places, places: Places) -> list[bool]:
    """For each word, whether its entries have more than one spelling or transcription."""
    if not entries.are_transcribed:
        return [False] * len(firsts)
    columns = entries.columns
    written = combined(
        Column.of(entries.table.values(ITEM)).numbers, run_hashes(columns.segments.numbers, columns.first)
    )
    return list(np.bincount(places, written != written[firsts][places]) > 0)


class _Rows(Mapping[str, Span]):
    """A large lexicon has many words, and an error needs the place of one."""

    def __init__(self, lexicon: Lexicon):
        self._lexicon = lexicon

    @cached_property
    def _last_entries(self) -> dict[str, int]:
        return {name: entry for entry, name in enumerate(self._lexicon.names)}

    def __getitem__(self, word: str) -> Span:
        return self._lexicon.table.span(self._last_entries[word])

    def __iter__(self) -> Iterator[str]:
        return iter(self._last_entries)

    def __len__(self) -> int:
        return len(self._last_entries)
