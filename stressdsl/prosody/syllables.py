"""Syllables as they stand in a candidate, and the classes that describe them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from stressdsl.engine.kernels.layout import STRESS_LEVELS
from stressdsl.errors import Span
from stressdsl.prosody.phones import Segments

UNSTRESSED, PRIMARY, SECONDARY = range(STRESS_LEVELS)

# Each letter that can spell a word, with the features of that syllable.
SyllableTypes = Mapping[str, frozenset[str]]
BASIC_TYPES: SyllableTypes = {"L": frozenset(), "H": frozenset({"heavy"})}


class Role(NamedTuple):
    """What a candidate does with one syllable."""

    stress: int = UNSTRESSED
    depth: int = 0  # how many feet contain it
    opens: int = 0  # how many of those begin here
    closes: int = 0  # and how many end here
    adjunct: bool = False  # in the outer layer of a recursive foot
    moras: int = 0  # 1 if a light syllable surfaces heavy, and -1 if a heavy one surfaces light


MorphemeKind = Literal["prefix", "root", "suffix"]
MORPHEME_KINDS: tuple[MorphemeKind, ...] = ("prefix", "root", "suffix")
# The feature of a syllable that is heavy underneath, where that is hidden. It is spelled as a light one.
UNDERLYINGLY_HEAVY = "underlyingly heavy"


class Morpheme(NamedTuple):
    """One part of a word."""

    name: str
    kind: MorphemeKind
    length: int  # the syllables whose nuclei it holds, which may be none


class WordSyllable(NamedTuple):
    """A syllable as the word has it, before any candidate gives it a role."""

    letter: str  # of its type
    features: frozenset[str]
    segments: Segments | None = None  # None unless the word is transcribed
    morpheme: Morpheme | None = None  # None in a word that is not divided, and so is all root


class Syllable(NamedTuple):
    """A syllable as it stands in a candidate."""

    base: WordSyllable
    role: Role
    numbers: tuple[tuple[str, float], ...] = ()  # of its word, by column, for `times`

    @property
    def features(self) -> frozenset[str]:
        return self.base.features

    @property
    def is_heavy(self) -> bool:
        """On the surface."""
        return self.role.moras > 0 if self.role.moras else "heavy" in self.features

    @property
    def change_of_weight(self) -> int:
        """From its underlying weight to its surface weight."""
        return self.role.moras - (UNDERLYINGLY_HEAVY in self.features)


def weight_change(features: frozenset[str]) -> int:
    """The `moras` of this syllable if it changes weight."""
    return -1 if "heavy" in features else 1


def nearest_letter(features: frozenset[str], types: SyllableTypes) -> str:
    """The letter that has most of these features and no others: a syllable as another file sees it."""
    fitting = (letter for letter, own in types.items() if own <= features)
    return max(fitting, key=lambda letter: (len(types[letter]), "heavy" in types[letter]))


def features_of(types: SyllableTypes) -> list[str]:
    """Every feature that some declared syllable type has."""
    return sorted(frozenset[str]().union(*types.values()))


BUILT_IN_CLASSES: Mapping[str, Callable[[Syllable], bool]] = {
    "stressed": lambda syllable: syllable.role.stress != UNSTRESSED,
    "unstressed": lambda syllable: syllable.role.stress == UNSTRESSED,
    "primary": lambda syllable: syllable.role.stress == PRIMARY,
    "secondary": lambda syllable: syllable.role.stress == SECONDARY,
    "light": lambda syllable: not syllable.is_heavy,
    "lengthened": lambda syllable: syllable.change_of_weight > 0,
    "shortened": lambda syllable: syllable.change_of_weight < 0,
    "footed": lambda syllable: syllable.role.depth > 0,
    "unfooted": lambda syllable: syllable.role.depth == 0,
    "adjunct": lambda syllable: syllable.role.adjunct,
    "any": lambda syllable: True,
}
WEIGHT_CLASSES = frozenset({"lengthened", "shortened"})
FOOT_CLASSES = frozenset({"footed", "unfooted", "adjunct"})


@dataclass(frozen=True)
class Named:
    """A built-in class or a feature of syllable types."""

    name: str

    def matches(self, syllable: Syllable) -> bool:
        if self.name == "heavy":
            return syllable.is_heavy
        test = BUILT_IN_CLASSES.get(self.name)
        if test and self.name not in WEIGHT_CLASSES:
            return test(syllable)
        # A file may have its own feature called `lengthened` or `shortened`.
        return self.name in syllable.features or bool(test and test(syllable))


class StructureTest(ABC):
    """A class of syllables that depends on their phones or their morphemes, and not on the candidate."""

    reads: ClassVar[Literal["segments", "morpheme"]]  # the only field of a `WordSyllable` that it looks at
    span: Span | None

    @abstractmethod
    def matches(self, syllable: Syllable) -> bool: ...

    @abstractmethod
    def text(self, quote_name: Callable[[str], str]) -> str:
        """The test as a `.stress` file has it."""

    @property
    def name(self) -> str:
        return self.text(str)


@dataclass(frozen=True)
class Combined:
    """A class made of others by not, and, or or."""

    operator: Literal["!", "&", "|"]
    operands: tuple[SyllableClass, ...]

    def matches(self, syllable: Syllable) -> bool:
        results = (operand.matches(syllable) for operand in self.operands)
        if self.operator == "&":
            return all(results)
        return any(results) != (self.operator == "!")


SyllableClass = Named | StructureTest | Combined
ANY = Named("any")
STRESSED = Named("stressed")
HEAVY = Named("heavy")


def tests_in(syllable_class: SyllableClass) -> Iterator[Named | StructureTest]:
    """The simple classes that a class is built from."""
    if isinstance(syllable_class, Combined):
        for operand in syllable_class.operands:
            yield from tests_in(operand)
    else:
        yield syllable_class
