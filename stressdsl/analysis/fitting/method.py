"""What a fit is asked to do, beyond its data."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from stressdsl.analysis.fitting.priors import Prior
from stressdsl.array_types import Floats


@dataclass(frozen=True)
class Method:
    """How weights are fitted. Constraints are named by their places in `con`."""

    prior: Prior | None = None
    restarts: int | None = None  # None: as many as it takes to reach the best optimum several times
    seed: int = 0
    negative: bool = False  # whether a weight may go below 0
    fixed: tuple[tuple[int, int], ...] = ()  # the first of each pair weighs at least as much as the second
    dropped: tuple[int, ...] = ()  # weights that are held at 0

    def without(self, constraint: int) -> Method:
        """With that weight held at 0, and so too any that a fixed ranking keeps between it and 0."""
        dropped = [constraint]
        for higher, lower in () if self.negative else self.fixed:  # these run from the top down
            if higher in dropped and lower not in dropped:
                dropped.append(lower)
        return replace(self, dropped=tuple(dropped))

    def bounds(self, constraints: int) -> tuple[Floats, Floats]:
        """The least and the most that each weight may be."""
        low, high = np.full(constraints, -np.inf if self.negative else 0.0), np.full(constraints, np.inf)
        low[list(self.dropped)] = high[list(self.dropped)] = 0
        return low, high

    def feasible(self, weights: Floats) -> Floats:
        """These weights, moved as far as the bounds and the fixed rankings demand."""
        low, high = self.bounds(len(weights))
        for higher, lower in reversed(self.fixed):
            low[higher] = max(low[higher], low[lower])
        weights = weights.clip(low, high)
        for higher, lower in self.fixed:
            weights[lower] = min(weights[lower], weights[higher])
        return weights
