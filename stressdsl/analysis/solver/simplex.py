"""Weights under which every loser costs at least 1 more than its winner, in integer arithmetic.

The searches solve thousands of tiny linear programs that each add a few rows to the last, and a "no" has
to be a proof. A floating-point solver offers neither, so this is a fraction-free dual simplex method.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from stressdsl.array_types import Array
from stressdsl.lattice.trellis import exact_product

FLOOR = -1  # stands for the row of a weight's lower bound


@dataclass(frozen=True)
class Contradiction:
    """Proof that a system of inequalities has no solution."""

    rows: frozenset[int]  # these cannot all hold
    # From the simplex method: by row, multiples whose sum no weights can satisfy.
    multiples: Mapping[int, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Vertex:
    """A basic solution of the linear program: the weights of least sum that satisfy the rows so far."""

    table: Array  # over `divisor`. Rows: the sum, then each weight. Columns: the value, then each slack
    divisor: int
    pinning: tuple[int, ...]
    floor: int

    @classmethod
    def lowest(cls, constraints: int, floor: int = 0) -> Vertex:
        weights = np.hstack([np.full((constraints, 1), floor), np.eye(constraints, dtype=np.int64)])
        return cls(np.vstack([weights.sum(axis=0), weights]), 1, (FLOOR,) * constraints, floor)

    @property
    def weights(self) -> Array:
        """Scaled to the smallest whole numbers."""
        values = self.table[1:, 0]
        return values // (math.gcd(*values.tolist()) or 1)

    def satisfying(self, rows: Array, tick: Callable[[], None] = lambda: None) -> Vertex | Contradiction:
        """Pivots until every row holds, or is shown unable to.

        Each row is a loser's violations less a winner's. They must begin with those already satisfied.
        """
        vertex = self
        while True:
            tick()
            table, divisor = vertex.table, vertex.divisor
            values = table[1:, 0]
            if len(values) and values.min() < self.floor * divisor:
                broken, slack = FLOOR, table[1 + values.argmin()].tolist()
                slack[0] -= self.floor * divisor
            else:
                gaps = exact_product(rows, values)
                if not len(gaps) or int(gaps.min()) >= divisor:
                    return vertex
                broken = int(gaps.argmin())
                slack = exact_product(rows[broken], table[1:]).tolist()
                slack[0] -= divisor
            helpful = [column for column in range(1, len(slack)) if slack[column] > 0]
            if not helpful:
                effects = zip((broken, *vertex.pinning), (-divisor, *slack[1:]), strict=True)
                multiples = {row: -effect for row, effect in effects if effect and row != FLOOR}
                return Contradiction(frozenset(multiples), multiples)
            vertex = vertex._pivoted(broken, slack, vertex._cheapest(helpful, slack))

    def _cheapest(self, columns: list[int], slack: list[int]) -> int:
        """The entering column, by the lexicographic ratio test, which rules out cycling."""
        for row in self.table:
            if len(columns) == 1:
                break
            entries, common = row.tolist(), math.lcm(*(slack[column] for column in columns))
            prices = [entries[column] * (common // slack[column]) for column in columns]
            least = min(prices)
            columns = [column for column, price in zip(columns, prices, strict=True) if price == least]
        return columns[0]

    def _pivoted(self, row: int, slack: list[int], column: int) -> Vertex:
        small = int(np.abs(self.table).max()) * max(map(abs, slack)) < 2**61 and self.divisor < 2**61
        old = self.table.astype(np.int64 if small else object, copy=False)
        table = (old * slack[column] - old[:, column, None] * np.array(slack, old.dtype)) // self.divisor
        table[:, column] = old[:, column]
        pinning = (*self.pinning[: column - 1], row, *self.pinning[column:])
        return Vertex(table, slack[column], pinning, self.floor)
