"""From one ranking that gives a pattern, to strata and to the conditions that every such ranking meets."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from stressdsl.analysis.optimality.demotion import Ranking
from stressdsl.analysis.solver.search import Conflict, OutOfTime, Pairs, WeightSearch, rows_of
from stressdsl.analysis.solver.simplex import Contradiction
from stressdsl.array_types import Array

OUT_OF_REACH = 2**55  # as a cost; the longest path of them still fits in 64 bits
STEPS_FOR_CHOICES = 3_000
Demand = tuple[tuple[int, ...], int]  # one of these constraints dominates that


def strata_of(search: WeightSearch, weights: Array, also: Pairs = ()) -> list[list[int]]:
    """Recursive Constraint Demotion of the parses that win under these weights, against every rival at once.

    The rivals that no ranked constraint has yet told from their winners are the paths over the `alive` arcs.
    """
    trellis, goals = search.trellis, np.flatnonzero(search.contested)
    winners = search.best_parses(search.costs_under(weights), goals) if len(goals) else search.vectors[:0]
    violations, alive = search.vectors[trellis.kind], np.ones(len(trellis.kind), bool)
    out_of_reach = max(OUT_OF_REACH, search.base) if violations.dtype == object else OUT_OF_REACH
    strata, unranked = [], list(range(violations.shape[1]))
    while unranked:
        costs = np.where(alive[:, None], violations[:, unranked], out_of_reach)
        least = trellis.least(costs)
        fewest, own = least[search.count + goals], winners[:, unranked]
        held = [lower for higher, lower in (*search.fixed, *also) if higher in unranked]
        ready = (fewest >= own).all(axis=0) & ~np.isin(unranked, held)
        assert ready.any(), "the weights stand for a ranking under which these parses win"
        strata.append([constraint for constraint, is_ready in zip(unranked, ready, strict=True) if is_ready])
        unranked = [constraint for constraint in unranked if constraint not in strata[-1]]
        undecided = (fewest == own)[:, ready].all(axis=1)
        goals, winners = goals[undecided], winners[undecided]
        alive &= (costs + least[trellis.target] == least[trellis.source])[:, ready].all(axis=1)
    return strata


class NecessaryConditions:
    """A condition is necessary if no ranking that breaks it gives the pattern, with any hidden structure.

    Every necessary A >> B is found, and each ranking that turns up on the way rules out many conditions.
    Where no form has a choice of parses, the rest follow from comparing each winner with all its rivals.
    Otherwise one irreducible `A or B >> C` is sought for each C, from the top down and within a budget.
    """

    def __init__(self, search: WeightSearch, strata: Sequence[Sequence[int]]):
        self._search, self._count = search, sum(map(len, strata))
        self._witnesses = [self._levels(strata)]
        self.above: list[set[int]] = [set() for _ in range(self._count)]  # by constraint
        self.choices: list[Demand] = []
        self.has_all_pairs = False
        self.is_complete = False  # the conditions are sufficient too
        with suppress(OutOfTime):
            order = [constraint for stratum in strata for constraint in stratum]
            for place, lower in enumerate(order):
                for higher in reversed(order[:place]):
                    if higher not in self.above[lower] and self._is_necessary([higher], lower):
                        self.above[lower] |= {higher} | self.above[higher]
            self.has_all_pairs = True
            if (demanded := self._all_demands()) is not None:
                self._add_every_choice(demanded)
                self.is_complete = True
            else:
                search.most_steps = search.steps + STEPS_FOR_CHOICES
                for lower in order:
                    self._add_choice(lower)

    def _all_demands(self) -> set[Demand] | None:
        """What the winners need in order to beat their rivals; None if a form has a choice of parses."""
        search = self._search
        in_doubt = np.flatnonzero(search.contested & (search.parse_counts > 1)).tolist()
        if any(len(search.unbounded_parses(goal)) > 1 for goal in in_doubt):
            return None
        demanded: set[Demand] = set()
        for goal in np.flatnonzero(search.contested).tolist():
            signs = np.sign(search.unbounded_rivals(goal) - search.unbounded_parses(goal)[0])
            for row in np.unique(signs.astype(np.int8), axis=0):
                highers = tuple(np.flatnonzero(row > 0).tolist())
                demanded |= {(highers, lower) for lower in np.flatnonzero(row < 0).tolist()}
        return demanded

    def _strata_under(self, also: Pairs) -> list[list[int]] | None:
        """Of a ranking that gives the pattern and has these pairs too, if there is one."""
        weights = self._search.solve(also=also)
        return None if isinstance(weights, Conflict) else strata_of(self._search, weights, also)

    def _add_every_choice(self, demanded: set[Demand]) -> None:
        for highers, lower in sorted(demanded, key=lambda condition: (len(condition[0]), condition)):
            if self.above[lower].isdisjoint(highers) and not self._follows(highers, lower):
                self.choices.append((self._irreducible(list(highers), lower), lower))
        for choice in self.choices[::-1]:
            self.choices.remove(choice)
            if not self._follows(*choice):
                self.choices.insert(0, choice)

    @property
    def covering(self) -> list[tuple[int, int]]:
        """The necessary rankings that do not follow from others: the lines of a Hasse diagram."""
        return [
            (higher, lower)
            for lower, above in enumerate(self.above)
            for higher in sorted(above.difference(*(self.above[one] for one in above)))
        ]

    def _levels(self, strata: Sequence[Sequence[int]]) -> Array:
        levels = np.zeros(self._count, int)
        for level, stratum in enumerate(strata):
            levels[list(stratum)] = level
        return levels

    def _witness(self, highers: Collection[int], lower: int) -> Array | None:
        """The levels of a ranking in which none of them dominates `lower`, if any gives the pattern."""
        for levels in self._witnesses:
            if (levels[list(highers)] >= levels[lower]).all():
                return levels
        if (strata := self._strata_under([(lower, higher) for higher in highers])) is None:
            return None
        self._witnesses.append(self._levels(strata))
        return self._witnesses[-1]

    def _is_necessary(self, highers: Collection[int], lower: int) -> bool:
        return self._witness(highers, lower) is None

    def _add_choice(self, lower: int) -> None:
        highers: list[int] = []
        while (levels := self._witness(highers, lower)) is not None:
            further = [
                one for one in np.flatnonzero(levels < levels[lower]).tolist() if one not in self.above[lower]
            ]
            if not further:
                return
            highers += further
        choice = self._irreducible(highers, lower)
        if not self._follows(choice, lower):
            self.choices.append((choice, lower))

    def _irreducible(self, highers: list[int], lower: int) -> tuple[int, ...]:
        """Some of these, of which one must still dominate `lower`, and none can be left out."""
        for higher in highers[::-1]:
            if self._is_necessary(rest := [one for one in highers if one != higher], lower):
                highers = rest
        return tuple(sorted(highers))

    def _follows(self, highers: Collection[int], lower: int) -> bool:
        """From the conditions that are already known."""
        rows = [rows_of([*self.covering, *((lower, higher) for higher in highers)], self._count)]
        for either, other in self.choices:
            rows.append(rows_of([(one, other) for one in either], self._count).sum(axis=0))
        return isinstance(Ranking((), 2).satisfying(np.vstack(rows)), Contradiction)
