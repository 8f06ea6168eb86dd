"""The priors that `fit` is given, as numbers, as text or in a file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from stressdsl import limits
from stressdsl.analysis.fitting.priors import Prior
from stressdsl.errors import StressError, suggest
from stressdsl.formats.priors import Spread, read_priors
from stressdsl.language.lookup import Lookup
from stressdsl.model import Model

T = TypeVar("T")
Numbers = float | str | Mapping[str, float]  # for all constraints, or for each, as in "A=1, else=0"
NARROWEST, WIDEST = 1e-6, 1e12


def priors_of(
    models: Sequence[Model], sigma: Numbers | None, mu: Numbers, file: Path | None, spread: Spread | None
) -> list[Prior | None]:
    """For each model. A constraint that is named must be in `con` in one of them."""
    known = {name for model in models for name in model.constraints}
    if file:
        if sigma is not None or mu:
            raise StressError(
                "a file of priors takes the place of sigma and mu", hint="Give one or the other."
            )
        rows = read_priors(file, spread)
        for name, row in rows.items():
            if name not in known:
                raise StressError(f"`{name}` is not in `con`", row.span, suggest(name, known))
        if missing := sorted(known - rows.keys()):
            raise StressError(f"{file} has no row for `{missing[0]}`", hint="List every constraint.")
        sigmas = [{name: row.sigma for name, row in rows.items()}] * len(models)
        means = [{name: row.mu for name, row in rows.items()}] * len(models)
    elif spread:
        raise StressError("`spread` says how to read a file of priors, and there is none")
    elif sigma is None:
        if mu:
            raise StressError("mu is the mean of the prior, which also needs sigma")
        return [None] * len(models)
    else:
        sigmas, means = ([_by_constraint(model, given, known) for model in models] for given in (sigma, mu))
    return [_prior(*each) for each in zip(models, sigmas, means, strict=True)]


def _by_constraint(model: Model, given: Numbers, known: set[str]) -> dict[str, float]:
    if not isinstance(given, str | Mapping):
        return dict.fromkeys(model.constraints, given)
    numbers = Lookup(model).numbers(given)
    if unused := sorted(numbers.keys() - known):
        raise StressError(f"`{unused[0]}` has a prior, but is not in `con`")
    return numbers


def _prior(model: Model, sigmas: Mapping[str, float], means: Mapping[str, float]) -> Prior | None:
    if not all(NARROWEST <= sigma <= WIDEST for sigma in sigmas.values()):
        raise StressError("sigma must be between 1e-6 and 1e12", hint="Leave it out for no prior.")
    for name, mu in means.items():
        if not abs(mu) <= limits.WEIGHT:
            raise StressError(f"mu must be within {limits.WEIGHT:,.0f} of 0")
        if mu and name not in sigmas:
            raise StressError(f"`{name}` has a mu, which also needs a sigma", hint="Add it, or `else=10`.")
    sigma = _one_if_alike({name: sigmas.get(name) for name in model.constraints})
    mu_of = _one_if_alike({name: means.get(name, 0.0) for name in model.constraints})
    return Prior(sigma, mu_of) if sigma else None


def _one_if_alike(values: dict[str, T]) -> T | dict[str, T]:
    return next(iter(values.values())) if len(set(values.values())) == 1 else values
