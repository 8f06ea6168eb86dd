"""Maximises the penalised likelihood, from as many starts as hidden structure makes necessary."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from stressdsl import limits
from stressdsl.analysis.fitting.likelihood import Likelihood
from stressdsl.analysis.fitting.priors import Prior
from stressdsl.analysis.solver.search import Conflict, OutOfTime, WeightSearch
from stressdsl.array_types import Floats

LEARNED = 0.9
NEAR = 1e-5  # in log-likelihood for each token, what counts as no difference
NEAR_IN_ALL = 0.01
STEPS_FOR_A_START = 5_000  # of the exact solver, where its weights cannot be the answer
ITERATIONS = 5_000


@dataclass(frozen=True)
class Method:
    """How weights are fitted."""

    prior: Prior | None
    restarts: int
    seed: int
    negative: bool = False  # whether a weight may go below 0
    dropped: int | None = None  # a constraint whose weight is held at 0
    guess: Floats | None = None  # weights to try first


@dataclass(frozen=True)
class Optimum:
    weights: Floats
    objective: float
    start: str
    converged: bool = True


class Optimiser:
    """L-BFGS-B from weights of 1, and then from other starts until the optimum is known to be global."""

    def __init__(self, likelihood: Likelihood, method: Method):
        self._likelihood, self._method, self._prior = likelihood, method, method.prior
        self._near = min(NEAR * likelihood.tokens.sum(), NEAR_IN_ALL)
        if method.guess is None:
            self.best = self._maximise(np.ones(likelihood.vectors.shape[1]), "weights of 1")
        else:
            self.best = self._maximise(method.guess, "a related fit")
        self.starts = 1
        further = self._further()
        while not self.is_global and (optimum := next(further, None)):
            self.starts += 1
            if optimum.objective > self.best.objective + self._near or self._is_perfect(optimum):
                self.best = optimum

    @property
    def is_global(self) -> bool:
        likelihood = self._likelihood
        if self._is_perfect(self.best) or not likelihood.tells_apart.any():
            return True
        # A rare word can be left unlearned at no visible cost, so only a clear shortfall settles it.
        unclear = likelihood.is_categorical and not self._prior and self.best.objective > -self._near
        return likelihood.is_concave and self.best.converged and not unclear

    def _is_perfect(self, optimum: Optimum) -> bool:
        """Whether it matches every observed share, which no other weights can beat."""
        likelihood = self._likelihood
        return optimum.objective >= likelihood.ceiling - self._near and (
            not likelihood.is_categorical
            or likelihood.log_probabilities(optimum.weights).min() >= np.log(LEARNED)
        )

    def _further(self) -> Iterator[Optimum]:
        """Optima from further starts: the exact solver's weights, and then random ones."""
        likelihood = self._likelihood
        may_be_perfect = likelihood.is_categorical and not self._prior and self._method.dropped is None
        if (weights := self._winning_weights(math.inf if may_be_perfect else STEPS_FOR_A_START)) is not None:
            if may_be_perfect:
                enough = -self._near / likelihood.tokens.sum() / 10
                while likelihood.log_probabilities(weights).min() < enough:
                    weights = weights * 1.25
                yield Optimum(weights, likelihood.value(weights), "exact solver")
            else:
                yield self._maximise(2 * weights, "exact solver")
        random = np.random.default_rng(self._method.seed)
        for number in range(self._method.restarts):
            spread = (1, 3, 10)[number % 3]
            yield self._maximise(random.exponential(spread, len(self.best.weights)), f"restart {number + 1}")

    def _winning_weights(self, most_steps: float) -> Floats | None:
        """Weights under which each word's likeliest form leads by at least 1."""
        search = WeightSearch(self._likelihood.lattices, self._likelihood.language(), limits.SEARCH_SECONDS)
        search.most_steps = most_steps
        try:
            weights = search.solve()
        except OutOfTime:
            return None
        if isinstance(weights, Conflict) or not search.contested.any():
            return None
        lead = search.costs_under(weights).leads[search.contested].min()
        scaled = (weights / lead).astype(float) * search.scale
        return scaled if scaled.max() <= limits.WEIGHT else None

    def _maximise(self, start: Floats, name: str) -> Optimum:
        from scipy.optimize import Bounds, minimize

        likelihood, prior = self._likelihood, self._prior
        unit = likelihood.tokens.sum() / likelihood.words  # so that tolerances mean the same for any counts

        def shortfall(weights: Floats) -> tuple[float, Floats]:
            value, gradient = likelihood.with_gradient(weights)
            if prior:
                value, gradient = value - prior.penalty(weights), gradient - prior.gradient(weights)
            return (likelihood.ceiling - value) / unit, -gradient / unit

        low = np.full(len(start), -np.inf if self._method.negative else 0.0)
        high = np.full(len(start), np.inf)
        if (dropped := self._method.dropped) is not None:
            low[dropped] = high[dropped] = 0
        start = np.where(likelihood.tells_apart, start, prior.means if prior else 0.0).clip(low, high)
        if not (likelihood.tells_apart & (low < high)).any():
            return Optimum(start, likelihood.ceiling - shortfall(start)[0] * unit, name)
        flat = np.clip(min(1e-4, 1e-5 * likelihood.tokens.min()) / unit, 1e-10, 1e-6)
        options = {"maxiter": ITERATIONS, "ftol": 1e-14, "gtol": flat, "maxcor": 20}
        bounds = Bounds(low, high)
        found = minimize(shortfall, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        objective = likelihood.ceiling - shortfall(found.x)[0] * unit
        return Optimum(found.x, objective, name, converged=found.status != 1)
