"""Sequences of syllable classes and foot edges, and how they match a candidate from left to right."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from stressdsl.prosody.syllables import ANY, Role, Syllable, SyllableClass


@dataclass(frozen=True)
class Slot:
    """One syllable of a class. A slot that repeats is also optional."""

    of: SyllableClass
    optional: bool = False
    repeats: bool = False


# A minimal foot contains no other, a maximal one is in no other, and a unary one has a single syllable.
FootKind = Literal["", "minimal", "maximal", "nonminimal", "unary"]


class Bracket(NamedTuple):
    """The edge of a foot of some kind, or of any."""

    side: Literal["(", ")"]
    kind: FootKind = ""


# `_` stands for the stretch itself in the context of an exception.
Item = Slot | Bracket | Literal["_"]


@dataclass(frozen=True)
class Sequence:
    """What stands in square brackets: syllables and foot edges in order, perhaps at a word edge."""

    items: tuple[Item, ...]
    at_start: bool = False
    at_end: bool = False

    @property
    def slots(self) -> list[Slot]:
        return [item for item in self.items if isinstance(item, Slot)]

    def around(self, inner: Sequence) -> tuple[Item, ...]:
        """The items of this context with a sequence in its gap, between two marks `_`."""
        gap = self.items.index("_")
        return (*self.items[: gap + 1], *inner.items, *self.items[gap:])


NO_CONTEXT = Sequence(("_",))


def extent(items: Iterable[Item]) -> tuple[int, float]:
    """The fewest and the most syllables that these items can match."""
    slots = [item for item in items if isinstance(item, Slot)]
    most = math.inf if any(slot.repeats for slot in slots) else len(slots)
    return sum(not slot.optional for slot in slots), most


def paired_brackets(items: Iterable[Item]) -> set[int]:
    """The places of the brackets that have a partner, and so enclose exactly one foot."""
    waiting: list[int] = []
    paired: set[int] = set()
    for place, item in enumerate(items):
        if isinstance(item, Bracket) and item.side == "(":
            waiting.append(place)
        elif isinstance(item, Bracket) and waiting:
            paired |= {waiting.pop(), place}
    return paired


# Foot edges between two syllables, in order, each with the depth of its foot and the kinds that it is of.
Edges = tuple[tuple[str, int, frozenset[str]], ...]


def _kinds(role: Role, depth: int) -> frozenset[str]:
    """Of the foot at that depth around a syllable."""
    is_minimal = depth == role.depth and not role.adjunct
    kinds = {"": True, "minimal": is_minimal, "nonminimal": not is_minimal, "maximal": depth == 1}
    kinds["unary"] = is_minimal and role.opens > 0 and role.closes > 0
    return frozenset(kind for kind, holds in kinds.items() if holds)


@cache
def opening_edges(role: Role) -> Edges:
    """The left foot edges before a syllable, from the outermost in."""
    depths = range(role.depth - role.opens + 1, role.depth + 1)
    return tuple(("(", depth, _kinds(role, depth)) for depth in depths)


@cache
def closing_edges(role: Role) -> Edges:
    """The right foot edges after a syllable, from the innermost out."""
    return tuple(
        (")", depth, _kinds(role, depth)) for depth in range(role.depth, role.depth - role.closes, -1)
    )


class Cursor(NamedTuple):
    """One way of having matched part of a sequence."""

    place: int  # of the next item
    feet: tuple[int, ...] = ()  # depths of the feet whose `(` is matched and whose `)` is still due
    edges_passed: int = 0  # at the present syllable boundary


class Matcher:
    """Moves cursors through a list of items. A cursor stops at `_` until it is lifted over."""

    def __init__(self, items: Iterable[Item], at_end: bool):
        self.items, self.at_end = tuple(items), at_end
        self._paired = paired_brackets(self.items)

    @cached_property
    def still_to_match(self) -> list[tuple[int, float]]:
        """For each place, the fewest and the most syllables that the items from there on match."""
        return [extent(self.items[place:]) for place in range(len(self.items) + 1)]

    @cached_property
    def last_demand(self) -> int:
        """The place of the last item that asks for more than any syllable, or -1."""
        is_free = [item == "_" or (isinstance(item, Slot) and item.of == ANY) for item in self.items]
        return max((place for place, free in enumerate(is_free) if not free), default=-1)

    def spread(self, cursors: Iterable[Cursor], edges: Edges) -> set[Cursor]:
        """Everywhere the cursors can get without leaving this syllable boundary."""
        reached = set(cursors)
        waiting = list(reached)
        while waiting:
            for cursor in self._next_cursors(waiting.pop(), edges):
                if cursor not in reached:
                    reached.add(cursor)
                    waiting.append(cursor)
        return reached

    def _next_cursors(self, cursor: Cursor, edges: Edges) -> Iterator[Cursor]:
        place, feet, passed = cursor
        item = self.items[place] if place < len(self.items) else None
        if isinstance(item, Slot) and item.optional:
            yield Cursor(place + 1, feet, passed)
        if passed == len(edges):
            return
        bracket, depth, kinds = edges[passed]
        ends_matched_foot = bracket == ")" and depth in feet
        if not ends_matched_foot:
            yield Cursor(place, feet, passed + 1)
        if not (isinstance(item, Bracket) and item.side == bracket and item.kind in kinds):
            return
        if place not in self._paired:
            yield Cursor(place + 1, feet, passed + 1)
        elif bracket == "(":
            yield Cursor(place + 1, (*feet, depth), passed + 1)
        elif feet[-1] == depth:
            yield Cursor(place + 1, feet[:-1], passed + 1)

    def read(
        self, cursors: Iterable[Cursor], edges: Edges, syllable: Syllable, after: int | None
    ) -> frozenset[Cursor]:
        """The spread cursors that get past the next syllable.

        Given how many syllables come `after` it, only those that have the room to finish.
        """
        moved = frozenset(
            Cursor(place if item.repeats else place + 1, feet)
            for place, feet, passed in cursors
            if passed == len(edges)
            and place < len(self.items)
            and isinstance(item := self.items[place], Slot)
            and item.of.matches(syllable)
        )
        return moved if after is None else frozenset(one for one in moved if self._has_room(one, after))

    def _has_room(self, cursor: Cursor, after: int) -> bool:
        fewest, most = self.still_to_match[cursor.place]
        return fewest <= after and (after <= most or not self.at_end)

    def must_finish(self, cursors: Iterable[Cursor]) -> bool:
        """Of cursors that have room: whether one will finish whatever the syllables to come are."""
        return any(cursor.place > self.last_demand for cursor in cursors)

    def finished(self, cursors: Iterable[Cursor]) -> bool:
        return any(cursor.place == len(self.items) for cursor in cursors)
