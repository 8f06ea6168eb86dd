"""How OT and HG each narrow a set of grammars, by the winner of one more contest."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from stressdsl.analysis.optimality.conditions import BitTableau, Ercs, consistent_pairs, end_to_end
from stressdsl.analysis.optimality.demotion import ranking_weights
from stressdsl.analysis.solver.search import Pairs, rows_of
from stressdsl.analysis.solver.simplex import Vertex
from stressdsl.array_types import Array
from stressdsl.errors import StressError
from stressdsl.lattice.trellis import exact_product
from stressdsl.prosody.directional import refuse_weights
from stressdsl.prosody.spaces import Space
from stressdsl.stopping import check_stop

Grammars = TypeVar("Grammars")  # those that give the winners so far
FRAMEWORKS = ("ot", "hg")
PAIRS_AT_ONCE = 5_000  # of a set of rankings and a contender


@dataclass(frozen=True, eq=False)
class Contest:
    """One tableau, of a word or of a step in its derivation."""

    contenders: Array  # the violation vectors that win under some grammar
    tick: Callable[[], None] = check_stop

    @cached_property
    def conditions(self) -> list[Ercs]:
        """On which each contender wins in OT."""
        found = []
        for winner in range(len(self.contenders)):
            self.tick()
            found.append(Ercs.of_winner(self.contenders, winner))
        return found

    @cached_property
    def packed_conditions(self) -> tuple[Sequence[int], Sequence[int]]:
        return end_to_end(self.conditions)


class Framework(ABC, Generic[Grammars]):
    """A theory of how constraints interact, which says what sets of winners some grammar gives."""

    def __init__(self, constraints: int, fixed: Pairs = (), tick: Callable[[], None] = check_stop):
        """`fixed` are pairs of constraints of which the first is always the higher.

        Long work calls `tick` often, which can end it by raising an exception.
        """
        self.constraints, self.fixed, self.tick = constraints, fixed, tick

    @cached_property
    def all_fixed(self) -> list[tuple[int, int]]:
        """With the pairs that follow by transitivity."""
        pairs = set(self.fixed)
        for middle in {lower for _, lower in pairs}:
            highers = [higher for higher, lower in pairs if lower == middle]
            pairs |= {(one, lower) for higher, lower in pairs if higher == middle for one in highers}
        return sorted(pairs)

    @abstractmethod
    def all_grammars(self) -> Grammars: ...

    @abstractmethod
    def able_to_win(self, vectors: Array) -> list[int]:
        """Which of these distinct vectors win under some grammar."""

    @abstractmethod
    def outcomes(self, grammars: Grammars, contest: Contest) -> list[tuple[int, Grammars]]:
        """Each contender that wins under some of these grammars, with those under which it does."""

    def outcomes_of_each(
        self, each: Sequence[Grammars], contest: Contest
    ) -> Iterator[list[tuple[int, Grammars]]]:
        """The same for many sets of grammars, in order."""
        return (self.outcomes(grammars, contest) for grammars in each)

    @abstractmethod
    def giving(self, contest: Contest, winner: int) -> Grammars:
        """Grammars under which this contender wins."""

    @abstractmethod
    def weights(self, grammars: Grammars, base: int) -> Array:
        """One of the grammars, as whole weights. `base` is more than any difference in violations."""

    @abstractmethod
    def simplified(self, vectors: Array) -> Array:
        """Without what cannot matter to the contest, so that more contests are seen to be the same."""


class Ranked(Framework[Ercs]):
    """A set of grammars is a set of ranking conditions."""

    def all_grammars(self) -> Ercs:
        return self._all_grammars

    @cached_property
    def _all_grammars(self) -> Ercs:
        return Ercs.of_pairs(self.fixed, self.constraints).basis()

    def able_to_win(self, vectors: Array) -> list[int]:
        return BitTableau(vectors).winners(self.all_grammars(), self.tick)

    def outcomes(self, grammars: Ercs, contest: Contest) -> list[tuple[int, Ercs]]:
        return next(self.outcomes_of_each([grammars], contest))

    def outcomes_of_each(self, each: Sequence[Ercs], contest: Contest) -> Iterator[list[tuple[int, Ercs]]]:
        at_once = max(1, PAIRS_AT_ONCE // len(contest.contenders))
        for first in range(0, len(each), at_once):
            self.tick()
            batch = each[first : first + at_once]
            winners: list[list[int]] = [[] for _ in batch]
            for place, winner in consistent_pairs(
                self.constraints, *end_to_end(batch), *contest.packed_conditions
            ):
                winners[place].append(winner)
            for grammars, own in zip(batch, winners, strict=True):
                if len(own) == 1:
                    yield [(own[0], grammars)]
                else:
                    yield [(winner, grammars.basis(contest.conditions[winner])) for winner in own]

    def giving(self, contest: Contest, winner: int) -> Ercs:
        # Against the fixed rankings, a candidate that is no contender could win.
        return self.all_grammars().basis(contest.conditions[winner])

    def weights(self, grammars: Ercs, base: int) -> Array:
        return ranking_weights(grammars.strata(), base)

    def simplified(self, vectors: Array) -> Array:
        """A count becomes the number of candidates that have fewer violations."""
        return (vectors[:, None] > vectors).sum(axis=1)


class Weightings(NamedTuple):
    """A set of weighted grammars: the lightest, and the contests at which they had a choice of winners."""

    lightest: Vertex
    choices: tuple[tuple[Contest, int], ...] = ()


class Weighted(Framework[Weightings]):
    """Weights are positive: at 0, a winner could tie with a candidate that it harmonically bounds."""

    @cached_property
    def _fixed_rows(self) -> Array:
        """The higher of each pair must outweigh the lower, as a loser must cost more than a winner."""
        return rows_of(self.fixed, self.constraints)

    def all_grammars(self) -> Weightings:
        vertex = Vertex.lowest(self.constraints, floor=1).satisfying(self._fixed_rows)
        assert isinstance(vertex, Vertex)  # fixed rankings have no circle
        return Weightings(vertex)

    def able_to_win(self, vectors: Array) -> list[int]:
        return [
            winner for winner, _ in self._winners(self.all_grammars().lightest, self._fixed_rows, vectors)
        ]

    def outcomes(self, grammars: Weightings, contest: Contest) -> list[tuple[int, Weightings]]:
        rows = [self._fixed_rows, *(_beaten(one.contenders, winner) for one, winner in grammars.choices)]
        winners = list(self._winners(grammars.lightest, np.concatenate(rows), contest.contenders))
        if len(winners) == 1:
            return [(winners[0][0], grammars)]
        return [
            (winner, Weightings(vertex, (*grammars.choices, (contest, winner)))) for winner, vertex in winners
        ]

    def _winners(self, vertex: Vertex, rows: Array, vectors: Array) -> Iterator[tuple[int, Vertex]]:
        # Slacks are never negative, so a candidate that is no better in any of them is bounded.
        slacks = exact_product(vectors, vertex.table[1:])
        open_ = np.ones(len(vectors), bool)
        for candidate in np.argsort(slacks[:, 0], kind="stable").tolist():
            if open_[candidate]:
                self.tick()
                open_ &= (slacks < slacks[candidate]).any(axis=1)
                found = vertex.satisfying(np.concatenate([rows, _beaten(vectors, candidate)]))
                if isinstance(found, Vertex):
                    yield candidate, found

    def giving(self, contest: Contest, winner: int) -> Weightings:
        rows = np.concatenate([self._fixed_rows, _beaten(contest.contenders, winner)])
        vertex = self.all_grammars().lightest.satisfying(rows)
        assert isinstance(vertex, Vertex)  # or it would be no contender
        return Weightings(vertex, ((contest, winner),))

    def weights(self, grammars: Weightings, base: int) -> Array:
        return grammars.lightest.weights

    def simplified(self, vectors: Array) -> Array:
        return vectors - vectors.min(axis=0)


def _beaten(vectors: Array, winner: int) -> Array:
    return np.concatenate([vectors[:winner], vectors[winner + 1 :]]) - vectors[winner]


def framework_named(
    name: str, space: Space, fixed: Pairs = (), tick: Callable[[], None] = check_stop
) -> Framework[Any]:
    """`ot` or `hg`, over the space's constraints. Raises StressError if they cannot be weighted for `hg`."""
    if name not in FRAMEWORKS:
        raise StressError(f"there is no framework `{name}`", hint="The frameworks are ot and hg.")
    if name == "hg":
        hint = "Use `rank`, or the framework ot, or leave out the constraint's `from`."
        refuse_weights(space.constraints, "Harmonic Grammar weighs every constraint", hint)
    return (Ranked if name == "ot" else Weighted)(len(space.constraint_names), fixed, tick)
