"""Comparing sets of constraints: likelihood-ratio tests and information criteria."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stressdsl.analysis.fitting.results import Fit

CRITERIA = ("aic", "aicc", "bic")
NO_LOSS = 1e-3  # a difference in log-likelihood that may be only where two climbs stopped


@dataclass(frozen=True)
class RatioTest:
    """A likelihood-ratio test of the model against itself without some constraints."""

    dropped: tuple[str, ...]
    statistic: float  # twice the log-likelihood that is lost, each model at its maximum with no prior
    p: float
    p_chi_squared: float  # as if 0 were no boundary, which is what other tools report


@dataclass(frozen=True)
class NestedTest:
    """A likelihood-ratio test between two runs of a sweep, of which one contains the other."""

    pattern: str
    smaller: int  # runs, from 1
    larger: int
    test: RatioTest


@dataclass(frozen=True)
class Standing:
    """One run among those that were fitted to the same data."""

    pattern: str
    run: int  # from 1
    differences: Mapping[str, float | None]  # by criterion, from the best run's
    shares: Mapping[str, float | None]  # Akaike weights, and their like


def ratio_test(dropped: Sequence[str], lost: float, negative: bool) -> RatioTest:
    """A weight of 0 is on the boundary, so the statistic follows a mixture of chi-squared distributions.

    The equal mixture used here is exact for one constraint, and conservative for several.
    """
    from scipy.special import chdtrc

    statistic, count = 2 * lost if lost > NO_LOSS else 0.0, len(dropped)
    plain = float(chdtrc(count, statistic))
    fewer = float(chdtrc(count - 1, statistic)) if count > 1 else float(not statistic)
    return RatioTest(tuple(dropped), statistic, plain if negative else (plain + fewer) / 2, plain)


def _same_data(runs: Sequence[Mapping[str, Fit]]) -> Iterator[tuple[str, dict[int, Fit]]]:
    """Each pattern's fits by run, wherever several have the same counts."""
    groups: dict[tuple[str, object], dict[int, Fit]] = {}
    for run, fits in enumerate(runs if len(runs) > 1 else (), 1):
        for name, fit in fits.items():
            if fit.has_counts:
                groups.setdefault((name, fit.residuals.data_key), {})[run] = fit
    return ((name, fits) for (name, _), fits in groups.items() if len(fits) > 1)


def standings(runs: Sequence[Mapping[str, Fit]]) -> Iterator[Standing]:
    """How the runs that were fitted to the same data compare, by information criteria."""
    for name, fits in _same_data(runs):
        differences: dict[int, dict[str, float | None]] = {run: dict.fromkeys(CRITERIA) for run in fits}
        shares: dict[int, dict[str, float | None]] = {run: dict.fromkeys(CRITERIA) for run in fits}
        for criterion in CRITERIA:
            scores = {
                run: score for run, fit in fits.items() if (score := getattr(fit, criterion)) is not None
            }
            best = min(scores.values(), default=0.0)
            total = sum(math.exp((best - score) / 2) for score in scores.values())
            for run, score in scores.items():
                differences[run][criterion] = score - best
                shares[run][criterion] = math.exp((best - score) / 2) / total
        yield from (Standing(name, run, differences[run], shares[run]) for run in fits)


def nested_tests(runs: Sequence[Mapping[str, Fit]]) -> Iterator[NestedTest]:
    """Of each run against the largest ones that it contains."""
    for name, fits in _same_data(runs):
        parts = {run: fit.model.space.comparable_parts() for run, fit in fits.items()}
        for larger, fit in fits.items():
            candidates, constraints = parts[larger]
            inside = [
                run
                for run in fits
                if parts[run][1] < constraints
                and parts[run][0] == candidates
                and fits[run].residuals.has_words_of(fit.residuals)
                and _keeps_within(fits[run], fit)
            ]
            for smaller in inside:
                if not any(parts[smaller][1] < parts[other][1] for other in inside):
                    dropped = [one for one in fit.weights if one not in fits[smaller].weights]
                    full, reduced = fit.greatest_log_likelihood, fits[smaller].greatest_log_likelihood
                    assert full is not None and reduced is not None
                    lost = full - reduced
                    yield NestedTest(name, smaller, larger, ratio_test(dropped, lost, fit.negative))


def _keeps_within(smaller: Fit, larger: Fit) -> bool:
    """Whether the larger model's fixed rankings allow every weighting that the smaller one's do."""

    def named(fit: Fit) -> set[tuple[str, ...]]:
        names = fit.model.constraints
        return {(names[higher], names[lower]) for higher, lower in fit.model.learner.fixed_rankings}

    def is_free(higher: str, lower: str) -> bool:
        """Whether it holds anyway, since the lower constraint is dropped and so weighs 0."""
        return lower not in smaller.weights and not (larger.negative and higher in smaller.weights)

    return all(is_free(*pair) for pair in named(larger) - named(smaller))
