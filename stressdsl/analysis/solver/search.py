"""Searches for weights under which a pattern wins: cutting planes, with backtracking over hidden structure.

A linear program proposes weights from the winner-loser pairs found so far, and a Viterbi pass finds the words
that they get wrong. Such a word gives a new pair if its parse is settled. Otherwise the search branches on
its parses. A contradiction names the words that it rests on, so the search jumps back over choices that
played no part. A long search starts again, and then branches first on the words that have failed most.
"""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from stressdsl.analysis.optimality.demotion import Ranking, ranking_base
from stressdsl.analysis.solver.simplex import Contradiction, Vertex
from stressdsl.array_types import Array, Mask, Places
from stressdsl.engine.settings import EncodedPattern
from stressdsl.lattice.fronts import Fronts, unbounded
from stressdsl.lattice.lattices import Lattices
from stressdsl.lattice.trellis import Part, exact_product, trellis_of, whole_violations

T = TypeVar("T")
Pairs = Sequence[tuple[int, int]]  # constraints by place, the higher first
COMPARISONS_AT_ONCE = 30
NO_GOAL = -1
FIRST_RESTART = 1_000  # steps; each restart doubles it


def likeliest(shares: Collection[tuple[T, float]]) -> list[T]:
    """Of a word's forms with their probabilities, those that have the highest."""
    highest = max((share for _, share in shares), default=0.0)
    return [form for form, share in shares if share >= highest - 1e-12]


def rows_of(pairs: Pairs, constraints: int) -> Array:
    """Each fixed ranking as a winner-loser pair that demands it."""
    rows = np.zeros((len(pairs), constraints), np.int64)
    for row, pair in zip(rows, pairs, strict=True):
        row[list(pair)] = 1, -1
    return rows


class OutOfTime(Exception):
    """The search reached its time limit before an answer."""


class _Restart(Exception):
    pass


@dataclass(frozen=True)
class Conflict:
    """Forms that no weights make win together."""

    goals: frozenset[int]


@dataclass(frozen=True)
class GoalCosts:
    """The costs of the trellis under some weights, and how far each goal is ahead."""

    costs: Array  # by arc
    least: Array  # by node
    leads: Array  # by goal: what its best rival costs more than its best parse


class TimedSearch(ABC, Generic[T]):
    """A search for a grammar that meets some goals, each of which is about one word."""

    words: Places  # by goal

    def __init__(self, time_limit: float, fixed: Pairs):
        self.fixed = fixed
        self.steps = 0
        self.most_steps = math.inf  # a limit that is the same on every machine
        self.deadline = time.monotonic() + time_limit

    def tick(self) -> None:
        """Raises OutOfTime once the time or the steps have run out."""
        self.steps += 1
        if self.steps > self.most_steps or time.monotonic() >= self.deadline:
            raise OutOfTime

    @abstractmethod
    def solve(self, active: Mask | None = None, also: Pairs = ()) -> T | Conflict: ...

    @abstractmethod
    def words_wrong(self, solution: T) -> Places | list[int]:
        """The words, active or not, whose goals a solution misses."""

    @abstractmethod
    def weights(self, solution: T) -> Array:
        """The solution as whole weights."""


