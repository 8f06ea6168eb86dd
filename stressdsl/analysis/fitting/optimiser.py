"""Maximises the penalised likelihood, from as many starts as hidden structure makes necessary."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from stressdsl import limits
from stressdsl.analysis.fitting import newton
from stressdsl.analysis.fitting.likelihood import Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.serial import SerialLikelihood
from stressdsl.analysis.solver.search import Conflict, OutOfTime, WeightSearch, rows_of
from stressdsl.array_types import Floats

if TYPE_CHECKING:
    from stressdsl.analysis.fitting.starts import PeakSearch

LEARNED = 0.9
NEAR = 1e-5  # in log-likelihood for each token, what counts as no difference
NEAR_IN_ALL = 0.01
STEPS_FOR_A_START = 5_000  # of the exact solver, where its weights cannot be the answer
ITERATIONS = 5_000
ROUGHLY = 1e-7  # the relative gain at which a climb stops, if it only has to find where a peak is
RELATED = "a related fit"


@dataclass(frozen=True)
class Optimum:
    """Where the climb from one start ended."""

    weights: Floats
    objective: float  # the log-likelihood less any penalty
    start: str
    converged: bool = True


class Optimiser:
    """Finds the `best` optimum: from one start if that is known to be enough, and otherwise from many.

    It begins from `guess`, or else with every weight at 1.
    """

    def __init__(self, likelihood: Likelihood, method: Method, guess: Floats | None = None):
        self.likelihood, self.method = likelihood, method
        self._near = min(NEAR * likelihood.tokens.sum(), NEAR_IN_ALL)
        if guess is None:
            self.best = self._maximise(np.ones(likelihood.vectors.shape[1]), "weights of 1")
        else:
            self.best = self._maximise(guess, RELATED)
        self._reached = [self.best.objective]  # from each start
        if not self.is_global and likelihood.is_categorical:
            self._from_exact_solver()
        if not self.is_global and method.restarts != 0:
            self._from_random_starts()

    @property
    def starts(self) -> int:
        """How many starts were tried, apart from those taken from other fits or from near a peak."""
        return len(self._reached)

    @property
    def agreeing(self) -> int:
        """How many of those starts reached the best optimum."""
        return int((np.array(self._reached) >= self.best.objective - 2 * self._near).sum())

    @property
    def is_perfect(self) -> bool:
        return bool(self._is_perfect(self.best))

    @property
    def is_global(self) -> bool:
        """Whether no weights can do better, which is known only in some cases."""
        likelihood = self.likelihood
        if self._is_perfect(self.best) or not likelihood.tells_apart.any():
            return True
        # A rare word can be left unlearned at no visible cost, so only a clear shortfall settles it.
        unclear = likelihood.is_categorical and not self.method.prior and self.best.objective > -self._near
        return likelihood.is_concave and self.best.converged and not unclear

    def improve_from(self, related: Iterable[Floats]) -> bool:
        """Climbs from the optima of related fits too. Returns whether any led higher."""
        before = self.best
        if not self.is_global and (starts := list(related)):
            best = max(self._search.peaks_from(starts), key=lambda peak: peak.objective)
            if best.objective > before.objective + self._near / 10:
                self._offer(self._maximise(self._search.around(best).weights, RELATED))
        return self.best is not before

    @cached_property
    def _search(self) -> PeakSearch:
        from stressdsl.analysis.fitting.serial_starts import SerialPeakSearch
        from stressdsl.analysis.fitting.starts import PeakSearch  # it loads the compiler

        if isinstance(self.likelihood, SerialLikelihood):
            return SerialPeakSearch(self.likelihood, self.method, self._near, self._roughly_maximise)
        return PeakSearch(self.likelihood, self.method, self._near)

    def _offer(self, optimum: Optimum) -> None:
        if optimum.objective > self.best.objective + self._near / 10 or self._is_perfect(optimum):
            self.best = optimum

    def _is_perfect(self, optimum: Optimum) -> bool:
        """Whether it matches every observed share, which no other weights can beat."""
        likelihood = self.likelihood
        return optimum.objective >= likelihood.ceiling - self._near and (
            not likelihood.is_categorical
            or likelihood.log_probabilities(optimum.weights).min() >= np.log(LEARNED)
        )

    def _from_random_starts(self) -> None:
        search = self._search
        search.from_random_starts(self.best.objective)
        self._reached += [peak.objective for peak in search.random_peaks]
        number, peak = max(enumerate(search.random_peaks, 1), key=lambda entry: entry[1].objective)
        peak = search.around(peak)
        if peak.objective > self.best.objective + self._near / 10:
            self._offer(self._maximise(peak.weights, f"restart {number}"))

    def _from_exact_solver(self) -> None:
        """Weights under which every form wins fit perfectly once they are large enough."""
        likelihood, method = self.likelihood, self.method
        weights = self._winning_weights(STEPS_FOR_A_START if method.prior or method.dropped else math.inf)
        if weights is None:
            return
        if method.prior:
            optimum = self._maximise(2 * weights, "exact solver")
        else:
            enough = -self._near / likelihood.tokens.sum() / 10
            while likelihood.log_probabilities(weights).min() < enough:
                weights = weights * 1.25
            optimum = Optimum(weights, likelihood.value(weights), "exact solver")
        self._reached.append(optimum.objective)
        self._offer(optimum)

    def _winning_weights(self, most_steps: float) -> Floats | None:
        """Weights under which each word's form leads by at least 1."""
        if isinstance(self.likelihood, SerialLikelihood):
            return self.likelihood.winning_weights(self.method, most_steps)
        lattices, method = self.likelihood.lattices, self.method
        is_kept = ~np.isin(np.arange(lattices.constraint_count), method.dropped)
        search = WeightSearch(
            replace(lattices, vectors=lattices.vectors * is_kept) if method.dropped else lattices,
            self.likelihood.language(),
            limits.SEARCH_SECONDS,
            fixed=method.fixed,
        )
        search.most_steps = most_steps
        try:
            weights = search.solve()
        except OutOfTime:
            return None
        if isinstance(weights, Conflict) or not search.contested.any():
            return None
        lead = search.costs_under(weights).leads[search.contested].min()
        scaled = (weights / lead).astype(float) * search.scale * is_kept
        is_allowed = scaled.max() <= limits.WEIGHT and (method.feasible(scaled) == scaled).all()
        return scaled if is_allowed else None

    def _roughly_maximise(self, start: Floats) -> tuple[Floats, float]:
        optimum = self._maximise(start, "", ROUGHLY)
        return optimum.weights, optimum.objective

    def _maximise(self, start: Floats, name: str, tolerance: float = 1e-14) -> Optimum:
        """One exact climb: by L-BFGS-B, or by SLSQP where fixed rankings tie the weights to each other.

        For a large lexicon with nothing hidden, Newton's method comes first, and is usually enough.
        """
        likelihood, method, prior = self.likelihood, self.method, self.method.prior
        unit = likelihood.tokens.sum() / likelihood.words  # so that tolerances mean the same for any counts

        def shortfall(weights: Floats) -> tuple[float, Floats]:
            value, gradient = likelihood.with_gradient(weights)
            if prior:
                value, gradient = value - prior.penalty(weights), gradient - prior.gradient(weights)
            return (likelihood.ceiling - value) / unit, -gradient / unit

        low, high = method.bounds(len(start))
        weights = method.feasible(np.where(likelihood.tells_apart, start, prior.means if prior else 0.0))
        converged, is_peak = True, False
        if likelihood.is_large and likelihood.is_concave and not method.fixed:
            weights, is_peak = newton.climbed(likelihood, method, weights)
        if (likelihood.tells_apart & (low < high)).any() and not is_peak:
            from scipy.optimize import Bounds, LinearConstraint, minimize

            if method.fixed:
                ordered = LinearConstraint(rows_of(method.fixed, len(start)), lb=0)
                options = {"maxiter": ITERATIONS, "ftol": 1e-12}
                how = {"method": "SLSQP", "constraints": ordered, "options": options}
            else:
                flat = np.clip(min(1e-4, 1e-5 * likelihood.tokens.min()) / unit, 1e-10, 1e-6)
                options = {"maxiter": ITERATIONS, "ftol": tolerance, "gtol": flat, "maxcor": 20}
                how = {"method": "L-BFGS-B", "options": options}
            found = minimize(shortfall, weights, jac=True, bounds=Bounds(low, high), **how)
            weights = method.feasible(found.x)
            converged = found.success if method.fixed else found.status != 1
        return Optimum(weights, likelihood.ceiling - shortfall(weights)[0] * unit, name, bool(converged))
