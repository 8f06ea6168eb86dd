"""Finds real languages in the library, by name, code or family."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from stressdsl.errors import StressError, suggest
from stressdsl.model.catalogue import AttestedLanguage, Catalogue, Citation, KnownPattern
from stressdsl.result import Record, Result, Tables, attributes


@dataclass(frozen=True)
class FoundLanguage:
    """A language's record, with where its pattern is and what that pattern does."""

    language: AttestedLanguage
    library: str  # the file to `use`
    description: str  # the comment above the pattern
    rule: str  # the pattern's declaration

    @property
    def record(self) -> Record:
        """All of it in one row, with each source by its name."""
        own = attributes(self.language, "name", "family", "code", "pattern", "main_stress_only", "note")
        sources = [source.name for source in self.language.sources]
        return own | {"sources": sources} | attributes(self, "library", "description", "rule")


@dataclass(frozen=True)
class FoundLanguages(Result):
    """The library's languages that a search found, with any of just that name first."""

    found: tuple[FoundLanguage, ...]

    @property
    def languages(self) -> tuple[AttestedLanguage, ...]:
        return tuple(one.language for one in self.found)

    @property
    def citations(self) -> tuple[Citation, ...]:
        """The works that report them."""
        return tuple(dict.fromkeys(source for language in self.languages for source in language.sources))

    def _citations(self) -> list[Record]:
        return [attributes(one, "name", "authors", "year", "title", "published") for one in self.citations]

    def to_json(self) -> Record:
        return {"languages": [one.record for one in self.found], "sources": self._citations()}

    def tables(self) -> Tables:
        return {
            "languages": lambda: (
                one.record | {"sources": ", ".join(one.record["sources"])} for one in self.found
            ),
            "sources": self._citations,
        }


def _words(text: str | None) -> list[str]:
    """In lower case, without accents or apostrophes, so that `Pirahã` and `piraha` are alike."""
    letters = (one for one in unicodedata.normalize("NFKD", text or "") if not unicodedata.combining(one))
    return re.findall(r"\w+", re.sub("['’ʻ?]", "", "".join(letters).casefold()))


def _has_all(text: str | None, wanted: list[str]) -> bool:
    """Words may come in any order, since sources write both `Cairene Arabic` and `Arabic, Cairene`."""
    own = "".join(_words(text))
    return all(word in own for word in wanted)


def _is_called(language: AttestedLanguage, wanted: list[str]) -> bool:
    """Its pattern's name counts too, so that a name in any output can be looked up."""
    whole = "".join(wanted)
    return _has_all(language.name, wanted) or whole in (*_words(language.code), language.pattern.casefold())


def find_languages(catalogue: Catalogue, name: str = "", family: str = "") -> FoundLanguages:
    """Those with this in their name, or with this code or pattern, and in this family.

    Raises StressError if there is none.
    """
    every = [(pattern, language) for pattern in catalogue for language in pattern.languages]
    wanted, wanted_family = _words(name), _words(family)
    of_family = [entry for entry in every if _has_all(entry[1].family, wanted_family)]
    if not of_family or (family.strip() and not wanted_family):
        families = {language.family for _, language in every if language.family}
        raise StressError(f"the library has no family `{family}`", hint=suggest(family, sorted(families)))
    found = [entry for entry in of_family if _is_called(entry[1], wanted)]
    if not found or (name.strip() and not wanted):
        where = f" in the family `{family}`" if wanted_family else ""
        hint = suggest(name, [language.name for _, language in of_family])
        raise StressError(
            f"the library has no language `{name}`{where}",
            hint=hint or "Try a part of the name, or another name for the language.",
        )

    def order(entry: tuple[KnownPattern, AttestedLanguage]) -> tuple[bool, bool, list[str]]:
        own = entry[1].name
        return sorted(_words(own)) != sorted(wanted), not _has_all(own, wanted), _words(own)

    return FoundLanguages(
        tuple(
            FoundLanguage(language, pattern.library, pattern.description, pattern.rule)
            for pattern, language in sorted(found, key=order)
        )
    )
