"""A cohort: some learners of one run, who learn and are measured together."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine import packing
from stressdsl.engine.kernels import (
    gradient,
    maxent,
    measures,
    noisy,
    random,
    sampling,
    serial,
    serial_measures,
)
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import Measured, PackedForms, Teaching, Work
from stressdsl.engine.kernels.passes import TIE
from stressdsl.engine.scratch import new_work
from stressdsl.engine.serial import new_steps
from stressdsl.engine.settings import NoTeacher, RandomTeacher, Teacher, UniformStart, WeightedTeacher
from stressdsl.engine.setup import Setup
from stressdsl.engine.streams import streams
from stressdsl.stopping import check_stop

# About this many arcs are visited, at worst, between two chances to stop.
ARCS_PER_CALL = 30_000_000
SAMPLES_FOR_A_CURVE = 24


def nearest_patterns(scores: Floats) -> Floats:
    """By learner and pattern, 1 for the pattern with the highest score. A tie is split equally."""
    best = scores.max(axis=1, keepdims=True, initial=-np.inf)
    tied = scores >= best - TIE * (1 + np.abs(best))
    return tied / np.maximum(tied.sum(axis=1, keepdims=True), 1)


@dataclass(eq=False)
class Cohort:
    """Learners with consecutive numbers. What happens to one depends only on the key and its number."""

    setup: Setup
    key: str
    numbers: range

    def __post_init__(self) -> None:
        setup, learner = self.setup, self.setup.learner
        self.weights = np.zeros((len(self.numbers), len(learner.starts)))
        starts = np.array([(start.mean, start.sd, start.folded) for start in learner.starts], np.float64)
        random.draw_starts(self.streams("start"), starts.reshape(-1, 3), self.weights)
        for column, start in enumerate(learner.starts):
            if isinstance(start, UniformStart):
                self.weights[:, column] = start.at(self.uniforms(("start", column), 1)[:, 0])
        self.data_seen = 0
        self.hears = True
        self._work = cache(partial(new_work, self.setup))
        # What the serial kernels take beside the `Work` with the same numbers of agents and draws.
        self._steps = cache(lambda agents, draws: [new_steps(setup.steps)] if setup.steps else [])
        self.reached = np.full(len(self.numbers), -1)
        self._streams = np.stack(
            [self.streams(purpose) for purpose in ("data", "criterion", "noise")], axis=1
        )

    def streams(self, purpose: object) -> np.ndarray:
        return streams(self.key, purpose, self.numbers)

    def reseed(self, states: np.ndarray) -> None:
        """Sets the generators that the data from here on come from."""
        self._streams[:, 0] = states

    def uniforms(self, purpose: object, columns: int) -> Floats:
        numbers = np.zeros((len(self.numbers), columns))
        random.draw_uniforms(self.streams(purpose), numbers)
        return numbers

    def taught_by(self, teacher: Teacher, each: int = 1) -> Teaching:
        """A random teacher is shared by `each` consecutive learners."""
        if isinstance(teacher, NoTeacher):
            self.weights, self.hears = self.weights[::each].repeat(each, axis=0), False
            return self.taught_by_grammars(self.weights[:, None].copy())
        if isinstance(teacher, WeightedTeacher):
            return self.taught_by_grammars(
                np.tile(np.array(teacher.weights, np.float64), (len(self.numbers), 1, 1))
            )
        if isinstance(teacher, RandomTeacher):
            listed = self._random_forms(each)
        else:
            listed = packing.pack_forms(self.setup.flat.relabelled(teacher))
        return self.setup.channel._replace(listed=listed, grammars=np.zeros((len(self.numbers), 0, 0)))

    def taught_by_grammars(self, grammars: Floats, mutual: bool = False) -> Teaching:
        return self.setup.channel._replace(grammars=np.ascontiguousarray(grammars), mutual=mutual)

    def _random_forms(self, each: int) -> PackedForms:
        packed = self.setup.overt
        assert packed is not None
        words = len(packed.length)
        labels = np.zeros((len(self.numbers), words, packed.length.max()), np.uint32)
        sampling.draw_forms(
            new_work(replace(self.setup, packed=packed), 1, 1), self.streams("teacher"), labels
        )
        return PackedForms(
            np.arange(words + 1, dtype=np.uint32), labels[::each].repeat(each, axis=0), np.ones(words)
        )

    def learn(self, teaching: Teaching, until: int) -> None:
        if not self.hears:
            return
        setup, learner, agents = self.setup, self.setup.learner, 1 + teaching.grammars.shape[1]
        work, steps = self._work(agents, agents + 1), self._steps(agents, agents + 1)
        kernel = noisy if learner.grammar != "maxent" else gradient if learner.update == "batch" else maxent
        kernel = serial if steps else kernel
        stride = max(1, int(ARCS_PER_CALL / setup.arcs_per_datum))
        while True:
            last = min(until, self.data_seen + stride)
            arcs_each = setup.arcs_per_datum * (last - self.data_seen) + len(setup.packed.target)
            for rows in self._slices(len(self.numbers), arcs_each):
                state = self.weights[rows], self._streams[rows], self.data_seen, last, self.reached[rows]
                kernel.learn(_taught(work, teaching, rows), *steps, *state)
            self.data_seen = last
            if last == until:
                return

    def measure(
        self, teaching: Teaching, classify: bool = True, first: int | None = None, errors: bool = True
    ) -> Measured:
        """Measures all the learners, or the `first` so many."""
        setup, count = self.setup, len(self.numbers[:first])
        packed, patterns = setup.packed, setup.pattern_count if classify else 0
        words = len(packed.length)
        found = Measured(
            np.zeros((count, words if errors else 0)),
            np.zeros((count, words if errors else 0)),
            np.zeros((count, 2, patterns)),
            np.zeros(count, np.int64),
            np.zeros((count, words, packed.length.max() if classify else 0), np.uint32),
        )
        if setup.learner.grammar == "maxent" and not setup.steps:
            work = self._work(2, 0)
            arcs_each = (len(setup.pairs.arcs) + len(packed.target) * (1 + patterns)) / 4
            for rows in self._slices(count, arcs_each, LANES):
                measures.measure(_taught(work, teaching, rows), self.weights[rows], _part_of(found, rows))
            return found
        # An error is unbiased however few the samples, and only classifying needs them all.
        samples = setup.rules.samples if classify else min(setup.rules.samples, SAMPLES_FOR_A_CURVE)
        noise, rules = self.streams(("measure", self.data_seen)), setup.rules._replace(samples=samples)
        draws = 2 * math.ceil(samples / LANES)
        work, steps = self._work(2, draws)._replace(rules=rules), self._steps(2, draws)
        kernel, effort = (
            (serial_measures, setup.arc_count + 100 * words * samples)
            if steps
            else (sampling, setup.arc_count * samples)
        )
        for rows in self._slices(count, effort):
            learners = self.weights[rows], noise[rows], _part_of(found, rows)
            kernel.measure(_taught(work, teaching, rows), *steps, *learners)
        return found

    def _slices(self, count: int, arcs_each: float, together: int = 1) -> Iterator[slice]:
        size = max(1, int(ARCS_PER_CALL / arcs_each / together)) * together
        for first in range(0, count, size):
            check_stop()
            yield slice(first, min(first + size, count))


def _taught(work: Work, teaching: Teaching, rows: slice) -> Work:
    """With the teachers of these learners."""
    listed = teaching.listed
    listed = listed._replace(labels=listed.labels[rows]) if len(listed.labels) > 1 else listed
    return work._replace(teaching=teaching._replace(listed=listed, grammars=teaching.grammars[rows]))


def _part_of(found: Measured, rows: slice) -> Measured:
    return Measured._make(column[rows] for column in found)
