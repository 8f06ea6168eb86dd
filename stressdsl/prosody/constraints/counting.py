"""A deterministic automaton that counts the stretches of a candidate matching a sequence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from stressdsl.prosody.constraints.sequences import (
    Cursor,
    Edges,
    Matcher,
    Sequence,
    closing_edges,
    opening_edges,
)
from stressdsl.prosody.syllables import Syllable

Cursors = frozenset[Cursor]
PerContext = tuple[Cursors, ...]


class _State(NamedTuple):
    at_start: bool
    closing: Edges  # after the syllable just read
    before: PerContext  # left contexts of exceptions, matched so far
    begun: frozenset[tuple[tuple[Cursors, PerContext], int]]  # stretches under way, and how many of each
    doubtful: frozenset[tuple[PerContext, int]]  # matched stretches that a right context may still excuse


class _Context:
    """An exception with the banned sequence put in its gap, between two marks."""

    def __init__(self, context: Sequence, banned: Sequence):
        gap = context.items.index("_")
        self.matcher = Matcher([*context.items[: gap + 1], *banned.items, *context.items[gap:]])
        self.entrance, self.exit = gap, gap + len(banned.items) + 1
        self.at_start, self.at_end = context.at_start, context.at_end

    def lift(self, cursors: Iterable[Cursor], mark: int, edges: Edges) -> set[Cursor]:
        lifted = [cursor._replace(place=mark + 1) for cursor in cursors if cursor.place == mark]
        return self.matcher.spread(lifted, edges)


class StretchCounter:
    """Counts the matches of a sequence: an automaton determinised on demand by the subset construction.

    Its state is the set of partial matches under way, with how many there are of each.
    """

    def __init__(self, banned: Sequence, exceptions: Iterable[Sequence] = (), only_whether: bool = False):
        self._banned = banned
        self._matcher = Matcher(banned.items)
        self._contexts = [_Context(context, banned) for context in exceptions]
        self._only_whether = only_whether
        self._states: list[_State] = []
        self._numbers: dict[_State, int] = {}
        self._steps: dict[tuple[int, Syllable | None], tuple[int, int]] = {}
        nothing = tuple(frozenset[Cursor]() for _ in self._contexts)
        self.start = self._number(_State(True, (), nothing, frozenset(), frozenset()))

    def step(self, state: int, syllable: Syllable | None) -> tuple[int, int]:
        """The next state and the stretches now certain. None is the end of the word."""
        if (state, syllable) not in self._steps:
            after, count = self._cross(self._states[state], syllable)
            self._steps[state, syllable] = self._number(after), count
        return self._steps[state, syllable]

    def _number(self, state: _State) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self._states)
            self._states.append(state)
        return self._numbers[state]

    def _cross(self, state: _State, syllable: Syllable | None) -> tuple[_State, int]:
        """Moves every partial match over one syllable. Returns the new state and the matches now certain."""
        edges = state.closing + (opening_edges(syllable.role) if syllable else ())
        contexts = self._contexts

        def spread(per_context: Iterable[Iterable[Cursor]]) -> list[set[Cursor]]:
            return [
                c.matcher.spread(cursors, edges) for c, cursors in zip(contexts, per_context, strict=True)
            ]

        def read(per_context: Iterable[Iterable[Cursor]]) -> PerContext:
            pairs = zip(contexts, per_context, strict=True)
            return tuple(
                c.matcher.read(cursors, edges, syllable) if syllable else frozenset() for c, cursors in pairs
            )

        before = spread(
            cursors | {Cursor(0)} if state.at_start or not context.at_start else cursors
            for context, cursors in zip(contexts, state.before, strict=True)
        )
        under_way = [
            (self._matcher.spread(own, edges), spread(inside), n) for (own, inside), n in state.begun
        ]
        if state.at_start or not self._banned.at_start:
            entered = [
                c.lift(cursors, c.entrance, edges) for c, cursors in zip(contexts, before, strict=True)
            ]
            under_way.append((self._matcher.spread([Cursor(0)], edges), entered, 1))

        matched = [(spread(after), n) for after, n in state.doubtful]
        begun: Counter[tuple[Cursors, PerContext]] = Counter()
        for own, inside, n in under_way:
            if self._matcher.finished(own) and not (syllable and self._banned.at_end):
                matched.append(
                    ([c.lift(cs, c.exit, edges) for c, cs in zip(contexts, inside, strict=True)], n)
                )
            if syllable and (going_on := self._matcher.read(own, edges, syllable)):
                key = going_on, read(inside)
                begun[key] = 1 if self._only_whether else begun[key] + n

        certain = 0
        doubtful: Counter[PerContext] = Counter()
        for after, n in matched:
            pairs = zip(contexts, after, strict=True)
            if any(c.matcher.finished(cursors) and not (syllable and c.at_end) for c, cursors in pairs):
                continue
            if any(hopes := read(after)):
                doubtful[hopes] += n
            else:
                certain += n
        closing = closing_edges(syllable.role) if syllable else ()
        onward = _State(False, closing, read(before), frozenset(begun.items()), frozenset(doubtful.items()))
        return onward, certain
