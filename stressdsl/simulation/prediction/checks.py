"""Checks a prediction against the choices that it rests on.

Its intervals cover only the sampling of learners. A `Doubt` says where something else moves the answer.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.model import Model
from stressdsl.phrases import in_words
from stressdsl.simulation.experiment import Experiment, first_chains
from stressdsl.simulation.prediction.adaptive import course_of, first_shares, survey_of
from stressdsl.simulation.prediction.courses import ChainCourse, Course, MatrixCourse
from stressdsl.simulation.prediction.shares import fit_p
from stressdsl.simulation.prediction.surveys import Survey
from stressdsl.simulation.results import Doubt, Prediction, Run, SurveyScore

CHAIN_SHARE = 0.2  # of the prediction's learners, spent again on direct chains
FEWEST_CHAINS, ENOUGH_CHAINS = 30, 400  # over all patterns. With enough, the rest is spent on longer ones
CHECK_DRAWS = 100
CLEAR = 3.0  # standard errors between two counts that clearly differ
MISFIT_P = 0.01
SLIGHT_CHANGE = 0.01  # in a share


def checked_prediction(experiment: Experiment, model: Model, run: Run) -> Prediction:
    """The run's prediction, with its test of fit, its doubts and its score on other surveys."""
    assert run.prediction
    course, survey = course_of(experiment, model.plan), survey_of(model)
    fit = replace(
        run.prediction, fit_p=fit_p(course, survey, run.prediction.learners, experiment.random("test"))
    )
    found = {
        "chains": _against_other_method(experiment, model, course, fit),
        "nearest": _against_other_classification(experiment, model, fit),
        "unlisted": _unlisted(run, fit),
        "no_change": _no_change(course, model, fit),
        "saturated": saturation(model),
        "misfit": _misfit(fit),
    }
    shares = np.array([count.value for count in fit.pattern_counts.values()])
    others = {}
    for name, observed in model.surveys.items():
        other = Survey(experiment.patterns, observed)
        if observed != model.plan.observed and len(observed) > 1:
            likelihood = other.log_likelihood(shares, fit.learners)
            others[name] = SurveyScore(float(other.sse(shares)), other.baseline_sse, likelihood)
    doubts = [Doubt(cast(Any, kind), text) for kind, text in found.items() if text]
    return replace(fit, doubts=doubts, other_surveys=others)


def _disagreement(
    survey: Survey, tolerance: float, shares: Sequence[Floats], draws: Sequence[Floats]
) -> tuple[str, str] | None:
    """The counts on which two methods clearly differ, in words for each; None if there are none.

    They differ clearly if by more than the tolerance, and by more than their sampling can explain.
    """
    ours, theirs = map(survey.predicted, shares)
    error = np.sqrt(sum(survey.predicted(drawn).var(axis=0) for drawn in draws))
    apart = np.abs(ours - theirs)
    clear = [
        n for n in np.argsort(-apart).tolist() if apart[n] > max(tolerance * survey.total, CLEAR * error[n])
    ][:3]
    if not clear:
        return None
    named = in_words([f"{ours[n]:,.0f} languages with {survey.names[n]}" for n in clear])
    return named, in_words([f"{theirs[n]:,.0f}" for n in clear])


def _against_other_method(
    experiment: Experiment, model: Model, course: Course, fit: Prediction
) -> str | None:
    """Compares the matrix with direct chains, at the fitted generation or the last that chains can afford."""
    plan, wanted = model.plan, int(fit.generations.value)
    start, tallies = first_shares(experiment.patterns, plan), experiment.chains
    if wanted == 1 or len(start) == 1:  # the first generation of a chain is a trial
        return None
    if not first_chains(model):
        learners = CHAIN_SHARE * fit.learners
        generations = int(min(wanted, max(min(10, learners / FEWEST_CHAINS), learners / ENOUGH_CHAINS)))
        if generations < 2:
            return None
        tallies = experiment.trial_chains(math.ceil(learners / generations / len(start)), generations)
    chains = ChainCourse.of(start, map(tallies.__getitem__, experiment.patterns))
    courses: list[Course] = [MatrixCourse(start, experiment.transition_counts()), chains]
    generation, random = min(wanted, chains.last), experiment.random("chains")
    shares = [one.at([generation])[0] for one in courses]
    draws = [one.draws_at(generation, CHECK_DRAWS, random) for one in courses]
    if not (counts := _disagreement(survey_of(model), plan.tolerance, shares, draws)):
        return None
    when = "At the fitted generation" if generation == wanted else f"After only {generation:,} generations"
    other = "chains" if plan.predict == "matrix" else "matrix"
    return (
        f"{when}, the prediction depends on how a learner teaches. If it teaches the pattern that it is "
        f"closest to, there are {counts[0]}. If it teaches from its own grammar, there are about "
        f"{counts[1]}. Report both: `study {{ predict = {other} }}` gives the other."
    )


