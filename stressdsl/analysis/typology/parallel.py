"""The languages of a parallel GEN, built word by word."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from stressdsl import limits
from stressdsl.analysis.frameworks import Contest, Framework, Weighted
from stressdsl.analysis.optimality.demotion import ranking_base
from stressdsl.analysis.typology.sampling import languages_found
from stressdsl.analysis.typology.winners import (
    FEWER,
    BestCandidates,
    TooLargeToList,
    Winner,
    check_language_count,
    most_languages,
)
from stressdsl.array_types import Array
from stressdsl.lattice.fronts import Fronts, unbounded
from stressdsl.lattice.trellis import Part, trellis_of, whole_violations
from stressdsl.model.catalogue import main_stress
from stressdsl.prosody.spaces import Space

WORTH_THINNING = 200
REPORTED_EVERY = 200  # languages
WORTH_SAMPLING = 1_000  # languages so far, in HG
MANY_CONSTRAINTS = 40  # with more, grammars are sampled before anything is listed
SAMPLED_FRONT, SAMPLED_VECTORS = 300, 5_000  # no further word is sampled after one has, or all have, so many


class ParallelLanguages:
    """A language is one strictly winning violation vector for each word."""

    def __init__(self, space: Space, framework: Framework[Any]):
        self._space, self.framework = space, framework
        self._vectors, _ = whole_violations(space.lattices)
        self.base = ranking_base(self._vectors, space.lattices)
        self._trellis = trellis_of(space.lattices, [Part(word) for word in range(len(space.words))])
        self._fronts = Fronts(self._trellis, self._vectors, self._thinned)
        self._contests: dict[tuple[int, ...], Contest] = {}
        self._contest, self._best = cache(self._contest_of), cache(self._best_alone)
        # Short words settle most rankings, and have few contenders.
        self._order: list[int] = np.argsort(space.lattices.lengths, kind="stable").tolist()
        self._may_sample = isinstance(framework, Weighted)

    def contender_count(self, word: int) -> int:
        return len(self._contest(word).contenders)

    def languages(self, advance: Callable[[float], None]) -> Iterator[tuple[tuple[Winner, ...], Any]]:
        """Each language's winners by word, with the grammars that give it. `advance` is told of 1 in all."""
        if self.framework.constraints > MANY_CONSTRAINTS:
            self._refuse_by_sampling(self._fronts_of_short_words())
        choices, grammars = self._search(self._order, lambda words: advance(0.7 * words / len(self._order)))
        by_word = []
        for word, step in enumerate(np.argsort(self._order).tolist()):
            _, firsts, places = np.unique(choices[:, step], return_index=True, return_inverse=True)
            winners = [self._best_under(grammars[first], word).winner() for first in firsts.tolist()]
            by_word.append([winners[place] for place in places.tolist()])
            self.framework.tick()
            advance(0.3 / len(self._order))
        yield from zip(zip(*by_word, strict=True), grammars, strict=True)

    def giving(self, forms: Mapping[int, Collection[str]], main_only: bool) -> Iterator[Any]:
        """Sets of grammars, with none in common, under which these words have exactly these overt forms."""

        @cache
        def allowed(word: int, winner: int) -> bool:
            best = self._best(word, winner)
            if main_only:
                return set(map(main_stress, best.winner().forms)) == set(forms[word])
            return set(best.forms(len(forms[word]) + 1)) == set(forms[word])

        words = [word for word in self._order if word in forms]
        return iter(self._search(words, allowed=allowed)[1])

    def _best_under(self, grammars: Any, word: int) -> BestCandidates:
        return BestCandidates(self._space, self._vectors, word, self.framework.weights(grammars, self.base))

    def _best_alone(self, word: int, winner: int) -> BestCandidates:
        return self._best_under(self.framework.giving(self._contest(word), winner), word)

    def _contest_of(self, word: int) -> Contest:
        """Most words of a lexicon repeat an earlier word's contest, once their offsets are left out."""
        front = self._fronts.of(word)
        contenders = front[self.framework.able_to_win(front)]
        return self._contests.setdefault(
            tuple(contenders.ravel().tolist()), Contest(contenders, self.framework.tick)
        )

    def _thinned(self, vectors: Array) -> Array:
        kept = unbounded(vectors, self.framework.tick)
        if len(kept) > limits.CONTENDERS:
            problem = f"a word has more than {limits.CONTENDERS:,} candidates that no other one bounds"
            raise TooLargeToList(problem, hint=FEWER)
        return kept[self.framework.able_to_win(kept)] if len(kept) > WORTH_THINNING else kept

    def _refuse_by_sampling(self, tableaux: list[Array]) -> None:
        self._may_sample = False
        check_language_count(
            languages_found(tableaux, self.framework, most_languages(self._space)), self._space
        )

    def _every_contest(self) -> list[Array]:
        return [one.contenders for one in dict.fromkeys(map(self._contest, self._order))]

    def _fronts_of_short_words(self) -> list[Array]:
        """With many constraints these have languages enough, and their contenders are slow to work out."""
        fronts = Fronts(self._trellis, self._vectors, lambda rows: unbounded(rows, self.framework.tick))
        tableaux: dict[tuple[int, ...], Array] = {}
        for front in map(fronts.of, self._order):
            tableaux[tuple(front.ravel().tolist())] = front
            if len(front) > SAMPLED_FRONT or sum(map(len, tableaux.values())) > SAMPLED_VECTORS:
                break
        return list(tableaux.values())

    def _search(
        self,
        words: list[int],
        advance: Callable[[float], None] = lambda words: None,
        allowed: Callable[[int, int], bool] | None = None,
    ) -> tuple[Array, list[Any]]:
        """Every choice of a contender for each of these words that some grammars make, breadth first.

        Gives a row of choices for each language, and its grammars. Every partial language extends to a whole
        one, so a typology that is too large is seen early.
        """
        choices, grammars = np.zeros((1, 0), np.int32), [self.framework.all_grammars()]
        step_of: dict[Contest, int] = {}
        steps = []
        for word in words:
            if not grammars:
                return np.zeros((0, len(words)), np.int32), []
            contest = self._contest(word)
            if contest in step_of:
                advance(1)
            else:
                step_of[contest] = len(step_of)
                parents, winners, grammars = self._branched(grammars, word, advance, allowed)
                choices = np.column_stack([choices[parents], np.array(winners, np.int32)])
            steps.append(step_of[contest])
            if allowed:
                kept = [row for row, one in enumerate(choices[:, steps[-1]].tolist()) if allowed(word, one)]
                choices, grammars = choices[kept], [grammars[row] for row in kept]
        return choices[:, steps], grammars

    def _branched(
        self,
        each: list[Any],
        word: int,
        advance: Callable[[float], None],
        allowed: Callable[[int, int], bool] | None,
    ) -> tuple[list[int], list[int], list[Any]]:
        """Divides sets of grammars by this word's winner. Gives each part's origin, winner and grammars."""
        parents, winners, grammars, most = [], [], [], most_languages(self._space)
        for parent, outcomes in enumerate(self.framework.outcomes_of_each(each, self._contest(word))):
            for winner, narrowed in outcomes:
                if not allowed or allowed(word, winner):
                    parents.append(parent)
                    winners.append(winner)
                    grammars.append(narrowed)
            if len(grammars) > most:
                check_language_count(len(grammars), self._space, word)
            if self._may_sample and not allowed and len(grammars) > WORTH_SAMPLING:
                self._refuse_by_sampling(self._every_contest())
            if not parent % REPORTED_EVERY:
                advance(min(REPORTED_EVERY, len(each) - parent) / len(each))
        return parents, winners, grammars
