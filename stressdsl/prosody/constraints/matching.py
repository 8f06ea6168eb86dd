"""Where a sequence matches one parse, found by backtracking. The automata are tested against this."""

from __future__ import annotations

from functools import lru_cache

from stressdsl.prosody.constraints.sequences import (
    NO_CONTEXT,
    Bracket,
    FootKind,
    Item,
    Sequence,
    Slot,
    extent,
    paired_brackets,
)
from stressdsl.prosody.syllables import Syllable

Used = frozenset[tuple[str, int]]  # the foot edges that are used up at one boundary


@lru_cache(1000)
def _laid_out(banned: Sequence, context: Sequence) -> tuple[tuple[Item, ...], set[int], int, float]:
    items = context.around(banned)
    return items, paired_brackets(items), *extent(items)


def stretches(
    banned: Sequence, syllables: list[Syllable], context: Sequence | None = None
) -> set[tuple[int, int]]:
    """Each (start, end) that matches the sequence, in the context if one is given."""
    context = context or NO_CONTEXT
    items, paired, fewest, most = _laid_out(banned, context)
    length = len(syllables)
    feet = feet_of(syllables) if any(isinstance(item, Bracket) for item in items) else []
    known: dict[tuple[int, int, tuple[int, ...], Used], set[tuple[int, ...]]] = {}

    def follow(place: int, at: int, open_feet: tuple[int, ...], edges: Used) -> set[tuple[int, ...]]:
        """Where the marks `_` still to come can fall."""
        key = place, at, open_feet, edges
        if key not in known:
            known[key] = search(*key)
        return known[key]

    def search(place: int, at: int, open_feet: tuple[int, ...], edges: Used) -> set[tuple[int, ...]]:
        if place == len(items):
            return {()} if at == length or not context.at_end else set()
        item = items[place]
        if item == "_":
            return {(at, *rest) for rest in follow(place + 1, at, open_feet, edges)}
        found: set[tuple[int, ...]] = set()
        if isinstance(item, Slot):
            if item.optional:
                found |= follow(place + 1, at, open_feet, edges)
            if at < length and item.of.matches(syllables[at]):
                found |= follow(place + (not item.repeats), at + 1, open_feet, frozenset())
            return found
        side, of_kind = item.side, feet_of(syllables, item.kind)
        for foot, (start, end) in enumerate(feet):
            is_here = at == (start if side == "(" else end)
            if not (is_here and in_order(edges, side, foot) and (start, end) in of_kind):
                continue
            if place not in paired:
                found |= follow(place + 1, at, open_feet, edges | {(side, foot)})
            elif side == "(":
                found |= follow(place + 1, at, (*open_feet, foot), edges | {(side, foot)})
            elif open_feet[-1] == foot:
                found |= follow(place + 1, at, open_feet[:-1], edges | {(side, foot)})
        return found

    def in_order(edges: Used, bracket: str, foot: int) -> bool:
        """Feet end innermost first, and then begin outermost first."""

        def turn(bracket: str, foot: int) -> int:
            size = feet[foot][1] - feet[foot][0]
            return size if bracket == ")" else 2 * length + 1 - size

        return all(turn(*used) < turn(bracket, foot) for used in edges)

    is_alone = context is NO_CONTEXT
    first = max(0, length - most) if context.at_end or (is_alone and banned.at_end) else 0
    last = 0 if context.at_start or (is_alone and banned.at_start) else length
    starts = range(int(first), min(last, length - fewest) + 1)
    return {
        (start, end)
        for at in starts
        for start, end in follow(0, at, (), frozenset())
        if (start == 0 or not banned.at_start) and (end == length or not banned.at_end)
    }


def feet_of(syllables: list[Syllable], kind: FootKind = "") -> list[tuple[int, int]]:
    """The (start, end) of each foot of that kind, inner ones first."""
    starts: list[int] = []
    feet = []
    for place, syllable in enumerate(syllables):
        starts += [place] * syllable.role.opens
        feet += [(starts.pop(), place + 1) for _ in range(syllable.role.closes)]

    def contains(outer: tuple[int, int], inner: tuple[int, int]) -> bool:
        return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]

    def is_of_kind(foot: tuple[int, int]) -> bool:
        if kind == "maximal":
            return not any(contains(other, foot) for other in feet)
        if kind == "unary":
            return foot[1] - foot[0] == 1
        return any(contains(foot, other) for other in feet) == (kind == "nonminimal")

    return list(filter(is_of_kind, feet)) if kind else feet
