"""The measures that come from learners. Each takes one run's results."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from stressdsl.claims.arrays import IntervalArray, Number
from stressdsl.claims.measures import Pools, measure
from stressdsl.errors import StressError
from stressdsl.estimates import Share, shares
from stressdsl.simulation.prediction import iterated
from stressdsl.simulation.prediction.shares import chance_of
from stressdsl.simulation.results import Prediction, Run

T = TypeVar("T")


def of_pattern(by_pattern: Mapping[str, T], name: str) -> T:
    if name not in by_pattern:
        raise StressError(f"`{name}` is not in `patterns` here", hint="Add it there.")
    return by_pattern[name]


def _by_pattern(values: Mapping[str, Number], patterns: Sequence[str]) -> IntervalArray:
    return IntervalArray.each("pattern", patterns, partial(of_pattern, values))


@measure("trials", "patterns", unit="error")
def error(run: Run, patterns: Sequence[str]) -> IntervalArray:
    return _by_pattern(run.error, patterns)


@measure("trials", "patterns")
def accuracy(run: Run, patterns: Sequence[str]) -> IntervalArray:
    return _by_pattern(run.accuracy, patterns)


@measure("trials", "patterns words")
def word_accuracy(run: Run, patterns: Sequence[str], words: Sequence[str]) -> IntervalArray:
    if missing := [word for word in words if word not in run.words]:
        raise StressError(f"`{missing[0]}` is not in `words` here")
    rows = {name: of_pattern(run.word_accuracy or {}, name) for name in patterns}
    by_word = {name: IntervalArray.each("word", words, row.__getitem__) for name, row in rows.items()}
    return _by_pattern(by_word, patterns)


@measure("trials", "patterns", unit="error")
def curve(run: Run, patterns: Sequence[str]) -> IntervalArray:
    points = {one: zip(run.curves.data, of_pattern(run.curves.error, one), strict=True) for one in patterns}
    return _by_pattern({name: IntervalArray.along("data", own) for name, own in points.items()}, patterns)


@measure("trials", "patterns", unit="share")
def faithful(run: Run, patterns: Sequence[str]) -> IntervalArray:
    return _by_pattern({name: row[name] for name, row in run.transitions.items() if name in row}, patterns)


def _stable(shares: Mapping[str, Share] | None, patterns: Sequence[str], needed: str) -> IntervalArray:
    if shares is None:
        raise StressError("this study does not measure that stability", hint=f"Add `{needed}` to `study`.")
    return _by_pattern(shares, patterns)


@measure("trials", "patterns", unit="share")
def stable(run: Run, patterns: Sequence[str]) -> IntervalArray:
    return _stable(run.stable, patterns, "stability = 0.5")


@measure("chains", "patterns", unit="share")
def chain_stable(run: Run, patterns: Sequence[str]) -> IntervalArray:
    return _stable(run.chain_stable, patterns, "stability = 0.5; chains = 100")


def _outcomes(
    rows: Mapping[str, Mapping[str, Share]], patterns: Sequence[str], pools: Pools
) -> IntervalArray:
    def one(row: Mapping[str, Share]) -> IntervalArray:
        counts = [sum(of_pattern(row, name).count for name in members) for members in pools.values()]
        learners = round(sum(share.count for share in row.values()))
        return IntervalArray.along("outcome", zip(pools, shares(counts, learners), strict=True))

    return IntervalArray.each("pattern", patterns, lambda name: one(of_pattern(rows, name)))


@measure("chains", "patterns pools", unit="share")
def chain(run: Run, patterns: Sequence[str], pools: Pools) -> IntervalArray:
    if run.chains is None:
        raise StressError("this study runs no chains", hint="Add `chains = 100` to `study`.")
    return _outcomes(run.chains, patterns, pools)


@measure("trials", "patterns pools [generation]", unit="share")
def transition(run: Run, patterns: Sequence[str], pools: Pools, generation: int = 1) -> IntervalArray:
    if generation == 1:
        return _outcomes(run.transitions, patterns, pools)
    rows = [of_pattern({name: n for n, name in enumerate(run.patterns)}, name) for name in patterns]
    cells = _over_draws(run, pools, lambda matrices: np.linalg.matrix_power(matrices, generation)[:, rows])
    return IntervalArray({"pattern": tuple(patterns), "outcome": tuple(pools)}, cells)


@measure("trials", "pools [generations]", unit="share")
def share(run: Run, pools: Pools, generations: Sequence[int] = iterated.GENERATIONS_SHOWN) -> IntervalArray:
    start = np.array([line[0].value for line in run.trajectories.shares.values()] if run.trajectories else [])
    cells = _over_draws(run, pools, lambda matrices: iterated.after(start, matrices, generations))
    return IntervalArray(
        {"pattern": tuple(pools), "generation": tuple(map(str, generations))}, cells.swapaxes(0, 1)
    )


def _over_draws(run: Run, pools: Pools, course: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """`course` takes a stack of matrices to rows of shares, which are pooled and given intervals."""
    for name in (name for members in pools.values() for name in members):
        of_pattern(dict.fromkeys(run.patterns), name)
    columns = iterated.membership(run.patterns, list(pools.values()))
    counts = run.transition_counts
    # The counts are the seed's only trace in a run, and the same run must give the same intervals.
    random = np.random.default_rng(counts.counts.round().astype(int).ravel())
    found = iterated.bands(counts, lambda matrices: course(matrices) @ columns, random)
    return np.array([[[one.value, one.low, one.high] for one in column] for column in found]).swapaxes(0, 1)


def _prediction(run: Run) -> Prediction:
    if run.prediction is None:
        raise StressError("this study predicts nothing", hint="Add `observed` counts to `study`.")
    return run.prediction


@measure("prediction", "pools", unit="languages")
def predicted(run: Run, pools: Pools) -> IntervalArray:
    prediction = _prediction(run)

    def one(members: Sequence[str]) -> IntervalArray:
        for name, count in prediction.group_counts.items():
            if set(run.groups[name]) == set(members):
                return IntervalArray.of(count)
        return _by_pattern(prediction.pattern_counts, members).reduced(np.sum)

    return IntervalArray.each("pattern", pools, lambda label: one(pools[label]))


@measure("prediction", "pools")
def gap(run: Run, pools: Pools) -> IntervalArray:
    gaps = _prediction(run).gaps
    if missing := [label for label in pools if label not in gaps]:
        raise StressError(f"`observed` does not give `{missing[0]}` the count 0")
    return _by_pattern(gaps, list(pools))


@measure("prediction", "pools number")
def chance(run: Run, pools: Pools, count: int) -> IntervalArray:
    languages = sum(_prediction(run).observed.values())
    expected = predicted(run, pools).labelled()
    return IntervalArray.along(
        "pattern", ((where["pattern"], chance_of(count, one, languages)) for where, one in expected)
    )


@measure("prediction", unit="squared error of the prediction")
def sse(run: Run) -> IntervalArray:
    return IntervalArray.of(_prediction(run).sse_interval)


@measure("prediction")
def generations(run: Run) -> IntervalArray:
    return IntervalArray.of(_prediction(run).generations)
