"""Batch fitting: the MaxEnt weights that make a pattern's overt forms most likely."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.predictions import new_words
from stressdsl.analysis.fitting.priors import priors_of
from stressdsl.analysis.fitting.problems import Problem, share_optima
from stressdsl.analysis.fitting.results import Fits
from stressdsl.analysis.fitting.validation import HeldOut, cross_validation
from stressdsl.errors import StressError
from stressdsl.formats.priors import Spread
from stressdsl.language.arguments import takes_study
from stressdsl.language.model import Study
from stressdsl.progress import Progress, Task

FOLDS = 5


@takes_study
def fit(
    study: Study,
    *,
    patterns: Sequence[str] = (),
    sigma: float | str | Mapping[str, float] | None = None,
    mu: float | str | Mapping[str, float] = 0.0,
    prior: str | Path | None = None,
    spread: Spread | None = None,
    negative: bool = False,
    tests: bool = False,
    predict: str | Path | None = None,
    temperature: float = 1.0,
    restarts: int | None = None,
    seed: int = 0,
    tokens: float | None = None,
    folds: int | None = None,
    hold_out: HeldOut | None = None,
    progress: Progress | None = None,
) -> Fits:
    """The maximum-likelihood MaxEnt weights for each pattern, or for those named.

    `sigma` asks for a Gaussian prior around `mu`; each is a number, or one for each constraint. `prior` is a
    file of them instead, and `spread` says whether one without a header gives "sigma" or "variance". `tests`
    refits without each constraint. `predict` is a table of new words, for which the weights are divided by
    `temperature`. `tokens` scales the frequencies to that total. `folds` asks for cross-validation, which
    holds out "items", "words" or "tokens"; a sweep of constraint sets gets 5. `restarts` fixes the number of
    random starts, which is otherwise as many as it takes to reach the best optimum several times.
    """
    models = [
        model.with_patterns(patterns)
        for model in study.distinct_runs(
            lambda run: (run.space, run.frequencies, run.patterns, run.learner.fixed_rankings)
        )
    ]
    if not any(model.patterns for model in models):
        hint = "Declare a pattern, give the tableaux frequencies, or for Praat add --distribution."
        raise StressError("there are no data to fit", hint=hint)
    if folds is None:
        folds = FOLDS if len({model.constraints for model in models}) > 1 else 0
    if tokens is not None and not 1 <= tokens <= 1e15:
        raise StressError("the number of tokens must be between 1 and 1e15")
    if folds < 0 or folds == 1:
        raise StressError("cross-validation needs at least 2 folds", hint="0 turns it off.")
    if min(seed, restarts or 0) < 0:
        raise StressError("the seed and the number of restarts cannot be negative")
    if not 1e-6 <= temperature <= 1e6 or (temperature != 1 and predict is None):
        raise StressError("the temperature is for `predict`, and must be between 1e-6 and 1e6")
    priors = priors_of(models, sigma, mu, Path(prior) if prior else None, spread)
    new = [new_words(model, str(predict)) if predict else None for model in models]

    task = Task(progress, "Fitting", sum(len(model.patterns) for model in models) * (2 if folds else 1))
    problems: list[list[Problem]] = []
    for model, own_prior in zip(models, priors, strict=True):
        method = Method(own_prior, restarts, seed, negative, model.learner.fixed_rankings)
        problems.append([])
        for pattern in model.patterns:
            problems[-1].append(
                Problem(model, pattern, method, tokens, tests=tests, is_compared=len(models) > 1)
            )
            task.advance()
    share_optima([problem for of_run in problems for problem in of_run])

    runs = []
    for model, of_run, words in zip(models, problems, new, strict=True):
        fits = {}
        for problem in of_run:
            found = problem.fit()
            if folds:
                validation = cross_validation(problem.main, folds, hold_out, found.forms, found.items)
                found = replace(found, cross_validation=validation)
                task.advance()
            if words:
                forms, score = words.predicted(np.array(list(found.weights.values())) / temperature)
                found = replace(found, predictions=forms, predicted_log_likelihood=score)
            fits[problem.pattern.name] = found
        runs.append((model.params, fits))
    return Fits(tuple(runs), seed, tuple(words.summary for words in new if words and words.summary))
