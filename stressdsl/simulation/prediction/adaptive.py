"""Adding learners where they matter, until a prediction is stable or the budget is spent."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.batches import learners_in
from stressdsl.estimates import TAILS
from stressdsl.model import Model, Plan
from stressdsl.simulation.experiment import Experiment
from stressdsl.simulation.prediction.courses import ChainCourse, Course, MatrixCourse
from stressdsl.simulation.prediction.rare import SMALLEST_OUTLAY, RareTally, rare_outcomes
from stressdsl.simulation.prediction.shares import DRAWS, prediction_of, starting_shares
from stressdsl.simulation.prediction.surveys import Survey
from stressdsl.simulation.prediction.transitions import TransitionCounts, matrix_of
from stressdsl.simulation.results import Prediction, SplitTransition
from stressdsl.stopping import check_stop

# Each round multiplies the learners by a factor between these.
LEAST_GROWTH, MOST_GROWTH = 1.5, 3
DRAWS_FOR_A_PART = 32


def first_shares(patterns: Sequence[str], plan: Plan) -> Floats:
    """Each pattern's share of the first generation."""
    return starting_shares(patterns, plan.observed if plan.start_from_observed else ())


def survey_of(model: Model) -> Survey:
    return Survey([one.name for one in model.patterns], model.plan.observed)


def course_of(experiment: Experiment, plan: Plan, otherwise: bool = False) -> Course:
    """What the plan predicts from. `otherwise` classifies the learners the other way."""
    start = first_shares(experiment.patterns, plan)
    if plan.predict == "chains":
        return ChainCourse.of(start, map(experiment.chains.__getitem__, experiment.patterns), otherwise)
    return MatrixCourse(start, experiment.transition_counts(otherwise))


def _spent(experiment: Experiment, plan: Plan) -> int:
    if plan.predict == "matrix":
        return experiment.learners
    return sum(tally.count for tally in experiment.chains.values()) * learners_in(plan.lineage)


def predict(experiment: Experiment, model: Model) -> Prediction:
    """The predicted counts of languages, with more learners run until they are precise enough."""
    plan, survey = model.plan, survey_of(model)
    is_fixed = plan.chains if plan.predict == "chains" else plan.trials
    while True:
        spent, course = _spent(experiment, plan), course_of(experiment, plan)
        prediction = prediction_of(course, model, spent, experiment.random("prediction"))
        # What splitting will cost is known only roughly, so the last of the budget is not chased.
        if is_fixed or prediction.status == "determined" or spent >= 0.98 * plan.budget:
            break
        growth = min(max((prediction.widest / plan.tolerance) ** 2, LEAST_GROWTH), MOST_GROWTH)
        more = min(int(spent * growth) + 1, plan.budget) - spent
        experiment.task.advance(0, more)
        if isinstance(course, MatrixCourse):
            _add_learners(experiment, course, survey, more, plan.splitting)
        else:
            each = math.ceil(more / learners_in(plan.lineage) / len(experiment.chains))
            experiment.count(dict.fromkeys(experiment.chains, each), plan.lineage)
    if prediction.status == "determined" and not course.changes:
        # What little fit is left would be to transitions that the draws only suppose.
        prediction = prediction_of(course, model, spent, experiment.random("prediction"), fitted=False)
    split = [
        SplitTransition(name, experiment.patterns[pattern], share, rare.worth)
        for name, rare in experiment.trusted_splitting().items()
        for pattern, share in zip(rare.ladder.outcomes, rare.estimates(), strict=True)
    ]
    needed = None
    if prediction.status == "undetermined":
        needed = round(spent * _shortfall(course, survey, prediction, experiment.random("more")))
    return replace(prediction, split=split, learners_needed=needed)


