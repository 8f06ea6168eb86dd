"""Whether counts of languages survive a change in which families or areas are well studied.

The methods are those of the appendix of Staubs (2014), which proposes the one by points on a sphere.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

import numpy as np

from stressdsl.analysis.statistics.common import percentile_estimate, seed_for
from stressdsl.analysis.statistics.divisions import Division, by_descent
from stressdsl.errors import StressError
from stressdsl.estimates import Estimate, batch_sizes, estimate_columns
from stressdsl.model.samples import LanguageSample
from stressdsl.result import Result, Tables

Method = Literal["uniform", "biased", "biased-replace"]

MAX_DRAWN_COUNTS = 50_000_000
_LARGEST_SHOWN = 5


@dataclass(frozen=True)
class Resampled:
    """The resamples of one division. A count's value is its exact mean; its interval holds 95% of them.

    `steps` has, for each neighbouring pair in the order, the share of resamples in which the first is
    strictly more common; `order_holds` the share in which all are.
    """

    label: str
    classes: int
    singletons: int
    largest: tuple[tuple[str, int], ...]
    left_out: int
    classes_with: dict[str, int]
    counts: dict[str, Estimate]
    steps: tuple[float, ...]
    order_holds: float


@dataclass(frozen=True)
class Resampling(Result):
    seed: int
    resamples: int
    method: Method
    languages: int
    observed: dict[str, float]
    order: tuple[str, ...]
    divisions: tuple[Resampled, ...]

    def tables(self) -> Tables:
        return {
            "counts": lambda: (
                {"division": one.label, "value": value, "observed": self.observed[value]}
                | estimate_columns("count", count)
                for one in self.divisions
                for value, count in one.counts.items()
            )
        }


def resample(
    sample: LanguageSample,
    divisions: Sequence[Division] | None = None,
    *,
    method: Method = "uniform",
    order: Sequence[str] | None = None,
    resamples: int = 10_000,
    seed: int | None = None,
) -> Resampling:
    """Redraw a sample under each of its divisions (default: every genetic depth).

    `uniform` draws a class and then one of its languages, once for each language of the sample. `biased`
    keeps the sizes of the classes but deals them out afresh, one to each; `biased-replace` draws a class for
    each size independently. `order` is a claim to check, most common value first (default: as observed).
    """
    seed = seed_for(resamples, seed)
    if method not in get_args(Method):
        raise StressError(
            f"there is no resampling method `{method}`", hint=f"Use {', '.join(get_args(Method))}."
        )
    if resamples * (len(sample.values) + 1) > MAX_DRAWN_COUNTS:
        raise StressError(
            f"{resamples:,} resamples of {len(sample.values):,} values are more than the limit of "
            f"{MAX_DRAWN_COUNTS:,} counts",
            hint="Use fewer resamples, or count fewer values.",
        )
    if divisions is None:
        divisions = [by_descent(sample, depth) for depth in range(1, max(1, sample.depth) + 1)]
    observed = sample.counts
    claimed = [sample.value_named(name) for name in order or sorted(observed, key=lambda v: -observed[v])]
    if len(set(claimed)) < len(claimed):
        raise StressError("the order names a value twice")
    columns = [sample.values.index(value) for value in claimed]
    results = []
    for division in divisions:
        if division.values != sample.values:
            raise StressError(f"the division `{division.label}` was made from another sample")
        # A stream per label keeps one depth's result the same whichever others are run.
        rng = np.random.default_rng([seed, zlib.crc32(division.label.encode())])
        results.append(_summary(division, _draw(division, method, resamples, rng), columns))
    return Resampling(
        seed, resamples, method, len(sample.languages), observed, tuple(claimed), tuple(results)
    )


def _draw(division: Division, method: Method, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """A row of counts for each resample."""
    sizes = division.sizes
    if method == "uniform":
        # Each language is drawn independently, so the two stages are one multinomial.
        chances = division.chances @ division.shares
        return rng.multinomial(sizes.sum(), chances / chances.sum(), resamples)
    if np.ptp(division.chances) > 0:
        raise StressError(
            "random points on the globe cannot be resampled by a biased method, because they form no "
            "classes with sizes",
            hint="Use the uniform method.",
        )
    # Classes with the same shares of values are drawn from as one; most classes have a single value.
    kinds, members = np.unique(division.shares, axis=0, return_counts=True)
    starts = np.cumsum(members) - members
    counts = np.zeros((resamples, kinds.shape[1]), dtype=np.int64)
    for rows in np.split(counts, np.cumsum(batch_sizes(resamples, len(sizes)))[:-1]):
        dealt = np.tile(sizes, (len(rows), 1))
        if method == "biased":
            quotas = np.add.reduceat(rng.permuted(dealt, axis=1), starts, axis=1)
        else:
            drawn = np.repeat(np.arange(len(kinds)), members)[rng.integers(len(sizes), size=dealt.shape)]
            cells = drawn + len(kinds) * np.arange(len(rows))[:, None]
            totals = np.bincount(cells.ravel(), dealt.ravel(), len(rows) * len(kinds))
            quotas = totals.reshape(len(rows), -1).astype(np.int64)
        for shares, quota in zip(kinds, quotas.T, strict=True):
            present = shares > 0
            rows[:, present] += rng.multinomial(quota, shares[present])
    return counts


def _summary(division: Division, counts: np.ndarray, order: list[int]) -> Resampled:
    means = division.sizes.sum() * division.chances @ division.shares
    holds = [counts[:, more] > counts[:, less] for more, less in pairwise(order)]
    largest = np.argsort(-division.sizes, kind="stable")[:_LARGEST_SHOWN]
    return Resampled(
        label=division.label,
        classes=len(division.names),
        singletons=int((division.sizes == 1).sum()),
        largest=tuple((division.names[index], int(division.sizes[index])) for index in largest),
        left_out=division.left_out,
        classes_with=dict(zip(division.values, (division.shares > 0).sum(axis=0).tolist(), strict=False)),
        counts={
            value: percentile_estimate(means[i], counts[:, i]) for i, value in enumerate(division.values)
        },
        steps=tuple(float(step.mean()) for step in holds),
        order_holds=float(np.all(holds, axis=0).mean()),
    )
