"""The geometry of a representable pattern: its margin, its radius and the perceptron's mistake bound."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from stressdsl.analysis.solver.search import OutOfTime, WeightSearch, rows_of
from stressdsl.array_types import Array, Floats
from stressdsl.lattice.lattices import concatenated_ranges

BEAMS = (64, 2_000, 50_000)
TOLERANCE = 1e-7


@dataclass(frozen=True)
class Separation:
    """How clearly weights can part the winners from their rivals."""

    margin: float  # the least lead of a winner over a rival, under the best weights of length 1
    radius: float  # the greatest distance between the violations of a winner and of a rival
    weights: tuple[float, ...]  # of length 1, with that margin
    exact: bool  # otherwise the margin is at least, and the radius at most, this

    @property
    def mistake_bound(self) -> float:
        """The most updates of a perceptron that starts at 0 and is told the winning parses."""
        return (self.radius / self.margin) ** 2


def separation(search: WeightSearch, weights: Array) -> Separation:
    """`weights` make the pattern win, and some goal has a rival."""
    explorer = _WidestMargin(search, weights)
    finished = False
    with suppress(OutOfTime, RecursionError, _Imprecise):
        explorer.explore(search.vectors[:0], {})
        finished = True
    length = float(np.linalg.norm(explorer.shortest))
    radius, exact = _radius(search, explorer.shortest)
    unit = tuple((explorer.shortest / length).tolist())
    return Separation(1 / length / search.scale, radius / search.scale, unit, finished and exact)


class _Imprecise(Exception):
    pass


class _WidestMargin:
    """Branch and bound over parses, for the shortest weights under which every goal leads by 1."""

    def __init__(self, search: WeightSearch, weights: Array):
        self._search = search
        self._ordered = rows_of(search.fixed, len(weights))
        lead = search.costs_under(weights).leads[search.contested].min()
        self.shortest: Floats = (weights / lead).astype(float)

    def explore(self, rows: Array, chosen: dict[int, Array]) -> None:
        search = self._search
        while True:
            search.tick()
            below = float(self.shortest @ self.shortest) * (1 - TOLERANCE)
            weights = _shortest_weights(rows, self._ordered, below)
            if weights is None:
                return
            costs = search.costs_under(weights)
            lead = costs.leads[search.contested].min()
            if lead > 1e-3 and weights @ weights < lead**2 * (self.shortest @ self.shortest):
                self.shortest = weights / lead
            if lead >= 1 - TOLERANCE:
                return
            added, goals = search.comparisons(costs, chosen, weights, search.contested, 1 - TOLERANCE)
            if not goals:
                break
            rows = np.vstack([rows, added])
        behind = np.flatnonzero(search.contested & (costs.leads <= max(lead, 0) + TOLERANCE / 2))
        behind = behind[costs.leads[behind] < 1 - TOLERANCE]
        goal, parses, rivals = search.choice(costs, weights, behind)
        for parse in parses:
            self.explore(np.vstack([rows, rivals - parse]), chosen | {goal: parse})


def _shortest_weights(rows: Array, ordered: Array, below: float) -> Floats | None:
    """The shortest w ≥ 0 with rows·w ≥ 1 and ordered·w ≥ 0, if its squared length is below that.

    This is a least-distance problem.
    """
    count = rows.shape[1]
    if not len(rows):
        return np.zeros(count)
    # In these units the answer is about 1 long, where the reduction to least squares is accurate.
    unit = math.sqrt(below)
    floors = np.vstack([np.eye(count), ordered])
    columns = np.block([[rows.T * unit, floors.T], [np.ones(len(rows)), np.zeros(len(floors))]])
    wanted = np.r_[np.zeros(count), 1.0]
    residual = nearest_in_cone(columns, wanted) - wanted
    if residual @ residual <= 0.5:  # it is 1 / (1 + squared length)
        return None
    weights = np.maximum(residual[:-1] / -residual[-1], 0) * unit
    if (rows @ weights).min() < 1 - TOLERANCE / 2:
        raise _Imprecise
    return weights


def nearest_in_cone(columns: Floats, wanted: Floats) -> Floats:
    """The non-negative mix of the columns that is nearest `wanted`, by Lawson and Hanson's active sets.

    scipy's solvers take longer to import than a small file takes to check, and its `nnls` (in 1.17)
    gets some of these degenerate problems wrong.
    """
    columns = columns / np.linalg.norm(columns, axis=0)
    used, amounts = np.zeros(0, np.intp), np.zeros(0)
    for _ in range(3 * columns.shape[1]):
        gains = (wanted - columns[:, used] @ amounts) @ columns
        gains[used] = 0
        if gains.max() < 1e-14:
            break
        used, amounts = np.r_[used, gains.argmax()], np.r_[amounts, 0]
        while ((best := np.linalg.lstsq(columns[:, used], wanted, rcond=None)[0]) < 0).any():
            # Go toward the best mix until the first amount runs out, and drop that column.
            reach = np.divide(amounts, amounts - best, out=np.full(len(used), np.inf), where=best < 0)
            amounts = np.maximum(amounts + reach.min() * (best - amounts), 0)
            used, amounts = np.delete(used, reach.argmin()), np.delete(amounts, reach.argmin())
        amounts = best
    return columns[:, used] @ amounts


def _radius(search: WeightSearch, weights: Floats) -> tuple[float, bool]:
    """The greatest distance between a winner and a rival, by beam search, and whether that is exact.

    A partial rival is dropped when each constraint's extremes show that it cannot be the farthest.
    """
    trellis, vectors = search.trellis, search.vectors
    goals = np.flatnonzero(search.contested)
    winners = search.best_parses(search.costs_under(weights), goals)
    low = np.stack([trellis.least(column[trellis.kind]) for column in vectors.T], axis=1).astype(float)
    high = -np.stack([trellis.least(-column[trellis.kind]) for column in vectors.T], axis=1).astype(float)
    farthest = dropped = 0.0
    for beam in BEAMS:
        nodes, apart, dropped = search.count + goals, -winners, 0.0
        while len(nodes):
            parent, arcs = concatenated_ranges(trellis.first_arc[nodes], trellis.first_arc[nodes + 1])
            nodes, apart = trellis.target[arcs], apart[parent] + vectors[trellis.kind[arcs]]
            reach = np.maximum((apart + low[nodes]) ** 2, (apart + high[nodes]) ** 2).sum(axis=1)
            farthest = max(farthest, reach[nodes == trellis.size - 1].max(initial=0))
            alive = np.flatnonzero(reach > farthest)
            keys = np.ascontiguousarray(np.c_[nodes[alive], apart[alive]])
            alive = alive[np.unique(keys.view(f"V{keys.shape[1] * keys.itemsize}"), return_index=True)[1]]
            alive = alive[np.argsort(-reach[alive], kind="stable")]
            dropped = max(dropped, reach[alive[beam:]].max(initial=0))
            nodes, apart = nodes[alive[:beam]], apart[alive[:beam]]
        if dropped <= farthest:
            break
    return math.sqrt(max(farthest, dropped)), bool(dropped <= farthest)
