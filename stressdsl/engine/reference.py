"""The learner as the papers state it, over listed candidates.

It is slow. The kernels are tested against it, and the REPL uses it to show one datum at a time.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.layout import PARSE_ATTEMPTS
from stressdsl.engine.settings import Action, Learner, UniformStart


@dataclass(frozen=True, eq=False)
class ListedCandidates:
    """One word's candidates."""

    violations: Floats  # candidate, constraint
    forms: Sequence[Hashable]  # by candidate

    def parses(self, form: Hashable) -> np.ndarray:
        return np.flatnonzero([own == form for own in self.forms])


@dataclass(frozen=True, eq=False)
class WeightUpdate:
    """What one datum did to a learner."""

    produced: int  # the learner's own candidate
    parsed: int | None  # its parse of the teacher's form; None if there was no error, or it gave up
    change: Floats  # in the weights
    parting: tuple[int, int] | None = None  # of two serial derivations, the first stages that differ


def probabilities(violations: Floats, weights: Floats) -> Floats:
    """MaxEnt: each candidate's probability is proportional to the exponential of its harmony."""
    harmony = -violations @ weights
    scores = np.exp(harmony - harmony.max())
    return scores / scores.sum()


class ReferenceLearner:
    """Error-driven learning of weights, one datum at a time, in plain numpy."""

    def __init__(self, learner: Learner, random: np.random.Generator, weights: Sequence[float] | None = None):
        self._learner, self._random = learner, random
        self.weights = np.array(self._start() if weights is None else weights, dtype=float)

    def _start(self) -> list[float]:
        weights = []
        for start in self._learner.starts:
            weight = (
                self._random.uniform(start.least, start.most) if isinstance(start, UniformStart) else -1.0
            )
            while weight < 0:
                weight = self._random.normal(start.mean, start.sd)
                weight = abs(weight) if start.folded else weight
            weights.append(weight)
        return weights

    def _values(self) -> Floats:
        """The weights for one evaluation."""
        if self._learner.grammar == "maxent":
            return self.weights
        values = self.weights + self._random.normal(0, self._learner.noise, len(self.weights))
        return np.maximum(values, 0) if self._learner.grammar == "noisy_hg" else values

    def _choose(self, violations: Floats, values: Floats, best: bool = False) -> int:
        """Samples a MaxEnt candidate, or takes the best under these values. Ties are broken at random."""
        if self._learner.grammar == "maxent" and not best:
            return int(self._random.choice(len(violations), p=probabilities(violations, values)))
        ranked = self._learner.grammar == "stochastic_ot"
        alive = np.arange(len(violations))
        for costs in violations.T[np.argsort(-values, kind="stable")] if ranked else [violations @ values]:
            alive = alive[costs[alive] <= costs[alive].min() + 1e-9]
        return int(self._random.choice(alive))

    def produce(self, listing: ListedCandidates) -> int:
        return self._choose(listing.violations, self._values())

    def mishear(self, listing: ListedCandidates, form: str, place: int, action: Action) -> str:
        """What it hears when a rule applies to the stress at that place: always some candidate's form."""
        if action == "reparse":
            return str(listing.forms[self.produce(listing)])
        altered = str(self._random.choice(mishearings_of(form, place, action)))
        return altered if altered in listing.forms else form

    def _parse(self, listing: ListedCandidates, form: Hashable, values: Floats) -> int | None:
        """Interpretive parsing: a parse of the teacher's form, sampled (EIP) or the best one (RIP)."""
        parses, parse = listing.parses(form), self._learner.parse
        if parse == "resampled" or (
            parse == "sampled" and self._learner.grammar != "maxent" and len(parses) > 1
        ):
            for _ in range(PARSE_ATTEMPTS):
                values = self._values()
                if listing.forms[candidate := self._choose(listing.violations, values)] == form:
                    return candidate
        if parse == "resampled":
            return None
        return int(parses[self._choose(listing.violations[parses], values, best=parse == "best")])

    def hear(self, listing: ListedCandidates, form: Hashable, pace: float = 1.0) -> WeightUpdate:
        """Learns from one datum. `pace` is the schedule's factor on the rates."""
        values = self._values()
        produced = self._choose(listing.violations, values)
        if listing.forms[produced] == form or (parsed := self._parse(listing, form, values)) is None:
            return WeightUpdate(produced, None, np.zeros(len(self.weights)))
        before = self.weights
        self.weights = self._updated(listing.violations[produced] - listing.violations[parsed], values, pace)
        self._keep_fixed_rankings(pace)
        return WeightUpdate(produced, parsed, self.weights - before)

    def _keep_fixed_rankings(self, pace: float) -> None:
        """As in Praat, the lower constraint of a pair steps down by its rate until it is below the higher."""
        weights = self.weights
        for higher, lower in self._learner.fixed_rankings:
            step = pace * self._learner.rates[lower]
            while step and weights[lower] >= weights[higher]:
                weights[lower] -= step
            weights[lower] = min(weights[lower], weights[higher])
            if self._learner.grammar != "stochastic_ot":
                weights[lower] = max(weights[lower], 0)

    def _updated(self, difference: Floats, values: Floats, pace: float) -> Floats:
        rates, update = pace * np.array(self._learner.rates), self._learner.update
        if update == "winnow":
            return self.weights * np.exp(rates * difference)
        if update == "edcd":
            pivot = max(self.weights[difference > 0], default=np.inf)
            return np.where(difference < 0, np.minimum(self.weights, pivot - rates), self.weights)
        if update == "gla":
            difference = np.sign(difference)
        elif update == "magri":
            promoted = difference > 0
            demoted = (difference < 0) & (values >= max(values[promoted], default=np.inf))
            difference = promoted * demoted.sum() / (promoted.sum() + 1) - demoted
        weights = self.weights + rates * difference
        return weights if self._learner.grammar == "stochastic_ot" else np.maximum(weights, 0)


def mishearings_of(form: str, place: int, action: Action) -> list[str]:
    """The equally likely results of moving or dropping the stress at that place.

    Onto another stress, the higher level stays.
    """
    if not form.isdigit():  # marks of weight stay where they are
        frame = re.sub(r"\d", "{}", form)
        return [frame.format(*one) for one in mishearings_of(re.sub(r"\D", "", form), place, action)]
    without = f"{form[:place]}0{form[place + 1 :]}"
    if action == "drop":
        return [without]
    everywhere = range(len(form))
    targets = {
        "shift left": [at for at in everywhere if at == place - 1],
        "shift right": [at for at in everywhere if at == place + 1],
        "random": list(everywhere),
        "random unstressed": [at for at in everywhere if form[at] == "0"],
    }[action]
    return [
        without[:at] + ("1" if without[at] == "1" else form[place]) + without[at + 1 :]
        for at in targets or [place]
    ]
