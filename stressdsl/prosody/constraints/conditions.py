"""The conditions that constraints put on words' tags.

A word of the model stands for all the items of a lexicon that have its shape and meet the same conditions.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat

from stressdsl.errors import Span, StressError, suggest
from stressdsl.phrases import quoted, some
from stressdsl.prosody.word import Tag, Word

VALUES_SEARCHED = 5_000  # for one that is spelled alike


@dataclass(frozen=True)
class TagCondition:
    """`when pos = N`, or `when item in {...}`."""

    tag: str
    values: frozenset[str]
    span: Span | None = field(default=None, compare=False, repr=False)

    def holds(self, word: Word) -> bool:
        return word.tag_values.get(self.tag) in self.values

    def text(self, quote_name: Callable[[str], str]) -> str:
        values = ", ".join(map(quote_name, sorted(self.values)))
        return quote_name(self.tag) + (f" = {values}" if len(self.values) == 1 else f" in {{{values}}}")


def unknown_value(tag: str, value: str, known: Collection[str], span: Span | None = None) -> StressError:
    listing = f"Its values are {some(sorted(known))}." if len(known) < VALUES_SEARCHED else None
    near = suggest(value, (one for one in known if len(known) < VALUES_SEARCHED or one[:1] == value[:1]))
    return StressError(f"no word of the model has the {tag} {quoted(value)}", span, near or listing)


class TagMerger:
    """Gives the same tags to the items that no condition tells apart."""

    def __init__(self, conditions: Iterable[TagCondition]):
        met: dict[tuple[str, str], list[int]] = {}
        for number, condition in enumerate(conditions):
            for value in condition.values:
                met.setdefault((condition.tag, value), []).append(number)
        alike: dict[tuple[int, ...], list[tuple[str, str]]] = {}
        for pair in sorted(met):
            alike.setdefault(tuple(met[pair]), []).append(pair)
        self.tested = sorted({tag for tag, _ in met})
        self._merged = {
            pair: Tag(*pairs[0], and_others=len(pairs) > 1) for pairs in alike.values() for pair in pairs
        }

    def tags(self, values: Mapping[str, Iterable[str]]) -> Iterator[tuple[Tag | None, ...]]:
        """For each item, what is left of each tested tag. `values` has a column for each of those."""
        columns = [map(self._merged.get, zip(repeat(tag), values[tag])) for tag in self.tested]
        return zip(*columns, strict=True)
