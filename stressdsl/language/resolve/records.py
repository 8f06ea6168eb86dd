"""Resolves the records of languages, and the works that are cited."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property

from stressdsl.errors import StressError, map_all
from stressdsl.language.resolve.scopes import Declared, Scope, select
from stressdsl.language.resolve.values import Value, settings_of
from stressdsl.model.catalogue import AttestedLanguage, Citation
from stressdsl.model.records import RECORD_SETTINGS

LATEST_YEAR = 9999


def _settings(declared: Declared, needed: str, example: str) -> dict[str, Value]:
    settings = settings_of([declared.body], RECORD_SETTINGS[declared.form], declared.form)
    if needed not in settings:
        message = f"the {declared.form} `{declared.name}` needs a `{needed}`"
        raise StressError(message, declared.span, f"For example: {needed} = {example}")
    return settings


def _texts(settings: Mapping[str, Value], *keys: str) -> list[str | None]:
    return [settings[key].word("some text in quotes") or None if key in settings else None for key in keys]


def _one_pattern(value: Value) -> Declared:
    found = select("pattern", value)
    if len(found) != 1:
        raise value.error(f"this names {len(found)} patterns, but a language has only one")
    return found[0]


def uncompleted(pattern: Declared) -> Declared:
    """`complete(P)` has the languages of P, and is counted in its place."""
    while pattern.form == "complete":
        pattern = pattern.members[0]
    return pattern


def _distinct_names(declared: Collection[Declared]) -> dict[Declared, str]:
    """Namesakes from different files are told apart by the file's name."""
    times = Counter(one.name for one in declared)
    return {
        one: f"{one.library}.{one.name}" if times[one.name] > 1 and one.library else one.name
        for one in declared
    }


class Records:
    """The languages and sources of a file and of its libraries."""

    def __init__(self, scope: Scope):
        self._scopes = (*scope.libraries, scope)

    @cached_property
    def _citations(self) -> dict[Declared, Citation]:
        """Files that cite the same work share one citation."""
        declared = [one for scope in self._scopes for one in scope.own["source"].values()]
        read = dict(zip(declared, map_all(self._citation, declared), strict=True))
        firsts: dict[Citation, Declared] = {}
        for one, citation in read.items():
            firsts.setdefault(citation, one)
        names = _distinct_names(firsts.values())
        return {one: replace(citation, name=names[firsts[citation]]) for one, citation in read.items()}

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(self._citations.values()))

    def _citation(self, declared: Declared) -> Citation:
        settings = _settings(declared, "title", '"Metrical stress theory"')
        title, authors, published = _texts(settings, "title", "authors", "published")
        if not title:
            raise settings["title"].error("a title cannot be empty")
        year = settings["year"].integer("a year", 1, LATEST_YEAR) if "year" in settings else None
        return Citation(declared.name, title, authors, year, published)

    def _cited(self, named: Value) -> Citation:
        declared = named.scope.find("source", named.word("the name of a `source`"), named.span)
        if declared is None:
            raise named.scope.unknown("source", named.dereference())
        return self._citations[declared]

    def _language(self, declared: Declared) -> tuple[Declared, AttestedLanguage]:
        settings = _settings(declared, "pattern", "Penultimate")
        pattern = _one_pattern(settings["pattern"])
        family, code, note = _texts(settings, "family", "code", "note")
        sources = tuple(map(self._cited, settings["source"].items())) if "source" in settings else ()
        meanings = RECORD_SETTINGS["language"]["secondary"].kind.meanings
        unreported = "secondary" in settings and bool(meanings[settings["secondary"].choice(meanings)])
        return uncompleted(pattern), AttestedLanguage(
            declared.name, pattern.name, family, code, sources, unreported, note
        )

    @cached_property
    def _by_pattern(self) -> dict[Declared, dict[Declared, AttestedLanguage]]:
        found: dict[Declared, dict[Declared, AttestedLanguage]] = defaultdict(dict)
        declared = [one for scope in self._scopes for one in scope.own["language"].values()]
        for one, (pattern, language) in zip(declared, map_all(self._language, declared), strict=True):
            found[pattern][one] = language
        return dict(found)

    def check(self) -> None:
        """Raises the mistakes of every record."""
        _ = self._citations, self._by_pattern

    def of(self, pattern: Declared) -> Mapping[Declared, AttestedLanguage]:
        """The languages that have this pattern, by their declarations."""
        return self._by_pattern.get(uncompleted(pattern), {})

    def taking_part(
        self, patterns: Mapping[Declared, str], counted_under: Mapping[Declared, str]
    ) -> tuple[AttestedLanguage, ...]:
        """The languages of these named patterns, and those that a study counts under one of their names."""
        names = {one: name for pattern, name in reversed([*patterns.items()]) for one in self.of(pattern)}
        names |= counted_under
        languages = {
            one: language
            for own in self._by_pattern.values()
            for one, language in own.items()
            if one in names
        }
        return tuple(
            replace(languages[one], name=name, pattern=names[one])
            for one, name in _distinct_names(languages).items()
        )
