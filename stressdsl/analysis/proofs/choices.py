"""The ways in which one tableau can come out as a pattern needs it to."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from stressdsl.analysis.optimality.bit_sets import bit_sets
from stressdsl.analysis.proofs.comparisons import Comparisons
from stressdsl.array_types import Array


class Sequel(NamedTuple):
    """What follows if a candidate wins: one of the word's wanted forms, or another step."""

    form: int = 0  # as a bit
    stage: Hashable = None


class Option(NamedTuple):
    """Some candidates that win together."""

    pairs: int  # which their winning demands
    forms: int
    stages: tuple[Hashable, ...]
    splitters: int = 0  # the constraints that could favour one that they stand for over another


class Choices:
    """A tableau's acceptable candidates, and as many of their rivals as are known."""

    def __init__(self, comparisons: Comparisons, vectors: Array, sequels: Sequence[Sequel], rivals: Array):
        self._comparisons, self._vectors, self._sequels = comparisons, vectors, sequels
        self._rivals = list(rivals)
        self._against_rivals = [(0, 0)] * len(vectors)  # how many have been compared, and their pairs
        self._against_others: dict[int, list[tuple[int, int]]] = {}

    def __len__(self) -> int:
        return len(self._vectors)

    def add_rival(self, vector: Array) -> None:
        self._rivals.append(vector)

    def _over_rivals(self, winner: int) -> int:
        done, pairs = self._against_rivals[winner]
        if done < len(self._rivals):
            pairs = reduce(or_, self._comparisons.add(self._rivals[done:] - self._vectors[winner]), pairs)
            self._against_rivals[winner] = len(self._rivals), pairs
        return pairs

    def singly(self) -> Iterator[Option]:
        """Where each candidate is an output, and it is enough that one of them beats every rival."""
        return (Option(self._over_rivals(place), one.form, ()) for place, one in enumerate(self._sequels))

    def thinned(self, kept: Sequence[int]) -> list[Option]:
        """The same, but fewer, and with no grammar in common.

        A candidate stands for all those that are no better on any kept constraint, and has to beat the rest.
        """
        vectors, splitters = self._vectors, {}
        waiting = np.argsort(vectors[:, kept].sum(axis=1), kind="stable")
        while len(waiting):
            is_better = vectors[waiting] < vectors[waiting[0]]
            escapes = is_better[:, kept].any(axis=1)
            splitters[int(waiting[0])] = bit_sets(is_better[~escapes].any(axis=0, keepdims=True))[0]
            waiting = waiting[escapes]
        options = []
        for winner, own in splitters.items():
            others = vectors[[one for one in splitters if one != winner]] - vectors[winner]
            pairs = reduce(or_, self._comparisons.add(others), self._over_rivals(winner))
            options.append(Option(pairs, self._sequels[winner].form, (), own))
        return options

    def by_ties(self, subset: int) -> Iterator[Option]:
        """Candidates that these constraints cannot tell apart win together, against all the others."""
        taken: set[int] = set()
        for winner in range(len(self._vectors)):
            if winner in taken:
                continue
            pairs, forms, stages, splitters = self._over_rivals(winner), 0, [], 0
            for other, (differing, pair) in enumerate(self._over_others(winner)):
                if differing & subset:
                    pairs |= pair
                    continue
                taken.add(other)
                form, stage = self._sequels[other]
                forms, splitters = forms | form, splitters | differing
                stages += [] if stage is None else [stage]
            yield Option(pairs, forms, tuple(stages), splitters)

    def _over_others(self, winner: int) -> list[tuple[int, int]]:
        """For each candidate, the constraints on which it differs from the winner, and their pair."""
        if winner not in self._against_others:
            rows = self._vectors - self._vectors[winner]
            pairs = self._comparisons.add(rows)
            self._against_others[winner] = list(zip(bit_sets(rows != 0), pairs, strict=True))
        return self._against_others[winner]
