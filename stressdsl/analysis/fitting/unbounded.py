"""Finds the weights that have no finite optimum, as with separation in logistic regression.

The likelihood rises for ever along a direction in weight space if, along it, the observed parses of each word
are among its cheapest candidates and some other candidate is not. Such directions form a cone. Linear
programs explore it, with cutting planes from Viterbi passes.
"""

from __future__ import annotations

import numpy as np

from stressdsl.analysis.fitting.likelihood import Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.serial import SerialLikelihood
from stressdsl.analysis.solver.search import rows_of
from stressdsl.array_types import Array, Floats, Mask

CERTAIN = np.log(0.999)
NEGLIGIBLE = 9.0  # a parse that costs this much more than its form's best does not count as observed
TINY = 1e-6
CUTS_AT_ONCE = 50
ROUNDS = 500


def diverging(likelihood: Likelihood, weights: Floats, method: Method) -> Mask:
    """For each constraint, whether its weight has no finite optimum, judged at these fitted weights."""
    free = np.broadcast_to(method.prior.precisions if method.prior else 0, len(weights)) == 0
    if not free.any():
        return np.zeros(len(weights), bool)
    if isinstance(likelihood, SerialLikelihood):
        if free.all() and (likelihood.log_probabilities(weights) > CERTAIN).all():
            has_rivals = likelihood.value(weights * 0) < -TINY * likelihood.tokens.min()
            return (np.abs(weights) > TINY) & has_rivals
        likelihood = likelihood.of_steps(weights)
    ordered = rows_of(method.fixed, len(weights))
    if not method.negative:
        return _rising(likelihood, weights, free, ordered)
    # A negative weight is a positive one on the opposite constraint.
    doubled = likelihood.recounted(likelihood.tokens, np.c_[likelihood.vectors, -likelihood.vectors])
    parts = np.r_[weights, -weights].clip(0)
    rising = _rising(doubled, parts, np.r_[free, free], np.c_[ordered, -ordered])
    up, down = np.split(rising, 2)
    return up | down


def _rising(likelihood: Likelihood, weights: Floats, free: Mask, ordered: Array) -> Mask:
    """Among non-negative weights, of which only the `free` ones are not held by a prior.

    `ordered` has a row for each fixed ranking, whose product with the weights cannot be negative.
    """
    raised = free & (weights > TINY)
    certain = likelihood.log_probabilities(weights) > CERTAIN
    if certain.all() and free.all():  # scaling all the weights up helps, unless there is nothing to beat
        return raised & (likelihood.value(weights * 0) < -TINY * likelihood.tokens.min())
    cone = _Cone(likelihood, weights, certain, free, ordered)
    excluded_arcs = cone.excluded_arcs()
    if not excluded_arcs.any():
        return np.zeros(len(weights), bool)
    needed = cone.lightest(1 / np.maximum(weights, 0.01), excluded_arcs, None) > TINY
    alone = [cone.slacks(direction, 0 * excluded_arcs)[0].min() > -TINY for direction in np.eye(len(weights))]
    return needed | (raised & alone & (ordered >= 0).all(axis=0))


class _Cone:
    """The directions in which the likelihood never falls."""

    def __init__(self, likelihood: Likelihood, weights: Floats, certain: Mask, free: Mask, ordered: Array):
        self._free, self._ordered = free, ordered
        self._likelihood, self._trellis = likelihood, likelihood.trellis
        self._of_word = self._trellis.part < likelihood.words
        allowance = np.r_[np.zeros(likelihood.words), np.where(certain, TINY, NEGLIGIBLE)]
        self._ignored = ~self._of_word & (self._regrets(weights) > allowance[self._trellis.part])
        costs = likelihood.costs(weights)
        parts = likelihood.words + np.unique(likelihood.word_part, return_index=True)[1]
        best = self._trellis.cheapest(costs, self._trellis.least(costs), parts, likelihood.vectors)
        self._observed = best.sum(axis=0)

    def _regrets(self, direction: Floats) -> Floats:
        """For each arc, how much more the best path through it costs than the best path from its state."""
        costs = self._likelihood.costs(direction)
        least = self._trellis.least(costs)
        return costs + least[self._trellis.target] - least[self._trellis.source]

    def excluded_arcs(self) -> Floats:
        """For each arc, 1 if some direction of the cone drives its probability to 0."""
        likelihood, trellis = self._likelihood, self._trellis
        total, excluded_arcs = np.zeros(len(self._observed)), np.zeros(len(trellis.kind))
        each_word = (np.arange(trellis.parts) < likelihood.words).astype(float)
        for _ in total:  # each round lowers the dimension of what survives
            flows = trellis.flows(1000 * excluded_arcs, trellis.log_masses(1000 * excluded_arcs), each_word)
            gains = likelihood.violations(flows) - self._observed
            direction = self.lightest(-gains, 0 * excluded_arcs, 1)
            if gains @ direction < TINY:
                break
            total += direction
            excluded_arcs = (self._of_word & (self._regrets(total) > TINY)).astype(float)
        return excluded_arcs

    def slacks(self, direction: Floats, leads: Floats) -> tuple[Floats, Floats, Floats]:
        """For each datum, how far the direction is from leaving the cone; below 0, it has left.

        That is the cost of the word's cheapest candidate, with each arc discounted by its `leads`, less the
        cost of the form's most costly observed parse. Also returns the costs of arcs and nodes.
        """
        likelihood = self._likelihood
        costs = likelihood.costs(direction)
        costs = np.where(self._of_word, costs - leads, np.where(self._ignored, np.inf, -costs))
        least = self._trellis.least(costs)
        return least[likelihood.word_part] + least[likelihood.words : self._trellis.parts], costs, least

    def lightest(self, prices: Floats, leads: Floats, most: float | None) -> Floats:
        """The direction of the cone with the least total price, by cutting planes.

        Each arc must put its candidates behind by its entry in `leads`. `most` bounds every weight.
        """
        from scipy.optimize import linprog

        likelihood = self._likelihood
        rows = np.vstack([np.zeros(len(prices)), self._ordered])
        needed = np.zeros(len(rows))
        bounds = [(0, most if free else 0) for free in self._free]
        for _ in range(ROUNDS):
            found = linprog(prices, A_ub=-rows, b_ub=-needed, bounds=bounds, method="highs")
            if found.status != 0:
                break
            slacks, costs, least = self.slacks(found.x, leads)
            short = np.argsort(slacks)[: min(CUTS_AT_ONCE, (slacks < -TINY / 2).sum())]
            if not len(short):
                return found.x
            parts = np.r_[likelihood.word_part[short], likelihood.words + short]
            cheapest, dearest = np.split(self._trellis.cheapest(costs, least, parts, likelihood.vectors), 2)
            rows = np.vstack([rows, cheapest - dearest])
            needed = np.r_[needed, np.rint((cheapest - dearest) @ found.x - slacks[short])]
        return np.zeros(len(prices))
