"""Running sums over batches of learners. Their size does not depend on how many there are."""

from __future__ import annotations

from collections import Counter

import numpy as np

from stressdsl.engine.batches import Rows
from stressdsl.engine.settings import Chains
from stressdsl.estimates import Moments

OUTCOME_BYTES = 32_000_000  # for the outcomes that one run keeps, over all its teachers
MOST_OUTCOMES = 5_000  # kept for one teacher


class OutcomeTally:
    """Counts of the commonest outcomes, in bounded memory, by lossy counting."""

    def __init__(self, teachers: int):
        self._teachers = teachers
        self.counts: Counter[bytes] = Counter()
        self.most_missed = 0  # no count is too low by more than this

    def add(self, rows: Rows) -> None:
        for forms, count in zip(rows["outcomes"], rows["outcome_counts"].tolist(), strict=True):
            self.counts[forms.tobytes()] += count
        room = min(
            MOST_OUTCOMES, max(20, OUTCOME_BYTES // self._teachers // (rows["outcomes"][0].nbytes + 100))
        )
        if len(self.counts) > room:
            *kept, (_, dropped) = self.counts.most_common(room // 2 + 1)
            self.counts, self.most_missed = Counter(dict(kept)), self.most_missed + dropped


class Tally:
    """Counts of a teacher's learners, by generation. An agent counts for its share of its population."""

    def __init__(self, patterns: int, teachers: int, stability: float | None, lineage: Chains):
        self._stability, self._lineage = stability or 0, lineage
        self.error, self.outcomes = Moments(), OutcomeTally(teachers)
        self.nearest, self.nearest_otherwise = np.zeros((2, lineage.generations, patterns))
        self.unlisted, self.stable = np.zeros((2, lineage.generations))

    @property
    def count(self) -> int:
        """Of trials or chains."""
        return self.error.count

    def add(self, rows: Rows) -> None:
        generations, population = self._lineage.generations, self._lineage.population
        self.error.add(rows["error"].reshape(generations, -1, population).mean(axis=2).T)
        for name in ("nearest", "nearest_otherwise"):
            learners, patterns = rows[name].T
            generation = learners // (len(rows["error"]) // generations)
            shares = 1 / np.bincount(learners)[learners]  # a tie is split
            np.add.at(getattr(self, name), (generation, patterns), shares / population)
        unlisted, stable = rows["matched"] == 0, rows["least_accuracy"] >= self._stability
        self.unlisted += unlisted.reshape(generations, -1).sum(axis=1) / population
        self.stable += stable.reshape(generations, -1).sum(axis=1) / population
        self.outcomes.add(rows)


class TrialTally(Tally):
    """A trial is a chain of one generation, of which more is measured."""

    def __init__(self, patterns: int, teachers: int, stability: float | None):
        super().__init__(patterns, teachers, stability, Chains(generations=1))
        self.word_errors, self.word_accuracy, self.accuracy = Moments(), Moments(), Moments()
        self.weights, self.curves = Moments(), Moments()
        self.reached: Counter[int] = Counter()

    def add(self, rows: Rows) -> None:
        super().add(rows)
        self.accuracy.add(rows["accuracy"][:, None])
        for name in ("word_errors", "word_accuracy", "weights", "curves"):
            getattr(self, name).add(rows[name])
        self.reached.update(rows["reached"][rows["reached"] >= 0].tolist())
