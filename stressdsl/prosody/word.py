"""A word: its syllables, morphemes and tags. This is the only module that reads or builds a word's name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, unquote

from stressdsl import limits
from stressdsl.errors import Span, StressError, blaming
from stressdsl.phrases import in_words
from stressdsl.prosody.syllables import Morpheme, SyllableTypes, WordSyllable

ITEM = "item"  # the tag that every spelled word has
_AND_OTHERS = "…"  # after a value that stands for several
# Tags that say how a word is built, where its name does not show that.
MORPHEMES, ROOT, WEIGHTS = "morphemes", "root", "weights"
BOUNDARIES = re.compile("[-+=]")
_TRANSCRIBED = re.compile(rf"([^/\[]*?) */([^/\[]+)/({_AND_OTHERS}?)(\[.*)?")
_NOT_IN_TAGS, _NOT_IN_SPELLINGS = re.compile(rf"[%=,\[\]{_AND_OTHERS}]"), re.compile(r"[%/\[]")
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_TAGS = re.compile(r"(\[[^=,\[\]]+=[^=,\[\]]*(,[^=,\[\]]+=[^=,\[\]]*)*\])?")


class Tag(NamedTuple):
    """Something that a lexicon says of a word, such as its part of speech."""

    name: str
    value: str
    and_others: bool = False  # it stands for all the values that meet the same conditions

    def __str__(self) -> str:
        return f"{_escaped(self.name)}={_escaped(self.value)}{_AND_OTHERS if self.and_others else ''}"


@dataclass(slots=True)  # never changed, but a frozen class is slow to make
class Word:
    """An input to the grammar. The input of a listed tableau has only a name."""

    name: str  # as it is printed: `LLH[pos=N]`, `LL-L` or `cats /kæt-s/`
    syllables: tuple[WordSyllable, ...] = ()
    tags: tuple[Tag, ...] = ()
    morphemes: tuple[Morpheme, ...] = ()  # none if it is not divided
    counts_as: str = field(
        default="", compare=False
    )  # for an item of a lexicon, the name of the model's word

    @classmethod
    def of(
        cls, syllables: Iterable[WordSyllable], tags: Iterable[Tag] = (), morphemes: tuple[Morpheme, ...] = ()
    ) -> Word:
        """The word with these parts, named by its letters."""
        syllables, tags = tuple(syllables), tuple(tags)
        shape = "".join([syllable.letter for syllable in syllables])
        return cls(
            ("-".join(letters_of(shape, morphemes)) if morphemes else shape) + _labels(tags),
            syllables,
            tags,
            morphemes,
        )

    @classmethod
    def transcribed(
        cls,
        spelling: str,
        transcription: str,
        syllables: tuple[WordSyllable, ...],
        tags: tuple[Tag, ...] = (),
        morphemes: tuple[Morpheme, ...] = (),
        and_others: bool = False,
    ) -> Word:
        """The word with these parts, named by its spelling and its transcription."""
        name = (
            f"{_escaped(spelling, _NOT_IN_SPELLINGS)} /{transcription}/" if spelling else f"/{transcription}/"
        )
        return cls(name + (_AND_OTHERS if and_others else "") + _labels(tags), syllables, tags, morphemes)

    @classmethod
    def of_letters(cls, letters: str, types: SyllableTypes, tags: Iterable[Tag] = ()) -> Word:
        return cls.of((WordSyllable(letter, types[letter]) for letter in letters), tags)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    @property
    def length(self) -> int:
        """In syllables."""
        return len(self.syllables)

    @property
    def shape(self) -> str:
        """The letter of each syllable's type, as in `LLH`."""
        return "".join(syllable.letter for syllable in self.syllables)

    @property
    def tag_values(self) -> Mapping[str, str]:
        return {tag.name: tag.value for tag in self.tags}

    @property
    def numbers(self) -> tuple[tuple[str, float], ...]:
        """The tags whose values are numbers."""
        return _numbers(self.tags) if self.tags else ()

    @property
    def is_transcribed(self) -> bool:
        return bool(self.syllables) and self.syllables[0].segments is not None

    @property
    def listed_as(self) -> tuple[str, ...]:
        """The names under which a list of forms may have it, best first. A shape covers all its words."""
        return self.name, self.counts_as, self.shape

    def backwards(self) -> Word:
        """Its mirror image."""
        mirrored = Word.of(reversed(self.syllables), self.tags, self.morphemes[::-1])
        return replace(mirrored, name=f"{self.name} backwards") if self.is_transcribed else mirrored


class TranscribedName(NamedTuple):
    """The parts of a name such as `cats /kæt-s/[pos=N]`."""

    spelling: str
    transcription: str
    and_others: bool
    tags: tuple[Tag, ...]


def transcribed_name(text: str, span: Span | None = None) -> TranscribedName | None:
    """None if the text has no transcription between slashes."""
    if not (found := _TRANSCRIBED.fullmatch(text)):
        return None
    return TranscribedName(
        unquote(found[1]), found[2], bool(found[3]), _read_tags(found[4] or "", text, span)
    )


def is_in_letters(text: str, types: Iterable[str]) -> bool:
    """Whether the text spells a word by its syllable types, and so is not an item's own spelling."""
    return set(BOUNDARIES.sub("", text.partition("[")[0])) <= set(types)


