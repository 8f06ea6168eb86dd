"""Newton's method, which climbs a large likelihood with one peak in a few passes over the data."""

from __future__ import annotations

import numpy as np

from stressdsl.analysis.fitting.likelihood import Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.array_types import Floats, Mask
from stressdsl.stopping import check_stop

SAMPLE_ARCS = 15_000
STEPS = 25
LONGEST_STEP = 3.0
CLOSE_ENOUGH = 1e-9  # the gain in log-likelihood that a further step promises


def climbed(likelihood: Likelihood, method: Method, weights: Floats) -> tuple[Floats, bool]:
    """The weights that it reaches, first on a sample of the words, and whether they are the peak."""
    rough, reached = _climbed(likelihood.sample(SAMPLE_ARCS), method, weights)
    return _climbed(likelihood, method, rough if reached else weights)


def _climbed(likelihood: Likelihood, method: Method, weights: Floats) -> tuple[Floats, bool]:
    prior, (low, high) = method.prior, method.bounds(len(weights))
    precisions = np.zeros(len(weights)) + (prior.precisions if prior else 0.0)

    def objective(at: Floats) -> tuple[float, Floats]:
        value, gradient = likelihood.with_gradient(at)
        return (value - prior.penalty(at), gradient - prior.gradient(at)) if prior else (value, gradient)

    (value, gradient), curvature, promised = objective(weights), None, np.inf
    for _ in range(STEPS):
        check_stop()
        if curvature is None:
            curvature = likelihood.information(weights) + np.diag(precisions)
        is_held = ((weights <= low) & (gradient <= 0)) | ((weights >= high) & (gradient >= 0))
        step = _step(curvature, gradient, ~is_held & likelihood.tells_apart, weights <= low)
        before, promised = promised, float(gradient @ step)
        if promised < CLOSE_ENOUGH:
            return weights, bool(np.abs(gradient[~is_held]).max(initial=0) < 1e-6 * likelihood.tokens.sum())
        length = min(1.0, LONGEST_STEP / np.abs(step).max())
        for _ in range(10):
            tried = (weights + length * step).clip(low, high)
            reached, slope = objective(tried)
            if reached >= value - 1e-12 * abs(value):
                break
            length /= 3
        else:
            break
        # Near the peak the curvature hardly changes, and it costs more than several steps.
        if np.abs(tried - weights).max() > 0.3 or promised > before / 10:
            curvature = None
        weights, value, gradient = tried, reached, slope
    return weights, False


def _step(curvature: Floats, gradient: Floats, free: Mask, at_bound: Mask) -> Floats:
    """To the peak of the quadratic, among the free weights that it would not push through their bound."""
    while True:
        step = np.zeros(len(gradient))
        step[free] = np.linalg.lstsq(curvature[np.ix_(free, free)], gradient[free], rcond=1e-12)[0]
        if not (blocked := at_bound & (step < 0)).any():
            return step
        free = free & ~blocked
