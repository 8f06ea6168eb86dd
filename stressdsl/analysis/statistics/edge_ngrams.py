"""How often words begin and end in each run of stresses, across languages (Staubs 2014, section 3.2)."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from stressdsl.analysis.statistics.common import (
    PatternForms,
    check_counted,
    known_lengths,
    lacks,
    percentile_estimate,
    seed_for,
    weighted_forms,
)
from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.estimates import Estimate, batch_sizes, estimate_columns
from stressdsl.result import Record, Result, Tables, attributes

LEFT = ("#0", "#1", "#00", "#01", "#10", "#11")
RIGHT = ("0#", "1#", "00#", "01#", "10#", "11#")
NGRAMS = LEFT + RIGHT
MAX_LANGUAGES = 10**9
_ROUNDING = 1e-12

Pairing = Literal["mirror", "same"]


@dataclass(frozen=True)
class EdgeComparison:
    """A share against a baseline: chance, or the share of the matching n-gram at the right edge."""

    share: float
    baseline: float
    difference: Estimate
    p: float
    significant: bool

    @property
    def direction(self) -> int:
        """+1 or -1 for a significant difference, otherwise 0."""
        return int(math.copysign(1, self.difference.value)) if self.significant else 0


@dataclass(frozen=True)
class Regression:
    """Initial stress predicted from a stressless final syllable, by least squares."""

    slope: Estimate
    intercept: float
    r_squared: float
    p: float


@dataclass(frozen=True)
class EdgeTests:
    """The tests under one distribution of words. A regression is None where either side never varies."""

    against_chance: dict[str, EdgeComparison]
    left_against_right: dict[str, EdgeComparison]
    regression_over_languages: Regression | None
    regression_over_words: Regression | None


@dataclass(frozen=True)
class EdgeStatistics(Result):
    """`tendencies` and `asymmetries` keep what is significant, one way, under every distribution."""

    seed: int
    resamples: int
    languages: float
    alpha: float
    tests: int
    pairs: dict[str, str]
    distributions: dict[str, EdgeTests]
    tendencies: dict[str, str]
    asymmetries: dict[str, str]

    def _comparisons(self, kind: str) -> Iterator[Record]:
        for name, tests in self.distributions.items():
            for ngram, one in getattr(tests, kind).items():
                lead = {"distribution": name, "ngram": ngram} | attributes(one, "share", "baseline")
                difference = estimate_columns("difference", one.difference)
                yield lead | difference | attributes(one, "p", "significant")

    def tables(self) -> Tables:
        return {kind: partial(self._comparisons, kind) for kind in ("against_chance", "left_against_right")}


def length_distributions(lengths: Mapping[str, int]) -> dict[str, dict[str, float]]:
    """The two published weightings: lengths equally likely, or halving; words of one length share equally."""
    per_length = Counter(lengths.values())
    return {
        "uniform": {word: 1 / per_length[lengths[word]] for word in lengths},
        "exponential": {word: 2.0 ** -lengths[word] / per_length[lengths[word]] for word in lengths},
    }


def edge_shares(pattern: PatternForms, frequencies: Mapping[str, float]) -> dict[str, float]:
    """The share of words with each edge n-gram, among those long enough to hold it."""
    shares = _profile(pattern, frequencies, "the pattern")[: len(NGRAMS)]
    return dict(zip(NGRAMS, shares.tolist(), strict=True))


def edge_statistics(
    patterns: Mapping[str, PatternForms],
    counts: Mapping[str, float],
    distributions: Mapping[str, Mapping[str, float]] | None = None,
    *,
    resamples: int = 10_000,
    alpha: float = 0.05,
    tests: int | None = None,
    pairing: Pairing = "mirror",
    seed: int | None = None,
) -> EdgeStatistics:
    """Test each edge n-gram against chance and each left one against the right, by resampling languages.

    `distributions` names sets of word frequencies (default: `length_distributions`). `tests` is the
    Bonferroni divisor (default: the comparisons made). `pairing` sets #10 against 01# (mirror) or 10# (same).
    """
    check_counted(counts, patterns)
    seed = seed_for(resamples, seed)
    attested = sorted(name for name, count in counts.items() if count > 0)
    lengths = known_lengths(patterns[name] for name in attested)
    distributions = distributions or length_distributions(lengths)
    if pairing not in ("mirror", "same"):
        raise StressError(f"the pairing must be `mirror` or `same`, not `{pairing}`")
    pairs = {left: left[::-1] if pairing == "mirror" else left[1:] + "#" for left in LEFT}
    tests = len(distributions) * (len(NGRAMS) + len(pairs)) if tests is None else tests
    criterion = _criterion(alpha, tests, resamples)
    weights = np.array([counts[name] for name in attested], dtype=float)
    languages = float(weights.sum())
    if not 2 <= round(languages) <= MAX_LANGUAGES:
        raise StressError(
            f"the counts add up to {languages:g} languages, but this test needs from 2 to {MAX_LANGUAGES:,}",
            hint="Give numbers of languages, not proportions.",
        )
    results = {}
    for label, frequencies in distributions.items():
        own = {name: _among_own_words(patterns[name], frequencies, lengths) for name in attested}
        profiles = np.array([_profile(patterns[name], own[name], name) for name in attested])
        results[label] = _edge_tests(_bootstrap(profiles, weights, resamples, seed), pairs, criterion)
    tendencies = _agreed([each.against_chance for each in results.values()], "favoured", "disfavoured")
    asymmetries = _agreed([each.left_against_right for each in results.values()], "left", "right")
    return EdgeStatistics(seed, resamples, languages, alpha, tests, pairs, results, tendencies, asymmetries)


def _among_own_words(
    pattern: PatternForms, frequencies: Mapping[str, float], lengths: Mapping[str, int]
) -> Mapping[str, float]:
    """Where a language lacks some words, its other words of that length take their share."""
    whole: dict[int, float] = defaultdict(float)
    kept: dict[int, float] = defaultdict(float)
    for word, frequency in frequencies.items():
        whole[lengths.get(word, 0)] += frequency
        kept[lengths.get(word, 0)] += 0 if lacks(pattern, word) else frequency
    factors = {length: whole[length] / kept[length] if kept[length] else 1.0 for length in whole}
    return {word: frequency * factors[lengths.get(word, 0)] for word, frequency in frequencies.items()}


def _criterion(alpha: float, tests: int, resamples: int) -> float:
    if not 0 < alpha < 1 or tests < 1:
        raise StressError("alpha must lie between 0 and 1, and the number of tests must be 1 or more")
    if 2 / (resamples + 1) >= alpha / tests:
        raise StressError(
            f"{resamples:,} resamples are too few: no result could be significant at the corrected level "
            f"of {alpha / tests:.2g}",
            hint=f"Use more than {math.ceil(2 * tests / alpha):,} resamples.",
        )
    return alpha / tests


def _profile(pattern: PatternForms, frequencies: Mapping[str, float], name: str) -> Floats:
    """The shares of NGRAMS, then x², y², xy over languages and xy over words, for x = 0# and y = #1."""
    shares = dict.fromkeys(NGRAMS, 0.0)
    polysyllables = both = 0.0
    for form, weight in weighted_forms(pattern, frequencies, name):
        grid = form.replace("2", "1")
        for size in range(1, min(2, len(grid)) + 1):
            shares["#" + grid[:size]] += weight
            shares[grid[-size:] + "#"] += weight
        polysyllables += weight * (len(grid) > 1)
        both += weight * (grid[0] == "1" and grid[-1] == "0")
    if not polysyllables:
        raise StressError("edge n-grams need words of two or more syllables")
    x, y = shares["0#"], shares["#1"]
    scaled = [share / polysyllables if len(ngram) == 3 else share for ngram, share in shares.items()]
    return np.array([*scaled, x * x, y * y, x * y, both])


