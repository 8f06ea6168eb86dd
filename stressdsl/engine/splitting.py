"""Estimates rare outcomes by generalised splitting (Botev & Kroese 2012).

A learner's outcome is a function of its randomness: a normal number for each starting weight, and a seed for
each block of its data. Learners that end within some distance of the outcome are copied. Each copy redraws
part of its randomness, and keeps the change only if it still ends within that distance, which is a Metropolis
step. So level by level the copies reach the outcome, each with a smaller weight.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.cohort import Cohort, nearest_patterns
from stressdsl.engine.settings import Start, Teacher, UniformStart
from stressdsl.engine.setup import Setup

COPIES = 5  # and one learner in so many passes each level
MOST_LEVELS = 7  # enough for 1 in a million, the least that matters over 10,000 generations
PILOT_LEARNERS = 500  # at each level
BLOCKS = 10


@dataclass(frozen=True)
class Ladder:
    """The levels of splitting for some rare outcomes. Without `scales`, a pilot has yet to find them."""

    outcomes: tuple[int, ...]  # patterns
    scales: tuple[float, ...] = ()  # by outcome: how far a typical learner's score is from winning
    levels: tuple[float, ...] = ()


class _Learners(NamedTuple):
    normals: Floats
    seeds: np.ndarray  # learner, block, word of the generator
    root: np.ndarray  # the plain learner that each descends from
    margins: Floats  # by outcome: its score less the best of the patterns that are no outcome
    nearest: Floats  # by outcome

    def take(self, which: np.ndarray) -> _Learners:
        return _Learners(*(field[which] for field in self))


def weights_from(normals: Floats, starts: Sequence[Start]) -> Floats:
    from scipy.special import ndtr, ndtri

    mean, sd, folded = np.array([(start.mean, start.sd, start.folded) for start in starts], float).T
    kept = ndtr(mean / np.maximum(sd, 1e-300)) * (1 - 1e-15)  # the share of draws that are not negative
    weights = np.abs(mean + sd * np.where(folded, normals, -ndtri(ndtr(-normals) * kept)))
    for column, start in enumerate(starts):
        if isinstance(start, UniformStart):
            weights[:, column] = start.at(ndtr(normals[:, column]))
    return weights


class Splitter:
    def __init__(self, setup: Setup, teacher: Teacher, ladder: Ladder, seed: int):
        self._setup, self._teacher, self._ladder = setup, teacher, ladder
        self._scales = np.array(ladder.scales)
        self._random = np.random.default_rng(seed)
        # Blocks shorten towards the end, where a single datum can still decide the outcome.
        self._ends = sorted(
            {round(setup.learner.data * (1 - (block / BLOCKS) ** 2)) for block in range(BLOCKS)}
        )
        self._taught = 0
        varied_start = any(start.sd for start in setup.learner.starts)
        self._share_of_start_moves = varied_start * (0.5 if setup.learner.data else 1.0)

    def _teach(self, normals: Floats, seeds: np.ndarray, root: np.ndarray) -> _Learners:
        cohort = Cohort(self._setup, "", range(len(root)))
        cohort.weights = weights_from(normals, self._setup.learner.starts)
        teaching = cohort.taught_by(self._teacher)
        for block, end in enumerate(self._ends):
            cohort.reseed(seeds[:, block])
            cohort.learn(teaching, end)
        self._taught += len(root)
        scores = cohort.measure(teaching, errors=False).scores[:, self._setup.scoring]
        outcomes = list(self._ladder.outcomes)
        rival = np.delete(scores, outcomes, axis=1).max(axis=1, keepdims=True)
        return _Learners(
            normals, seeds, root, scores[:, outcomes] - rival, nearest_patterns(scores)[:, outcomes]
        )

    def _draw_randomness(self, count: int) -> tuple[Floats, np.ndarray]:
        normals = self._random.normal(size=(count, len(self._setup.learner.starts)))
        return normals, self._random.integers(0, 2**64, (count, len(self._ends), 4), dtype=np.uint64)

    def _height(self, learners: _Learners) -> Floats:
        """About -1 for a typical learner, and 0 or more at an outcome."""
        return (learners.margins / self._scales).max(axis=1)

    def _moved(self, learners: _Learners, level: float) -> _Learners:
        """One Metropolis step for each learner. It changes the starting weights or some blocks of data."""
        random, (count, constraints) = self._random, learners.normals.shape
        normals, seeds = self._draw_randomness(count)
        of_start = random.random((count, 1)) < self._share_of_start_moves
        far = random.random((count, constraints)) < min(1.5 / constraints, 0.15)
        step = of_start * np.where(far, 0.9, random.uniform(0.15, 0.6, (count, 1)))
        redrawn = random.random(seeds.shape[:2]) < random.choice([0.15, 0.5], (count, 1))
        redrawn[np.arange(count), random.integers(0, len(self._ends), count)] = True
        tried = self._teach(
            np.sqrt(1 - step**2) * learners.normals + step * normals,
            np.where((redrawn & ~of_start)[:, :, None], seeds, learners.seeds),
            learners.root,
        )
        return _joined([learners, tried]).take(np.arange(count) + count * (self._height(tried) > level))

    def _copies(self, learners: _Learners, level: float) -> _Learners:
        chain = [learners]
        for _ in range(COPIES):
            chain.append(self._moved(chain[-1], level))
        return _joined(chain[1:])

    def pilot(self) -> dict[str, np.ndarray]:
        """The `scales` and `levels` of the ladder, and how many `learners` that took."""
        learners = self._teach(*self._draw_randomness(PILOT_LEARNERS), np.arange(PILOT_LEARNERS))
        self._scales = np.maximum(-np.median(learners.margins, axis=0), 1e-6)
        levels: list[float] = []
        while len(levels) < MOST_LEVELS:
            heights = self._height(learners)
            level = float(np.quantile(heights, 1 - 1 / COPIES))
            if level > -1e-6 or level >= heights.max():
                break
            levels.append(level)
            learners = self._copies(learners.take(heights > level), level)
        return {"scales": self._scales, "levels": np.array(levels), "learners": np.array(self._taught)}

    def climb(self, roots: int) -> dict[str, np.ndarray]:
        """By root, the weight of its descendants at each outcome (`hits`) and past each level (`passed`)."""
        learners, weight = self._teach(*self._draw_randomness(roots), np.arange(roots)), 1.0
        hits, passed = np.zeros((roots, len(self._scales))), np.zeros((roots, len(self._ladder.levels)))
        for rung, level in enumerate(self._ladder.levels):
            learners = learners.take(self._height(learners) > level)
            np.add.at(passed[:, rung], learners.root, weight)
            if not len(learners.root):
                break
            if len(learners.root) > (most := 2 * roots // COPIES + 10):  # the pilot set this level too low
                weight *= len(learners.root) / most
                learners = learners.take(self._random.choice(len(learners.root), most, replace=False))
            learners, weight = self._copies(learners, level), weight / COPIES
        np.add.at(hits, learners.root, weight * learners.nearest)
        return {"hits": hits, "passed": passed, "learners": np.array(self._taught)}


def _joined(parts: Sequence[_Learners]) -> _Learners:
    return _Learners(*map(np.concatenate, zip(*parts, strict=True)))