def _against_other_classification(experiment: Experiment, model: Model, fit: Prediction) -> str | None:
    plan, survey = model.plan, survey_of(model)
    courses = [course_of(experiment, plan, otherwise) for otherwise in (False, True)]
    shares = [np.array([count.value for count in fit.pattern_counts.values()]), courses[1].fit(survey)[1][0]]
    ours, theirs = map(survey.predicted, shares)
    if np.abs(ours - theirs).max() <= plan.tolerance * survey.total:
        return None
    draws = [course.fit_draws(survey, CHECK_DRAWS, experiment.random("nearest"))[1] for course in courses]
    if not (counts := _disagreement(survey, plan.tolerance, shares, draws)):
        return None
    other = "tokens" if plan.nearest == "types" else "types"
    ways = {"types": "every word counts equally", "tokens": "frequent words count more"}
    return (
        f"The prediction depends on how a learner's closest pattern is chosen. If {ways[plan.nearest]}, "
        f"there are {counts[0]}. If {ways[other]}, there are about {counts[1]}. Report both: "
        f"`study {{ nearest = {other} }}` gives the second."
    )


def _unlisted(run: Run, fit: Prediction) -> str | None:
    """For the patterns that have a predicted share, though most of their learners end with none."""
    least = fit.tolerance * sum(count.value for count in fit.pattern_counts.values())
    failing = [
        name
        for name, count in fit.pattern_counts.items()
        if count.value > least and run.unlisted[name].low > 0.5
    ]
    if not failing:
        return None
    worst = max(failing, key=lambda name: run.unlisted[name].value)
    share = run.unlisted[worst].value
    who = f"Of the learners of {worst}, {math.floor(100 * share)}%"
    if share == 1:
        who = f"No learner acquires {worst}: all"
    others = [name for name in failing if name != worst]
    also = f" So do most learners of {', '.join(others[:4])}." if others else ""
    return (
        f"{who} match no pattern exactly, and are only counted toward the closest.{also} Yet "
        f"{fit.pattern_counts[worst].value:,.0f} languages with {worst} are predicted. Add the patterns that "
        "these learners reach, or give them more `data`."
    )


def _no_change(course: Course, model: Model, fit: Prediction) -> str | None:
    so = "so the model predicts only its starting shares. Learners with less `data` would change more."
    if not course.changes:
        return f"None of {fit.learners:,} learners left its teacher's pattern, {so}"
    survey, start = survey_of(model), first_shares(list(fit.pattern_counts), model.plan)
    moved = np.abs(survey.predicted(start) - [count.value for count in fit.counts.values()]).max()
    if moved < SLIGHT_CHANGE * survey.total:
        return f"The shares hardly move by the fitted generation, {so}"
    return None


def saturation(model: Model, swept: Sequence[str] = ()) -> str | None:
    """`swept` are the names whose values were chosen for fitting best."""
    counts = len(model.plan.observed)
    if model.plan.start_from_observed:
        return (
            "The starting shares are the observed ones, so a close fit to them shows nothing. Try `shares "
            "= equal`."
        )
    if 1 + len(swept) < counts - 1:
        return None
    fitted = in_words(["the generation", *swept])
    return (
        f"The model has at least as many fitted parameters ({fitted}) as {counts} counts have degrees of "
        "freedom, so a close fit shows little. Observe more patterns."
    )


def _misfit(fit: Prediction) -> str | None:
    if fit.fit_p is None or fit.fit_p >= MISFIT_P:
        return None
    worst = max(fit.counts, key=lambda name: abs(fit.counts[name].value ** 0.5 - fit.observed[name] ** 0.5))
    chance = "< 0.001" if fit.fit_p < 0.001 else f"= {fit.fit_p:.3f}"
    return (
        f"The observed counts differ from the prediction by more than chance (p {chance}). "
        f"The worst is {worst}, with {fit.observed[worst]:,g} observed and "
        f"{fit.counts[worst].value:,.0f} predicted. Something that the model leaves out must explain that."
    )
