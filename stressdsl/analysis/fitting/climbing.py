"""Compiled climbs of the likelihood, quick enough to try hundreds of starts.

They only find where the peaks are. `Likelihood` is the definition, and measures the peak that is reported.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit

from stressdsl.array_types import Floats, Places
from stressdsl.engine.kernels.caching import cached_njit

MEMORY = 12  # steps that L-BFGS remembers
ITERATIONS = 1_000
HALVINGS = 40
TINY_MASS = 1e-280


class Surface(NamedTuple):
    """The shortfall from a perfect fit, as a function of the weights. Every arc leads to a later node."""

    first_arc: Places  # by node, and one past the last
    target: Places
    kind: Places
    vectors: Floats  # by kind and constraint
    roots: Places  # the node of each part
    amounts: Floats  # by part: a word's tokens, or minus those of a form
    ceiling: float
    means: Floats  # of the prior
    precisions: Floats
    low: Floats  # the bounds of each weight
    high: Floats
    pairs: Places  # fixed rankings: a row for each, the higher constraint first
    stiffness: float  # the cost of breaking one by 1


@njit(nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _shortfall(
    surface: Surface, weights: Floats, gradient: Floats, by_node: Floats, by_kind: Floats
) -> float:
    """The forward-backward algorithm. Fills in the gradient; is infinite where the masses underflow."""
    first_arc, target, kind, vectors = surface.first_arc, surface.target, surface.kind, surface.vectors
    ahead, reached, factors, flows = by_node[0], by_node[1], by_kind[0], by_kind[1]
    for row in range(len(vectors)):
        cost = 0.0
        for column in range(len(weights)):
            cost += vectors[row, column] * weights[column]
        factors[row], flows[row] = np.exp(-cost), 0.0
    ahead[-1] = 1.0
    for node in range(len(ahead) - 2, -1, -1):
        mass = 0.0
        for arc in range(first_arc[node], first_arc[node + 1]):
            mass += factors[kind[arc]] * ahead[target[arc]]
        ahead[node], reached[node] = mass, 0.0
    shortfall = surface.ceiling
    for part, root in enumerate(surface.roots):
        if not TINY_MASS < ahead[root] < 1 / TINY_MASS:
            return np.inf
        shortfall += surface.amounts[part] * np.log(ahead[root])
        reached[root] += surface.amounts[part] / ahead[root]
    for node in range(len(ahead) - 1):
        arriving = reached[node]
        for arc in range(first_arc[node], first_arc[node + 1]):
            onward = arriving * factors[kind[arc]]
            reached[target[arc]] += onward
            flows[kind[arc]] += onward * ahead[target[arc]]
    for column in range(len(weights)):
        gradient[column] = surface.precisions[column] * (weights[column] - surface.means[column])
        shortfall += gradient[column] * (weights[column] - surface.means[column]) / 2
    for row in range(len(vectors)):
        for column in range(len(weights)):
            gradient[column] -= flows[row] * vectors[row, column]
    for row in range(len(surface.pairs)):
        higher, lower = surface.pairs[row, 0], surface.pairs[row, 1]
        excess = max(0.0, weights[lower] - weights[higher])
        shortfall += surface.stiffness * excess**2
        gradient[lower] += 2 * surface.stiffness * excess
        gradient[higher] -= 2 * surface.stiffness * excess
    return shortfall


@njit(nogil=True, error_model="numpy")
def _dot(first: Floats, second: Floats, free: Floats) -> float:
    total = 0.0
    for place in range(len(free)):
        total += first[place] * second[place] * free[place]
    return total


@njit(nogil=True, error_model="numpy")
def _aim(
    direction: Floats, gradient: Floats, free: Floats, steps: Floats, changes: Floats, taken: int
) -> None:
    """The two-loop recursion of L-BFGS, over the weights that are not held at a bound."""
    count = len(free)
    for place in range(count):
        direction[place] = -gradient[place] * free[place]
    shares, curvatures = np.zeros(MEMORY), np.zeros(MEMORY)
    scale = 0.0
    for age in range(1, min(taken, MEMORY) + 1):
        slot = (taken - age) % MEMORY
        curvature, spread = _dot(steps[slot], changes[slot], free), _dot(changes[slot], changes[slot], free)
        if curvature > 1e-10 * np.sqrt(spread * _dot(steps[slot], steps[slot], free)):
            curvatures[slot], shares[slot] = curvature, _dot(steps[slot], direction, free) / curvature
            scale = scale or curvature / spread
            for place in range(count):
                direction[place] -= shares[slot] * changes[slot, place] * free[place]
    scale = scale or 1 / np.sqrt(_dot(gradient, gradient, free))
    for place in range(count):
        direction[place] *= scale
    for age in range(min(taken, MEMORY), 0, -1):
        slot = (taken - age) % MEMORY
        if curvatures[slot]:
            share = shares[slot] - _dot(changes[slot], direction, free) / curvatures[slot]
            for place in range(count):
                direction[place] += share * steps[slot, place] * free[place]


@cached_njit(nogil=True, error_model="numpy")
def climb(surface: Surface, weights: Floats, tolerance: float, outcome: Floats) -> None:
    """Projected L-BFGS. Moves the weights to a peak, and puts its shortfall and the work done in `outcome`.

    It stops when several steps in a row gain less than `tolerance`.
    """
    count = len(weights)
    by_node, by_kind = np.zeros((2, len(surface.first_arc) - 1)), np.zeros((2, len(surface.vectors)))
    steps, changes = np.zeros((MEMORY, count)), np.zeros((MEMORY, count))
    gradient, tried, slope = np.zeros(count), np.zeros(count), np.zeros(count)
    free, direction = np.zeros(count), np.zeros(count)
    shortfall, evaluations = _shortfall(surface, weights, gradient, by_node, by_kind), 1
    taken = idle = 0
    for _ in range(ITERATIONS if shortfall < np.inf else 0):
        for place in range(count):
            bound = surface.low[place] if gradient[place] > 0 else surface.high[place]
            free[place] = weights[place] != bound
        if idle > 3 or _dot(gradient, gradient, free) < tolerance**2:
            break
        _aim(direction, gradient, free, steps, changes, taken)
        length, after = min(1.0, 5 / np.sqrt(_dot(direction, direction, free))), np.inf
        for _ in range(HALVINGS):
            promised = 0.0
            for place in range(count):
                moved = weights[place] + length * direction[place]
                tried[place] = min(max(moved, surface.low[place]), surface.high[place])
                promised += gradient[place] * (tried[place] - weights[place])
            after, evaluations = _shortfall(surface, tried, slope, by_node, by_kind), evaluations + 1
            if after <= shortfall + 1e-4 * min(promised, 0.0):
                break
            length /= 3
        if not after <= shortfall:
            taken, idle = 0, idle + 2  # forget the curvature, and try once more straight down
            continue
        idle = idle + 1 if shortfall - after < tolerance else 0
        for place in range(count):
            steps[taken % MEMORY, place] = tried[place] - weights[place]
            changes[taken % MEMORY, place] = slope[place] - gradient[place]
            weights[place], gradient[place] = tried[place], slope[place]
        shortfall, taken = after, taken + 1
    outcome[0], outcome[1] = shortfall, evaluations
