"""Winner-loser pairs over a pool of constraints, and whether some of the constraints can satisfy them.

Sets of pairs and sets of constraints are both held as the bits of a number.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from stressdsl.analysis.optimality.bit_sets import bit_sets, bits
from stressdsl.analysis.optimality.demotion import ranking_weights
from stressdsl.analysis.solver.simplex import Contradiction, Vertex
from stressdsl.array_types import Array
from stressdsl.lattice.trellis import exact_product


class Satisfied(NamedTuple):
    """Some pairs, with a grammar under which all their winners win."""

    pairs: int
    grammar: Any


class Unsatisfiable(NamedTuple):
    """Some pairs that no grammar satisfies unless it has one of the `helpers`."""

    pairs: int
    helpers: int


class Comparisons(ABC):
    """The pairs that have been met so far. Each is a loser's violations less a winner's."""

    def __init__(self, constraints: int):
        self._constraints = constraints
        self._bits: dict[object, int] = {}

    def add(self, rows: Array) -> list[int]:
        """The bit of each row. Rows that demand the same share one."""
        keys, first = self._keys(rows), len(self._bits)
        new = {key: place for place, key in enumerate(keys) if key not in self._bits}
        if new:
            self._bits.update((key, 1 << number) for number, key in enumerate(new, first))
            self._store(rows[list(new.values())], first)
        return [self._bits[key] for key in keys]

    @abstractmethod
    def _keys(self, rows: Array) -> Sequence[object]: ...

    @abstractmethod
    def _store(self, rows: Array, first: int) -> None: ...

    @abstractmethod
    def start(self, kept: Sequence[int]) -> Satisfied:
        """No pairs yet, for a grammar of these constraints."""

    @abstractmethod
    def adding(self, before: Satisfied, pairs: int, kept: Sequence[int]) -> Satisfied | Unsatisfiable: ...

    @abstractmethod
    def weights(self, found: Satisfied, kept: Sequence[int], base: int) -> tuple[list[int], Array]:
        """The constraints that the grammar needs, and their whole weights."""


class RankedComparisons(Comparisons):
    """A grammar is some constraints in order, found by constraint demotion."""

    def __init__(self, constraints: int):
        super().__init__(constraints)
        self._satisfied_by, self._broken_by = [0] * constraints, [0] * constraints

    def _keys(self, rows: Array) -> Sequence[object]:
        return list(map(bytes, np.sign(rows).astype(np.int8)))

    def _store(self, rows: Array, first: int) -> None:
        for own, flags in ((self._satisfied_by, rows > 0), (self._broken_by, rows < 0)):
            own[:] = (old | new << first for old, new in zip(own, bit_sets(flags.T), strict=True))

    def start(self, kept: Sequence[int]) -> Satisfied:
        return Satisfied(0, [])

    def adding(self, before: Satisfied, pairs: int, kept: Sequence[int]) -> Satisfied | Unsatisfiable:
        order, left = self._demoted(pairs | before.pairs, kept)
        if not left:
            return Satisfied(pairs | before.pairs, order)
        sides = enumerate(zip(self._satisfied_by, self._broken_by, strict=True))
        return Unsatisfiable(left, sum(1 << c for c, (won, lost) in sides if won & left and not lost & left))

    def _demoted(self, left: int, kept: Sequence[int]) -> tuple[list[int], int]:
        """The constraints that can be ranked, and the pairs that they leave unexplained."""
        order, before = [], 0
        while left and left != before:
            before = left
            for constraint in kept:
                if self._satisfied_by[constraint] & left and not self._broken_by[constraint] & left:
                    order.append(constraint)
                    left &= ~self._satisfied_by[constraint]
        return order, left

    def weights(self, found: Satisfied, kept: Sequence[int], base: int) -> tuple[list[int], Array]:
        order = found.grammar
        for constraint in found.grammar:
            if constraint in order:
                shorter, left = self._demoted(found.pairs, [one for one in order if one != constraint])
                order = order if left else shorter
        return order, ranking_weights([range(len(order))], base)


class WeightedComparisons(Comparisons):
    """A grammar is a vertex of the linear program, with its pairs in order and its subset."""

    def __init__(self, constraints: int):
        super().__init__(constraints)
        self._rows: Array = np.zeros((16, constraints), np.int64)  # with room to grow
        self._refuted: dict[int, list[Unsatisfiable]] = {}  # by the pairs that were being added

    def _keys(self, rows: Array) -> Sequence[object]:
        return [row.tobytes() for row in rows]

    def _store(self, rows: Array, first: int) -> None:
        if first + len(rows) > len(self._rows):
            self._rows = np.resize(self._rows, (2 * (first + len(rows)), self._constraints))
        self._rows[first : first + len(rows)] = rows

    def start(self, kept: Sequence[int]) -> Satisfied:
        return Satisfied(0, (Vertex.lowest(len(kept)), [], sum(1 << constraint for constraint in kept)))

    def adding(self, before: Satisfied, pairs: int, kept: Sequence[int]) -> Satisfied | Unsatisfiable:
        (vertex, numbers, subset), together = before.grammar, pairs | before.pairs
        refuted = self._refuted.setdefault(pairs, [])
        for known in refuted:
            if not known.helpers & subset and known.pairs & together == known.pairs:
                return known
        numbers = [*numbers, *bits(pairs & ~before.pairs)]
        rows = self._rows[numbers]
        found = vertex.satisfying(rows[:, kept])
        if not isinstance(found, Contradiction):
            return Satisfied(together, (found, numbers, subset))
        # These multiples of the rows add up to one that no kept constraint can satisfy (Farkas's lemma).
        total = exact_product(np.array(list(found.multiples.values()), object), rows[list(found.multiples)])
        blamed = sum(1 << numbers[row] for row in found.multiples)
        known = Unsatisfiable(blamed, bit_sets(total[None] > 0)[0])
        refuted.append(known)
        return known

    def weights(self, found: Satisfied, kept: Sequence[int], base: int) -> tuple[list[int], Array]:
        weights = found.grammar[0].weights
        places = np.flatnonzero(weights).tolist()
        return [kept[place] for place in places], weights[places]
