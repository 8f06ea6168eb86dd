"""The catalogue of known patterns, for naming a language that is known only by its forms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from stressdsl.errors import StressError
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.patterns.recipes import Forms, Recipe
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import nearest_letter
from stressdsl.prosody.word import Word


@dataclass(frozen=True, eq=False)
class KnownPattern:
    """A pattern of the bundled library."""

    name: str
    library: str  # the file to `use`
    recipe: Recipe
    sources: tuple[str, ...]  # the surveys that count it, or its own name if it is a language

    def forms(self, word: Word, space: StressSpace) -> Forms:
        """Its stresses, as that space hears them. Empty if the pattern says nothing of the word."""
        types = self.recipe.space.types
        letters = "".join(nearest_letter(syllable.features, types) for syllable in word.syllables)
        try:
            forms = self.recipe.forms(Word.of_letters(letters, types))
        except StressError:  # a ranking that ties on this word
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