class WeightSearch(TimedSearch[Array]):
    """A goal is a word's likeliest form. Some parse of it must beat every candidate of a less likely one."""

    def __init__(
        self,
        lattices: Lattices,
        language: EncodedPattern,
        time_limit: float,
        ranked: bool = False,
        fixed: Pairs = (),
    ):
        """With `ranked`, only weights that stand for a strict ranking are tried. All keep to `fixed`."""
        super().__init__(time_limit, fixed)
        self._restart_at = math.inf
        wanted = [likeliest(forms) for forms in language]
        goals = [(word, form) for word, forms in enumerate(wanted) for form in forms]
        self.words = np.array([word for word, _ in goals], int)
        self.count = len(goals)
        parses = [Part(word, [form], among=True) for word, form in goals]
        self.trellis = trellis_of(lattices, parses + [Part(word, wanted[word]) for word, _ in goals])
        self.vectors, self.scale = whole_violations(lattices)
        self.contested: Mask = ~self.trellis.is_empty[self.count :]
        self.parse_counts = self.trellis.path_counts()[: self.count]
        self._fronts = Fronts(self.trellis, self.vectors, lambda vectors: unbounded(vectors, self.tick))
        self._failures = np.zeros(self.count)
        self.base = ranking_base(self.vectors, lattices)
        self._start = Ranking((), self.base) if ranked else Vertex.lowest(self.vectors.shape[1])
        self._rivals_met: dict[int, dict[bytes, Array]] = {}

    def words_wrong(self, solution: Array) -> Places:
        return self.words[self.contested & (self.costs_under(solution).leads <= 0)]

    def weights(self, solution: Array) -> Array:
        return solution

    def costs_under(self, weights: Array) -> GoalCosts:
        by_kind = self.vectors @ weights if weights.dtype == float else exact_product(self.vectors, weights)
        costs = by_kind[self.trellis.kind]
        least = self.trellis.least(costs)
        return GoalCosts(costs, least, least[self.count : 2 * self.count] - least[: self.count])

    def best_parses(self, costs: GoalCosts, goals: Places) -> Array:
        return self.trellis.cheapest(costs.costs, costs.least, goals, self.vectors)

    def unbounded_parses(self, goal: int) -> Array:
        """The violations of those parses of the goal that no other parse harmonically bounds."""
        return self._fronts.of(goal)

    def unbounded_rivals(self, goal: int) -> Array:
        """Likewise for the candidates that the goal must beat."""
        return self._fronts.of(self.count + goal)

    def comparisons(
        self, costs: GoalCosts, chosen: Mapping[int, Array], weights: Array, active: Mask, enough: float
    ) -> tuple[Array, list[int]]:
        """Winner-loser pairs, as differences in violations, and the goal of each.

        There is one for each goal whose parse is settled and leads its best rival by less than `enough`.
        """
        leads = costs.leads.copy()
        if chosen:
            parses, goals = np.array(list(chosen.values())), np.array(list(chosen))
            own = parses @ weights if weights.dtype == float else exact_product(parses, weights)
            leads = leads.astype(np.result_type(leads, own))
            leads[goals] = costs.least[self.count + goals] - own
        settled = self.parse_counts == 1
        settled[list(chosen)] = True
        behind = np.flatnonzero(settled & active & (leads < enough))
        if not len(behind):
            return self.vectors[:0], []
        behind = behind[np.argsort(leads[behind], kind="stable")[:COMPARISONS_AT_ONCE]]
        parses, rivals = np.split(self.best_parses(costs, np.r_[behind, self.count + behind]), 2)
        for place, goal in enumerate(behind.tolist()):
            parses[place] = chosen.get(goal, parses[place])
            self._rivals_met.setdefault(goal, {})[rivals[place].tobytes()] = rivals[place]
        return rivals - parses, behind.tolist()

    def choice(self, costs: GoalCosts, weights: Array, behind: Places) -> tuple[int, Array, Array]:
        """Picks the goal to branch on: one with few parses that has often failed.

        Returns it, its parses from the most harmonic down, and the rivals that they must beat.
        """
        goal = int(behind[np.argmin(self.parse_counts[behind] / (1 + self._failures[behind]) ** 2)])
        rival = self.best_parses(costs, np.array([self.count + goal]))[0]
        met = self._rivals_met.setdefault(goal, {})
        met[rival.tobytes()] = rival
        parses = self.unbounded_parses(goal)
        order = np.argsort(parses @ (weights / max(1, weights.max(initial=0))).astype(float), kind="stable")
        return goal, parses[order], np.array(list(met.values()))

    def solve(self, active: Mask | None = None, also: Pairs = ()) -> Array | Conflict:
        """Whole weights under which the active goals all win, or some of them that cannot.

        `also` are fixed rankings for this search alone.
        """
        rows = rows_of([*self.fixed, *also], self.vectors.shape[1])
        active = self.contested if active is None else active & self.contested
        allowed = FIRST_RESTART
        while True:
            self._restart_at, allowed = self.steps + allowed, 2 * allowed
            try:
                with suppress(_Restart):
                    return self._solve(self._start, rows, [NO_GOAL] * len(rows), {}, active)
            except RecursionError:
                raise OutOfTime from None

    def _solve(
        self, vertex: Vertex | Ranking, rows: Array, owners: list[int], chosen: dict[int, Array], active: Mask
    ) -> Array | Conflict:
        while True:
            found = vertex.satisfying(rows, self.tick)
            if isinstance(found, Contradiction):
                return Conflict(frozenset(owners[row] for row in found.rows) - {NO_GOAL})
            vertex, weights = found, found.weights
            costs = self.costs_under(weights)
            behind = np.flatnonzero(active & (costs.leads <= 0))
            if not len(behind):
                return weights
            added, goals = self.comparisons(costs, chosen, weights, active, 1)
            if not goals:
                break
            rows, owners = np.vstack([rows, added]), owners + goals
        goal, parses, rivals = self.choice(costs, weights, behind)
        blamed: frozenset[int] = frozenset()
        for parse in parses:
            extended = np.vstack([rows, rivals - parse]), owners + [goal] * len(rivals)
            outcome = self._solve(vertex, *extended, chosen | {goal: parse}, active)
            if not isinstance(outcome, Conflict) or goal not in outcome.goals:
                return outcome
            blamed |= outcome.goals
        self._failures[goal] += 1
        if chosen and self.steps > self._restart_at:
            raise _Restart
        return Conflict(blamed)
