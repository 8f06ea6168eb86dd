"""Predicting counts of languages, with intervals that fit the generation again for each draw."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.estimates import Estimate
from stressdsl.model import Model, Observation
from stressdsl.simulation.prediction.courses import Course
from stressdsl.simulation.prediction.iterated import LAST_GENERATION, membership
from stressdsl.simulation.prediction.surveys import Survey
from stressdsl.simulation.prediction.transitions import matrix_of
from stressdsl.simulation.results import Prediction

DRAWS = 600
_TEST_COURSES, _TEST_SAMPLES = 100, 2_000
_TEST_GENERATIONS = np.unique(np.geomspace(1, LAST_GENERATION, 300).round().astype(int))


def starting_shares(patterns: Sequence[str], observed: Sequence[Observation] = ()) -> Floats:
    """Equal, or as observed, with a group's count split equally among its members."""
    if not observed:
        return np.full(len(patterns), 1 / len(patterns))
    groups = membership(patterns, [one.patterns for one in observed])
    return matrix_of(groups @ np.array([one.count / len(one.patterns) for one in observed]))


def prediction_of(
    course: Course, model: Model, learners: int, random: np.random.Generator, *, fitted: bool = True
) -> Prediction:
    """The course took this many learners in all. Without `fitted`, the prediction is for generation 1."""
    patterns, plan = [one.name for one in model.patterns], model.plan
    survey = Survey(patterns, plan.observed)
    if fitted:
        generation, shares = course.fit(survey)
        generations, draws = course.fit_draws(survey, DRAWS, random)
    else:
        generation, shares = np.ones(1), course.at([1])
        generations, draws = np.ones(DRAWS), course.draws_at(1, DRAWS, random)

    def pooled(pools: Mapping[str, Sequence[str]]) -> dict[str, Estimate]:
        columns = membership(patterns, list(pools.values()))
        estimates = Estimate.each_around(survey.scaled(shares[0]) @ columns, survey.scaled(draws) @ columns)
        return dict(zip(pools, estimates, strict=True))

    predicted = pooled({one.name: one.patterns for one in plan.observed})
    widest = max(estimate.high - estimate.low for estimate in predicted.values()) / survey.total
    return Prediction(
        status="determined" if widest <= plan.tolerance else "undetermined",
        generations=Estimate.each_around(generation, generations[:, None])[0],
        sse=float(survey.sse(shares[0])),
        sse_interval=Estimate.each_around(survey.sse(shares), survey.sse(draws)[:, None])[0],
        baseline_sse=survey.baseline_sse,
        observed={one.name: one.count for one in plan.observed},
        counts=predicted,
        pattern_counts=pooled({name: [name] for name in patterns}),
        group_counts=pooled(model.groups) if model.groups else {},
        gaps={
            one.name: chance_of(0, predicted[one.name], survey.total)
            for one in plan.observed
            if not one.count
        },
        widest=float(widest),
        tolerance=plan.tolerance,
        learners=learners,
        at_bound=fitted and int(generation[0]) in (1, course.last),
        log_likelihood=survey.log_likelihood(shares[0], learners),
    )


def chance_of(count: int, expected: Estimate, languages: float) -> Estimate:
    """The binomial chance of finding `count` languages of a kind among so many, given the `expected`."""

    def chance(mean: float) -> float:
        share = min(mean / languages, 1)
        orders = math.prod((languages - n) / (n + 1) * share for n in range(count))
        return float(orders * (1 - share) ** (languages - count)) if count <= languages else 0.0

    peak = min(max(count, expected.low), expected.high)
    return Estimate(chance(expected.value), min(chance(expected.low), chance(expected.high)), chance(peak))


def fit_p(course: Course, survey: Survey, learners: int, random: np.random.Generator) -> float:
    """The chance of counts that fit this badly if the model is true, by a parametric bootstrap.

    The statistic is the multinomial deviance at whichever generation minimises it. Each simulated survey
    comes from a drawn course and has its own generation fitted, so the test allows for both.
    """
    from scipy.special import xlogy

    generations = _TEST_GENERATIONS[course.last >= _TEST_GENERATIONS]
    logs = np.log(survey.probabilities(course.at(generations.tolist()), learners))

    def deviance(counts: Floats) -> Floats:
        return xlogy(counts, counts / survey.total).sum(axis=-1) - (counts @ logs.T).max(axis=-1)

    truths = course.draws_at(int(generations[(logs @ survey.counts).argmax()]), _TEST_COURSES, random)
    samples = survey.resampled(
        survey.probabilities(truths, learners).repeat(_TEST_SAMPLES // _TEST_COURSES, 0), random
    )
    return float(((deviance(samples) >= deviance(survey.counts) - 1e-9).sum() + 1) / (len(samples) + 1))
