"""Tagged words, such as `LLH[pos=N]`, and the conditions that constraints put on their tags.

A word of the model stands for all the items of a lexicon that have its shape and meet the same conditions.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from urllib.parse import quote, unquote

from stressdsl.errors import Span, StressError, suggest
from stressdsl.phrases import quoted, some

ITEM = "item"  # the tag that every spelled word has
VALUES_SEARCHED = 5_000  # for one that is spelled alike
AND_OTHERS = "…"  # after a value that stands for several
_TAGS = re.compile(r"(\[[^=,\[\]]+=[^=,\[\]]*(,[^=,\[\]]+=[^=,\[\]]*)*\])?")


@dataclass(frozen=True)
class TagCondition:
    """`when pos = N`, or `when item in {...}`."""

    tag: str
    values: frozenset[str]
    span: Span | None = field(default=None, compare=False, repr=False)

    def holds(self, word: str) -> bool:
        return tags_of(word).get(self.tag) in self.values

    def text(self, quote_name: Callable[[str], str]) -> str:
        values = ", ".join(map(quote_name, sorted(self.values)))
        return quote_name(self.tag) + (f" = {values}" if len(self.values) == 1 else f" in {{{values}}}")


def unknown_value(tag: str, value: str, known: Collection[str], span: Span | None = None) -> StressError:
    listing = f"Its values are {some(sorted(known))}." if len(known) < VALUES_SEARCHED else None
    near = suggest(value, (one for one in known if len(known) < VALUES_SEARCHED or one[:1] == value[:1]))
    return StressError(f"no word of the model has the {tag} {quoted(value)}", span, near or listing)


def shape_of(word: str) -> str:
    """The word's letters, one for each syllable."""
    return word.partition("[")[0]


def has_readable_tags(word: str) -> bool:
    return bool(_TAGS.fullmatch(word.removeprefix(shape_of(word))))


def tags_of(word: str) -> dict[str, str]:
    pairs = re.findall(r"[\[,]([^=]+)=([^,\]]*)", word)
    return {unquote(tag.strip()): unquote(value.strip().removesuffix(AND_OTHERS)) for tag, value in pairs}


def backwards(word: str) -> str:
    shape = shape_of(word)
    return shape[::-1] + word.removeprefix(shape)


class WordNamer:
    """Gives one name to the items that no condition tells apart."""

    def __init__(self, conditions: Iterable[TagCondition]):
        met: dict[tuple[str, str], list[int]] = {}
        for number, condition in enumerate(conditions):
            for value in condition.values:
                met.setdefault((condition.tag, value), []).append(number)
        alike: dict[tuple[int, ...], list[tuple[str, str]]] = {}
        for pair in sorted(met):
            alike.setdefault(tuple(met[pair]), []).append(pair)
        self.tags = sorted({tag for tag, _ in met})
        self._labels = {
            pair: "=".join(map(_escaped, pairs[0])) + (AND_OTHERS if pairs[1:] else "")
            for pairs in alike.values()
            for pair in pairs
        }

    def suffixes(self, values: Mapping[str, Iterable[str]]) -> Iterator[str]:
        """For each item, what follows its shape, such as `[pos=N]`. `values` has a column for each tag."""
        columns = [map(self._labels.get, zip(repeat(tag), values[tag])) for tag in self.tags]
        for labels in zip(*columns, strict=True):
            yield f"[{','.join(filter(None, labels))}]" if any(labels) else ""


def _escaped(text: str) -> str:
    return re.sub(rf"[%=,\[\]{AND_OTHERS}]", lambda mark: quote(mark[0]), text)
