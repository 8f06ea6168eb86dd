"""Showing quickly that a typology in HG is too large, by finding more languages than the limit allows.

Listing a language takes several linear programs, and finding it under given weights takes almost nothing.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stressdsl.array_types import Array
from stressdsl.stopping import check_stop

ROUNDS = 300
MOST_AT_ONCE, CELLS_AT_ONCE = 5_000, 5_000_000
HEAVIEST = 2**24
ROUNDS_JUDGED = 10  # the pace is taken over so many


def languages_found(contests: Sequence[Array], fixed_rows: Array, enough: int) -> int:
    """A lower bound on the number of languages. It gives up once it is not going to pass `enough`.

    Most languages have a narrow range of weights. So new weights are drawn near those that gave a new one.
    """
    if max(int(np.abs(one).sum(axis=1).max()) for one in contests) * HEAVIEST >= 2**53:
        return 0  # floating point would not be exact
    random, tableaux = np.random.default_rng(0), [one.T.astype(float) for one in contests]
    count = max(1, min(MOST_AT_ONCE, CELLS_AT_ONCE // sum(map(len, contests))))
    drawn = np.exp(random.uniform(0, 5, (count, len(tableaux[0]))))
    seen: set[bytes] = set()
    fruitful, totals = drawn[:0], [0] * ROUNDS_JUDGED
    for done in range(1, ROUNDS + 1):
        check_stop()
        weights = np.ceil(drawn * (HEAVIEST / drawn.max(axis=1, keepdims=True)))
        winners, is_strict = _winners(tableaux, weights)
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


def _winners(tableaux: Sequence[Array], weights: Array) -> tuple[Array, Array]:
    """For each row of weights, the winner of each contest, and whether none of them ties."""
    winners = np.empty((len(weights), len(tableaux)), np.uint16)
    is_strict = np.ones(len(weights), bool)
    for place, tableau in enumerate(tableaux):
        costs = weights @ tableau
        winners[:, place] = best = costs.argmin(axis=1)
        is_strict &= (costs == np.take_along_axis(costs, best[:, None], 1)).sum(axis=1) == 1
    return winners, is_strict
