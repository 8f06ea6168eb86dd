"""Gaussian priors on the weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from stressdsl.array_types import Floats


@dataclass(frozen=True)
class Prior:
    """Each is one number for all the weights, or has one for each, in the order of `con`."""

    sigma: float | Mapping[str, float | None]  # None where a weight has no prior
    mu: float | Mapping[str, float] = 0.0

    @property
    def means(self) -> Floats:
        return np.array(list(self.mu.values()) if isinstance(self.mu, Mapping) else self.mu)

    @property
    def precisions(self) -> Floats:
        if isinstance(self.sigma, Mapping):
            return np.array([sigma**-2 if sigma else 0.0 for sigma in self.sigma.values()])
        return np.array(self.sigma**-2)

    def penalty(self, weights: Floats) -> float:
        return float((weights - self.means) @ self.gradient(weights) / 2)

    def gradient(self, weights: Floats) -> Floats:
        return (weights - self.means) * self.precisions
