"""The records of real languages, the works that are cited, and the catalogue of the library's patterns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from stressdsl.errors import StressError
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.patterns.grouping import in_groups
from stressdsl.prosody.patterns.recipes import Forms, Recipe
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import nearest_letter
from stressdsl.prosody.word import Word


@dataclass(frozen=True)
class Citation:
    """A work that a file's constraints, patterns or counts are taken from."""

    name: str
    title: str
    authors: str | None = None
    year: int | None = None
    published: str | None = None  # the journal, publisher or site

    def __str__(self) -> str:
        parts = (self.authors, self.year, self.title, self.published)
        return " ".join(f"{str(part).removesuffix('.')}." for part in parts if part)


@dataclass(frozen=True)
class AttestedLanguage:
    """A real language, and the pattern that it is reported to have."""

    name: str
    pattern: str
    family: str | None = None  # None for an isolate, and where the family is not known
    code: str | None = None  # in Ethnologue
    sources: tuple[Citation, ...] = ()
    main_stress_only: bool = False  # its secondary stress was not reported
    note: str | None = None

    def compared(self, form: str) -> str:
        """The part of a form that can be checked against this language."""
        return main_stress(form) if self.main_stress_only else form


def main_stress(form: str) -> str:
    """The form without its secondary stresses."""
    return form.replace("2", "0")


@dataclass(frozen=True, eq=False)
class KnownPattern:
    """A pattern of the bundled library."""

    name: str
    library: str  # the file to `use`
    recipe: Recipe
    surveys: tuple[str, ...]  # the `counts` that have a language for it
    languages: tuple[AttestedLanguage, ...]
    description: str  # the comment above it
    rule: str  # its declaration

    @property
    def sources(self) -> tuple[str, ...]:
        """What shows that it is attested: the surveys that count it, or else its languages."""
        return self.surveys or tuple(language.name for language in self.languages)

    def forms(self, word: Word, space: StressSpace, *, complete: bool = False) -> Forms:
        """Its stresses, as that space hears them. Empty if the pattern says nothing of the word.

        With `complete`, its rule also stresses the words that its languages lack.
        """
        recipe = self.recipe.completed if complete else self.recipe
        return _heard(recipe, space, self.respelled(word))

    def respelled(self, word: Word) -> Word:
        """The word in the syllable types of its own file."""
        types = self.recipe.space.types
        letters = "".join(nearest_letter(syllable.features, types) for syllable in word.syllables)
        return Word.of_letters(letters, types)

    def rule_in_groups(self, words: Sequence[Word], space: StressSpace) -> Iterator[tuple[list[int], Forms]]:
        """The complete `forms` of many words, which are `respelled`: each with the places of some words."""
        return in_groups(self.recipe.completed, words, partial(_heard, self.recipe.completed, space))


def _heard(recipe: Recipe, space: StressSpace, word: Word) -> Forms:
    try:
        forms = recipe.forms(word)
    except StressError:  # a ranking ties on this word, or it has too many variants
        return {}
    heard: dict[str, float] = defaultdict(float)
    for form, share in forms.items():
        stresses = stresses_of(form)
        heard[space.gen.heard(stresses) if space.gen.one_primary else stresses.replace("2", "1")] += share
    return dict(heard)


Catalogue = Sequence[KnownPattern]


def matcher(catalogue: Catalogue, space: StressSpace) -> Callable[[Mapping[str, str]], Catalogue]:
    """A function that finds the patterns which give each of some words its form and no other."""
    given = cache(lambda pattern, word: tuple(pattern.forms(space.word(word), space)))

    def matches(forms: Mapping[str, str]) -> Catalogue:
        found = catalogue
        for word in sorted(forms, key=lambda word: -len(forms[word])):  # long words rule most patterns out
            found = [one for one in found if given(one, word) == (stresses_of(forms[word]),)]
            if not found:
                break
        return found

    return matches
