"""Batch fitting: the MaxEnt weights that make a pattern's overt forms most likely."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from stressdsl.analysis.fitting.comparison import ratio_test
from stressdsl.analysis.fitting.likelihood import Datum, Likelihood
from stressdsl.analysis.fitting.optimiser import LEARNED, NEAR_IN_ALL, Method, Optimiser
from stressdsl.analysis.fitting.predictions import new_words
from stressdsl.analysis.fitting.priors import priors_of
from stressdsl.analysis.fitting.residuals import FittedForm, items_of, misfits
from stressdsl.analysis.fitting.results import Fit, Fits
from stressdsl.analysis.fitting.uncertainty import uncertainty
from stressdsl.analysis.fitting.validation import HeldOut, cross_validation
from stressdsl.analysis.listing import has_proportions
from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.formats.priors import Spread
from stressdsl.language.arguments import takes_study
from stressdsl.language.model import Model, Pattern, Study
from stressdsl.progress import Progress, Task

RESTARTS, FOLDS = 10, 5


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
    restarts: int = RESTARTS,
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
    holds out "items", "words" or "tokens"; a sweep of constraint sets gets 5.
    """
    models = [
        model.with_patterns(patterns)
        for model in study.distinct_runs(lambda run: (run.space, run.frequencies, run.patterns))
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
    if min(seed, restarts) < 0:
        raise StressError("the seed and the number of restarts cannot be negative")
    if not 1e-6 <= temperature <= 1e6 or (temperature != 1 and predict is None):
        raise StressError("the temperature is for `predict`, and must be between 1e-6 and 1e6")
    priors = priors_of(models, sigma, mu, Path(prior) if prior else None, spread)
    new = [new_words(model, str(predict)) if predict else None for model in models]

    task, runs = Task(progress, "Fitting", sum(len(model.patterns) for model in models)), []
    for model, own_prior, words in zip(models, priors, new, strict=True):
        fits, method = {}, Method(own_prior, restarts, seed, negative)
        for pattern in model.patterns:
            likelihood = Likelihood(model.space.lattices, _data(model, pattern, tokens))
            has_counts = tokens is not None or not has_proportions(model, pattern)
            found = _fit(model, pattern, likelihood, method, has_counts, tests)
            if folds:
                validation = cross_validation(likelihood, method, folds, hold_out, found.forms, found.items)
                found = replace(found, cross_validation=validation)
            if words:
                forms, score = words.predicted(np.array(list(found.weights.values())) / temperature)
                found = replace(found, predictions=forms, predicted_log_likelihood=score)
            fits[pattern.name] = found
            task.advance()
        runs.append((model.params, fits))
    return Fits(tuple(runs), seed, tuple(words.summary for words in new if words and words.summary))


def _data(model: Model, pattern: Pattern, tokens: float | None) -> list[Datum]:
    data = [
        Datum(word, form, frequency * share)
        for word, (frequency, forms) in enumerate(zip(model.frequencies, model.encoded(pattern), strict=True))
        for form, share in forms
        if frequency * share > 0
    ]
    if not data:
        raise StressError(f"`{pattern.name}` has no form for any word that is heard", pattern.span)
    factor = tokens / sum(datum.tokens for datum in data) if tokens else 1
    return [datum._replace(tokens=datum.tokens * factor) for datum in data]


def _without_each(likelihood: Likelihood, method: Method, weights: Floats) -> list[Floats]:
    """The best weights with each constraint dropped in turn."""
    return [
        Optimiser(likelihood, replace(method, dropped=place, guess=weights)).best.weights
        if weight
        else weights
        for place, weight in enumerate(weights)
    ]


def _optimise(likelihood: Likelihood, method: Method, tests: bool) -> tuple[Optimiser, list[Floats]]:
    """With hidden structure, dropping a constraint can uncover a better optimum. Then all is done again."""

    def objective(weights: Floats) -> float:
        return likelihood.value(weights) - (method.prior.penalty(weights) if method.prior else 0.0)

    optimiser = Optimiser(likelihood, method)
    while reduced := _without_each(likelihood, method, optimiser.best.weights) if tests else []:
        best = max(reduced, key=objective)
        if objective(best) <= objective(optimiser.best.weights) + NEAR_IN_ALL:
            break
        optimiser = Optimiser(likelihood, replace(method, guess=best))
    return optimiser, reduced


def _fit(
    model: Model, pattern: Pattern, likelihood: Likelihood, method: Method, has_counts: bool, tests: bool
) -> Fit:
    if tests and not has_counts:
        hint = "Give the size of the sample with --tokens."
        raise StressError(
            f"the frequencies of `{pattern.name}` are proportions, and a test needs counts", hint=hint
        )
    optimiser, reduced = _optimise(likelihood, method, tests)
    weights, names = optimiser.best.weights, model.constraints
    value, logs = likelihood.value(weights), likelihood.log_probabilities(weights)
    deviances = 2 * likelihood.tokens * (np.log(likelihood.shares) - logs)
    figures = np.c_[likelihood.tokens, likelihood.shares, np.exp(logs), deviances].tolist()
    forms = tuple(
        FittedForm(model.words[word], model.space.decode(word, form), *row)
        for (word, form, _), row in zip(likelihood.data, figures, strict=True)
    )
    items, known = items_of(model, pattern, forms), uncertainty(likelihood, weights, method)
    errors = [error if has_counts and not math.isnan(error) else None for error in known.errors.tolist()]
    dropping = {
        name: ratio_test([name], value - likelihood.value(without), method.negative)
        for name, without in zip(names, reduced, strict=tests)
    }
    return Fit(
        weights=dict(zip(names, weights.tolist(), strict=True)),
        standard_errors=dict(zip(names, errors, strict=True)),
        log_likelihood=value,
        penalty=method.prior.penalty(weights) if method.prior else 0.0,
        prior=method.prior,
        negative=method.negative,
        ceiling=likelihood.ceiling,
        tokens=float(likelihood.tokens.sum()),
        learned=bool(np.exp(logs.min()) >= LEARNED) if likelihood.is_categorical else None,
        diverging=tuple(compress(names, known.diverging)),
        at_bound=tuple(compress(names, known.at_bound)),
        indistinguishable=tuple(tuple(names[place] for place in group) for group in known.indistinguishable),
        forms=forms,
        misfits=tuple(misfits(forms, items)),
        start=optimiser.best.start,
        starts=optimiser.starts,
        is_global=optimiser.is_global,
        converged=optimiser.best.converged,
        has_counts=has_counts,
        model=model,
        items=tuple(items),
        tests=dropping if tests else None,
    )
