"""Constraints, each a sum of terms.

A form of term is one class, which counts its violations in two ways and prints itself. Its automaton is
compiled into the lattices. Its `marks` follow the definition on one whole parse, and check the automaton.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from stressdsl.errors import Span
from stressdsl.prosody.constraints.conditions import TagCondition
from stressdsl.prosody.constraints.counting import StretchCounter
from stressdsl.prosody.constraints.matching import stretches
from stressdsl.prosody.constraints.placing import BEFORE_FLAG, Placing, place_matches, place_of
from stressdsl.prosody.constraints.placing import Edge as Edge
from stressdsl.prosody.constraints.sequences import Sequence
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.syllables import Syllable, SyllableClass
from stressdsl.prosody.word import Word

Transition = tuple[Hashable, float]  # the next state and the violations incurred


class Mark(NamedTuple):
    """Violations on the syllables from `start` up to `end`; on the boundary there if the two are equal."""

    start: int
    end: int
    violations: float = 1


class Term(ABC):
    """A deterministic automaton that reads a candidate syllable by syllable, and counts violations."""

    @property
    def start(self) -> Hashable:
        return None

    @abstractmethod
    def step(self, state: Any, syllable: Syllable, before: int, after: int) -> Transition:
        """`before` and `after` count the syllables on each side, so that distances cost no states."""

    def finish(self, state: Any) -> float:
        """The violations incurred at the end of the word."""
        return 0

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        """`step` and `finish` for a directional constraint. The first state is None.

        This way suits any term, but it remembers the whole candidate, which only short words allow.
        """
        read = (*(state or ()), syllable)
        if after:
            return read, ()
        marks = self.marks(list(read))
        return None, tuple((place_of(start, end, len(read), edge), count) for start, end, count in marks)

    @abstractmethod
    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        """Where the violations fall in one parse."""

    @abstractmethod
    def classes(self) -> Iterator[SyllableClass]:
        """The classes of syllables that it looks for."""

    @abstractmethod
    def text(self, write: ConstraintWriter) -> str:
        """The term as a `.stress` file has it."""


@dataclass(frozen=True)
class Ban(Term):
    """`*[sequence]`: a violation for each stretch that matches, outside the contexts of `unless`."""

    sequence: Sequence
    exceptions: tuple[Sequence, ...] = ()

    @cached_property
    def _counter(self) -> StretchCounter:
        return StretchCounter(self.sequence, self.exceptions)

    @property
    def start(self) -> int:
        return self._counter.start

    def step(self, state: int, syllable: Syllable, before: int, after: int) -> Transition:
        return self._counter.step(state, syllable)

    def finish(self, state: int) -> int:
        return self._counter.step(state, None)[1]

    @cached_property
    def _flagging(self) -> dict[Edge, Ban]:
        return {edge: replace(self, exceptions=(*self.exceptions, one)) for edge, one in BEFORE_FLAG.items()}

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        return place_matches(self._flagging[edge], state, syllable, before, after, edge)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        excused = [stretches(self.sequence, syllables, context) for context in self.exceptions]
        for start, end in sorted(stretches(self.sequence, syllables).difference(*excused)):
            yield Mark(start, end)

    def classes(self) -> Iterator[SyllableClass]:
        return (slot.of for sequence in (self.sequence, *self.exceptions) for slot in sequence.slots)

    def text(self, write: ConstraintWriter) -> str:
        banned = f"*{write.sequence(self.sequence)}"
        contexts = " or ".join(map(write.sequence, self.exceptions))
        return f"{banned} unless {contexts}" if contexts else banned


@dataclass(frozen=True)
class Require(Term):
    """`require [sequence]`: one violation if nothing matches. The state is None once something has."""

    sequence: Sequence

    @cached_property
    def _counter(self) -> StretchCounter:
        return StretchCounter(self.sequence, only_whether=True)

    @property
    def start(self) -> int:
        return self._counter.start

    def step(self, state: int | None, syllable: Syllable, before: int, after: int) -> Transition:
        if state is None:
            return None, 0
        state, found = self._counter.step(state, syllable)
        return None if found else state, 0

    def finish(self, state: int | None) -> int:
        return int(state is not None and not self._counter.step(state, None)[1])

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        state, _ = self.step(state if before else self.start, syllable, before, after)
        return state, () if after else ((before + 1, self.finish(state)),)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        if not stretches(self.sequence, syllables):
            yield Mark(0, len(syllables))

    def classes(self) -> Iterator[SyllableClass]:
        return (slot.of for slot in self.sequence.slots)

    def text(self, write: ConstraintWriter) -> str:
        return f"require {write.sequence(self.sequence)}"


@dataclass(frozen=True)
class Window(Term):
    """`window X within K from edge`: a violation for each X outside the window."""

    target: SyllableClass
    size: int
    edge: Edge

    def step(self, state: None, syllable: Syllable, before: int, after: int) -> Transition:
        distance = before if self.edge == "left" else after
        return None, int(distance >= self.size and self.target.matches(syllable))

    def place(self, state: None, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        _, violations = self.step(None, syllable, before, after)
        return None, ((place_of(before, before + 1, before + 1 + after, edge), violations),)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        places = range(len(syllables)) if self.edge == "left" else range(len(syllables))[::-1]
        for place in sorted(places[self.size :]):
            if self.target.matches(syllables[place]):
                yield Mark(place, place + 1)

    def classes(self) -> Iterator[SyllableClass]:
        yield self.target

    def text(self, write: ConstraintWriter) -> str:
        return f"window {write.syllable_class(self.target)} within {self.size} from {self.edge}"


@dataclass(frozen=True)
class Constraint:
    """A named constraint, whose violations are the sum of its terms'."""

    name: str
    terms: tuple[Term, ...]
    span: Span | None = field(default=None, compare=False, repr=False)
    conditions: tuple[TagCondition, ...] = ()  # only words that meet them all can violate it
    direction: Edge | None = None  # the edge that it is evaluated from; None if it counts

    def applies_to(self, word: Word) -> bool:
        return all(condition.holds(word) for condition in self.conditions)

    def violations(self, syllables: list[Syllable]) -> float:
        """Runs each term's automaton over one parse."""
        total: float = 0
        for term in self.terms:
            state: Any = term.start
            for place, syllable in enumerate(syllables):
                state, incurred = term.step(state, syllable, place, len(syllables) - place - 1)
                total += incurred
            total += term.finish(state)
        return total

    def marks(self, syllables: list[Syllable]) -> list[Mark]:
        return [mark for term in self.terms for mark in term.marks(syllables) if mark.violations]

    def classes(self) -> Iterator[SyllableClass]:
        return (described for term in self.terms for described in term.classes())

    def text(self, write: ConstraintWriter) -> str:
        terms = " + ".join(term.text(write) for term in self.terms)
        terms += f" from {self.direction}" if self.direction else ""
        conditions = ", ".join(condition.text(write.quote_name) for condition in self.conditions)
        return f"{terms} when {conditions}" if conditions else terms
