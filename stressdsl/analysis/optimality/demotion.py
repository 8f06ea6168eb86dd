"""Recursive Constraint Demotion, which lets `WeightSearch` search for a ranking."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from stressdsl.analysis.solver.simplex import Contradiction
from stressdsl.array_types import Array
from stressdsl.lattice.lattices import Lattices


def ranking_base(vectors: Array, lattices: Lattices) -> int:
    """More than any two candidates differ by on one constraint."""
    return int(vectors.max(initial=0)) * int(lattices.lengths.max()) + 1


def ranking_weights(strata: Sequence[Sequence[int]], base: int) -> Array:
    """Powers of the base, under which harmony follows one total order that refines the strata."""
    order = [constraint for stratum in strata for constraint in stratum]
    weights = np.zeros(len(order), object)
    weights[order] = [base**height for height in reversed(range(len(order)))]
    return weights


@dataclass(frozen=True, eq=False)
class Ranking:
    """A stratified hierarchy, as Recursive Constraint Demotion gives."""

    strata: tuple[tuple[int, ...], ...]  # of constraints, from the highest down
    base: int

    @property
    def weights(self) -> Array:
        return ranking_weights(self.strata, self.base)

    def satisfying(self, rows: Array, tick: Callable[[], None] = lambda: None) -> Ranking | Contradiction:
        """Each row is a loser's violations less a winner's (Tesar & Smolensky 2000)."""
        tick()
        unranked, unexplained = np.ones(rows.shape[1], bool), np.ones(len(rows), bool)
        strata = []
        while (stratum := unranked & ~(rows[unexplained] < 0).any(axis=0)).any():
            strata.append(tuple(np.flatnonzero(stratum).tolist()))
            unranked &= ~stratum
            unexplained &= ~(rows[:, stratum] > 0).any(axis=1)
        if unexplained.any():
            return Contradiction(frozenset(np.flatnonzero(unexplained).tolist()))
        return Ranking(tuple(strata), self.base)
