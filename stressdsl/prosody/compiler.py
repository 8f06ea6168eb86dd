"""Compiles GEN and constraints to one lattice per word.

Words of one length share a graph of the states that the automata can reach together. A word's lattice is
cut from it from the end backwards, so words that end alike share that work too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import product
from typing import Any, Protocol

import numpy as np

from stressdsl import limits
from stressdsl.errors import Span, StressError
from stressdsl.lattice.builder import LatticeBuilder, NodeEntry
from stressdsl.lattice.lattices import Lattices
from stressdsl.prosody.constraints.placing import Placed
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.syllables import Role, Syllable, WordSyllable
from stressdsl.prosody.word import Word

Shape = tuple[WordSyllable, ...]
ProductState = tuple[Hashable, tuple[Any, ...]]
Move = tuple[int, int, int, int]  # label, role, violation vector, state in the next layer
MovesByLetter = dict[WordSyllable, list[list[Move]]]  # by the word's syllable, then by state


class Generator(Protocol):
    """What the compiler needs of GEN: an automaton that gives each syllable of a word a role."""

    @property
    def roles(self) -> frozenset[Role]: ...

    @property
    def start(self) -> Hashable: ...

    def choices(self, state: Any, base: WordSyllable) -> Iterable[tuple[Syllable, Hashable]]: ...

    def accepts(self, state: Any) -> bool: ...

    def label(self, syllable: Syllable) -> int: ...


class Compiler:
    """Turns words into lattices, by running GEN and the constraints' automata side by side."""

    def __init__(self, gen: Generator, constraints: Sequence[Constraint], where: Span | None):
        """`where` is the declaration of the words, to blame when there is too much to compile."""
        self._role_numbers = {role: number for number, role in enumerate(sorted(gen.roles))}
        self._gen, self._constraints, self._where = gen, constraints, where
        columns: dict[Any, list[int]] = {}
        for column, constraint in enumerate(constraints):
            for term in constraint.terms:
                columns.setdefault(term, []).append(column)
        self._terms, self._columns = list(columns), list(columns.values())
        self._builder = LatticeBuilder(len(constraints))
        self._states_seen = self._steps = 0
        self._vector, self._choices = cache(self._vector_of), cache(self._choices_at)

    def compile(self, words: Sequence[Word], advance: Callable[[int], None] = lambda words: None) -> Lattices:
        """Words of one shape are compiled once, and differ only in the constraints that apply to them."""
        shapes = Counter(word.syllables for word in words)
        lattices = self._compile_shapes(shapes, advance)
        applies = np.array([[one.applies_to(word) for one in self._constraints] for word in words], bool)
        if len(shapes) == len(words) and applies.all():
            return lattices
        numbers = {shape: number for number, shape in enumerate(shapes)}
        return lattices.copies([numbers[word.syllables] for word in words], applies)

    def _compile_shapes(self, words: Counter[Shape], advance: Callable[[int], None]) -> Lattices:
        by_length: dict[int, list[Shape]] = {}
        for word in words.elements():
            by_length.setdefault(len(word), []).append(word)
        graphs, arcs = {}, 0
        for length in sorted(by_length, reverse=True):  # the longest are the likeliest to be refused
            letters = [Counter(place) for place in zip(*by_length[length], strict=True)]
            graphs[length] = layers, _ = self._explore(letters)
            for layer, counts in zip(layers, letters, strict=True):
                arcs += sum(counts[letter] * sum(map(len, moves)) for letter, moves in layer.items())
            if arcs > limits.LATTICE_ARCS:
                raise StressError(
                    f"these {words.total():,} words need more than {limits.LATTICE_ARCS:,} lattice arcs",
                    self._where,
                    "Use fewer or shorter words, or fewer constraints that count at a distance.",
                )
        starts: dict[Shape, NodeEntry] = {}
        for length, (layers, endings) in graphs.items():
            by_suffix: dict[Shape, list[NodeEntry | None]] = {(): endings}
            for word in by_length[length]:
                starts[word] = self._cut(word, layers, by_suffix)
                advance(1)
        return self._builder.finish([starts[word] for word in words])

    def _vector_of(self, by_term: tuple[float | Placed, ...]) -> int:
        violations: list[float] = [0] * len(self._constraints)
        for count, columns in zip(by_term, self._columns, strict=True):
            if isinstance(count, tuple):  # a directional constraint has a column for each place
                for column, (place, placed) in product(columns, count):
                    violations[column + place] += placed
            elif count:
                for column in columns:
                    violations[column] += count
        return self._builder.vector(tuple(violations))

    def _explore(
        self, letters: Sequence[Counter[WordSyllable]]
    ) -> tuple[list[MovesByLetter], list[NodeEntry | None]]:
        """The product of GEN and all terms' automata over words of one length, layer by layer.

        Returns the moves in each layer, and the final violations of each last state.
        """
        length = len(letters)
        states: dict[ProductState, int] = {(self._gen.start, tuple(term.start for term in self._terms)): 0}
        layers, seen = [], 0
        room = min(limits.LATTICE_STATES, limits.ALL_LATTICE_STATES - self._states_seen)
        for place, possible in enumerate(letters):
            following: dict[ProductState, int] = {}
            layer: MovesByLetter = {letter: [] for letter in possible}
            for state in states:
                for letter, moves in layer.items():
                    moves.append(self._moves(state, letter, place, length - place - 1, following))
                self._check_work()
                if seen + len(following) > room:
                    raise self._too_many_states(following, length if room == limits.LATTICE_STATES else None)
            layers.append(layer)
            states = following
            seen += len(states)
        self._states_seen += seen
        endings: list[NodeEntry | None] = []
        for gen_state, term_states in states:
            last = tuple(term.finish(own) for term, own in zip(self._terms, term_states, strict=True))
            endings.append(
                (self._builder.end[0], self._vector(last)) if self._gen.accepts(gen_state) else None
            )
        return layers, endings

    def _choices_at(self, state: Hashable, base: WordSyllable) -> list[tuple[Syllable, int, int, Hashable]]:
        """What GEN can make of the next syllable: with its label, its role's number and the next state."""
        return [
            (syllable, self._gen.label(syllable), self._role_numbers[syllable.role], onward)
            for syllable, onward in self._gen.choices(state, base)
        ]

    def _moves(
        self,
        state: ProductState,
        letter: WordSyllable,
        before: int,
        after: int,
        following: dict[ProductState, int],
    ) -> list[Move]:
        moves, automata = [], list(zip(self._terms, state[1], strict=True))
        for syllable, label, role, gen_state in self._choices(state[0], letter):
            self._steps += len(automata)
            steps = [term.step(own, syllable, before, after) for term, own in automata]
            term_states, violations = zip(*steps, strict=True) if steps else ((), ())
            target = following.setdefault((gen_state, term_states), len(following))
            moves.append((label, role, self._vector(violations), target))
        return moves

    def _cut(
        self, word: Shape, layers: list[MovesByLetter], by_suffix: dict[Shape, list[NodeEntry | None]]
    ) -> NodeEntry:
        """One word's lattice, built from the end backwards. `by_suffix` keeps what earlier words built."""
        for place in reversed(range(len(word))):
            if word[place:] not in by_suffix:
                self._check_work()
                ahead = by_suffix[word[place + 1 :]]
                by_suffix[word[place:]] = [
                    self._builder.node(
                        [(stress, role, vector, ahead[to]) for stress, role, vector, to in moves]
                    )
                    for moves in layers[place][word[place]]
                ]
        start = by_suffix[word][0]
        if start is None:
            raise StressError(
                f"gen has no candidate for the word {Word.of(word)}",
                self._where,
                "Leave the word out, or allow smaller feet or fewer stresses.",
            )
        return start

    def _check_work(self) -> None:
        if self._steps + self._builder.counts_worked_out > limits.VIOLATION_COUNTS:
            raise StressError(
                f"these words and {len(self._constraints):,} constraints need more than "
                f"{limits.VIOLATION_COUNTS:,} violation counts to compile",
                self._where or self._constraints[-1].span,
                "Use fewer constraints, or fewer or shorter words.",
            )

    def _too_many_states(self, layer: dict[ProductState, int], length: int | None) -> StressError:
        problem = f"words of {length} syllables need more than {limits.LATTICE_STATES:,} lattice states"
        if length is None:
            problem = f"the words need more than {limits.ALL_LATTICE_STATES:,} lattice states in all"
        if not self._terms:
            return StressError(problem, self._where)
        variety = [len(set(column)) for column in zip(*(state[1] for state in layer), strict=True)]
        culprit = self._constraints[self._columns[variety.index(max(variety))][0]]
        return StressError(
            f"{problem}, most of them for `{culprit.name}`",
            culprit.span,
            "A fixed gap doubles the states with each syllable, and each `*` or `by` multiplies them.",
        )
