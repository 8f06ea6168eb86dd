"""The languages that a theory gives and nobody has observed, grouped by the pattern that each is nearest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stressdsl.analysis.typology.agreement import OvertTable
from stressdsl.analysis.typology.targets import Target, languages_by_pattern
from stressdsl.result import Record

WORDS_KEPT = 10  # of those on which one language differs


@dataclass(frozen=True)
class Unobserved:
    """A language, known by the words on which it differs from the nearest observed pattern."""

    name: str
    differing_words: int
    forms: Mapping[str, tuple[str, ...]]  # of the first few of those


@dataclass(frozen=True)
class NearPattern:
    """The unattested languages that differ from this pattern in fewer words than from any other."""

    pattern: str
    forms: Mapping[str, tuple[str, ...]]  # its own, for the words that are shown
    languages: tuple[Unobserved, ...]  # the nearest first

    def records(self) -> Iterator[Record]:
        for one in self.languages:
            forms = "; ".join(f"{word} {' ~ '.join(tied)}" for word, tied in one.forms.items())
            yield {
                "language": one.name,
                "nearest_pattern": self.pattern,
                "differing_words": one.differing_words,
                "forms": forms,
            }


def overgenerated(
    table: OvertTable, names: Sequence[str], targets: Sequence[Target]
) -> tuple[NearPattern, ...]:
    """The largest group comes first. Of patterns that are equally near, the commonest is taken.

    `targets` has one for each pattern.
    """
    counts = languages_by_pattern(targets)
    observed = [one for one in targets if one.pattern.name in counts and one.has_words]
    observed.sort(key=lambda one: -one.languages)
    if not observed or not names:
        return ()
    distances = np.array([table.departures(one).sum(axis=0) for one in observed])
    # A pattern that lacks most words would otherwise be near to everything.
    lacked = np.array([len(one.pattern.lacks) for one in observed])[:, None]
    nearest, is_extra = (distances + lacked).argmin(axis=0), distances.min(axis=0) > 0
    groups = []
    for number, target in enumerate(observed):
        members = np.flatnonzero(is_extra & (nearest == number))
        if len(members):
            members = members[np.argsort(distances[number, members], kind="stable")]
            groups.append(_group(table, names, target, members.tolist()))
    return tuple(sorted(groups, key=lambda group: -len(group.languages)))


def _group(table: OvertTable, names: Sequence[str], target: Target, members: Sequence[int]) -> NearPattern:
    departures, words, languages = table.departures(target).T, table.words, []
    for member in members:
        places = np.flatnonzero(departures[member]).tolist()
        forms = {words[place]: table.languages[member][place] for place in places[:WORDS_KEPT]}
        languages.append(Unobserved(names[member], len(places), forms))
    shown = {word for one in languages for word in one.forms}
    own = {word: tuple(target.pattern.forms[word]) for word in words if word in shown}
    return NearPattern(target.pattern.name, own, tuple(languages))
