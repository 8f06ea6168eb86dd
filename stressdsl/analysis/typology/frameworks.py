"""How OT and HG each extend a partial language by one more word."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain
from typing import Generic, TypeVar

import numpy as np

from stressdsl import limits
from stressdsl.analysis.optimality.bit_sets import packed
from stressdsl.analysis.optimality.conditions import BitTableau, Ercs, consistent_with
from stressdsl.analysis.optimality.demotion import ranking_base, ranking_weights
from stressdsl.analysis.solver.search import rows_of
from stressdsl.analysis.solver.simplex import Vertex
from stressdsl.array_types import Array
from stressdsl.errors import StressError
from stressdsl.lattice.fronts import Fronts, unbounded
from stressdsl.lattice.trellis import Part, exact_product, trellis_of, whole_violations
from stressdsl.prosody.spaces import Space

Grammars = TypeVar("Grammars")  # those that give a partial language
Choices = tuple[int, ...]  # winners, each by its place among the word's contenders
FEWER = "Use fewer constraints, or fewer or shorter words."
WORTH_THINNING = 200


class Framework(ABC, Generic[Grammars]):
    """A theory of how constraints interact, which says what sets of winners some grammar gives."""

    def __init__(self, space: Space, fixed: Sequence[tuple[int, int]] = ()):
        """`fixed` are pairs of constraints of which the first is always the higher."""
        self.fixed = fixed
        self.space, self.constraints = space, len(space.constraint_names)
        self.vectors, _ = whole_violations(space.lattices)
        trellis = trellis_of(space.lattices, [Part(word) for word in range(len(space.words))])
        self._fronts = Fronts(trellis, self.vectors, self._thinned)
        self.contenders: Callable[[int], Array] = cache(self._contenders)
        # Short words settle most rankings, and have few contenders.
        self.order: list[int] = np.argsort(space.lattices.lengths, kind="stable").tolist()
        self._searched: list[int] = []  # the first word with each set of contenders

    def _contenders(self, word: int) -> Array:
        """The violation vectors that win under some grammar, less the word's offset."""
        return self._able_to_win(self._fronts.of(word))

    def _thinned(self, vectors: Array) -> Array:
        kept = unbounded(vectors)
        if len(kept) > limits.CONTENDERS:
            problem = f"a word has more than {limits.CONTENDERS:,} candidates that no other one bounds"
            raise StressError(problem, hint=FEWER)
        return self._able_to_win(kept) if len(kept) > WORTH_THINNING else kept

    @abstractmethod
    def _able_to_win(self, vectors: Array) -> Array: ...

    @abstractmethod
    def _all_grammars(self) -> Grammars: ...

    @abstractmethod
    def _extensions(
        self, choices: Choices, grammars: Grammars, word: int
    ) -> Iterator[tuple[int, Grammars]]: ...

    @abstractmethod
    def weights(self, grammars: Grammars) -> Array:
        """Whole weights under which the partial language wins."""

    def languages(
        self,
        advance: Callable[[float], None] = lambda words: None,
        allowed: Callable[[int, int], bool] = lambda word, winner: True,
    ) -> list[tuple[Choices, Grammars]]:
        """Every language, as a winner for each word, built breadth first.

        Every partial language extends to a whole one, so a typology that is too large is seen early.
        """
        partial: list[tuple[Choices, Grammars]] = [((), self._all_grammars())]
        self._searched = []
        step_with: dict[tuple[int, ...], int] = {}
        steps = [0] * len(self.order)
        for word in self.order:
            vectors = tuple(self.contenders(word).ravel().tolist())
            step = steps[word] = step_with.setdefault(vectors, len(step_with))
            if step < len(self._searched):  # most words of a lexicon repeat an earlier word's contest
                partial = [language for language in partial if allowed(word, language[0][step])]
                advance(1)
                continue
            self._searched.append(word)
            longer = []
            for choices, grammars in partial:
                for winner, narrowed in self._extensions(choices, grammars, word):
                    if allowed(word, winner):
                        longer.append(((*choices, winner), narrowed))
                if len(longer) > limits.LANGUAGES or len(longer) * len(self.order) > limits.TYPOLOGY_CELLS:
                    most = min(limits.LANGUAGES, limits.TYPOLOGY_CELLS // len(self.order))
                    problem = f"the typology has more than {most:,} languages, which is the limit"
                    raise StressError(f"{problem}, by the word {self.space.words[word]}", hint=FEWER)
                advance(1 / len(partial))
            partial = longer
        return [(tuple(choices[step] for step in steps), grammars) for choices, grammars in partial]


class Ranked(Framework[Ercs]):
    """A partial language's grammars are a set of ranking conditions."""

    def __init__(self, space: Space, fixed: Sequence[tuple[int, int]] = ()):
        super().__init__(space, fixed)
        self._contest = lru_cache(1)(self._conditions_in)
        self.alone = cache(lambda word, winner: Ercs.of_winner(self.contenders(word), winner))

    def _able_to_win(self, vectors: Array) -> Array:
        return vectors[BitTableau(vectors).winners(self._all_grammars())]

    def _all_grammars(self) -> Ercs:
        return Ercs.of_pairs(self.fixed, self.constraints).basis()

    def _conditions_in(self, word: int) -> tuple[Sequence[int], Sequence[int]]:
        """Those of each contender, as `consistent_with` takes them."""
        each = [list(chain(*self.alone(word, winner).listed)) for winner in range(len(self.contenders(word)))]
        return packed(list(chain(*each))), packed([0, *accumulate(map(len, each))])

    def _extensions(self, choices: Choices, grammars: Ercs, word: int) -> Iterator[tuple[int, Ercs]]:
        winners = consistent_with(self.constraints, list(chain(*grammars.listed)), *self._contest(word))
        for winner in winners:
            yield winner, grammars if len(winners) == 1 else grammars.basis(self.alone(word, winner))

    def weights(self, grammars: Ercs) -> Array:
        return ranking_weights(grammars.strata(), ranking_base(self.vectors, self.space.lattices))


class Weighted(Framework[tuple[Vertex, tuple[int, ...]]]):
    """A partial language's grammars are its lightest weights, and the steps at which it had a choice.

    Weights are positive: at 0, a winner could tie with a candidate that it harmonically bounds.
    """

    def _able_to_win(self, vectors: Array) -> Array:
        found = self._winners(self._all_grammars()[0], self._fixed_rows, vectors)
        return vectors[[winner for winner, _ in found]]

    @cached_property
    def _fixed_rows(self) -> Array:
        """The higher of each pair must outweigh the lower, as a loser must cost more than a winner."""
        return rows_of(self.fixed, self.constraints)

    def _all_grammars(self) -> tuple[Vertex, tuple[int, ...]]:
        vertex = Vertex.lowest(self.constraints, floor=1).satisfying(self._fixed_rows)
        assert isinstance(vertex, Vertex)  # fixed rankings have no circle
        return vertex, ()

    def _extensions(
        self, choices: Choices, grammars: tuple[Vertex, tuple[int, ...]], word: int
    ) -> Iterator[tuple[int, tuple[Vertex, tuple[int, ...]]]]:
        vertex, steps = grammars
        rows = [self._fixed_rows, *(_beaten(self.contenders(self._searched[s]), choices[s]) for s in steps)]
        winners = list(self._winners(vertex, np.concatenate(rows), self.contenders(word)))
        for winner, narrowed in winners:
            yield winner, grammars if len(winners) == 1 else (narrowed, (*steps, len(choices)))

    def _winners(self, vertex: Vertex, rows: Array, vectors: Array) -> Iterator[tuple[int, Vertex]]:
        # Slacks are never negative, so a candidate that is no better in any of them is bounded.
        slacks = exact_product(vectors, vertex.table[1:])
        open_ = np.ones(len(vectors), bool)
        for candidate in np.argsort(slacks[:, 0], kind="stable").tolist():
            if open_[candidate]:
                open_ &= (slacks < slacks[candidate]).any(axis=1)
                found = vertex.satisfying(np.concatenate([rows, _beaten(vectors, candidate)]))
                if isinstance(found, Vertex):
                    yield candidate, found

    def weights(self, grammars: tuple[Vertex, tuple[int, ...]]) -> Array:
        return grammars[0].weights


def _beaten(vectors: Array, winner: int) -> Array:
    return np.concatenate([vectors[:winner], vectors[winner + 1 :]]) - vectors[winner]