def read_word(text: str, types: SyllableTypes, span: Span | None = None) -> Word:
    """The word that declared letters spell, in whatever case, with any boundaries and tags."""
    typed, bracket, rest = text.partition("[")
    tags = _read_tags(bracket + rest, text, span)
    parts = [
        "".join(letter if letter in types else letter.swapcase() for letter in part.replace(" ", ""))
        for part in BOUNDARIES.split(typed)
    ]
    letters = "".join(parts)
    if not letters or set(letters) - set(types):
        raise StressError(
            f"`{text}` is not a word: each syllable must be written as {in_words(list(types), 'or')}",
            span,
            "For example, LLH is two light syllables and a heavy one. Declare other letters with `syllable`.",
        )
    if len(letters) > limits.SYLLABLES:
        raise StressError(f"a word may have at most {limits.SYLLABLES} syllables, not {len(letters):,}", span)
    with blaming(span):
        morphemes = tagged_morphemes(parts, list(map(len, parts)), tags)
    syllables = in_morphemes([WordSyllable(letter, types[letter]) for letter in letters], morphemes)
    return Word("-".join(parts) + bracket + rest, syllables, tags, morphemes)


def letters_of(shape: str, morphemes: Iterable[Morpheme]) -> list[str]:
    """The letters of each morpheme."""
    letters = iter(shape)
    return ["".join(islice(letters, one.length)) for one in morphemes]


def morphemes_of(names: Sequence[str], lengths: Sequence[int], root: int) -> tuple[Morpheme, ...]:
    """Those before the root are prefixes, and those after it suffixes."""
    return tuple(
        Morpheme(name, "prefix" if place < root else "root" if place == root else "suffix", length)
        for place, (name, length) in enumerate(zip(names, lengths, strict=True))
    )


def place_of_root(named: str, *namings: Sequence[str]) -> int | None:
    """Of the morpheme with that name, or with that number from 1."""
    for names in namings:
        if named in names:
            return names.index(named)
    return int(named) - 1 if named in map(str, range(1, len(namings[0]) + 1)) else None


def tagged_morphemes(
    written: Sequence[str], lengths: Sequence[int], tags: Iterable[Tag]
) -> tuple[Morpheme, ...]:
    """A typed word's morphemes. They are known as they are `written`, and the first is the root, unless
    the tags `morphemes` and `root` say otherwise."""
    values = {tag.name: tag.value for tag in tags}
    if len(written) == 1:
        return morphemes_of([values[MORPHEMES]], lengths, 0) if MORPHEMES in values else ()
    names = values[MORPHEMES].split("-") if MORPHEMES in values else written
    if len(names) != len(written):
        raise StressError(f"this word has {len(written)} morphemes, but `{MORPHEMES}` names {len(names)}")
    root = place_of_root(values.get(ROOT, "1"), names, written) if ROOT in values else 0
    if root is None:
        raise StressError(
            f"this word has no morpheme `{values[ROOT]}` to be its root",
            hint="Give the root's position, where 1 is the first morpheme.",
        )
    return morphemes_of(names, lengths, root)


def morpheme_tags(morphemes: Sequence[Morpheme], written: Sequence[str]) -> tuple[Tag, ...]:
    """Those from which `tagged_morphemes` gives these morphemes back."""
    names, root = [one.name for one in morphemes], [one.kind for one in morphemes].index("root")
    tags = [Tag(MORPHEMES, "-".join(names))] if names != list(written) or len(names) == 1 else []
    is_named = names.count(names[root]) == 1
    return (*tags, Tag(ROOT, names[root] if is_named else str(root + 1))) if root else tuple(tags)


def in_morphemes(
    syllables: Sequence[WordSyllable], morphemes: Sequence[Morpheme]
) -> tuple[WordSyllable, ...]:
    """The syllables, each with its morpheme."""
    if not morphemes:
        return tuple(syllables)
    owners = [one for one in morphemes for _ in range(one.length)]
    return tuple(one._replace(morpheme=owner) for one, owner in zip(syllables, owners, strict=True))


@lru_cache(100_000)
def _labels(tags: tuple[Tag, ...]) -> str:
    return f"[{','.join(map(str, tags))}]" if tags else ""


@lru_cache(100_000)
def _numbers(tags: tuple[Tag, ...]) -> tuple[tuple[str, float], ...]:
    return tuple((name, float(value)) for name, value, _ in tags if _NUMBER.fullmatch(value))


def _read_tags(labels: str, text: str, span: Span | None) -> tuple[Tag, ...]:
    if not _TAGS.fullmatch(labels):
        raise StressError(f"the tags of `{text}` cannot be read", span, "For example: LLH[pos=N,suffix=ic]")
    return tuple(_read_tag(*pair) for pair in re.findall(r"[\[,]([^=]+)=([^,\]]*)", labels))


def _read_tag(name: str, value: str) -> Tag:
    value = value.strip()
    return Tag(unquote(name.strip()), unquote(value.removesuffix(_AND_OTHERS)), value.endswith(_AND_OTHERS))


def _escaped(text: str, special: re.Pattern[str] = _NOT_IN_TAGS) -> str:
    return special.sub(lambda mark: quote(mark[0], safe=""), text) if special.search(text) else text
