"""A pattern's words as tableaux to be won: one for each word, or serially one for each step."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from stressdsl import limits
from stressdsl.analysis.optimality.demotion import ranking_base
from stressdsl.analysis.proofs.choices import Choices, Sequel
from stressdsl.analysis.proofs.comparisons import Comparisons
from stressdsl.analysis.serial.branching import goal_of
from stressdsl.array_types import Array
from stressdsl.lattice.fronts import Fronts, unbounded
from stressdsl.lattice.lattices import Labels
from stressdsl.lattice.trellis import Part, exact_product, trellis_of, whole_violations
from stressdsl.prosody.derivations import too_many_ties
from stressdsl.prosody.gen import without_secondary
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.stages import Stage

FIRST_BATCH = 32  # words
WORDS_AT_ONCE = 3  # of those that a grammar gets wrong
Wanted = Mapping[int, Sequence[Labels]]  # by word, from the shortest


class WordTableaux(ABC):
    """The words of one pattern."""

    def __init__(
        self,
        space: Space,
        wanted: Wanted,
        main_only: bool,
        comparisons: Comparisons,
        tick: Callable[[], None],
    ):
        """With `main_only`, the wanted forms have no secondary stress, and a candidate's is ignored."""
        self._space, self._wanted, self._main_only = space, wanted, main_only
        self._comparisons, self.tick = comparisons, tick
        self._vectors = space.remembered("whole violations", lambda: whole_violations(space.compile())[0])
        self.base = space.remembered("ranking base", lambda: ranking_base(self._vectors, space.compile()))
        self.is_serial, self.choices = space.is_serial, cache(self._choices)

    @abstractmethod
    def first(self, word: int) -> Hashable:
        """The stage of the word's first tableau."""

    @abstractmethod
    def _choices(self, word: int, stage: Hashable) -> Choices: ...

    @abstractmethod
    def wrong(self, constraints: list[int], weights: Array, settled: Collection[int]) -> list[int]:
        """A few words to which these weights give an unwanted form. The rivals that do so become known.

        The `settled` words are right as far as their known rivals go.
        """


class _Batch:
    """Some words' rivals, and the parses of each of their wanted forms, as the parts of one trellis."""

    def __init__(self, owner: ParallelTableaux, words: list[int]):
        wanted, lattices = owner._wanted, owner._space.lattices
        if owner._main_only:
            lattices = replace(lattices, label=without_secondary(lattices.label))
        parses = [Part(word, [form], among=True) for word in words for form in wanted[word]]
        self.words = words
        self.trellis = trellis_of(lattices, [Part(word, wanted[word]) for word in words] + parses)
        self.firsts = np.cumsum([len(words), *(len(wanted[word]) for word in words)])
        kinds, self.kind = np.unique(self.trellis.kind, return_inverse=True)
        self.vectors = owner._vectors[kinds]
        self.is_empty = self.trellis.is_empty
        self.lacking = np.logical_or.reduceat(self.is_empty, self.firsts[:-1])
        self.fronts = Fronts(self.trellis, owner._vectors, lambda rows: unbounded(rows, owner.tick))