def _shortfall(course: Course, survey: Survey, prediction: Prediction, random: np.random.Generator) -> float:
    """By what factor the learners must grow for a stable prediction, if the shares stay as they are.

    Intervals narrow with the square root at best, and not at all while two generations fit about as well.
    """
    factor = (prediction.widest / prediction.tolerance) ** 2
    if not isinstance(course, MatrixCourse):
        return factor
    for _ in range(6):
        more = TransitionCounts(course.transitions.counts * factor, course.transitions.totals * factor)
        draws = replace(course, transitions=more).fit_draws(survey, DRAWS // 5, random)[1]
        low, high = np.quantile(survey.predicted(draws), TAILS, axis=0)
        if np.max(high - low) <= 1.2 * prediction.tolerance * survey.total:
            break
        factor *= 3
    return factor


def variances(
    course: MatrixCourse,
    survey: Survey,
    parts: Sequence[tuple[int, Sequence[int]]],
    random: np.random.Generator,
) -> Floats:
    """How much each part of the matrix adds to the variance of the predicted counts.

    A part is some cells of one row. They alone are drawn at random, and the generation is fitted again.
    """

    def counts(matrices: Floats) -> Floats:
        return survey.predicted(course.fit_matrices(survey, matrix_of(matrices))[1])

    drawn, expected = course.transitions.draw_cells(DRAWS_FOR_A_PART, random), course.transitions.expected
    # The rest are held at their means and not their counts: a transition not yet seen may matter.
    centre, found = counts(expected[None]), np.zeros(len(parts))
    for number, (row, cells) in enumerate(parts):
        check_stop()
        if cells:
            matrices = np.tile(expected, (len(drawn), 1, 1))
            matrices[:, row, list(cells)] = drawn[:, row, list(cells)]
            found[number] = ((counts(matrices) - centre) ** 2).sum(axis=1).mean()
    return found


def allocate(trials: np.ndarray, variance: Floats, extra: int) -> np.ndarray:
    """How many of `extra` more learners each part gets: Neyman's allocation, with a tenth spread evenly."""
    even = matrix_of((trials > 0).astype(np.float64))
    worth = np.sqrt(variance * trials) + 1e-300 * even
    ideal = (0.9 * matrix_of(worth) + 0.1 * even) * (trials.sum() + extra)
    lacking = np.maximum(ideal - trials, 0)
    return np.diff(np.round(np.cumsum(lacking) / lacking.sum() * extra), prepend=0).astype(int)


def _add_learners(
    experiment: Experiment, course: MatrixCourse, survey: Survey, learners: int, splitting: bool
) -> None:
    """A row has two parts: its common outcomes, which are counted, and its rare ones, which may be split."""
    learner, trusted = experiment.setup.learner, experiment.trusted_splitting()
    splitting &= learner.grammar == "maxent" and learner.update != "batch"
    parts: list[tuple[int, Sequence[int]]] = []
    spent = []
    for row, name in enumerate(experiment.patterns):
        counted = experiment.trials[name]
        rare = rare_outcomes(counted.nearest[0]) if splitting and name not in experiment.rare else ()
        rare = trusted[name].ladder.outcomes if name in trusted else rare
        parts += [(row, [cell for cell in range(len(experiment.patterns)) if cell not in rare]), (row, rare)]
        spent += [counted.count, trusted[name].learners if name in trusted else counted.count * bool(rare)]
    variance = variances(course, survey, parts, experiment.random("doubt"))
    extra = allocate(np.array(spent), variance, learners).reshape(-1, 2).tolist()
    to_count, to_split = {}, {}
    for name, (_, outcomes), (for_common, for_rare) in zip(
        experiment.patterns, parts[1::2], extra, strict=True
    ):
        begun = trusted.get(name)
        if begun.worth > begun.learners if begun else outcomes and for_rare >= SMALLEST_OUTLAY:
            experiment.rare.setdefault(name, RareTally(outcomes))
            to_count[name], to_split[name] = for_common, for_rare
        else:
            to_count[name] = for_common + for_rare
    experiment.count(to_count)
    experiment.split(to_split)
