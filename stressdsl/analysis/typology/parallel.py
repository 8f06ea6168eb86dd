"""The languages of a parallel GEN, built word by word."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from stressdsl import limits
from stressdsl.analysis.frameworks import Contest, Framework, Weighted
from stressdsl.analysis.optimality.demotion import ranking_base
from stressdsl.analysis.solver.search import rows_of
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
WORTH_SAMPLING = 1_000  # languages so far, in HG


class ParallelLanguages:
    """A language is one strictly winning violation vector for each word."""

    def __init__(self, space: Space, framework: Framework[Any]):
        self._space, self.framework = space, framework
        self._vectors, _ = whole_violations(space.lattices)
        self.base = ranking_base(self._vectors, space.lattices)
        trellis = trellis_of(space.lattices, [Part(word) for word in range(len(space.words))])
        self._fronts = Fronts(trellis, self._vectors, self._thinned)
        self._contests: dict[tuple[int, ...], Contest] = {}
        self._contest, self._best = cache(self._contest_of), cache(self._best_alone)
        # Short words settle most rankings, and have few contenders.
        self._order: list[int] = np.argsort(space.lattices.lengths, kind="stable").tolist()

    def contender_count(self, word: int) -> int:
        return len(self._contest(word).contenders)

    def languages(self, advance: Callable[[float], None]) -> Iterator[tuple[tuple[Winner, ...], Any]]:
        """Each language's winners by word, with the grammars that give it. `advance` is told of 1 in all."""
        known: dict[tuple[int, int], Winner] = {}
        languages = self._search(self._order, lambda words: advance(0.7 * words / len(self._order)))
        for choices, grammars in languages:
            chosen = sorted(zip(self._order, choices, strict=True))
            for word, choice in chosen:
                if (word, choice) not in known:
                    known[word, choice] = self._best_under(grammars, word).winner()
            yield tuple(known[pair] for pair in chosen), grammars
            advance(0.3 / len(languages))

    def giving(self, forms: Mapping[int, Collection[str]], main_only: bool) -> Iterator[Any]:
        """Sets of grammars, with none in common, under which these words have exactly these overt forms."""

        @cache
        def allowed(word: int, winner: int) -> bool:
            best = self._best(word, winner)
            if main_only:
                return set(map(main_stress, best.winner().forms)) == set(forms[word])
            return set(best.forms(len(forms[word]) + 1)) == set(forms[word])

        words = [word for word in self._order if word in forms]
        return (grammars for _, grammars in self._search(words, allowed=allowed))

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

    def _sampled_count(self) -> int:
        contests = [one.contenders for one in dict.fromkeys(map(self._contest, self._order))]
        fixed_rows = rows_of(self.framework.fixed, self.framework.constraints)
        return languages_found(contests, fixed_rows, most_languages(self._space))

    def _search(
        self,
        words: list[int],
        advance: Callable[[float], None] = lambda words: None,
        allowed: Callable[[int, int], bool] | None = None,
    ) -> list[tuple[tuple[int, ...], Any]]:
        """Every choice of a contender for each of these words that some grammars make, breadth first.

        Every partial language extends to a whole one, so a typology that is too large is seen early.
        """
        partial: list[tuple[tuple[int, ...], Any]] = [((), self.framework.all_grammars())]
        step_of: dict[Contest, int] = {}
        steps, may_sample = [], allowed is None and isinstance(self.framework, Weighted)
        allowed = allowed or (lambda word, winner: True)
        for word in words:
            if not partial:
                break
            contest = self._contest(word)
            if contest in step_of:
                partial = [language for language in partial if allowed(word, language[0][step_of[contest]])]
                advance(1)
            else:
                step_of[contest], longer = len(step_of), []
                for choices, grammars in partial:
                    for winner, narrowed in self.framework.outcomes(grammars, contest):
                        if allowed(word, winner):
                            longer.append(((*choices, winner), narrowed))
                    check_language_count(len(longer), self._space, word)
                    if may_sample and len(longer) > WORTH_SAMPLING:
                        may_sample = False
                        check_language_count(self._sampled_count(), self._space)
                    advance(1 / len(partial))
                partial = longer
            steps.append(step_of[contest])
        return [(tuple(choices[step] for step in steps), grammars) for choices, grammars in partial]