class ParallelTableaux(WordTableaux):
    """A word may have billions of rivals, so one becomes known only when it wins under some grammar."""

    def __init__(
        self,
        space: Space,
        wanted: Wanted,
        main_only: bool,
        comparisons: Comparisons,
        tick: Callable[[], None],
    ):
        super().__init__(space, wanted, main_only, comparisons, tick)
        # Most grammars fail on a short word, so the longer ones wait in ever larger batches.
        self._places = {word: (place // FIRST_BATCH).bit_length() for place, word in enumerate(wanted)}
        self._batch = cache(self._batch_numbered)

    def _batch_numbered(self, number: int) -> _Batch:
        return _Batch(self, [word for word, own in self._places.items() if own == number])

    def first(self, word: int) -> Hashable:
        return ()

    def _choices(self, word: int, stage: Hashable) -> Choices:
        batch, none = self._batch(self._places[word]), self._vectors[:0]
        place = batch.words.index(word)
        parts = range(batch.firsts[place], batch.firsts[place + 1])
        fronts = [] if batch.lacking[place] else list(map(batch.fronts.of, parts))
        sequels = [Sequel(1 << number) for number, front in enumerate(fronts) for _ in front]
        return Choices(self._comparisons, np.concatenate([none, *fronts]), sequels, none)

    def wrong(self, constraints: list[int], weights: Array, settled: Collection[int]) -> list[int]:
        for batch in map(self._batch, range(max(self._places.values(), default=-1) + 1)):
            count, trellis = len(batch.words), batch.trellis
            if batch.lacking.any():
                return [batch.words[batch.lacking.argmax()]]
            costs = exact_product(batch.vectors[:, constraints], weights)[batch.kind]
            least = trellis.least(costs)
            own = np.minimum.reduceat(least[: trellis.parts], batch.firsts[:-1])
            behind = np.flatnonzero((least[:count] <= own) & ~batch.is_empty[:count])[:WORDS_AT_ONCE]
            if len(behind):
                words = [batch.words[place] for place in behind]
                for word, rival in zip(
                    words, trellis.cheapest(costs, least, behind, self._vectors), strict=True
                ):
                    self.choices(word, ()).add_rival(rival)
                return words
        return []


class SerialTableaux(WordTableaux):
    """A step has few candidates, so all its rivals are known. They are those that lead to no wanted form."""

    def __init__(
        self,
        space: Space,
        wanted: Wanted,
        main_only: bool,
        comparisons: Comparisons,
        tick: Callable[[], None],
    ):
        super().__init__(space, wanted, main_only, comparisons, tick)
        self._gen = space.stages.gen
        self._goal = cache(
            lambda word: goal_of(self._gen, wanted[word], all_of_them=False, main_only=main_only)
        )
        # All the patterns of a space share their steps.
        self._steps: dict[tuple[int, Stage], tuple[list[Stage], Array]] = space.remembered(
            "steps with violations", dict
        )

    def first(self, word: int) -> Stage:
        return self._space.stages.bare(word)

    def _step(self, word: int, stage: Stage) -> tuple[list[Stage], Array]:
        if (word, stage) not in self._steps:
            candidates = self._gen.candidates(stage)
            self._steps[word, stage] = (
                candidates,
                self._space.stages.violations(word, candidates, self._vectors),
            )
        return self._steps[word, stage]

    def _choices(self, word: int, stage: Hashable) -> Choices:
        assert isinstance(stage, bytes)
        candidates, violations = self._step(word, stage)
        allowed = np.array([self._goal(word).allows(stage, one) for one in candidates])
        sequels = [
            Sequel(self._form_bit(word, one)) if one == stage else Sequel(stage=one)
            for one, is_allowed in zip(candidates, allowed, strict=True)
            if is_allowed
        ]
        return Choices(self._comparisons, violations[allowed], sequels, violations[~allowed])

    def _form_bit(self, word: int, output: Stage) -> int:
        return 1 << self._wanted[word].index(self._gen.form(output, self._main_only))

    def wrong(self, constraints: list[int], weights: Array, settled: Collection[int]) -> list[int]:
        words = (word for word in self._wanted if word not in settled)
        return next(([word] for word in words if not self._derives(word, constraints, weights)), [])

    def _derives(self, word: int, constraints: list[int], weights: Array) -> bool:
        allows, waiting = self._goal(word).allows, [self.first(word)]
        reached = set(waiting)
        while waiting:
            self.tick()
            candidates, violations = self._step(word, stage := waiting.pop())
            costs = exact_product(violations[:, constraints], weights)
            winners = [candidates[place] for place in np.flatnonzero(costs == costs.min())]
            if not all(allows(stage, one) for one in winners):
                return False
            waiting += [one for one in winners if one not in reached]
            reached.update(winners)
            if len(reached) > limits.TIED_STAGES:
                raise too_many_ties(self._space.words[word])
        return True
