"""Alignment: how much stands between each target and an edge of the word, or of a part of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

from stressdsl.prosody.constraints.matching import feet_of
from stressdsl.prosody.constraints.placing import Placing, place_of
from stressdsl.prosody.constraints.sequences import FootKind, closing_edges, opening_edges
from stressdsl.prosody.constraints.terms import Edge, Mark, Term, Transition, times_text
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.phones import Part
from stressdsl.prosody.probes import Probe
from stressdsl.prosody.structure import InKind, size_of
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
    times: Part | None = None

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

    def _targets(self, syllable: Syllable, side: int) -> int:
        """How much counts of those that begin at this syllable, or with side 1 that end there."""
        count = _ends(self.target, syllable)[side]
        return count * size_of(syllable, self.times) if count and self.times else count

    def _step_left(self, counted: int, before_foot: int, syllable: Syllable) -> Transition:
        role = syllable.role
        if self._is_of_primary_foot:
            before_foot = counted if role.opens == role.depth else before_foot
            violations = before_foot * (role.stress == PRIMARY and role.depth > 0)
            before_foot = 0 if role.closes == role.depth else before_foot
        else:
            violations = counted * self._targets(syllable, 0)
        return (counted + _ends(self.by, syllable)[1], before_foot), violations

    def _step_right(self, targets: int, in_primary_foot: int, syllable: Syllable, after: int) -> Transition:
        role = syllable.role
        if self._is_of_primary_foot:
            in_primary_foot |= role.stress == PRIMARY and role.depth > 0
            ending = in_primary_foot if role.closes == role.depth else 0
            in_primary_foot -= ending
        else:
            ending = self._targets(syllable, 1)
        if self.by == ANY:
            return (0, in_primary_foot), ending * after
        return (targets + ending, in_primary_foot), targets * _ends(self.by, syllable)[0]

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        """The state is the maximal foot read so far, and how much has been counted before it."""
        if self.edge == "right" and self.by != ANY:  # what is still to be counted is unknown
            return super().place(state, syllable, before, after, edge)
        begun, counted = state or ((), 0)
        unit = [*begun, syllable]
        if syllable.role.closes < syllable.role.depth:
            return (tuple(unit), counted), ()
        first, outside = before + 1 - len(unit), counted if self.edge == "left" else after
        placed = tuple(
            (
                place_of(first + start, first + end, before + 1 + after, edge),
                inside + outside * size_of(unit[start], self.times),
            )
            for start, end, inside in self.marks(unit)
        )
        return ((), counted + len(_spans(self.by, unit))), placed

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        counted = _spans(self.by, syllables)
        for start, end in _spans(self.target, syllables):
            between = (last <= start if self.edge == "left" else first >= end for first, last in counted)
            yield Mark(start, end, sum(between) * size_of(syllables[start], self.times))

    def probes(self) -> Iterator[Probe]:
        yield from _probes(self.target, self.times)
        yield from _probes(self.by)

    def by_phones(self, part: Part) -> Term | None:
        return None if self.times or isinstance(self.target, Feet) else replace(self, times=part)

    def text(self, write: ConstraintWriter) -> str:
        by = "" if self.by == ANY else f" by {_text(self.by, write)}"
        return f"align {_text(self.target, write)} {self.edge}{by}{times_text(self.times)}"


class _Aligning(NamedTuple):
    """Places are counted from the start of the word."""

    anchor: int | None = None  # the place of the syllable to align with, as far as is known yet
    targets: int = 0  # those that a later anchor would be measured from
    settled: int = 0  # the sum of their places, and of the violations that they have been given
    foot: int | None = None  # for `primary foot`: where the open foot began, or that it has the main stress


@dataclass(frozen=True)
class AlignWith(Term):
    """`align X right of root`: for each X, how far it lies from the last syllable of a class, on either side.

    With `left` it is the first such syllable. A foot is measured from its own edge on that side. A word that
    has no syllable of the class has no violations.
    """

    target: Units
    edge: Edge
    of: SyllableClass

    @property
    def start(self) -> _Aligning:
        return _Aligning()

    def step(self, state: _Aligning, syllable: Syllable, before: int, after: int) -> Transition:
        anchor, targets, settled, foot = state
        violations = 0
        if self.of.matches(syllable) and (anchor is None or self.edge == "right"):
            anchor, violations = before, targets * before - settled
            settled += violations
        places, foot = self._places(foot, syllable, before)
        for place in places:
            distance = 0 if anchor is None else abs(place - anchor)
            targets, settled, violations = targets + 1, settled + place + distance, violations + distance
        if not after:
            return self.start, violations
        if anchor is not None and (self.edge == "left" or self._is_past_last(syllable)):
            targets = settled = 0
        return _Aligning(anchor, targets, settled, foot), violations

    def _is_past_last(self, syllable: Syllable) -> bool:
        """Morphemes come in order, so no root follows a suffix, and no prefix follows anything else."""
        if self.of == InKind("root"):
            return InKind("suffix").matches(syllable)
        return self.of == InKind("prefix") and not self.of.matches(syllable)

    def _places(self, foot: int | None, syllable: Syllable, place: int) -> tuple[list[int], int | None]:
        """The places of the targets that become known at this syllable, and what to keep of the open foot."""
        if self.target != Feet("primary"):
            return [place] * _ends(self.target, syllable)[self.edge == "right"], None
        role = syllable.role
        is_head, is_last = role.stress == PRIMARY and role.depth > 0, role.closes == role.depth
        if self.edge == "left":
            start = place if foot is None else foot
            return [start] * is_head, None if is_last else start
        heads = (foot or 0) + is_head
        return ([place] * heads, None) if is_last else ([], heads)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        anchors = [place for place, one in enumerate(syllables) if self.of.matches(one)]
        for start, end in _spans(self.target, syllables) if anchors else ():
            yield Mark(start, end, abs(start - anchors[0] if self.edge == "left" else end - 1 - anchors[-1]))

    def probes(self) -> Iterator[Probe]:
        yield from _probes(self.target)
        yield Probe(self.of)
        if isinstance(self.of, InKind) and self.of.kind == "root" and self.edge == "right":
            yield Probe(replace(self.of, kind="suffix"))

    def text(self, write: ConstraintWriter) -> str:
        return f"align {_text(self.target, write)} {self.edge} of {write.syllable_class(self.of)}"


def _probes(units: Units, times: Part | None = None) -> list[Probe]:
    return [] if isinstance(units, Feet) else [Probe(units, times)]


def _text(units: Units, write: ConstraintWriter) -> str:
    return str(units) if isinstance(units, Feet) else write.syllable_class(units)
