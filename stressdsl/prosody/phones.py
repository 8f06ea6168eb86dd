"""Phones, the parts of a syllable, and what a user states about a language's sounds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

HEAVY_IF = ("long", "diphthong", "closed")  # what can make a transcribed syllable heavy
Part = Literal["onset", "nucleus", "coda"]
PARTS: tuple[Part, ...] = ("onset", "nucleus", "coda")
ALPHABETS = ("arpabet", "xsampa")  # that are bundled, besides the IPA
StressNotation = Literal["digits", "from left", "from right", "marks", "accents", "none"]
ALL, DOUBLED = "all", "doubled"  # in a list of diphthongs


class Phone(NamedTuple):
    """One sound, in the International Phonetic Alphabet (IPA), without its stress or tone."""

    symbol: str
    properties: frozenset[str]  # such as `vowel`, `long`, `nasal` or `voiceless`


class Segments(NamedTuple):
    """The phones of one syllable. A long consonant between vowels is in a coda and in the next onset."""

    onset: tuple[Phone, ...]
    nucleus: tuple[Phone, ...]
    coda: tuple[Phone, ...]
    shape: frozenset[str]  # those of HEAVY_IF that it is
    shares_coda: bool = False  # its coda is the first half of the next syllable's long consonant

    @property
    def phones(self) -> tuple[Phone, ...]:
        """Those that a transcription writes in this syllable."""
        return self.onset + self.nucleus + (() if self.shares_coda else self.coda)

    def __str__(self) -> str:
        return "".join(phone.symbol for phone in self.phones)


@dataclass(frozen=True)
class Phonotactics:
    """What the user states of the language and of its transcription. Each field is a setting of `table`."""

    diphthongs: frozenset[str] | None = None  # vowel sequences that are one nucleus; None if not stated
    onsets: frozenset[str] = frozenset()  # clusters that begin a syllable
    glides: frozenset[str] = frozenset()  # letters that are non-syllabic vowels
    long: frozenset[str] = frozenset()  # vowels that are long without a mark
    # The table's own symbols, each with its IPA. A name alone stands for a whole alphabet, such as `xsampa`.
    phones: tuple[tuple[str, str] | str, ...] = ()
