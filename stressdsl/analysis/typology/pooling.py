"""The listed languages of several theories, named once and held against each theory's patterns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stressdsl.analysis.typology.agreement import Overt, OvertTable
from stressdsl.analysis.typology.languages import FactorialLanguage, Witness
from stressdsl.analysis.typology.listing import Listing
from stressdsl.analysis.typology.overgeneration import NearPattern, overgenerated
from stressdsl.analysis.typology.scores import PatternVerdicts, note_verdict
from stressdsl.analysis.typology.targets import Target, TargetKey, languages_by_pattern, leading
from stressdsl.analysis.typology.winners import Winner


class Pool:
    """Languages that sound the same share a name."""

    def __init__(self, words: Sequence[str], listings: Sequence[Listing]):
        self._words, self._witnesses = words, dict[tuple[Winner, ...], list[Witness]]()
        for listing in listings:
            for winners, witnesses in listing.languages.items():
                self._witnesses.setdefault(winners, []).extend(witnesses)
        self._overt = {winners: tuple(one.forms for one in winners) for winners in self._witnesses}
        in_order = sorted(set(self._overt.values()))
        self._names = {overt: f"Language{number}" for number, overt in enumerate(in_order, 1)}

    def languages(self, targets: Sequence[Target]) -> tuple[FactorialLanguage, ...]:
        """Each with the names of the targets that it has."""
        table = OvertTable(self._words, list(self._names))
        patterns: dict[Overt, dict[str, None]] = {}
        for target in targets:
            for place in table.agreeing(target):
                patterns.setdefault(table.languages[place], {})[target.pattern.name] = None
        in_order = sorted(self._overt.items(), key=lambda entry: (entry[1], [one.parses for one in entry[0]]))
        return tuple(
            FactorialLanguage(
                self._names[overt],
                dict(zip(self._words, winners, strict=True)),
                tuple(self._witnesses[winners]),
                tuple(patterns.get(overt, ())),
            )
            for winners, overt in in_order
        )

    def _by_overt(self, listings: Sequence[Listing]) -> dict[Overt, list[Witness]]:
        found: dict[Overt, list[Witness]] = {}
        for listing in listings:
            for winners, witnesses in listing.languages.items():
                found.setdefault(self._overt[winners], []).extend(witnesses)
        return found

    def verdicts(self, listing: Listing, targets: Sequence[Target]) -> PatternVerdicts:
        by_overt = self._by_overt([listing])
        table = OvertTable(self._words, list(by_overt))
        agreeing = {target: table.agreeing(target) for target in targets}
        gives: dict[TargetKey, bool | None] = {}
        for target, places in agreeing.items():
            note_verdict(gives, target, bool(len(places)))
        if not listing.grammar_count:
            return PatternVerdicts(gives)
        shares, patterns = {}, leading(targets)
        for name in languages_by_pattern(targets):
            witnesses = (one for at in agreeing[patterns[name]] for one in by_overt[table.languages[at]])
            counts = [1 if one.member else one.ranking_count for one in witnesses]
            if None in counts:
                return PatternVerdicts(gives)
            shares[name] = sum(filter(None, counts)) / listing.grammar_count
        return PatternVerdicts(gives, shares)

    def overgenerated(
        self, listings: Sequence[Listing], targets: Sequence[Sequence[Target]]
    ) -> tuple[int, tuple[NearPattern, ...]]:
        """How many overt languages these theories have, and those that are no observed pattern of any.

        A pattern's forms can depend on the theory, as where that has only one level of stress.
        """
        distinct = {}
        for own in targets:
            counts = languages_by_pattern(own)
            for name, target in leading(own).items():
                distinct[name, target.pattern.signature] = replace(target, languages=counts.get(name, 0))
        languages = sorted(self._by_overt(listings))
        names = [self._names[overt] for overt in languages]
        return len(names), overgenerated(OvertTable(self._words, languages), names, list(distinct.values()))
