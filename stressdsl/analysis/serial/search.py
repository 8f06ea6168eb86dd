"""The search for a ranking or for weights under which a serial GEN derives a pattern."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, cast

import numpy as np

from stressdsl.analysis.frameworks import Ranked, Weighted
from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.optimality.conditions import Ercs
from stressdsl.analysis.optimality.demotion import Ranking
from stressdsl.analysis.optimality.strata import Demand, NecessaryConditions
from stressdsl.analysis.serial.branching import Branch, Branching, Goal, goal_of
from stressdsl.analysis.solver.search import Conflict, Pairs, TimedSearch, likeliest, rows_of
from stressdsl.analysis.solver.simplex import Contradiction
from stressdsl.array_types import Array, Mask
from stressdsl.engine.settings import EncodedPattern
from stressdsl.prosody.derivations import outputs_of
from stressdsl.prosody.spaces import Space


class SerialSearch(TimedSearch[Branch]):
    """A goal is a word. Every one of its outputs, with all ties followed, must have a likeliest form."""

    def __init__(
        self,
        space: Space,
        language: EncodedPattern,
        time_limit: float,
        ranked: bool = False,
        fixed: Pairs = (),
    ):
        super().__init__(time_limit, fixed)
        framework = (Ranked if ranked else Weighted)(len(space.constraint_names), fixed)
        # All the patterns of a model share their steps.
        self._search = search = space.remembered(
            ("branching", ranked, tuple(fixed)), lambda: Branching(space, framework)
        )
        self.words = np.array([word for word in search.order if language[word]], int)
        self._goals = {
            word: goal_of(search.gen, likeliest(language[word]), all_of_them=False)
            for word in self.words.tolist()
        }

    @property
    def scale(self) -> int:
        """The power of ten by which the violations were made whole."""
        return self._search.scale

    def solve(self, active: Mask | None = None, also: Pairs = ()) -> Branch | Conflict:
        """Grammars under which the active goals are all met, or some goals that cannot be.

        `also` are fixed rankings for this search alone, which must be for a ranking.
        """
        grammars = self._search.framework.all_grammars()
        if also:
            pairs, count = [*self.fixed, *also], self._search.framework.constraints
            if isinstance(Ranking((), 2).satisfying(rows_of(pairs, count)), Contradiction):
                return Conflict(frozenset())
            grammars = Ercs.of_pairs(pairs, count).basis()
        words = (self.words if active is None else self.words[active]).tolist()
        failed: set[int] = set()
        found = next(self._branches(words, grammars, failed), None)
        return found or Conflict(frozenset(np.flatnonzero(np.isin(self.words, list(failed))).tolist()))

    def solutions(self) -> Iterator[Branch]:
        return self._branches(self.words.tolist(), self._search.framework.all_grammars(), set())

    def _branches(self, words: Sequence[int], grammars: Any, failed: set[int]) -> Iterator[Branch]:
        goals: dict[int, Goal] = {word: self._goals[word] for word in words}
        return self._search.branches(goals, grammars, tick=self.tick, fail=failed.add)

    def words_wrong(self, solution: Branch) -> list[int]:
        """Under one of the solution's grammars, which gets each word in turn right if it still can."""
        grammars, wrong = solution.grammars, []
        for word in self._goals:
            if narrowed := next(self._branches([word], grammars, set()), None):
                grammars = narrowed.grammars
            else:
                wrong.append(word)
        return wrong

    def weights(self, solution: Branch) -> Array:
        return self._search.framework.weights(solution.grammars, self._search.base)

    def parses(self, solution: Branch) -> dict[int, str]:
        """By word, an output. The solution is of all the goals."""
        courses = zip(self.words.tolist(), solution.courses, strict=True)
        return dict(sorted((word, self._search.gen.parse(outputs_of(own)[0])) for word, own in courses))


class SerialConditions(NecessaryConditions):
    """They are known to be complete if there is only one way to derive the pattern."""

    _search: Any

    def __init__(self, search: SerialSearch, strata: Sequence[Sequence[int]]):
        super().__init__(cast(Any, search), strata)

    def _strata_under(self, also: Pairs) -> list[list[int]] | None:
        found = self._search.solve(also=also)
        return None if isinstance(found, Conflict) else found.grammars.strata()

    def _all_demands(self) -> set[Demand] | None:
        first, *others = islice(self._search.solutions(), 2)
        ercs = first.grammars.listed
        return None if others else {(tuple(bits(won)), lower) for won, lost in ercs for lower in bits(lost)}
