"""`fit`, and writing what it finds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from stressdsl.analysis.fitting import RunToFit, fit_runs
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.results import Fits
from stressdsl.analysis.fitting.validation import HeldOut as HeldOut
from stressdsl.api.arguments import checked, takes_study
from stressdsl.api.priors import priors_of
from stressdsl.errors import StressError
from stressdsl.formats.priors import Spread as Spread
from stressdsl.language.lookup import Lookup
from stressdsl.model import Study
from stressdsl.progress import Progress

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
    runs = [
        RunToFit(
            model,
            Method(own_prior, restarts, seed, negative, model.learner.fixed_rankings),
            Lookup(model).new_words(str(predict)) if predict else None,
        )
        for model, own_prior in zip(models, priors, strict=True)
    ]
    return fit_runs(
        runs,
        tokens=tokens,
        tests=tests,
        folds=folds,
        hold_out=hold_out,
        temperature=temperature,
        progress=progress,
    )


@checked
def write_fits(fits: Fits, folder: str | Path, *, captions: bool = True, overwrite: bool = False) -> Path:
    """Writes the tables, plots, page and grammars into the folder, and returns the page's path.

    Only the first six fits are plotted. Without `captions`, plots have no titles or footnotes.
    """
    from stressdsl.report.fits.files import write_files  # most fits write none, and start sooner without it

    return write_files(fits, Path(folder), captions=captions, overwrite=overwrite)
