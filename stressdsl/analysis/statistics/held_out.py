"""Scoring predicted shares on families of languages that had no part in fitting them.

There is one fold for each family, and it is fitted to all the other families. A last fold is fitted to every
family. `counts` is always a table of languages, by family and by observed pattern.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stressdsl.array_types import Array, Floats
from stressdsl.estimates import TAILS, Estimate

# The share of languages that a prediction may leave unexplained. It is never 0, because a single language
# with a pattern that the prediction rules out would then make the score infinitely bad.
UNEXPLAINED = np.arange(1, 101) / 100
_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Folds:
    """What each fold chose. Every array has a row for each family, and then one for the last fold."""

    training: Floats  # the log-likelihood of the languages that it was fitted to
    option: Array  # which of the predictions it took
    unexplained: Floats
    probabilities: Floats  # by observed pattern


def _training_counts(counts: Floats) -> Floats:
    return counts.sum(axis=0) - np.vstack([counts, np.zeros(counts.shape[1])])


def _first_best(scores: Floats) -> Array:
    """For each column, the first row with the highest score."""
    return np.argmax(scores >= scores.max(axis=0) - _TIE, axis=0)


def fit_folds(options: Floats, equal: Floats, counts: Floats) -> Folds:
    """Each fold takes the row of `options`, and its mixture with `equal`, that fit its languages best."""
    spared = UNEXPLAINED[:, None]
    mixtures = ((1 - spared) * options[:, None] + spared * equal).reshape(-1, len(equal))
    scores = np.log(mixtures) @ _training_counts(counts).T
    best = _first_best(scores)
    option, step = np.divmod(best, len(UNEXPLAINED))
    return Folds(scores[best, np.arange(len(best))], option, UNEXPLAINED[step], mixtures[best])


def best_in_each_fold(rivals: Sequence[Folds]) -> Array:
    """For each fold, the rival that fits its training languages best."""
    return _first_best(np.array([one.training for one in rivals]))


def shares_of_other_families(counts: Floats) -> Floats:
    """For each fold, the shares of its training languages, with half a language added to every pattern."""
    padded = _training_counts(counts) + 0.5
    return padded / padded.sum(axis=1, keepdims=True)


def family_scores(probabilities: Floats, counts: Floats) -> Floats:
    """The log-likelihood of each family's languages, under the fold that held it out."""
    return (counts * np.log(probabilities[: len(counts)])).sum(axis=1)


def highest_score(counts: Floats) -> float:
    """The log-likelihood per language of the observed shares, with nothing held out."""
    shares = counts.sum(axis=0) / counts.sum()
    return sum(share * math.log(share) for share in shares.tolist() if share)


def per_language(totals: Floats, counts: Floats, highest: float = 0) -> Estimate:
    """The mean over languages, given each family's total. The interval takes families to be independent.

    It is Student's interval, with the usual standard error for a sample of clusters. It stops at
    `highest`, since a log-likelihood cannot be above 0.
    """
    from scipy.special import stdtrit

    sizes, families = counts.sum(axis=1), len(counts)
    mean = float(totals.sum() / sizes.sum())
    squares = ((totals - mean * sizes) ** 2).sum() * families / (families - 1)
    margin = float(stdtrit(families - 1, TAILS[1]) * math.sqrt(squares) / sizes.sum())
    return Estimate(mean, mean - margin, min(mean + margin, highest))
