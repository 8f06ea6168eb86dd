"""Terms that are made of others: scaling by a number or by a column, and local conjunction."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import Any

from stressdsl.errors import Span, StressError
from stressdsl.prosody.constraints.alignment import Feet
from stressdsl.prosody.constraints.matching import feet_of, stretches
from stressdsl.prosody.constraints.placing import Edge, Placing, place_of
from stressdsl.prosody.constraints.terms import Ban, Mark, Term, Transition
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.phones import PARTS, Part
from stressdsl.prosody.probes import Probe
from stressdsl.prosody.syllables import Syllable


@dataclass(frozen=True)
class Scaled(Term):
    """`K * TERM`: each violation counts K times."""

    factor: float
    term: Term

    @property
    def start(self) -> Hashable:
        return self.term.start

    def step(self, state: Any, syllable: Syllable, before: int, after: int) -> Transition:
        state, violations = self.term.step(state, syllable, before, after)
        return state, self.factor * violations

    def finish(self, state: Any) -> float:
        return self.factor * self.term.finish(state)

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        state, placed = self.term.place(state, syllable, before, after, edge)
        return state, tuple((place, self.factor * violations) for place, violations in placed)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        return (
            mark._replace(violations=self.factor * mark.violations) for mark in self.term.marks(syllables)
        )

    def probes(self) -> Iterator[Probe]:
        return self.term.probes()

    def by_phones(self, part: Part) -> Term | None:
        inner = self.term.by_phones(part)
        return inner and Scaled(self.factor, inner)

    def text(self, write: ConstraintWriter) -> str:
        return f"{self.factor!r} * {self.term.text(write)}"


@dataclass(frozen=True)
class ByColumns(Term):
    """`TERM times logfreq`: each violation counts as many times as the word's number in those columns.

    No other term has one of these inside it, so the compiler can leave the numbers until the end.
    """

    term: Term
    columns: tuple[str, ...]
    span: Span | None = field(default=None, compare=False, repr=False)

    def factor(self, numbers: Iterable[tuple[str, float]]) -> float:
        """Raises StressError if the word lacks one of the numbers."""
        known = dict(numbers)
        for column in self.columns:
            if column not in known:
                hint = f'Use a table with that column, or write the word as in "LL[{column}=2.5]".'
                raise StressError(
                    f"a word has no number in the column `{column}`, which `times` needs", self.span, hint
                )
        return math.prod(known[column] for column in self.columns)

    @property
    def start(self) -> Hashable:
        return self.term.start, 0.0

    def step(self, state: Any, syllable: Syllable, before: int, after: int) -> Transition:
        factor = self.factor(syllable.numbers)
        onward, violations = self.term.step(state[0], syllable, before, after)
        return (onward, factor), factor * violations

    def finish(self, state: Any) -> float:
        return float(state[1] * self.term.finish(state[0]))

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        return Scaled(self.factor(syllables[0].numbers), self.term).marks(syllables)

    def probes(self) -> Iterator[Probe]:
        return self.term.probes()

    def by_phones(self, part: Part) -> Term | None:
        inner = self.term.by_phones(part)
        return inner and replace(self, term=inner)

    def text(self, write: ConstraintWriter) -> str:
        # In quotes, `coda` is a column and not the part of a syllable.
        names = (
            f'"{column}"' if column.lower() in PARTS else write.quote_name(column) for column in self.columns
        )
        return self.term.text(write) + "".join(f" times {name}" for name in names)


@dataclass(frozen=True)
class Conjunction(Term):
    """`A and B within DOMAIN`: a violation for each syllable, or foot, in which both are violated.

    A ban is conjoined with itself by being violated twice. The state is the maximal foot read so far.
    """

    first: Ban
    second: Ban
    within: Feet | None  # None for a syllable

    @property
    def start(self) -> tuple[Syllable, ...]:
        return ()

    def step(self, state: tuple[Syllable, ...], syllable: Syllable, before: int, after: int) -> Transition:
        unit = (*state, syllable)
        if syllable.role.closes < syllable.role.depth:
            return unit, 0
        return (), len(_violated(self, unit, before == len(state), after == 0))

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        unit = (*(state or ()), syllable)
        if syllable.role.closes < syllable.role.depth:
            return unit, ()
        first, length = before + 1 - len(unit), before + 1 + after
        domains = _violated(self, unit, first == 0, after == 0)
        return (), tuple((place_of(first + start, first + end, length, edge), 1) for start, end in domains)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        unfooted = [(place, place + 1) for place, one in enumerate(syllables) if not one.role.depth]
        for first, last in sorted(feet_of(syllables, "maximal") + unfooted):
            for start, end in _violated(
                self, tuple(syllables[first:last]), first == 0, last == len(syllables)
            ):
                yield Mark(first + start, first + end)

    def probes(self) -> Iterator[Probe]:
        return chain(self.first.probes(), self.second.probes())

    def text(self, write: ConstraintWriter) -> str:
        return f"{self.first.text(write)} and {self.second.text(write)} within {self.within or 'syllable'}"


@lru_cache(100_000)
def _violated(
    both: Conjunction, unit: tuple[Syllable, ...], is_first: bool, is_last: bool
) -> list[tuple[int, int]]:
    """The domains that violate the conjunction, in one maximal foot or unfooted syllable."""
    syllables = list(unit)
    matches = [
        stretches(ban.sequence, syllables)
        if is_first >= ban.sequence.at_start and is_last >= ban.sequence.at_end
        else ()
        for ban in (both.first, both.second)
    ]
    domains = [(place, place + 1) for place in range(len(unit))]
    if both.within:
        assert both.within.kind != "primary"
        domains = feet_of(syllables, both.within.kind)
    needed = 2 if both.first == both.second else 1
    return [
        (first, last)
        for first, last in domains
        if all(sum(first <= start and end <= last for start, end in own) >= needed for own in matches)
    ]
