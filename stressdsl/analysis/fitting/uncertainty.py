"""Standard errors from the curvature of the likelihood, and the weights that can have none."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from stressdsl.analysis.fitting.likelihood import Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.unbounded import TINY, diverging
from stressdsl.array_types import Floats, Mask

FLAT = 1e-3  # a direction with less curvature than this has a standard error of over 30
PRESSED = 1e-2  # a gradient that the optimiser would not have left
INVOLVED = 1e-4  # of a weight's squared length, the part that lies in flat directions


class Uncertainty(NamedTuple):
    """Each weight's standard error, and which weights have none."""

    errors: Floats  # NaN where there is none
    diverging: Mask
    at_bound: Mask
    indistinguishable: list[list[int]]  # sets that can change together. One alone makes no difference
    held_level: list[list[int]]  # sets that a fixed ranking keeps equal, against the pull of the data


def uncertainty(likelihood: Likelihood, weights: Floats, method: Method) -> Uncertainty:
    """The errors hold fixed the weights that are at 0. With a prior they are the posterior's, by Laplace."""
    prior, unit = method.prior, min(1.0, likelihood.tokens.min())
    information, gradient = likelihood.information(weights), likelihood.with_gradient(weights)[1]
    # Along a direction in which the likelihood rises for ever, it is all but flat where the search stops.
    telling = information[np.ix_(likelihood.tells_apart, likelihood.tells_apart)]
    is_peaked = (
        likelihood.is_large and np.linalg.eigvalsh(telling).min(initial=np.inf) > likelihood.tokens.mean()
    )
    endless = np.zeros(len(weights), bool) if is_peaked else diverging(likelihood, weights, method)
    precisions = np.broadcast_to(prior.precisions if prior else 0.0, len(weights))
    flat = (
        FLAT
        * unit
        * min(1.0, max(likelihood.vectors.max(initial=0), -likelihood.vectors.min(initial=0)) or 1.0) ** 2
    )
    flat = max(flat, 1e-12 * np.abs(information).max(initial=0))

    # Weights that are held level are one parameter, which the first of them stands for from here on.
    level = _held_level(weights, gradient - (prior.gradient(weights) if prior else 0), method, unit)
    together = np.eye(len(weights))
    for first, *others in level:
        together[others, first], together[others, others] = 1, 0
    is_follower = ~together.any(axis=0)
    information, gradient = together.T @ information @ together, gradient @ together
    precisions = precisions @ together

    zero = (weights < TINY) & (not method.negative)
    # Where only A - B matters, B may rest at 0 for no reason but the prior's pull on A.
    pull = np.abs(prior.gradient(weights)[~zero]).max(initial=0) if prior else 0.0
    pressed = zero & (gradient < -PRESSED * unit - 2 * pull)
    groups = _linked(_flat_part(information, ~pressed & ~is_follower, flat))
    groups = [one for one in groups if not endless[one].any() and (len(one) == 1 or not zero[one].all())]
    tied = np.isin(np.arange(len(weights)), [place for group in groups for place in group])

    at_bound = zero & ~tied
    free, curvature = ~at_bound & ~is_follower, information + np.diag(precisions)
    values, directions = np.linalg.eigh(curvature[np.ix_(free, free)])
    curved = values > min(flat, precisions[precisions > 0].min(initial=np.inf) / 2)
    errors = np.full(len(weights), np.nan)
    variances = directions[:, curved] ** 2 @ (1 / values[curved])
    errors[free] = np.where((directions[:, ~curved] ** 2).sum(axis=1) > INVOLVED, np.nan, np.sqrt(variances))
    errors = errors[together.argmax(axis=1)] if level else errors
    errors[endless] = np.nan
    return Uncertainty(errors, endless, at_bound, groups, level)


def _held_level(weights: Floats, gradient: Floats, method: Method, unit: float) -> list[list[int]]:
    is_level = np.eye(len(weights))
    for higher, lower in method.fixed:
        is_off_bound = method.negative or weights[higher] >= TINY
        if is_off_bound and weights[higher] - weights[lower] < TINY:
            is_level[higher, lower] = is_level[lower, higher] = 1
    sets = _linked(is_level) if method.fixed else []
    return [one for one in sets if len(one) > 1 and np.abs(gradient[one]).max() > PRESSED * unit]


def _flat_part(information: Floats, free: Mask, flat: float) -> Floats:
    """The projection onto the directions in which these weights can move and change nothing."""
    values, directions = np.linalg.eigh(information[np.ix_(free, free)])
    level = directions[:, np.abs(values) < flat]
    projection = np.zeros_like(information)
    projection[np.ix_(free, free)] = level @ level.T
    return projection


def _linked(projection: Floats) -> list[list[int]]:
    involved = projection.diagonal() > INVOLVED
    groups: list[set[int]] = []
    for row in projection[involved]:
        members = set(np.flatnonzero(involved & (np.abs(row) > INVOLVED)).tolist())
        members = members.union(*(group for group in groups if group & members))
        groups = [*(group for group in groups if not group & members), members]
    return sorted(map(sorted, groups))
