"""The serial learner, stated plainly. The kernels are tested against it, and the REPL steps through it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.layout import PARSE_ATTEMPTS
from stressdsl.engine.reference import ListedCandidates, ReferenceLearner, WeightUpdate, probabilities

Derivation = list[int]  # its stages from the bare word on, with the last one twice


@dataclass(frozen=True, eq=False)
class ListedSteps(ListedCandidates):
    """One word's stages, of which the first is the bare word. One that is unfinished has the form None."""

    candidates: Sequence[Sequence[int]]  # by stage, those of the step from it

    def log_chances(self, form: Hashable, weights: Floats) -> list[Floats]:
        """By stage and candidate, the log of the MaxEnt chance of choosing it and then ending in the form."""

        @cache
        def from_stage(stage: int) -> Floats:
            harmony = -self.violations[self.candidates[stage]] @ weights
            here = 0.0 if self.forms[stage] == form else -np.inf
            later = [
                here if one == stage else np.logaddexp.reduce(from_stage(one))
                for one in self.candidates[stage]
            ]
            return harmony - np.logaddexp.reduce(harmony) + later

        return list(map(from_stage, range(len(self.forms))))


class SerialReferenceLearner(ReferenceLearner):
    """Error-driven learning in which the whole derivation is hidden structure."""

    def _derive(self, listing: ListedSteps, values: Floats) -> Derivation:
        """All its steps are evaluated under the same values."""
        stages = [0]
        while len(stages) < 2 or stages[-1] != stages[-2]:
            candidates = listing.candidates[stages[-1]]
            stages.append(candidates[self._choose(listing.violations[candidates], values)])
        return stages

    def produce(self, listing: ListedCandidates) -> int:
        assert isinstance(listing, ListedSteps)
        return self._derive(listing, self._values())[-1]

    def _derive_form(self, listing: ListedSteps, form: Hashable, values: Floats) -> Derivation | None:
        """A derivation of the teacher's form: one drawn from the grammar's, or the best step by step."""
        parse, is_maxent = self._learner.parse, self._learner.grammar == "maxent"
        if parse == "resampled" or (parse == "sampled" and not is_maxent):
            for _ in range(PARSE_ATTEMPTS):
                values = self._values()
                if listing.forms[(stages := self._derive(listing, values))[-1]] == form:
                    return stages
        if parse == "resampled":
            return None
        stages, log_chances = [0], listing.log_chances(form, self.weights)
        while len(stages) < 2 or stages[-1] != stages[-2]:
            candidates, logs = np.array(listing.candidates[stages[-1]]), log_chances[stages[-1]]
            if is_maxent and parse == "sampled":
                stages.append(
                    int(self._random.choice(candidates, p=np.exp(logs - np.logaddexp.reduce(logs))))
                )
            else:
                able = candidates[logs > -np.inf]
                stages.append(int(able[self._choose(listing.violations[able], values, best=True)]))
        return stages

    def _surprise(self, listing: ListedSteps, stages: Derivation) -> Floats:
        """Over a derivation's steps, the violations of its choice less those that the grammar expects."""
        total = np.zeros(len(self.weights))
        for stage, chosen in pairwise(stages):
            violations = listing.violations[listing.candidates[stage]]
            total += listing.violations[chosen] - probabilities(violations, self.weights) @ violations
        return total

    def hear(self, listing: ListedCandidates, form: Hashable, pace: float = 1.0) -> WeightUpdate:
        """Learns from one datum. `pace` is the schedule's factor on the rates."""
        assert isinstance(listing, ListedSteps)
        values, before = self._values(), self.weights
        produced = self._derive(listing, values)
        if listing.forms[produced[-1]] == form or not (parsed := self._derive_form(listing, form, values)):
            return WeightUpdate(produced[-1], None, np.zeros(len(before)))
        own, heard = next((one, other) for one, other in zip(produced, parsed, strict=False) if one != other)
        difference = listing.violations[own] - listing.violations[heard]
        if self._learner.follows_serial_gradient:
            difference = self._surprise(listing, produced) - self._surprise(listing, parsed)
        self.weights = self._updated(difference, values, pace)
        self._keep_fixed_rankings(pace)
        return WeightUpdate(produced[-1], parsed[-1], self.weights - before, (own, heard))
