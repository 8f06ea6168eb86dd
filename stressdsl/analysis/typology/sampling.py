"""Showing quickly that a typology is too large, by finding more languages than the limit allows.

Listing a language means working out all the grammars that give it, while finding the language of one grammar
takes almost nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from stressdsl.analysis.frameworks import Framework, Ranked
from stressdsl.analysis.solver.search import rows_of
from stressdsl.array_types import Array, Mask

ROUNDS = 300
MOST_AT_ONCE, CELLS_AT_ONCE = 5_000, 5_000_000
HEAVIEST = 2**24
ROUNDS_JUDGED = 10  # the pace is taken over so many

# Given a row for each grammar, with its weights or its order of constraints,
# says which candidates of one tableau are best under each.
Evaluator = Callable[[Array], Mask]


def languages_found(tableaux: Sequence[Array], framework: Framework[Any], enough: int) -> int:
    """A lower bound on the number of languages. It gives up once it is not going to pass `enough`.

    Each tableau has all the violation vectors of a word that could win, and perhaps more. Most languages have
    a narrow range of weights, or in OT of ranking values. So more are drawn near those that gave a new one.
    """
    evaluators = _evaluators(tableaux, framework)
    if not evaluators or math.prod(map(len, tableaux)) <= enough:
        return 0
    random, fixed_rows = np.random.default_rng(0), rows_of(framework.fixed, framework.constraints)
    count = max(1, min(MOST_AT_ONCE, CELLS_AT_ONCE // sum(map(len, tableaux))))
    drawn = np.exp(random.uniform(0, 5, (count, framework.constraints)))
    seen: set[bytes] = set()
    fruitful, totals = drawn[:0], [0] * ROUNDS_JUDGED
    for done in range(1, ROUNDS + 1):
        framework.tick()
        weights = np.ceil(drawn * (HEAVIEST / drawn.max(axis=1, keepdims=True)))
        grammars = np.argsort(-weights, axis=1) if isinstance(framework, Ranked) else weights
        winners, is_strict = _winners(evaluators, grammars)
        rows = np.flatnonzero(is_strict & (weights @ fixed_rows.T > 0).all(axis=1))
        new = {key: row for row in rows.tolist() if (key := winners[row].tobytes()) not in seen}
        seen.update(new)
        fruitful = np.concatenate([fruitful, weights[list(new.values())]])
        totals.append(len(seen))
        pace = (totals[-1] - totals[-1 - ROUNDS_JUDGED]) / min(done, ROUNDS_JUDGED)
        if len(seen) > enough or len(seen) + pace * (ROUNDS - done) <= enough:
            break
        recent = (len(fruitful) * np.sqrt(random.random(count))).astype(int)
        steps = random.normal(size=drawn.shape) * 10 ** random.uniform(-2, 0, drawn.shape)
        drawn = fruitful[recent] * np.exp(steps)
    return len(seen)


def _evaluators(tableaux: Sequence[Array], framework: Framework[Any]) -> list[Evaluator]:
    """None at all where floating point would not be exact."""
    if isinstance(framework, Ranked):
        levels = ([np.unique(column, return_inverse=True)[1] for column in one.T] for one in tableaux)
        return [partial(_best_by_ranking, np.array(own, np.int16)) for own in levels]
    if any(int(np.abs(one).sum(axis=1).max()) * HEAVIEST >= 2**53 for one in tableaux):
        return []
    return [partial(_best_by_weights, one.T.astype(float)) for one in tableaux]


def _best_by_weights(violations: Array, weights: Array) -> Mask:
    costs = weights @ violations
    return costs == costs.min(axis=1, keepdims=True)


def _best_by_ranking(violations: Array, orders: Array) -> Mask:
    """`violations` has a row for each constraint, and each of the `orders` has the highest one first."""
    best = np.ones((len(orders), violations.shape[1]), bool)
    undecided = np.arange(len(orders))
    for constraints in orders.T:
        costs = np.where(best[undecided], violations[constraints[undecided]], violations.shape[1])
        best[undecided] = left = costs == costs.min(axis=1, keepdims=True)
        if not len(undecided := undecided[np.count_nonzero(left, axis=1) > 1]):
            break
    return best


def _winners(evaluators: Sequence[Evaluator], grammars: Array) -> tuple[Array, Mask]:
    """For each grammar, the winner of each tableau, and whether none of them ties."""
    winners = np.empty((len(grammars), len(evaluators)), np.uint16)
    is_strict = np.ones(len(grammars), bool)
    for place, evaluate in enumerate(evaluators):
        best = evaluate(grammars)
        winners[:, place] = best.argmax(axis=1)
        is_strict &= np.count_nonzero(best, axis=1) == 1
    return winners, is_strict
