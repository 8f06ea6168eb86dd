"""Alignment: how much stands between each target and an edge of the word."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

from stressdsl.prosody.constraints.matching import feet_of
from stressdsl.prosody.constraints.sequences import FootKind, closing_edges, opening_edges
from stressdsl.prosody.constraints.terms import Edge, Mark, Term, Transition
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.syllables import ANY, PRIMARY, Syllable, SyllableClass


@dataclass(frozen=True)
class Feet:
    """The feet of one kind, as something to align or to count by."""

    kind: FootKind | Literal["primary"] = ""  # the primary foot is the maximal one with the main stress

    def __str__(self) -> str:
        return f"{self.kind} foot".lstrip()


Units = SyllableClass | Feet


@cache
def _ends(units: Units, syllable: Syllable) -> tuple[int, int]:
    """How many of the units begin at this syllable, and how many end there."""
    if not isinstance(units, Feet):
        return (matches := int(units.matches(syllable))), matches
    opening, closing = opening_edges(syllable.role), closing_edges(syllable.role)
    return sum(units.kind in edge[2] for edge in opening), sum(units.kind in edge[2] for edge in closing)


def _spans(units: Units, syllables: list[Syllable]) -> list[tuple[int, int]]:
    if not isinstance(units, Feet):
        return [(place, place + 1) for place, one in enumerate(syllables) if units.matches(one)]
    if units.kind != "primary":
        return feet_of(syllables, units.kind)
    primaries = [place for place, one in enumerate(syllables) if one.role.stress == PRIMARY]
    feet = feet_of(syllables, "maximal")
    return [(start, end) for place in primaries for start, end in feet if start <= place < end]


@dataclass(frozen=True)
class Align(Term):
    """`align X edge by Y`: for each X, a violation for each Y that lies wholly between it and the edge."""

    target: Units
    edge: Edge
    by: Units = ANY

    @property
    def start(self) -> tuple[int, int]:
        return 0, 0

    @cached_property
    def _is_of_primary_foot(self) -> bool:
        return self.target == Feet("primary")

    def step(self, state: tuple[int, int], syllable: Syllable, before: int, after: int) -> Transition:
        if self.edge == "left":
            return self._step_left(*state, syllable)
        return self._step_right(*state, syllable, after)

    def _step_left(self, counted: int, before_foot: int, syllable: Syllable) -> Transition:
        role = syllable.role
        if self._is_of_primary_foot:
            before_foot = counted if role.opens == role.depth else before_foot
            violations = before_foot * (role.stress == PRIMARY and role.depth > 0)
            before_foot = 0 if role.closes == role.depth else before_foot
        else:
            violations = counted * _ends(self.target, syllable)[0]
        return (counted + _ends(self.by, syllable)[1], before_foot), violations

    def _step_right(self, targets: int, in_primary_foot: int, syllable: Syllable, after: int) -> Transition:
        role = syllable.role
        if self._is_of_primary_foot:
            in_primary_foot |= role.stress == PRIMARY and role.depth > 0
            ending = in_primary_foot if role.closes == role.depth else 0
            in_primary_foot -= ending
        else:
            ending = _ends(self.target, syllable)[1]
        if self.by == ANY:
            return (0, in_primary_foot), ending * after
        return (targets + ending, in_primary_foot), targets * _ends(self.by, syllable)[0]

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        counted = _spans(self.by, syllables)
        for start, end in _spans(self.target, syllables):
            between = (last <= start if self.edge == "left" else first >= end for first, last in counted)
            yield Mark(start, end, sum(between))

    def classes(self) -> Iterator[SyllableClass]:
        return (units for units in (self.target, self.by) if not isinstance(units, Feet))

    def text(self, write: ConstraintWriter) -> str:
        target, by = (
            str(units) if isinstance(units, Feet) else write.syllable_class(units)
            for units in (self.target, self.by)
        )
        return f"align {target} {self.edge}" + ("" if self.by == ANY else f" by {by}")
