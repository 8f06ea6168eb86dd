"""Cross-validation: how well weights fitted to some of the data predict the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from stressdsl.analysis.fitting.optimiser import Optimiser
from stressdsl.analysis.fitting.residuals import FittedForm, Item, Residuals
from stressdsl.array_types import Floats
from stressdsl.errors import StressError

HeldOut = Literal["items", "words", "tokens"]


@dataclass(frozen=True)
class CrossValidation:
    """How well weights predict the data that were held out of their fit."""

    folds: int  # fewer than asked for if there is too little data
    held_out: HeldOut
    log_likelihood: float  # of every datum, under the weights fitted without it


def cross_validation(
    whole: Optimiser,
    folds: int,
    hold_out: HeldOut | None,
    residuals: Residuals,
    learn: Callable[[Floats], Floats] | None = None,
) -> CrossValidation | None:
    """None if there is only one thing to hold out. The same data and seed always give the same folds.

    `whole` has fitted all the data. Where more than weights are learned, `learn` takes the tokens to learn
    from, and gives each datum's log probability.
    """
    likelihood, method = whole.likelihood, whole.method
    random, tokens = np.random.default_rng(method.seed), likelihood.tokens
    hold_out = hold_out or ("items" if residuals.items else "words")
    if hold_out == "items":
        held = _by_item(residuals.forms, residuals.items, folds, random)
        tokens = np.sum(held, axis=0)
    elif hold_out == "words":
        folds = min(folds, likelihood.words)
        fold_of = (random.permutation(likelihood.words) % folds)[likelihood.word_part]
        held = [tokens * (fold_of == fold) for fold in range(folds)]
    else:
        held = _dealt(tokens, folds, random)
        tokens = np.rint(tokens)
    if len(held) < 2:
        return None
    if learn:
        return CrossValidation(len(held), hold_out, sum(float(one @ learn(tokens - one)) for one in held))
    fitted = [Optimiser(likelihood.recounted(tokens - one), method) for one in held]
    # Another fit's weights replace a fold's own only if they lead higher on the fold's own data.
    optima = [one.best.weights for one in (whole, *fitted)]
    total = 0.0
    for tested, optimiser in zip(held, fitted, strict=True):
        optimiser.improve_from(optima)
        total += float(tested @ likelihood.log_probabilities(optimiser.best.weights))
    return CrossValidation(len(held), hold_out, total)


def _by_item(
    forms: Sequence[FittedForm], items: Sequence[Item], folds: int, random: np.random.Generator
) -> list[Floats]:
    """An item's variants stay together."""
    if not items:
        hint = "Read the pattern from a table with an `item` column, or hold out words."
        raise StressError("there are no items to hold out", hint=hint)
    names = sorted({item.name for item in items})
    fold_of = dict(zip(names, (random.permutation(len(names)) % folds).tolist(), strict=True))
    places = {(one.word, one.form): place for place, one in enumerate(forms)}
    held = np.zeros((min(folds, len(names)), len(forms)))
    for item in items:
        held[fold_of[item.name], places[item.word, item.form]] += item.tokens
    return list(held)


def _dealt(tokens: Floats, folds: int, random: np.random.Generator) -> list[Floats]:
    left = np.rint(tokens).astype(np.int64)
    if not np.allclose(tokens, left, rtol=1e-9, atol=0) or left.sum() >= 10**9:
        raise StressError(
            "holding out tokens needs a whole count for every form, and under a billion in all",
            hint="Hold out words instead.",
        )
    held = []
    for remaining in range(min(folds, int(left.sum())), 0, -1):
        held.append(random.multivariate_hypergeometric(left, left.sum() // remaining))
        left = left - held[-1]
    return [fold.astype(float) for fold in held]
