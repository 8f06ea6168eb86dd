"""A table's entries, gathered into the words that the model can tell apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from stressdsl.errors import Span
from stressdsl.formats.words.table import WordTable
from stressdsl.model import Items
from stressdsl.prosody.constraints.conditions import TagCondition, TagMerger
from stressdsl.prosody.syllables import SyllableTypes
from stressdsl.prosody.word import ITEM, Word, read_word


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A table, with the word that each of its entries counts as."""

    table: WordTable
    words: Sequence[Word]  # each once, in the order of their first entries
    places: Sequence[int]  # for each entry, its word's place among those

    @classmethod
    def of(cls, table: WordTable, types: SyllableTypes, conditions: Iterable[TagCondition]) -> Lexicon:
        """Entries are one word if they have the same shape and meet the same conditions."""
        merger = TagMerger(conditions)
        tags = merger.tags({tag: table.values(tag) for tag in merger.tested})
        keys = list(zip(table.shapes, tags if merger.tested else [()] * len(table), strict=True))
        first_entries = dict(zip(keys[::-1], reversed(range(len(keys))), strict=True))
        places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        words = []
        for shape, own in places:
            plain = read_word(shape, types, table.span(first_entries[shape, own]))
            words.append(Word.of(plain.syllables, filter(None, own)))
        return cls(table, words, list(map(places.__getitem__, keys)))

    @cached_property
    def totals(self) -> dict[Word, float]:
        """How often each word occurs."""
        totals = [0.0] * len(self.words)
        for place, count in zip(self.places, self.table.counts, strict=True):
            totals[place] += count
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
    def spans(self) -> dict[str, Span]:
        """By word, the row of its last entry."""
        last_entries = dict(zip(self.places, range(len(self.places)), strict=True))
        return {self.words[place].name: self.table.span(entry) for place, entry in last_entries.items()}

    @cached_property
    def names(self) -> list[str]:
        """For each entry, its word's name."""
        return list(map([word.name for word in self.words].__getitem__, self.places))

    @cached_property
    def items(self) -> Items:
        """Empty if the entries are not spelled."""
        table = self.table
        if not any(table.tags.get(ITEM, ())):
            return Items()
        return Items(table.tags[ITEM], self.names, [form or "" for form in table.forms], table.counts)

    @cached_property
    def tag_values(self) -> Mapping[str, frozenset[str]]:
        """The values that each tag has."""
        return {tag: frozenset(column) - {""} for tag, column in self.table.tags.items()}

    def words_spelled(self, item: str) -> list[Word]:
        """Those that the entries with this spelling count as."""
        entries = zip(self.table.values(ITEM), self.places, strict=True)
        return [self.words[place] for place in dict.fromkeys(place for own, place in entries if own == item)]
