"""An experiment's tallies as estimates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from stressdsl import limits
from stressdsl.engine.batches import curve_points
from stressdsl.estimates import Estimate, Share, median, shares, whole_if_near
from stressdsl.model import Model
from stressdsl.model.catalogue import Catalogue
from stressdsl.model.printing import settings_summary
from stressdsl.simulation.experiment import Experiment
from stressdsl.simulation.outcomes import outcomes_of
from stressdsl.simulation.prediction import iterated
from stressdsl.simulation.prediction.adaptive import first_shares, predict
from stressdsl.simulation.prediction.checks import checked_prediction
from stressdsl.simulation.results import ChainHistory, Criterion, Curves, ErrorDifference, Prediction, Run
from stressdsl.simulation.tallies import Tally, TrialTally

T = TypeVar("T")


def summarise(
    experiment: Experiment,
    model: Model,
    representable: dict[str, bool | None],
    catalogue: Catalogue,
    brief: bool,
) -> Run:
    """The results of a run. `model` is the experiment's own, or one that shares its learners.

    `brief` leaves out the outcomes and the checks of the prediction.
    """
    prediction = predict(experiment, model) if model.plan.observed else None
    tallies, worst = experiment.trials, 2.0 * len(model.words)
    lightest = -limits.WEIGHT if model.learner.grammar == "stochastic_ot" else 0
    error = {name: tally.error.means(0, worst)[0] for name, tally in tallies.items()}
    run = Run(
        params=dict(model.params),
        words=dict(zip(model.words, experiment.setup.packed.frequency.tolist(), strict=True)),
        candidates=model.space.candidate_count,
        constraints=list(model.constraints),
        patterns=experiment.patterns,
        groups={name: list(members) for name, members in model.groups.items()},
        settings=settings_summary(model),
        representable=representable,
        trials={name: tally.count for name, tally in tallies.items()},
        error=error,
        accuracy={name: tally.accuracy.means(0, 1)[0] for name, tally in tallies.items()},
        word_error={name: _named(model.words, t.word_errors.means(0, 2)) for name, t in tallies.items()},
        weights={
            name: _named(model.constraints, t.weights.means(lightest, limits.WEIGHT))
            for name, t in tallies.items()
        },
        curves=Curves(
            curve_points(model.learner.data),
            max(tally.curves.count for tally in tallies.values()),
            {name: tally.curves.means(0, worst) for name, tally in tallies.items()},
        ),
        transitions=_last_nearest(tallies, experiment.patterns),
        unlisted={name: shares(tally.unlisted, tally.count)[0] for name, tally in tallies.items()},
        comparisons=[
            ErrorDifference(one, other, error[one] - error[other]) for one, other in model.comparisons
        ],
        prediction=prediction,
        word_accuracy={name: _named(model.words, t.word_accuracy.means(0, 1)) for name, t in tallies.items()},
        outcomes=None if brief else outcomes_of(tallies, model, experiment.setup.flat, catalogue),
    )
    if model.learner.criterion:
        run = replace(run, criterion={name: _criterion(t, model.learner.data) for name, t in tallies.items()})
    if model.plan.stability is not None:
        of_chains = _stable(experiment.chains) if model.plan.has_chains else None
        run = replace(run, stable=_stable(tallies), chain_stable=of_chains)
    if model.is_deterministic:
        run = _without_intervals(run)
    if model.every_pattern_teaches:
        counts, start = experiment.transition_counts(), first_shares(run.patterns, model.plan)
        course = iterated.trajectories(counts, start, run.patterns, model.groups, experiment.random("bands"))
        run = replace(run, trajectories=course)
    if model.plan.has_chains:
        run = _with_chains(experiment, run, worst)
    if model.plan.has_chains and not brief:
        reached = outcomes_of(
            experiment.chains, model, experiment.setup.flat, catalogue, model.plan.lineage.population
        )
        run = replace(run, chain_outcomes=reached)
    if prediction and not brief:
        run = replace(run, prediction=checked_prediction(experiment, model, run))
    return run


def _without_intervals(run: Run) -> Run:
    def exact(value: Any) -> Any:
        if isinstance(value, Estimate):
            return replace(value, low=value.value, high=value.value)
        if is_dataclass(value) and not isinstance(value, type | Prediction):
            return replace(value, **{one.name: exact(getattr(value, one.name)) for one in fields(value)})
        if isinstance(value, dict):
            return {key: exact(part) for key, part in value.items()}
        return list(map(exact, value)) if isinstance(value, list) else value

    return replace(exact(run), exact=True)


def _with_chains(experiment: Experiment, run: Run, worst: float) -> Run:
    tallies, count = experiment.chains.items(), next(iter(experiment.chains.values())).count
    history = ChainHistory(
        count,
        {
            name: _named(experiment.patterns, (whole_if_near(tally.nearest) / count).T.tolist())
            for name, tally in tallies
        },
        {name: (whole_if_near(tally.unlisted) / count).tolist() for name, tally in tallies},
        {name: tally.error.means(0, worst) for name, tally in tallies},
    )
    return replace(run, chains=_last_nearest(experiment.chains, run.patterns), chain_history=history)


def _last_nearest(tallies: Mapping[str, Tally], patterns: Sequence[str]) -> dict[str, dict[str, Share]]:
    return {name: _named(patterns, shares(tally.nearest[-1], tally.count)) for name, tally in tallies.items()}


def _named(names: Sequence[str], values: Sequence[T]) -> dict[str, T]:
    return dict(zip(names, values, strict=True))


def _stable(tallies: Mapping[str, Tally]) -> dict[str, Share]:
    return {name: shares(tally.stable, tally.count)[-1] for name, tally in tallies.items()}


def _criterion(tally: TrialTally, data: int) -> Criterion:
    return Criterion(
        shares([tally.reached.total()], tally.count)[0], median(tally.reached, tally.count, data)
    )
