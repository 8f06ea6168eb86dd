"""The plan of a study: how many learners, in what chains, and what counts of languages to predict."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from stressdsl.engine.settings import Chains

DEFAULT_TRIALS = 1000


@dataclass(frozen=True)
class Observation:
    """How many languages have one of these patterns."""

    name: str
    patterns: tuple[str, ...]
    count: float


@dataclass(frozen=True)
class Plan:
    """The `study` block."""

    trials: int | None = DEFAULT_TRIALS  # None: as many as the prediction needs
    chains: int = 0
    lineage: Chains = field(default_factory=Chains)
    observed: tuple[Observation, ...] = ()
    start_from_observed: bool = False
    budget: int = 1_000_000
    tolerance: float = 0.05
    splitting: bool = True
    seed: int | None = None
    nearest: Literal["types", "tokens"] = "types"
    predict: Literal["matrix", "chains"] = "matrix"
    stability: float | None = None

    @property
    def has_chains(self) -> bool:
        return self.chains > 0 or self.predict == "chains"
