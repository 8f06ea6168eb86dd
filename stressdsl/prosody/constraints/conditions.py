"""The conditions that constraints put on words' tags.

A word of the model stands for all the items of a lexicon that have its shape and meet the same conditions.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from stressdsl.errors import Span, StressError, suggest
from stressdsl.phrases import quoted, some
from stressdsl.prosody.structure import MORPHEME
from stressdsl.prosody.syllables import Morpheme
from stressdsl.prosody.word import Tag, Word

VALUES_SEARCHED = 5_000  # for one that is spelled alike


@dataclass(frozen=True)
class TagCondition:
    """`when pos = N`, `when pos != V` or `when item in {...}`. `morpheme` tests any of a word's morphemes."""

    tag: str
    values: frozenset[str]
    span: Span | None = field(default=None, compare=False, repr=False)
    is_negated: bool = False

    def holds(self, word: Word) -> bool:
        for tag in word.tags:
            if tag.name == self.tag:
                return (tag.value in self.values) != self.is_negated
        return self.holds_of(word.morphemes if self.tag == MORPHEME else ())

    def holds_of(self, morphemes: Iterable[Morpheme]) -> bool:
        return any(one.name in self.values for one in morphemes) != self.is_negated

    def text(self, quote_name: Callable[[str], str]) -> str:
        values, is_single = ", ".join(map(quote_name, sorted(self.values))), len(self.values) == 1
        sign = "!=" if self.is_negated else "=" if is_single else "in"
        return f"{quote_name(self.tag)} {sign} " + (values if is_single else f"{{{values}}}")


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

    def tag(self, name: str, value: str) -> Tag | None:
        """What is left of a tag. None if no condition mentions its value."""
        return self._merged.get((name, value))
