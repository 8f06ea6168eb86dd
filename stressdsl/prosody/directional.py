"""Directional constraints, which compare candidates by where their violations lie (Eisner 2000, Lamont 2022).

In the lattices, such a constraint has a column for each place in the word, from its edge inwards. Ranking
those columns in order compares candidates exactly, however long the word is.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.errors import Span, StressError
from stressdsl.lattice.lattices import Lattices
from stressdsl.prosody.compiler import Compiler, Generator
from stressdsl.prosody.constraints.combined_terms import ByColumns
from stressdsl.prosody.constraints.placing import Edge, Placing
from stressdsl.prosody.constraints.terms import Constraint, Mark, Term
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.probes import Probe, SyllableColumns
from stressdsl.prosody.syllables import Syllable
from stressdsl.prosody.word import Word

USE_A_RANKING = "Use a ranking, such as A >> B, or leave out the constraint's `from`."


@dataclass(frozen=True)
class _Placing(Term):
    """A term as the compiler runs it for a directional constraint: its steps give places, not counts."""

    term: Term
    edge: Edge
    only: int | None = None  # given a place, its steps count the violations there

    @cached_property
    def _place(self) -> Callable[..., Placing]:
        return cache(self.term.place)

    def step(self, state: Any, syllable: Syllable, before: int, after: int) -> tuple[Hashable, Any]:
        state, placed = self._place(state, syllable, before, after, self.edge)
        return state, placed if self.only is None else sum(n for place, n in placed if place == self.only)

    def marks(self, syllables: list[Syllable]) -> Iterator[Mark]:
        return self.term.marks(syllables)

    def probes(self) -> Iterator[Probe]:
        return self.term.probes()

    def text(self, write: ConstraintWriter) -> str:
        return self.term.text(write)


def _terms_at(constraint: Constraint, edge: Edge, place: int) -> tuple[Term, ...]:
    """The first column's terms fill all the columns, but a word's own number scales each column apart."""
    return tuple(
        replace(one, term=_Placing(one.term, edge, place))
        if isinstance(one, ByColumns)
        else _Placing(one, edge)
        for one in constraint.terms
        if place == 0 or isinstance(one, ByColumns)
    )


def compile_by_place(
    gen: Generator,
    constraints: Sequence[Constraint],
    words: Sequence[Word],
    syllables: SyllableColumns,
    where: Span | None,
    advance: Callable[[int], None],
) -> Lattices:
    """The words' lattices, with several columns for each directional constraint and one for each other."""
    places = 1 + int(syllables.lengths.max(initial=0))
    columns, widths = [], []
    for constraint in constraints:
        if edge := constraint.direction:
            columns += [
                replace(constraint, terms=_terms_at(constraint, edge, place)) for place in range(places)
            ]
        else:
            columns.append(constraint)
        widths.append(places if edge else 1)
    lattices = Compiler(gen, columns, where).compile(words, syllables, advance)
    return replace(lattices, widths=tuple(widths)) if len(columns) > len(constraints) else lattices


def refuse_weights(constraints: Sequence[Constraint], purpose: str, hint: str = USE_A_RANKING) -> None:
    """Raises StressError if one of these is directional. `purpose` says what would give it a weight."""
    for constraint in constraints:
        if constraint.direction:
            raise StressError(
                f"`{constraint.name}` is evaluated from the {constraint.direction}, so its violations "
                f"cannot be counted or weighed, but {purpose}",
                constraint.span,
                hint,
            )


def refuse_weighted(constraints: Sequence[Constraint], weights: Sequence[float]) -> None:
    """A directional constraint can have no weight but 0, which leaves it out."""
    weighted = [one for one, weight in zip(constraints, weights, strict=False) if weight]
    refuse_weights(weighted, "this grammar gives it a weight")


def weights_by_column(
    constraints: Sequence[Constraint], lattices: Lattices, weights: Sequence[float]
) -> Floats:
    """Raises StressError if a directional constraint has a weight."""
    refuse_weighted(constraints, weights)
    return np.repeat(np.array(weights, float), lattices.widths or 1)


def strata_by_column(
    constraints: Sequence[Constraint], lattices: Lattices, strata: Sequence[Sequence[float]]
) -> list[Floats]:
    """A grammar's strata as weights on the lattices' columns. Each place is a stratum of its own."""
    if not lattices.widths:
        return list(map(np.array, strata))
    by_column = []
    for stratum in strata:
        members = [number for number, weight in enumerate(stratum) if weight]
        directional = [number for number in members if constraints[number].direction]
        if not directional:
            by_column.append(weights_by_column(constraints, lattices, stratum))
            continue
        if any(stratum[number] != 1 for number in members):
            refuse_weighted(constraints, stratum)
        if len(members) > 1:
            own = constraints[directional[0]]
            other = next(constraints[number] for number in members if number != directional[0])
            raise StressError(
                f"`{own.name}` is evaluated from the {own.direction}, so its violations cannot be added to "
                f"those of `{other.name}`, which this grammar ranks or weighs equally",
                hint=f"Rank one above the other, as in {own.name} >> {other.name}.",
            )
        columns = np.arange(lattices.constraint_count)
        by_column += [(columns == column).astype(float) for column in lattices.columns[directional[0]]]
    return by_column
