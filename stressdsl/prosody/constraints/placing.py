"""Where violations lie, for a constraint that is evaluated from one edge of the word.

A violation's *place* is how many syllables have been read, from that edge, when the whole of it has been
seen. So the syllable at the edge is place 1, and only a foot's boundary at the edge itself is place 0.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, Literal, Protocol

from stressdsl.prosody.constraints.sequences import Sequence, Slot
from stressdsl.prosody.syllables import Named, Syllable

Edge = Literal["left", "right"]
Placed = tuple[tuple[int, float], ...]  # places, each with its violations
Placing = tuple[Hashable, Placed]  # an automaton's next state, and what to add at each place

_FLAG = "\n"  # a feature that no file can declare
# A context that excuses the matches which are reached just before a flagged syllable.
BEFORE_FLAG: Mapping[Edge, Sequence] = {
    "left": Sequence(("_", Slot(Named(_FLAG)))),
    "right": Sequence((Slot(Named(_FLAG)), "_")),
}


class Counting(Protocol):
    """A term's automaton."""

    @property
    def start(self) -> Hashable: ...

    def step(self, state: Any, syllable: Syllable, before: int, after: int) -> tuple[Hashable, float]: ...

    def finish(self, state: Any) -> float: ...


def place_of(start: int, end: int, length: int, edge: Edge) -> int:
    """Of the stretch from `start` up to `end`, in a word of that length."""
    return end if edge == "left" else length - start


def syllable_at(place: int, length: int, edge: Edge) -> int:
    """Counted from 1 at the left. The word's own edges are 0 and one past its length."""
    return place if edge == "left" else length + 1 - place


def place_matches(
    ban: Counting, state: Any, syllable: Syllable, before: int, after: int, edge: Edge
) -> Placing:
    """One step of placing the violations of a ban that has the exception `BEFORE_FLAG`.

    The violations at a place are those that go away when the next syllable from the edge is flagged. So
    beside the plain automaton runs a copy for each place, until it is in the same state as the plain one.
    """

    def advance(own: Hashable, read: Syllable) -> tuple[Hashable, float]:
        onward, violations = ban.step(own, read, before, after)
        return (onward, violations) if after else (None, violations + ban.finish(onward))

    plain, copies = state or (ban.start, ())
    flagged = syllable._replace(base=syllable.base._replace(features=syllable.features | {_FLAG}))
    onward, violations = advance(plain, syllable)
    steps = {place: advance(own, syllable) for place, own in copies}
    steps[before if edge == "left" else after] = advance(plain, flagged)
    placed = {place: violations - left for place, (_, left) in steps.items()}
    placed[before + 1 + after] = violations - sum(placed.values())  # no syllable follows the last place
    still_apart = tuple((place, own) for place, (own, _) in steps.items() if own != onward)
    return (onward, still_apart), tuple((place, count) for place, count in placed.items() if count)
