"""A sample of languages, with what is known of each one's descent and place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from stressdsl.errors import StressError, suggest
from stressdsl.read_summary import ReadSummary


@dataclass(frozen=True)
class Language:
    """`classification` runs from the family down. Without a `value` it is drawn but not counted.

    A language with `other_values` is split equally among all its values.
    """

    id: str
    value: str | None
    classification: tuple[str, ...] = ()
    area: str | None = None
    location: tuple[float, float] | None = None
    """Latitude and longitude, in degrees."""
    other_values: tuple[str | None, ...] = ()

    @property
    def values(self) -> tuple[str | None, ...]:
        return (self.value, *self.other_values)


@dataclass(frozen=True)
class LanguageSample:
    """`values` lists what is counted, attested or not; `aliases` are other names for them, such as codes."""

    languages: tuple[Language, ...]
    values: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)
    summary: ReadSummary | None = field(default=None, compare=False, repr=False)  # how its file was read
    has_only_values: bool = field(default=False, compare=False)  # its data set has no table of languages

    @classmethod
    def of(cls, languages: Iterable[Language]) -> LanguageSample:
        listed = tuple(languages)
        return cls(listed, tuple(dict.fromkeys(v for each in listed for v in each.values if v is not None)))

    @property
    def counts(self) -> dict[str, float]:
        """They are whole numbers unless a language has several values."""
        found: defaultdict[str | None, Fraction] = defaultdict(Fraction)
        for language in self.languages:
            for value in language.values:
                found[value] += Fraction(1, len(language.values))
        return {v: int(found[v]) if found[v].denominator == 1 else float(found[v]) for v in self.values}

    @property
    def depth(self) -> int:
        """The deepest level of classification that divides the languages further; 0 without any."""
        deepest = max((len(language.classification) for language in self.languages), default=0)
        finest = len(genetic_classes(self, deepest))
        return next((d for d in range(1, deepest) if len(genetic_classes(self, d)) == finest), deepest)

    def value_named(self, name: str) -> str:
        if name in self.values:
            return name
        known = {**self.aliases, **{value: value for value in self.values}}
        for alias, value in reversed(known.items()):
            if alias.casefold().replace(" ", "") == name.casefold().replace(" ", ""):
                return value
        hint = suggest(name, known) or f"The values are: {'; '.join(self.values[:20])}."
        raise StressError(f"the sample has no value `{name}`", hint=hint)

    def renamed(self, names: Mapping[str, str]) -> LanguageSample:
        """Count only these values, under new names. Values that share a name are added up."""
        new: dict[str | None, str] = {}
        for given, name in names.items():
            value = self.value_named(given)
            if new.setdefault(value, name) != name:
                raise StressError(f"the value `{value}` is given two names, `{new[value]}` and `{name}`")
        languages = tuple(
            replace(each, value=new.get(each.value), other_values=tuple(map(new.get, each.other_values)))
            for each in self.languages
        )
        aliases = {alias: new[value] for alias, value in self.aliases.items() if value in new}
        aliases |= {value: new[value] for value in self.values if value in new}
        return replace(self, languages=languages, values=tuple(dict.fromkeys(new.values())), aliases=aliases)


def genetic_classes(sample: LanguageSample, depth: int) -> dict[Hashable, list[Language]]:
    """The languages, grouped by their descent to that depth."""
    classes: dict[Hashable, list[Language]] = defaultdict(list)
    for index, language in enumerate(sample.languages):
        # An unclassified language is a class of its own, as an isolate is.
        classes[tuple(filter(None, language.classification[:depth])) or index].append(language)
    return classes
