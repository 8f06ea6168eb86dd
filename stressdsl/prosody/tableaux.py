"""Candidates listed outright, as other tools' files and inline `tableau` statements give them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from stressdsl.prosody.constraints.placing import Edge, syllable_at
from stressdsl.read_summary import ReadSummary
from stressdsl.result import Record, Result, Tables


def are_proportions(by_input: Iterable[Sequence[float]]) -> bool:
    """Whether these frequencies cannot be counts: some are fractions, and inputs occur once or less."""
    heard = [frequencies for frequencies in by_input if any(frequencies)]
    totals = list(map(sum, heard))
    if all(abs(n - round(n)) < 1e-9 and (n >= 0.5 or not n) for frequencies in heard for n in frequencies):
        return False
    return max(totals) <= 1.01 or sum(totals) < 0.99 * len(totals)


@dataclass(frozen=True)
class Candidate:
    """One row of a listed tableau."""

    parse: str  # the full structure; the same as `overt` where nothing is hidden
    overt: str
    violations: tuple[float, ...]  # penalties: more is worse


@dataclass(frozen=True)
class TableauRow:
    """A candidate, with what a grammar makes of it."""

    parse: str
    overt: str
    violations: tuple[float, ...]
    harmony: float | None = None
    probability: float | None = None  # of this parse, in MaxEnt
    wins: bool = False
    weights: str | None = None  # of its syllables on the surface, such as LH, if gen can change them

    def placed(self, constraint: int) -> PlacedViolations | None:
        """Where its violations of a constraint lie; None for one that counts them."""
        return None

    def excess(self, other: TableauRow) -> list[float]:
        """By constraint, how many more violations it has; for a directional one, where they first differ."""
        excess = [own - theirs for own, theirs in zip(self.violations, other.violations, strict=True)]
        for constraint in range(len(excess)):
            if (own := self.placed(constraint)) and (theirs := other.placed(constraint)):
                place = own.first_difference(theirs)
                excess[constraint] = 0 if place is None else own.counts[place] - theirs.counts[place]
        return excess


@dataclass(frozen=True)
class PlacedViolations:
    """One candidate's violations of a directional constraint."""

    edge: Edge
    counts: tuple[float, ...]  # by place: the edge itself, and then each syllable from there

    @property
    def by_syllable(self) -> dict[int, float]:
        """From the left, counted from 1. The word's own edges are 0 and one past its length."""
        length = len(self.counts) - 1
        return dict(sorted((syllable_at(place, length, self.edge), n) for place, n in enumerate(self.counts)))

    def first_difference(self, other: PlacedViolations) -> int | None:
        return next((place for place, count in enumerate(self.counts) if count != other.counts[place]), None)

    def text(self, blank: str, beaten_by: PlacedViolations | None = None) -> str:
        """A star or a blank for each syllable, with `!` where it loses. Empty if there is no violation."""
        cells = [blank if not n else "*" if n == 1 else f"[{n:g}]" for n in self.counts]
        if beaten_by and (fatal := self.first_difference(beaten_by)) is not None:
            cells[fatal] += "!"
        elif not any(self.counts):
            return ""
        at_edge, *syllables = cells
        shown = syllables if at_edge == blank else [at_edge, "#", *syllables]
        return "".join(shown if self.edge == "left" else shown[::-1])


@dataclass(frozen=True)
class DirectionalRow(TableauRow):
    """A candidate under constraints of which some are directional. Their `violations` are only totals."""

    places: tuple[PlacedViolations | None, ...] = ()  # by constraint

    def placed(self, constraint: int) -> PlacedViolations | None:
        return self.places[constraint]


def by_ranking(
    rows: Sequence[TableauRow], strata: Sequence[Sequence[float]], optimum: TableauRow | None = None
) -> list[TableauRow]:
    """Best first, with the winners marked. The best of all candidates is the `optimum`, or else is a row."""
    compared = [*rows, *([optimum] if optimum else [])]
    profiles: list[list[Any]] = (np.array([row.violations for row in compared]) @ np.array(strata).T).tolist()
    for level, stratum in enumerate(strata):
        for constraint in np.flatnonzero(stratum).tolist():
            for profile, row in zip(profiles, compared, strict=True) if rows[0].placed(constraint) else ():
                profile[level] = (placed := row.placed(constraint)) and placed.counts
    best = profiles[-1] if optimum else min(profiles)
    # Of those that the ranking leaves tied, none comes before one that harmonically bounds it.
    order = sorted(range(len(rows)), key=lambda n: (profiles[n], sum(rows[n].violations)))
    return [replace(rows[n], wins=profiles[n] == best) for n in order]


@dataclass(frozen=True)
class Tableau:
    """An input with its listed candidates."""

    input: str
    candidates: tuple[Candidate, ...]
    frequencies: Mapping[str, float] = field(default_factory=dict)  # per overt form; only those above 0


@dataclass(frozen=True)
class Tableaux(Result):
    """Listed tableaux over one set of constraints."""

    constraints: tuple[str, ...]
    tableaux: tuple[Tableau, ...]
    weights: tuple[float, ...] | None = None  # where the file gives them, as Praat's does
    ranking: tuple[float, ...] | None = None  # the ranking values of an OT grammar: more is higher
    fixed_rankings: tuple[tuple[int, int], ...] = ()  # constraints by place, the higher first
    proportions: bool = field(default=False, compare=False)  # the frequencies are not counts
    summary: ReadSummary | None = field(default=None, compare=False, repr=False)  # how a file was read

    def with_tokens(self, tokens: float) -> Tableaux:
        """With the frequencies scaled to counts that add up to so many."""
        total = sum(sum(tableau.frequencies.values()) for tableau in self.tableaux)
        scaled = []
        for one in self.tableaux:
            counts = {form: float(f"{n * tokens / total:.14g}") for form, n in one.frequencies.items()}
            scaled.append(replace(one, frequencies=counts))
        return replace(self, tableaux=tuple(scaled), proportions=False)

    def _candidates(self) -> Iterator[Record]:
        for tableau in self.tableaux:
            for one in tableau.candidates:
                named = {"input": tableau.input, "parse": one.parse, "overt": one.overt}
                counts = {
                    f"violations of {name}": n
                    for name, n in zip(self.constraints, one.violations, strict=True)
                }
                yield named | {"frequency": tableau.frequencies.get(one.overt, 0.0)} | counts

    def tables(self) -> Tables:
        return {"candidates": self._candidates}
