"""The search among many starts that hidden structure makes necessary.

Each analysis of the data, such as iambs from the left or trochees from the right, has a peak of its own. A
start in which only a few constraints have weight prefers the analysis that those favour, so random starts
of that kind cover the analyses without any knowledge of what the constraints mean.
"""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stressdsl.analysis.fitting.climbing import Surface, climb
from stressdsl.analysis.fitting.likelihood import Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.array_types import Floats
from stressdsl.stopping import check_stop

# The kinds of random start, used in turn: the mean of a weight, and the share of weights that are not 0.
KINDS = ((1, 1), (3, 0.3), (0.3, 1), (1, 0.5), (3, 1), (8, 0.3), (1, 0.2), (10, 1))
FEWEST, USUAL, MOST = 32, 240, 2_000  # random starts
AGREEING = 5  # starts that must reach the best peak
# Steps of arithmetic, about a nanosecond each, after which a large model makes do with fewer starts.
USUAL_WORK, MOST_WORK = 1e9, 2e10
ROUND = 16
THREADED_WORK = 3e6  # for one climb; below this, threads cost more than they save


class Peak(NamedTuple):
    """A local maximum of the likelihood."""

    weights: Floats
    objective: float  # the log-likelihood less any penalty


class PeakSearch:
    """Climbs from starts, and keeps the peaks that they reach. `near` is what counts as no difference."""

    def __init__(self, likelihood: Likelihood, method: Method, near: float):
        self._likelihood, self._method, self._near = likelihood, method, near
        self._random = np.random.default_rng(method.seed)
        vectors = likelihood.vectors
        # Starts are in units of a usual violation, so that gradient constraints are treated like others.
        self._unit = np.maximum((vectors != 0).sum(axis=0), 1) / np.maximum(vectors.sum(axis=0), 1e-9)
        self._unit = np.where(vectors.max(axis=0, initial=0) > 0, self._unit, 1.0)
        self._work, self._climbs = 0.0, 0
        self.random_peaks: list[Peak] = []

    @cached_property
    def _surface(self) -> Surface:
        return _surface(self._likelihood, self._method)

    @cached_property
    def _work_each(self) -> float:
        """Of one evaluation."""
        vectors = self._likelihood.vectors
        return len(self._surface.kind) + vectors.size + 10 * len(vectors)

    def from_random_starts(self, known: float) -> None:
        """Until the best peak has been reached several times. `known` is the best objective so far."""
        restarts = self._method.restarts
        while (wanted := ROUND if restarts is None else min(ROUND, restarts - len(self.random_peaks))) > 0:
            self.random_peaks += self.peaks_from([self.random_start(number) for number in range(wanted)])
            if restarts is None and self._is_enough(known):
                return

    def _is_enough(self, known: float) -> bool:
        tried = len(self.random_peaks)
        if tried < FEWEST or (tried < USUAL and self._work < USUAL_WORK):
            return False
        best = max(known, *(peak.objective for peak in self.random_peaks))
        return self.reaching(best) >= AGREEING or tried >= MOST or self._work > MOST_WORK

    def reaching(self, objective: float) -> int:
        """How many of the random starts got as high as that."""
        return sum(peak.objective >= objective - self._near for peak in self.random_peaks)

    def random_start(self, number: int) -> Floats:
        """Weights of one of the KINDS."""
        mean, share = KINDS[number % len(KINDS)]
        count = len(self._unit)
        weights = self._random.exponential(mean, count) * (self._random.random(count) < share)
        if self._method.negative:
            weights *= self._random.choice([1, 1, -1], count)
        return weights * self._unit

    def around(self, peak: Peak) -> Peak:
        """The best peak that changing one weight at a time leads to. Such a peak may have a small basin."""
        while self._work < MOST_WORK:
            places = self._random.permutation(len(peak.weights))[: self._affordable() // 2]
            starts = []
            for place in places:
                for weight in (0.0, 2 * peak.weights[place] + 3 * self._unit[place]):
                    if weight != peak.weights[place]:
                        starts.append(np.where(np.arange(len(peak.weights)) == place, weight, peak.weights))
            best = max(self.peaks_from(starts), key=lambda found: found.objective, default=peak)
            if best.objective <= peak.objective + self._near:
                return max(peak, best, key=lambda found: found.objective)
            peak = best
        return peak

    def _affordable(self) -> int:
        """How many climbs the usual work allows."""
        return int(max(ROUND, USUAL_WORK * self._climbs / max(self._work, 1)))

    def peaks_from(self, starts: list[Floats]) -> list[Peak]:
        """A peak for each start, in order."""
        check_stop()
        if len(starts) > 1 and self._work > THREADED_WORK * max(self._climbs, 1):
            pool = ThreadPoolExecutor(os.cpu_count())
            try:
                climbed = list(pool.map(self._climb, starts))
            finally:
                pool.shutdown(cancel_futures=True)
        else:
            climbed = list(map(self._climb, starts))
        self._work += self._work_each * sum(evaluations for _, evaluations in climbed)
        self._climbs += len(climbed)
        return [peak for peak, _ in climbed]

    def climbed_with(self, tokens: Floats, start: Floats) -> Floats:
        """The weights at a peak, if the data had these tokens."""
        amounts = np.r_[np.bincount(self._likelihood.word_part, tokens), -tokens]
        return self._climb(start, self._surface._replace(amounts=amounts))[0].weights

    def _climb(self, start: Floats, surface: Surface | None = None) -> tuple[Peak, float]:
        surface, outcome = surface or self._surface, np.zeros(2)
        idle = np.where(surface.precisions > 0, surface.means, 0.0)
        weights = self._method.feasible(np.where(self._likelihood.tells_apart, start, idle))
        for _ in range(30):
            climb(surface, weights, self._near / 1000, outcome)
            if np.isfinite(outcome[0]):
                break
            weights /= 2  # they were so large that the masses underflowed
        return Peak(weights, surface.ceiling - outcome[0]), outcome[1]


def _surface(likelihood: Likelihood, method: Method) -> Surface:
    merged, prior, count = likelihood.merged, method.prior, likelihood.vectors.shape[1]
    return Surface(
        merged.first_arc,
        merged.target,
        merged.kind,
        np.ascontiguousarray(likelihood.vectors),
        merged.roots,
        likelihood.amounts,
        likelihood.ceiling,
        np.zeros(count) + (prior.means if prior else 0.0),
        np.zeros(count) + (prior.precisions if prior else 0.0),
        *method.bounds(count),
        np.array(method.fixed, np.intp).reshape(-1, 2),
        stiffness=100 * float(likelihood.tokens.sum()),
    )
