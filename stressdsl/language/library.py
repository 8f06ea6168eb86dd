"""The patterns of the bundled library, for naming a language that is known only by its forms."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from stressdsl.bundled import bundled
from stressdsl.errors import StressError
from stressdsl.language.modules import link, read_source
from stressdsl.language.resolver import Resolver
from stressdsl.language.scopes import Declared, select
from stressdsl.language.sweeps import parsed_overrides
from stressdsl.language.syntax import parse
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.patterns import Forms, Recipe
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import nearest_letter
from stressdsl.prosody.tags import shape_of


@dataclass(frozen=True, eq=False)
class LibraryPattern:
    name: str
    library: str
    recipe: Recipe
    sources: tuple[str, ...]  # the surveys that count it, or its own name if it is a language

    def forms(self, word: str, space: StressSpace) -> Forms:
        """Its stresses, as that space hears them. Empty if the pattern says nothing of the word."""
        own = self.recipe.space
        if not isinstance(own, StressSpace):
            return {}
        letters = "".join(nearest_letter(space.types[letter], own.types) for letter in shape_of(word))
        try:
            forms = self.recipe.forms(letters)
        except StressError:  # a ranking that ties on this word
            return {}
        heard: dict[str, float] = defaultdict(float)
        for form, share in forms.items():
            stresses = stresses_of(form)
            heard[space.gen.heard(stresses) if space.gen.one_primary else stresses.replace("2", "1")] += share
        return dict(heard)


@cache
def library_patterns() -> list[LibraryPattern]:
    """Schematic patterns come first. A file whose name ends in `languages` holds real ones."""
    found: list[tuple[str, Declared, Resolver]] = []
    surveys: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, path in bundled("grammars").items():
        source = read_source(path)
        if re.search(r"(?m)^(pattern|counts) ", source.text):
            resolver = Resolver(link(parse(source), path.parent, path), parsed_overrides({"con": "{}"}))
            found += [(name, declared, resolver) for declared in resolver.scope.single("pattern")]
            for counts in resolver.scope.own["counts"].values():
                for key, count in counts.body.entries("{ Initial: 92 }"):
                    members = select("pattern", key)
                    if len(members) == 1 and count.number("a count"):
                        surveys[members[0].library, members[0].name].append(counts.name)
    found.sort(key=lambda entry: (entry[0].endswith("languages"), not surveys[entry[0], entry[1].name]))
    return [
        LibraryPattern(
            declared.name,
            file,
            resolver.patterns.recipe(declared),
            (declared.name,) if file.endswith("languages") else tuple(surveys[file, declared.name]),
        )
        for file, declared, resolver in found
    ]


def library_matcher(space: StressSpace) -> Callable[[Mapping[str, str]], list[LibraryPattern]]:
    """A function that finds the patterns which give each of some words its form and no other."""
    given = cache(lambda pattern, shape: tuple(pattern.forms(shape, space)))

    def matches(forms: Mapping[str, str]) -> list[LibraryPattern]:
        found = library_patterns()
        for word in sorted(forms, key=lambda word: -len(forms[word])):  # long words rule most patterns out
            found = found and [
                one for one in found if given(one, shape_of(word)) == (stresses_of(forms[word]),)
            ]
        return found

    return matches
