"""Finds a smallest set of words that no weights get right together, as an implicit hitting set.

Any weights get some words wrong, and every conflict must include one of those. So the smallest set that meets
all such lists found so far is either a smallest conflict, or has weights that give a new list.
"""

from __future__ import annotations

import math
import time
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np

from stressdsl.analysis.solver.search import Conflict, OutOfTime, TimedSearch
from stressdsl.array_types import Mask

LONGEST_CALL = 1.0  # seconds: Ctrl-C waits for HiGHS
SETS_TRIED = 20_000


class ConflictSearch:
    """Narrows a conflict down to what is needed to explain it."""

    def __init__(self, search: TimedSearch[Any], conflict: Conflict):
        self._search = search
        self._wrong: list[Mask] = []
        self.words = self._words_of(conflict)
        self.is_irreducible = self.is_smallest = False
        with suppress(OutOfTime):
            self._reduce()
            self.is_irreducible = True
            self._minimise()
            self.is_smallest = True

    def _words_of(self, conflict: Conflict) -> list[int]:
        return sorted(set(self._search.words[list(conflict.goals)].tolist()))

    def _solve(self, words: list[int]) -> Any:
        return self._search.solve(np.isin(self._search.words, words))

    def _wrong_under(self, solution: Any) -> Mask:
        search = self._search
        wrong = np.zeros(search.words.max() + 1, bool)
        wrong[search.words_wrong(solution)] = True
        return wrong

    def _reduce(self) -> None:
        """Deletion filter: drops each word in turn, unless the rest then stop conflicting."""
        for word in reversed(self.words):
            if word in self.words:
                outcome = self._solve([other for other in self.words if other != word])
                if isinstance(outcome, Conflict):
                    self.words = self._words_of(outcome)
                else:
                    self._wrong.append(self._wrong_under(outcome))

    def _minimise(self) -> None:
        while len(self.words) > 1 and len(words := self._meeting_all()) < len(self.words):
            outcome = self._solve(words)
            if isinstance(outcome, Conflict):
                self.words = words
                return
            self._wrong.append(self._fewest_wrong(self._wrong_under(outcome)))

    def _fewest_wrong(self, wrong: Mask) -> Mask:
        """Gets more words right while that is possible, since shorter lists rule out more."""
        for word in np.flatnonzero(wrong).tolist():
            if wrong[word]:
                outcome = self._solve([*np.flatnonzero(~wrong).tolist(), word])
                if isinstance(outcome, Conflict):
                    break
                wrong = self._wrong_under(outcome)
        return wrong

    def _meeting_all(self) -> list[int]:
        """A smallest set that meets every list. Trying a few sets is quicker than importing scipy."""
        lists = np.array(self._wrong)
        suspects = np.flatnonzero(lists.any(axis=0)).tolist()
        for size in range(1, len(self.words)):
            if math.comb(len(suspects), size) > SETS_TRIED:
                return self._meeting_by_program(lists)
            sets = np.array(list(combinations(suspects, size)), np.intp).reshape(-1, size)
            if (meets := lists[:, sets].any(axis=2).all(axis=0)).any():
                return sets[meets.argmax()].tolist()
        return self.words

    def _meeting_by_program(self, lists: Mask) -> list[int]:
        from scipy.optimize import Bounds, LinearConstraint, milp

        self._search.tick()
        ones = np.ones(lists.shape[1])
        seconds = np.clip(self._search.deadline - time.monotonic(), 0.01, LONGEST_CALL)
        options = {"time_limit": float(seconds), "mip_rel_gap": 0}
        meets = LinearConstraint(lists.astype(float), lb=1)
        found = milp(ones, integrality=ones, bounds=Bounds(0, 1), constraints=meets, options=options)
        if found.status != 0:
            raise OutOfTime
        return np.flatnonzero(found.x > 0.5).tolist()
