"""Classes of syllables by their phones and their morphemes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from stressdsl.errors import Span, StressError
from stressdsl.prosody.phones import Part, Phone, Segments
from stressdsl.prosody.syllables import Morpheme, MorphemeKind, StructureTest, Syllable

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
MORPHEME = "morpheme"
# What a family can range over, with the kind of morpheme that each has.
MORPHEME_SETS = {"morphemes": None, "prefixes": "prefix", "roots": "root", "suffixes": "suffix"}


def morpheme_names(morphemes: Iterable[Morpheme], of_set: str = "morphemes") -> list[str]:
    """In alphabetical order, those that belong to one of MORPHEME_SETS."""
    return sorted({one.name for one in morphemes if MORPHEME_SETS[of_set] in (None, one.kind)})


def segments_of(syllable: Syllable, asking: str, span: Span | None = None) -> Segments:
    """Raises StressError if the syllable's word is not transcribed."""
    if syllable.base.segments is None:
        hint = 'Give the word by its spelling in the lexicon, or by a transcription, as in "/pa.tan/".'
        raise StressError(f"`{asking}` needs a word's phones, and this word has only letters", span, hint)
    return syllable.base.segments


def size_of(syllable: Syllable, part: Part | None) -> int:
    """How many phones that part of the syllable has. With no part, the syllable counts once."""
    return 1 if part is None else len(getattr(segments_of(syllable, f"times {part}"), part))


def _listed(names: Collection[str], quote_name: Callable[[str], str]) -> str:
    return "{" + ", ".join(map(quote_name, sorted(names))) + "}"


@dataclass(frozen=True)
class PartSize(StructureTest):
    """`onset >= 2`."""

    reads = "segments"
    part: Part
    comparison: str
    size: int
    span: Span | None = field(default=None, compare=False, repr=False)

    def matches(self, syllable: Syllable) -> bool:
        phones = getattr(syllable.base.segments or segments_of(syllable, self.name, self.span), self.part)
        return bool(COMPARISONS[self.comparison](len(phones), self.size))

    def text(self, quote_name: Callable[[str], str]) -> str:
        return f"{self.part} {self.comparison} {self.size}"


@dataclass(frozen=True)
class PartHas(StructureTest):
    """`coda in {n, lateral}`: the part has one of these phones, or a phone of one of these kinds."""

    reads = "segments"
    part: Part
    listed: frozenset[str]  # phones in IPA, and the names of kinds
    symbols: frozenset[str]  # all that those cover: each is one phone, or several in a row
    properties: frozenset[frozenset[str]]  # a phone is of one of the kinds if it has all of one such set
    span: Span | None = field(default=None, compare=False, repr=False)

    def matches(self, syllable: Syllable) -> bool:
        phones = getattr(syllable.base.segments or segments_of(syllable, self.name, self.span), self.part)
        has_kind = any(wanted <= phone.properties for phone in phones for wanted in self.properties)
        return has_kind or (bool(self.symbols) and self._has_symbol(phones))

    def _has_symbol(self, phones: tuple[Phone, ...]) -> bool:
        symbols = [phone.symbol for phone in phones]
        return any(
            "".join(symbols[start:end]) in self.symbols
            for end in range(len(symbols) + 1)
            for start in range(end)
        )

    def text(self, quote_name: Callable[[str], str]) -> str:
        return f"{self.part} in {_listed(self.listed, quote_name)}"


@dataclass(frozen=True)
class Shaped(StructureTest):
    """`long`, `diphthong` or `closed`."""

    reads = "segments"
    shape: str
    span: Span | None = field(default=None, compare=False, repr=False)

    def matches(self, syllable: Syllable) -> bool:
        return self.shape in segments_of(syllable, self.shape, self.span).shape

    def text(self, quote_name: Callable[[str], str]) -> str:
        return self.shape


@dataclass(frozen=True)
class InKind(StructureTest):
    """`root`, `prefix` or `suffix`."""

    reads = "morpheme"
    kind: MorphemeKind
    span: Span | None = field(default=None, compare=False, repr=False)

    def matches(self, syllable: Syllable) -> bool:
        morpheme = syllable.base.morpheme
        return self.kind == (morpheme.kind if morpheme else "root")

    def text(self, quote_name: Callable[[str], str]) -> str:
        return self.kind


@dataclass(frozen=True)
class InMorpheme(StructureTest):
    """`morpheme in {ADJ}`."""

    reads = "morpheme"
    names: frozenset[str]
    span: Span | None = field(default=None, compare=False, repr=False)

    def matches(self, syllable: Syllable) -> bool:
        return syllable.base.morpheme is not None and syllable.base.morpheme.name in self.names

    def text(self, quote_name: Callable[[str], str]) -> str:
        return f"{MORPHEME} in {_listed(self.names, quote_name)}"