def _bootstrap(profiles: Floats, weights: Floats, resamples: int, seed: int) -> Floats:
    """Mean profiles: of the languages themselves in row 0, then of each resample."""
    rng = np.random.default_rng(seed)
    size, shares = round(weights.sum()), weights / weights.sum()
    drawn = (rng.multinomial(size, shares, batch) for batch in batch_sizes(resamples, len(weights)))
    return np.concatenate([shares[None] @ profiles, *(counts @ profiles / size for counts in drawn)])


def _edge_tests(means: Floats, pairs: Mapping[str, str], criterion: float) -> EdgeTests:
    share = dict(zip(NGRAMS, means.T, strict=False))
    xx, yy, xy, both = means.T[len(NGRAMS) :]
    x, y = share["0#"], share["#1"]

    def compare(ngram: str, baseline: Floats) -> EdgeComparison:
        difference = share[ngram] - baseline
        difference[abs(difference) < _ROUNDING] = 0
        p = _two_tailed(difference[1:])
        estimate = percentile_estimate(difference[0], difference[1:])
        return EdgeComparison(float(share[ngram][0]), float(baseline[0]), estimate, p, p < criterion)

    return EdgeTests(
        {ngram: compare(ngram, np.full(len(means), 0.5 ** (len(ngram) - 1))) for ngram in NGRAMS},
        {left: compare(left, share[right]) for left, right in pairs.items()},
        _regression(x, y, xx, yy, xy),
        # Within a word both variables are 0 or 1, and so equal their squares.
        _regression(x, y, x, y, both),
    )


def _regression(x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Regression | None:
    """From the means of x, y and their products. Resamples in which x is constant have no slope."""
    x_variance, y_variance, covariance = xx - x * x, yy - y * y, xy - x * y
    covariance[abs(covariance) < _ROUNDING] = 0
    varies = x_variance > _ROUNDING
    if not varies[0] or y_variance[0] <= _ROUNDING or varies.sum() < 2:
        return None
    slopes = covariance[varies] / x_variance[varies]
    return Regression(
        slope=percentile_estimate(slopes[0], slopes[1:]),
        intercept=float(y[0] - slopes[0] * x[0]),
        r_squared=float(covariance[0] ** 2 / (x_variance[0] * y_variance[0])),
        p=_two_tailed(covariance[1:]),
    )


def _two_tailed(draws: Floats) -> float:
    # One is added to each side because no finite number of resamples can show that p is 0.
    tail = min(int((draws <= 0).sum()), int((draws >= 0).sum()))
    return min(1.0, 2 * (tail + 1) / (len(draws) + 1))


def _agreed(runs: list[dict[str, EdgeComparison]], above: str, below: str) -> dict[str, str]:
    directions = {ngram: {run[ngram].direction for run in runs} for ngram in runs[0]}
    return {
        ngram: above if found == {1} else below for ngram, found in directions.items() if found in ({1}, {-1})
    }
