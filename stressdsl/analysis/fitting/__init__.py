"""Batch fitting: the MaxEnt weights that make a pattern's overt forms most likely."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.problems import Problem, share_optima
from stressdsl.analysis.fitting.results import Fits
from stressdsl.analysis.fitting.validation import HeldOut
from stressdsl.model import Model, NewWords
from stressdsl.progress import Progress, Task


class RunToFit(NamedTuple):
    """One run of a sweep, with how to fit it and any words to predict."""

    model: Model
    method: Method
    new_words: NewWords | None = None


def fit_runs(
    runs: Sequence[RunToFit],
    *,
    tokens: float | None,
    tests: bool,
    folds: int,
    hold_out: HeldOut | None,
    temperature: float,
    progress: Progress | None,
) -> Fits:
    """Fits every pattern of every run. The options are those of `stressdsl.fit`."""
    task = Task(progress, "Fitting", sum(len(run.model.patterns) for run in runs) * (2 if folds else 1))
    problems: list[list[Problem]] = []
    for model, method, _ in runs:
        problems.append([])
        for pattern in model.patterns:
            problems[-1].append(
                Problem(model, pattern, method, tokens, tests=tests, is_compared=len(runs) > 1)
            )
            task.advance()
    share_optima([problem for of_run in problems for problem in of_run])

    by_run = []
    for (model, _, new_words), of_run in zip(runs, problems, strict=True):
        fits = {}
        for problem in of_run:
            found = problem.fit()
            if folds:
                found = problem.validated(found, folds, hold_out)
                task.advance()
            if new_words:
                found = problem.with_predictions(found, new_words, temperature)
            fits[problem.pattern.name] = found
        by_run.append((model.params, fits))
    read = (run.new_words.summary for run in runs if run.new_words)
    return Fits(tuple(by_run), runs[0].method.seed, tuple(filter(None, read)))
