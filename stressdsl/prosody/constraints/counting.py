"""A deterministic automaton that counts the stretches of a candidate matching a sequence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from stressdsl.prosody.constraints.sequences import (
    Cursor,
    Edges,
    Matcher,
    Sequence,
    Slot,
    closing_edges,
    opening_edges,
)
from stressdsl.prosody.phones import Part
from stressdsl.prosody.structure import size_of
from stressdsl.prosody.syllables import ANY, Syllable

_ANY_SLOTS = (Slot(ANY), Slot(ANY, optional=True), Slot(ANY, optional=True, repeats=True))
Cursors = frozenset[Cursor]
PerContext = tuple[Cursors, ...]
Stretches = tuple[int, int]  # how many there are, and the phones that they have had between them


class _State(NamedTuple):
    at_start: bool
    closing: Edges  # after the syllable just read
    before: PerContext  # left contexts of exceptions, matched so far
    begun: frozenset[tuple[tuple[Cursors, PerContext], Stretches]]  # stretches under way
    doubtful: frozenset[tuple[PerContext, int]]  # violations that a right context may still excuse


class _Context:
    """An exception with the banned sequence put in its gap, between two marks."""

    def __init__(self, context: Sequence, banned: Sequence):
        self.matcher = Matcher(context.around(banned), context.at_end)
        self.entrance = context.items.index("_")
        self.exit = self.entrance + len(banned.items) + 1
        self.at_start, self.at_end = context.at_start, context.at_end

    def lift(self, cursors: Iterable[Cursor], mark: int, edges: Edges) -> set[Cursor]:
        lifted = [cursor._replace(place=mark + 1) for cursor in cursors if cursor.place == mark]
        return self.matcher.spread(lifted, edges)


class StretchCounter:
    """Counts the matches of a sequence: an automaton determinised on demand by the subset construction.

    Its state is the set of partial matches under way, with how many there are of each. With `times`, a match
    counts once for each phone in that part of its syllables.

    A match is usually counted at the boundary after it. An `eager` counter counts one as soon as the length
    of the word makes it certain, so that nothing has to be remembered until the right edge.
    """

    def __init__(
        self,
        banned: Sequence,
        exceptions: Collection[Sequence] = (),
        *,
        times: Part | None = None,
        only_whether: bool = False,
        eager: bool = False,
    ):
        self._banned, self._times, self._only_whether = banned, times, only_whether
        self._matcher = Matcher(banned.items, banned.at_end)
        self._contexts = [_Context(context, banned) for context in exceptions]
        sequences = [banned, *exceptions]
        self._eager = eager or any(one.at_end and one.items[-1] in _ANY_SLOTS for one in sequences)
        # With more syllables than this to come, their number makes no difference.
        self._horizon = 0
        if self._eager or any(one.at_end for one in sequences):
            self._horizon = 1 + len(banned.items) + max((len(one.items) for one in exceptions), default=0)
        self._states: list[_State] = []
        self._numbers: dict[_State, int] = {}
        self._steps: dict[tuple[int, Syllable | None, int], tuple[int, int]] = {}
        nothing = tuple(frozenset[Cursor]() for _ in self._contexts)
        self.start = self._number(_State(True, (), nothing, frozenset(), frozenset()))

    def step(self, state: int, syllable: Syllable | None, after: int = 0) -> tuple[int, int]:
        """The next state and the violations now certain. None is the end of the word."""
        key = state, syllable, after if after < self._horizon else self._horizon
        if (known := self._steps.get(key)) is None:
            onward, count = self._cross(self._states[state], syllable, key[2] if self._horizon else None)
            known = self._steps[key] = self._number(onward), count
        return known

    def _number(self, state: _State) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self._states)
            self._states.append(state)
        return self._numbers[state]

    def _violations(self, stretches: Stretches) -> int:
        return stretches[1] if self._times else stretches[0]

    def _cross(self, state: _State, syllable: Syllable | None, after: int | None) -> tuple[_State, int]:
        """Moves every partial match over one syllable. Returns the new state and the certain violations."""
        edges = state.closing + (opening_edges(syllable.role) if syllable else ())
        contexts = self._contexts

        def spread(per_context: Iterable[Iterable[Cursor]]) -> list[set[Cursor]]:
            return [
                c.matcher.spread(cursors, edges) for c, cursors in zip(contexts, per_context, strict=True)
            ]

        def read(per_context: Iterable[Iterable[Cursor]]) -> PerContext:
            return tuple(
                c.matcher.read(cursors, edges, syllable, after) if syllable else frozenset()
                for c, cursors in zip(contexts, per_context, strict=True)
            )

        before = spread(
            cursors | {Cursor(0)} if state.at_start or not context.at_start else cursors
            for context, cursors in zip(contexts, state.before, strict=True)
        )
        under_way = [
            (self._matcher.spread(own, edges), spread(inside), stretches)
            for (own, inside), stretches in state.begun
        ]
        if state.at_start or not self._banned.at_start:
            entered = [
                c.lift(cursors, c.entrance, edges) for c, cursors in zip(contexts, before, strict=True)
            ]
            under_way.append((self._matcher.spread([Cursor(0)], edges), entered, (1, 0)))

        certain = 0
        matched = [(spread(beyond), count) for beyond, count in state.doubtful]
        begun: dict[tuple[Cursors, PerContext], Stretches] = {}
        for own, inside, (number, phones) in under_way:
            if self._matcher.finished(own) and not (syllable and self._banned.at_end):
                beyond = [c.lift(cursors, c.exit, edges) for c, cursors in zip(contexts, inside, strict=True)]
                matched.append((beyond, self._violations((number, phones))))
            if not (syllable and (going_on := self._matcher.read(own, edges, syllable, after))):
                continue
            phones += number * size_of(syllable, self._times) if self._times else 0
            hopes = read(inside)
            if self._will_match_once(going_on) and not any(hopes):
                certain += self._violations((number, phones))
            elif not (self._will_match_once(going_on) and self._will_be_excused(hopes)):
                others, their_phones = begun.get((going_on, hopes), (0, 0))
                begun[going_on, hopes] = (1 if self._only_whether else number + others), phones + their_phones

        doubtful: Counter[PerContext] = Counter()
        for beyond, count in matched:
            pairs = zip(contexts, beyond, strict=True)
            if any(c.matcher.finished(cursors) and not (syllable and c.at_end) for c, cursors in pairs):
                continue
            if not any(hopes := read(beyond)):
                certain += count
            elif count and not self._will_be_excused(hopes):
                doubtful[hopes] += count
        closing = closing_edges(syllable.role) if syllable else ()
        onward = _State(False, closing, read(before), frozenset(begun.items()), frozenset(doubtful.items()))
        return onward, certain

    def _will_match_once(self, cursors: Cursors) -> bool:
        """Whether a stretch under way is sure to match, with just one end and no more phones to count."""
        if not (self._eager and len(cursors) == 1 and self._matcher.must_finish(cursors)):
            return False
        fewest, most = self._matcher.still_to_match[next(iter(cursors)).place]
        if self._times:
            return most == 0
        return fewest == most or (self._banned.at_end and not self._contexts)

    def _will_be_excused(self, hopes: PerContext) -> bool:
        pairs = zip(self._contexts, hopes, strict=True)
        return self._eager and any(context.matcher.must_finish(cursors) for context, cursors in pairs)
