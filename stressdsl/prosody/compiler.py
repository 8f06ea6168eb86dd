"""Compiles GEN and constraints to one lattice per word.

Words of one length share a graph of the states that the automata can reach together. A word's lattice is
cut from it from the end backwards. Syllables that no constraint tells apart are read as one letter.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import product
from typing import Any, Protocol

import numpy as np

from stressdsl import limits
from stressdsl.array_types import Floats
from stressdsl.errors import Span, StressError
from stressdsl.lattice.builder import DEAD, LatticeBuilder, Move, Moves, TooLarge
from stressdsl.lattice.lattices import Lattices
from stressdsl.lattice.numbering import first_seen, run_hashes
from stressdsl.prosody.columns import Column
from stressdsl.prosody.constraints.combined_terms import ByColumns
from stressdsl.prosody.constraints.placing import Placed
from stressdsl.prosody.constraints.terms import Constraint, Term
from stressdsl.prosody.probes import SyllableColumns
from stressdsl.prosody.syllables import Role, Syllable, WordSyllable
from stressdsl.prosody.word import Word

ProductState = tuple[Hashable, tuple[Any, ...]]
Graph = tuple[list[Moves], list[int]]  # its layers, and the final violations of each last state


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
        # A term under `times` a column is compiled once for each sign that the word's number can have.
        self._scaled = [
            (place, term, sign)
            for place, constraint in enumerate(constraints)
            for term in constraint.terms
            if isinstance(term, ByColumns)
            for sign in (1, -1)
        ]
        uses: dict[Term, list[tuple[int, int]]] = {}  # the columns that each term counts in, with its sign
        for place, constraint in enumerate(constraints):
            for term in constraint.terms:
                if not isinstance(term, ByColumns):
                    uses.setdefault(term, []).append((place, 1))
        for column, (_, scaled, sign) in enumerate(self._scaled, len(constraints)):
            uses.setdefault(scaled.term, []).append((column, sign))
        self._terms, self._uses = list(uses), list(uses.values())
        self._owners = [*range(len(constraints)), *(place for place, _, _ in self._scaled)]  # by column
        self._vectors: dict[tuple[float, ...], int] = {(0,) * len(self._owners): 0}
        self._states_seen = self._steps = 0
        self._vector, self._choices = cache(self._vector_of), cache(self._choices_at)

    def compile(
        self, words: Sequence[Word], columns: SyllableColumns, advance: Callable[[int], None]
    ) -> Lattices:
        """Tags and numbers play no part until the end, when they scale each word's violations."""
        factors = self._factors(words)
        try:
            lattices = self._by_syllables(words, columns, advance)
        except TooLarge as too_many:
            raise (
                self._too_many_arcs(words)
                if too_many.args == ("arcs",)
                else self._too_much_work(limits.STORED_COUNTS)
            ) from None
        if (factors == 1).all() and not any(word.tags for word in words):
            return lattices
        lattices = lattices.scaled(factors, np.eye(len(self._constraints))[self._owners])
        return lattices if self._scaled else lattices.with_distinct_vectors()

    def _factors(self, words: Sequence[Word]) -> Floats:
        """By word, what each column is multiplied by."""
        factors = np.ones((len(words), len(self._owners)))
        for conditions in {one.conditions for one in self._constraints} - {()}:
            places = [place for place, one in enumerate(self._constraints) if one.conditions == conditions]
            applies = np.array(list(map(self._constraints[places[0]].applies_to, words)))
            factors[:, np.isin(self._owners, places)] = applies[:, None]
        if self._scaled:
            numbers = Column.of(word.numbers for word in words)
            by_columns = {term.columns: term for _, term, _ in self._scaled}
            found = {
                key: np.array(list(map(term.factor, numbers.values))) for key, term in by_columns.items()
            }
            for column, (_, term, sign) in enumerate(self._scaled, len(self._constraints)):
                factors[:, column] *= np.maximum(sign * found[term.columns], 0)[numbers.numbers]
        return factors

    def _by_syllables(
        self, words: Sequence[Word], columns: SyllableColumns, advance: Callable[[int], None]
    ) -> Lattices:
        kinds = columns.kinds({probe for term in self._terms for probe in term.probes()}, sees_types=True)
        # Only the first of the words that are spelled with the same kinds is compiled.
        distinct, same_as = first_seen(run_hashes(kinds, columns.first))
        lengths, groups = columns.lengths[distinct], []
        for length in np.unique(columns.lengths)[
            ::-1
        ].tolist():  # the longest are the likeliest to be refused
            members = distinct[lengths == length]
            places = columns.first[members, None] + np.arange(length)
            seen = [first_seen(kinds[column]) for column in places.T]
            letters = [columns.syllables(places[firsts, place]) for place, (firsts, _) in enumerate(seen)]
            groups.append((members, self._explore(letters), np.column_stack([one for _, one in seen])))
        vectors = np.array(list(self._vectors), np.float64)
        builder = LatticeBuilder(vectors, limits.LATTICE_ARCS, limits.STORED_COUNTS, are_met_first=True)
        for members, graph, spelled in groups:
            for place in builder.add(*graph, spelled):
                raise StressError(
                    f"gen has no candidate for the word {words[members[place]]}",
                    self._where,
                    "Leave the word out, or allow smaller feet or fewer stresses.",
                )
            advance(int((columns.lengths == spelled.shape[1]).sum()))
        return builder.finish(np.argsort(np.concatenate([members for members, _, _ in groups]))[same_as])

    def _vector_of(self, by_term: tuple[float | Placed, ...]) -> int:
        violations: list[float] = [0] * len(self._owners)
        for count, uses in zip(by_term, self._uses, strict=True):
            if isinstance(count, tuple):  # a directional constraint has a column for each place
                for (column, sign), (place, placed) in product(uses, count):
                    violations[column + place] += sign * placed
            elif count:
                for column, sign in uses:
                    violations[column] += sign * count
        return self._vectors.setdefault(tuple(violations), len(self._vectors))

    def _explore(self, letters: Sequence[Sequence[WordSyllable]]) -> Graph:
        """The product of GEN and all terms' automata over words of one length, layer by layer."""
        length = len(letters)
        states: dict[ProductState, int] = {(self._gen.start, tuple(term.start for term in self._terms)): 0}
        layers, seen = [], 0
        room = min(limits.LATTICE_STATES, limits.ALL_LATTICE_STATES - self._states_seen)
        for place, possible in enumerate(letters):
            following: dict[ProductState, int] = {}
            layer: list[list[list[Move]]] = [[] for _ in possible]
            for state in states:
                for letter, moves in zip(possible, layer, strict=True):
                    moves.append(self._moves(state, letter, place, length - place - 1, following))
                if self._steps + len(self._vectors) * len(self._owners) > limits.VIOLATION_COUNTS:
                    raise self._too_much_work(limits.VIOLATION_COUNTS)
                if seen + len(following) > room:
                    raise self._too_many_states(following, length if room == limits.LATTICE_STATES else None)
            layers.append(Moves.of(layer))
            states = following
            seen += len(states)
        self._states_seen += seen
        endings = []
        for gen_state, term_states in states:
            last = tuple(term.finish(own) for term, own in zip(self._terms, term_states, strict=True))
            endings.append(self._vector(last) if self._gen.accepts(gen_state) else DEAD)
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

    def _too_many_arcs(self, words: Sequence[Word]) -> StressError:
        return StressError(
            f"the candidates of these {len(words):,} words are too many to store (more than "
            f"{limits.LATTICE_ARCS:,} lattice arcs)",
            self._where,
            "Use fewer or shorter words, or fewer constraints that look at syllables far apart.",
        )

    def _too_much_work(self, most: int) -> StressError:
        return StressError(
            f"these words and {len(self._constraints):,} constraints are too much work to prepare (more "
            f"than {most:,} violation counts)",
            self._where or self._constraints[-1].span,
            "Use fewer constraints, or fewer or shorter words.",
        )

    def _too_many_states(self, layer: dict[ProductState, int], length: int | None) -> StressError:
        problem = (
            f"the constraints must keep track of too much in words of {length} syllables (more than "
            f"{limits.LATTICE_STATES:,} lattice states)"
        )
        if length is None:
            problem = (
                "the constraints must keep track of too much in these words (more than "
                f"{limits.ALL_LATTICE_STATES:,} lattice states in all)"
            )
        if not self._terms:
            return StressError(problem, self._where)
        variety = [len(set(column)) for column in zip(*(state[1] for state in layer), strict=True)]
        culprit = self._constraints[self._owners[self._uses[variety.index(max(variety))][0][0]]]
        return StressError(
            f"{problem}, mostly because of `{culprit.name}`",
            culprit.span,
            "Simplify that constraint, or use shorter words. The work doubles with each syllable of a "
            "fixed gap, and grows with each `*` or `by`.",
        )
