"""The shares that a run predicts, from its learners or from its rankings. Neither looks at any count."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from stressdsl.analysis.solver.search import OutOfTime
from stressdsl.analysis.solver.timer import Timer
from stressdsl.analysis.typology.theory import Theory
from stressdsl.analysis.typology.winners import TooLargeToList
from stressdsl.array_types import Floats
from stressdsl.model import Model
from stressdsl.simulation.experiment import first_chains, first_trials
from stressdsl.simulation.prediction.adaptive import survey_of
from stressdsl.simulation.results import Run


@dataclass(frozen=True, eq=False)
class Forecast:
    """The predictions that a fold may choose among."""

    generations: list[int | None]  # rankings have none
    shares: Floats  # by generation and observation


def without_counts(model: Model) -> Model:
    """With only the learners that a forecast needs. Their number must not depend on the observed counts."""
    from_chains = model.plan.predict == "chains"
    trials, chains = (1, first_chains(model)) if from_chains else (first_trials(model), 0)
    return replace(model, plan=replace(model.plan, observed=(), trials=trials, chains=chains))


def from_learners(model: Model, run: Run) -> Forecast:
    """The shares in each generation after the first teachers, who have every pattern equally often."""
    if run.chain_history:
        by_teacher = [list(run.chain_history.shares[name].values()) for name in run.patterns]
        shares = np.mean(by_teacher, axis=0).T
        return Forecast(list(range(1, len(shares) + 1)), _among_counted(model, shares))
    assert run.trajectories
    shares = np.array([[one.value for one in run.trajectories.shares[name]] for name in run.patterns]).T
    return Forecast(list(run.trajectories.generations[1:]), _among_counted(model, shares[1:]))


def from_rankings(model: Model, seconds: float) -> Forecast | None:
    """Each pattern in proportion to the OT rankings that give it. None if counting them takes too long.

    Patterns with the same forms share their rankings equally, as they share their learners.
    """
    timer = Timer()
    timer.allow(seconds)
    alike, counts = Counter(pattern.signature for pattern in model.patterns), []
    try:
        theory = Theory(model.space, "ot", model.learner.fixed_rankings, timer.tick)
        for pattern in model.patterns:
            if (count := theory.ranking_count(pattern.forms)) is None:
                return None
            counts.append(count)
    except (OutOfTime, TooLargeToList):
        return None
    most = max(*counts, 1)  # the counts themselves can be too large for a float
    shares = [count / most / alike[one.signature] for count, one in zip(counts, model.patterns, strict=True)]
    return Forecast([None], _among_counted(model, np.array([shares])))


def _among_counted(model: Model, shares: Floats) -> Floats:
    survey = survey_of(model)
    return survey.predicted(shares) / survey.total
