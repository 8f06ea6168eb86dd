"""A word: its syllables and its tags. This is the only module that reads or builds a word's name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote, unquote

from stressdsl import limits
from stressdsl.errors import Span, StressError
from stressdsl.prosody.syllables import SyllableTypes, WordSyllable

ITEM = "item"  # the tag that every spelled word has
_AND_OTHERS = "…"  # after a value that stands for several
_TAGS = re.compile(r"(\[[^=,\[\]]+=[^=,\[\]]*(,[^=,\[\]]+=[^=,\[\]]*)*\])?")


class Tag(NamedTuple):
    """Something that a lexicon says of a word, such as its part of speech."""

    name: str
    value: str
    and_others: bool = False  # it stands for all the values that meet the same conditions

    def __str__(self) -> str:
        return f"{_escaped(self.name)}={_escaped(self.value)}{_AND_OTHERS if self.and_others else ''}"


@dataclass(frozen=True)
class Word:
    """An input to the grammar. The input of a listed tableau has only a name."""

    name: str  # as it is printed: `LLH[pos=N]`
    syllables: tuple[WordSyllable, ...] = ()
    tags: tuple[Tag, ...] = ()

    @classmethod
    def of(cls, syllables: Iterable[WordSyllable], tags: Iterable[Tag] = ()) -> Word:
        """The word with these parts, under its usual name."""
        word = cls("", tuple(syllables), tuple(tags))
        labels = f"[{','.join(map(str, word.tags))}]" if word.tags else ""
        return replace(word, name=word.shape + labels)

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

    def backwards(self) -> Word:
        """Its mirror image."""
        return Word.of(reversed(self.syllables), self.tags)


def is_in_letters(text: str, types: SyllableTypes) -> bool:
    """Whether the text spells a word by its syllable types, and so is not an item's own spelling."""
    return set(text.partition("[")[0]) <= set(types)


def read_word(text: str, types: SyllableTypes, span: Span | None = None) -> Word:
    """The word that declared letters spell, whatever case they were typed in, with any tags."""
    typed, bracket, rest = text.partition("[")
    labels = bracket + rest
    if not _TAGS.fullmatch(labels):
        raise StressError(f"the tags of `{text}` cannot be read", span, "For example: LLH[pos=N,suffix=ic]")
    letters = "".join(letter if letter in types else letter.swapcase() for letter in typed.replace(" ", ""))
    if not letters or set(letters) - set(types):
        raise StressError(
            f"`{text}` is not a word: a word has one letter per syllable, out of {', '.join(types)}",
            span,
            "For example, LLH. Declare other letters with `syllable`.",
        )
    if len(letters) > limits.SYLLABLES:
        raise StressError(f"a word may have at most {limits.SYLLABLES} syllables, not {len(letters):,}", span)
    tags = [_read_tag(*pair) for pair in re.findall(r"[\[,]([^=]+)=([^,\]]*)", labels)]
    return replace(Word.of_letters(letters, types, tags), name=letters + labels)


def _read_tag(name: str, value: str) -> Tag:
    value = value.strip()
    return Tag(unquote(name.strip()), unquote(value.removesuffix(_AND_OTHERS)), value.endswith(_AND_OTHERS))


def _escaped(text: str) -> str:
    return re.sub(rf"[%=,\[\]{_AND_OTHERS}]", lambda mark: quote(mark[0]), text)
