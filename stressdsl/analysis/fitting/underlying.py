"""Learning underlying forms together with the weights.

From each of many starts, expectation-maximisation (Jarosz 2006) moves probabilities over each morpheme's
options. The likeliest options are then improved one morpheme at a time, in turn with the weights.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.readings import Option, Readings
from stressdsl.analysis.fitting.starts import PeakSearch
from stressdsl.array_types import Floats, Mask, Places
from stressdsl.stopping import check_stop

AS_GOOD = 0.1  # a loss of log-likelihood that leaves an option open
FEATURE_COST = 1e-3  # so that a morpheme has no feature that makes no difference
SOFT_ROUNDS, HARD_ROUNDS = 12, 30
FEWEST_STARTS, USUAL_STARTS = 6, 80
CELLS_FOR_STARTS, CELLS_FOR_CHANGES = 1e6, 2e6  # cells times starts, and cells times options tried in full
MODERATE = 6.0  # the largest weight that a climb starts from, so that none is stuck far out


class Analysis(NamedTuple):
    """Weights with an underlying form for every morpheme."""

    weights: Floats
    chosen: Places  # by morpheme, counted from its own first option
    objective: float  # the log-likelihood less any penalty
    score: float  # and less the cost of its features


class UnderlyingSearch:
    """Finds the `best` analysis of the data with these tokens. It also starts from any `related` one."""

    def __init__(
        self,
        readings: Readings,
        tokens: Floats,
        ceiling: float,
        method: Method,
        related: Analysis | None = None,
    ):
        self._readings, self._tokens, self._method = readings, tokens, method
        self._search = PeakSearch(readings.likelihood, method, near=1e-3)
        self._random = np.random.default_rng(method.seed)
        self._first, self._sizes = readings.first_option[:-1], np.diff(readings.first_option)
        options = [option for own in readings.options.values() for option in own]
        self._costs = FEATURE_COST * np.array([sum(place > 0 for _, place in option) for option in options])
        self._found: list[Analysis] = []
        starts = int(np.clip(CELLS_FOR_STARTS / len(readings.datum), FEWEST_STARTS, USUAL_STARTS))
        for number in range(starts if method.restarts is None else method.restarts + 1):
            self._found.append(self._from_start(number))
            if method.restarts is None and self._found[-1].objective > ceiling - AS_GOOD / 10:
                break
        self.objectives = [one.objective for one in self._found]  # by start
        if related:
            self._found.append(self._settled(related.weights, related.chosen))
        self.best = max(self._found, key=lambda one: one.score)
        while (
            better := max(self._changes(), key=lambda one: one.score)
        ).score > self.best.score + FEATURE_COST / 2:
            self.best = better

    def _from_start(self, number: int) -> Analysis:
        readings = self._readings
        weights = (
            self._search.random_start(number) if number else np.ones(readings.likelihood.vectors.shape[1])
        )
        weights = self._moderate(weights)
        chances = self._normalised(self._random.gamma(1 if number % 2 else 30, size=len(self._costs)))
        for _ in range(SOFT_ROUNDS):
            joint = (
                np.log(np.r_[chances, 1.0])[readings.option].sum(axis=1) + self._logs(weights)[readings.row]
            )
            posterior = np.exp(joint - np.logaddexp.reduceat(joint, readings.first_cell[:-1])[readings.datum])
            expected = posterior * self._tokens[readings.datum]
            counts = np.bincount(
                readings.option.ravel(), np.repeat(expected, readings.option.shape[1]), len(chances) + 1
            )
            chances = self._normalised(counts[:-1].astype(float) + 1e-6)
            weights = self._climbed(weights, readings.row, expected)
        return self._settled(weights, self._best_options(chances))

    def _normalised(self, amounts: Floats) -> Floats:
        return amounts / np.repeat(np.add.reduceat(amounts, self._first), self._sizes)

    def _best_options(self, scores: Floats) -> Places:
        is_best = scores == np.repeat(np.maximum.reduceat(scores, self._first), self._sizes)
        return (
            np.minimum.reduceat(np.where(is_best, np.arange(len(scores)), len(scores)), self._first)
            - self._first
        )

    def _moderate(self, weights: Floats) -> Floats:
        return self._method.feasible(weights / max(1.0, np.abs(weights).max(initial=0) / MODERATE))

    def _logs(self, weights: Floats) -> Floats:
        return self._readings.likelihood.log_probabilities(weights)

    def _climbed(self, weights: Floats, rows: Places, tokens: Floats) -> Floats:
        check_stop()
        counted = np.bincount(rows, tokens, len(self._readings.likelihood.tokens))
        return self._search.climbed_with(counted.astype(float), weights)

    def _settled(self, weights: Floats, chosen: Places, held: int | None = None) -> Analysis:
        """Improves the weights and the options in turn, until neither changes. One morpheme may be `held`."""
        readings, chosen = self._readings, chosen.copy()
        for _ in range(HARD_ROUNDS):
            weights = self._climbed(
                self._moderate(weights), readings.row[readings.cells(chosen)], self._tokens
            )
            logs, before = self._logs(weights), chosen.copy()
            self._improve(chosen, logs, held)
            if (chosen == before).all():
                break
        prior = self._method.prior
        objective = float(self._tokens @ logs[readings.row[readings.cells(chosen)]])
        objective -= prior.penalty(weights) if prior else 0.0
        return Analysis(weights, chosen, objective, objective - self._costs[self._first + chosen].sum())

    def _improve(self, chosen: Places, logs: Floats, held: int | None) -> None:
        for morphemes in self._readings.rounds:
            scores = self._readings.scores(chosen, logs, self._tokens) - self._costs
            scores[self._first + chosen] += FEATURE_COST / 10  # a tie changes nothing
            free = morphemes[morphemes != held]
            chosen[free] = self._best_options(scores)[free]

    def _changes(self) -> Iterator[Analysis]:
        """The best analysis with each other option of a morpheme, the commonest morphemes first.

        Changing a common one may pay only once the weights and other morphemes have followed it.
        """
        readings, best = self._readings, self.best
        yield best
        uses = np.bincount(readings.morphemes.ravel())[: len(self._first)]
        commonest = np.argsort(-uses, kind="stable")
        affordable = np.cumsum(self._sizes[commonest] - 1) <= max(
            8, CELLS_FOR_CHANGES / len(readings.datum) / 4
        )
        for morpheme in commonest[affordable].tolist():
            for option in range(self._sizes[morpheme]):
                if option != best.chosen[morpheme]:
                    chosen = best.chosen.copy()
                    chosen[morpheme] = option
                    self._found.append(self._settled(best.weights, chosen, morpheme))
                    yield self._found[-1]

    def ties(self, weights: Floats) -> Mask:
        """By option, whether its morpheme alone could change to it at no real loss, under these weights."""
        scores = self._readings.scores(self.best.chosen, self._logs(weights), self._tokens)
        return scores > np.repeat(scores[self._first + self.best.chosen], self._sizes) - AS_GOOD

    @cached_property
    def open(self) -> Mask:
        """By option, whether some analysis that has it is as good as the best."""
        is_open = self.ties(self.best.weights)
        for one in self._found:
            if one.objective > self.best.objective - AS_GOOD:
                is_open[self._first + one.chosen] = True
        return is_open

    def named(self, options: Mask) -> dict[str, list[Option]]:
        """By morpheme, those of its options that the mask has."""
        by_morpheme = zip(self._readings.options.items(), self._first.tolist(), strict=True)
        return {
            name: [one for at, one in enumerate(own, first) if options[at]]
            for (name, own), first in by_morpheme
        }

    @property
    def chosen(self) -> dict[str, Option]:
        pairs = zip(self._readings.options.items(), self.best.chosen.tolist(), strict=True)
        return {name: own[chosen] for (name, own), chosen in pairs}

    def log_probabilities(self) -> Floats:
        """By datum under the best weights, with each morpheme equally likely to have any option that ties."""
        readings = self._readings
        with np.errstate(divide="ignore"):
            chances = np.log(np.r_[self._normalised(self.ties(self.best.weights).astype(float)), 1.0])
        joint = chances[readings.option].sum(axis=1) + self._logs(self.best.weights)[readings.row]
        return np.logaddexp.reduceat(joint, readings.first_cell[:-1])
