"""Constraints, each a sum of terms.

A form of term is one class, which counts its violations in two ways and prints itself. Its automaton is
compiled into the lattices. Its `marks` follow the definition on one whole parse, and check the automaton.
"""

from __future__ import annotations

import math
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
from stressdsl.prosody.constraints.sequences import NO_CONTEXT, Sequence, Slot, extent
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.phones import Part
from stressdsl.prosody.probes import ANYWHERE, Probe
from stressdsl.prosody.structure import size_of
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
    def probes(self) -> Iterator[Probe]:
        """All that it asks about a word's syllables. Words that answer alike are taken to be one."""

    def by_phones(self, part: Part) -> Term | None:
        """The term under `times` that part. None if its violations do not lie on syllables."""
        return None

    @abstractmethod
    def text(self, write: ConstraintWriter) -> str:
        """The term as a `.stress` file has it."""


def times_text(part: Part | None) -> str:
    return f" times {part}" if part else ""


def _probes_of(inner: Sequence, context: Sequence = NO_CONTEXT, times: Part | None = None) -> Iterator[Probe]:
    """One for each slot of a sequence in a context, with how far from the edges that slot can lie."""
    items = context.around(inner)
    entrance = items.index("_")
    beyond = entrance + len(inner.items) + 1
    for place, slot in enumerate(items):
        if not isinstance(slot, Slot):
            continue
        distances = []
        for side, to_gap, is_anchored, is_inner_anchored in (
            (items[:place], items[entrance:place], context.at_start, inner.at_start),
            (items[place + 1 :], items[place + 1 : beyond], context.at_end, inner.at_end),
        ):
            most = extent(side)[1] if is_anchored else extent(to_gap)[1] if is_inner_anchored else math.inf
            distances.append((extent(side)[0], math.inf if slot.repeats else most))
        yield Probe(slot.of, times if entrance < place < beyond else None, *distances)


@dataclass(frozen=True)
class Ban(Term):
    """`*[sequence]`: a violation for each stretch that matches, in a context of `in` and none of `unless`."""

    sequence: Sequence
    exceptions: tuple[Sequence, ...] = ()
    contexts: tuple[Sequence, ...] = ()  # if there are any, one of them must hold
    times: Part | None = None

    @cached_property
    def _counter(self) -> StretchCounter:
        is_eager = bool(self.contexts or self.times)
        return StretchCounter(self.sequence, self.exceptions, times=self.times, eager=is_eager)

    @cached_property
    def _outside_contexts(self) -> StretchCounter:
        """The stretches in a context are all those that match, less these."""
        return StretchCounter(self.sequence, self.exceptions + self.contexts, times=self.times, eager=True)

    @property
    def start(self) -> Hashable:
        return (self._counter.start, self._outside_contexts.start) if self.contexts else self._counter.start

    def step(self, state: Any, syllable: Syllable | None, before: int, after: int) -> Transition:
        if not self.contexts:
            return self._counter.step(state, syllable, after)
        first, matches = self._counter.step(state[0], syllable, after)
        second, outside = self._outside_contexts.step(state[1], syllable, after)
        return (first, second), matches - outside

    def finish(self, state: Any) -> float:
        return self.step(state, None, 0, 0)[1]

    @cached_property
    def _flagging(self) -> dict[Edge, Ban]:
        return {edge: replace(self, exceptions=(*self.exceptions, one)) for edge, one in BEFORE_FLAG.items()}

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        return place_matches(self._flagging[edge], state, syllable, before, after, edge)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        def matches(contexts: tuple[Sequence, ...]) -> set[tuple[int, int]]:
            return {one for context in contexts for one in stretches(self.sequence, syllables, context)}

        for start, end in sorted(matches(self.contexts or (NO_CONTEXT,)) - matches(self.exceptions)):
            count = sum(size_of(one, self.times) for one in syllables[start:end]) if self.times else 1
            yield Mark(start, end, count)

    def probes(self) -> Iterator[Probe]:
        for context in self.contexts or (NO_CONTEXT,):
            yield from _probes_of(self.sequence, context, self.times)
        for context in self.exceptions:
            yield from _probes_of(self.sequence, context)

    def by_phones(self, part: Part) -> Term | None:
        return None if self.times or not self.sequence.slots else replace(self, times=part)

    def text(self, write: ConstraintWriter) -> str:
        text = f"*{write.sequence(self.sequence)}"
        for keyword, contexts in (("in", self.contexts), ("unless", self.exceptions)):
            if contexts:
                text += f" {keyword} {' or '.join(map(write.sequence, contexts))}"
        return text + times_text(self.times)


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
        state, found = self._counter.step(state, syllable, after)
        return None if found else state, 0

    def finish(self, state: int | None) -> int:
        return int(state is not None and not self._counter.step(state, None)[1])

    def place(self, state: Any, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        state, _ = self.step(state if before else self.start, syllable, before, after)
        return state, () if after else ((before + 1, self.finish(state)),)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        if not stretches(self.sequence, syllables):
            yield Mark(0, len(syllables))

    def probes(self) -> Iterator[Probe]:
        return _probes_of(self.sequence)

    def text(self, write: ConstraintWriter) -> str:
        return f"require {write.sequence(self.sequence)}"


@dataclass(frozen=True)
class Window(Term):
    """`window X within K from edge`: a violation for each X outside the window."""

    target: SyllableClass
    size: int
    edge: Edge
    times: Part | None = None

    def step(self, state: None, syllable: Syllable, before: int, after: int) -> Transition:
        distance = before if self.edge == "left" else after
        is_outside = distance >= self.size and self.target.matches(syllable)
        return None, size_of(syllable, self.times) if is_outside else 0

    def place(self, state: None, syllable: Syllable, before: int, after: int, edge: Edge) -> Placing:
        _, violations = self.step(None, syllable, before, after)
        return None, ((place_of(before, before + 1, before + 1 + after, edge), violations),)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        places = range(len(syllables)) if self.edge == "left" else range(len(syllables))[::-1]
        for place in sorted(places[self.size :]):
            if self.target.matches(syllables[place]):
                yield Mark(place, place + 1, size_of(syllables[place], self.times))

    def probes(self) -> Iterator[Probe]:
        distances = (self.size, math.inf), ANYWHERE
        yield Probe(self.target, self.times, *(distances if self.edge == "left" else reversed(distances)))

    def by_phones(self, part: Part) -> Term | None:
        return None if self.times else replace(self, times=part)

    def text(self, write: ConstraintWriter) -> str:
        target = write.syllable_class(self.target)
        return f"window {target} within {self.size} from {self.edge}{times_text(self.times)}"


@dataclass(frozen=True)
class Constraint:
    """A named constraint, whose violations are the sum of its terms'."""

    name: str
    terms: tuple[Term, ...]
    span: Span | None = field(default=None, compare=False, repr=False)
    conditions: tuple[TagCondition, ...] = ()  # only words that meet them all can violate it
    direction: Edge | None = None  # the edge that it is evaluated from; None if it counts

    def __hash__(self) -> int:
        return hash(self.name)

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

    @cached_property
    def probes(self) -> dict[Probe, None]:
        """In the order of the text. Sets take a dict's keys without hashing them again."""
        return dict.fromkeys(probe for term in self.terms for probe in term.probes())

    def named(self, name: str) -> Constraint:
        return self if name == self.name else replace(self, name=name)

    def text(self, write: ConstraintWriter) -> str:
        terms = " + ".join(term.text(write) for term in self.terms)
        terms += f" from {self.direction}" if self.direction else ""
        conditions = ", ".join(condition.text(write.quote_name) for condition in self.conditions)
        return f"{terms} when {conditions}" if conditions else terms
