"""Bane & Riggle's (2008) correlates of how common a pattern is, as reported by Staubs (2014, 1.4.3)."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stressdsl.analysis.statistics.common import (
    PatternForms,
    check_counted,
    known_lengths,
    seed_for,
    weighted_forms,
)
from stressdsl.analysis.statistics.ranks import can_correlate, unit_ranks
from stressdsl.errors import StressError
from stressdsl.estimates import batch_sizes
from stressdsl.result import Result, Tables, plain

_Signature = tuple[tuple[tuple[str, float], ...], ...]


@dataclass(frozen=True)
class PatternMeasures:
    """`count` is None if not counted, `confusability` if no length is enough, `rankings` if not given."""

    count: float | None
    entropy: float
    conditional_entropy: float
    confusability: int | None
    rankings: int | None


@dataclass(frozen=True)
class Correlation:
    """Spearman's rho, with a two-tailed p from shuffling the patterns."""

    rho: float
    p: float
    patterns: int


@dataclass(frozen=True)
class Correlates(Result):
    """Each measure against the count, and against being attested at all; None where a side never varies."""

    seed: int
    resamples: int
    patterns: dict[str, PatternMeasures]
    with_count: dict[str, Correlation | None]
    with_attestation: dict[str, Correlation | None]

    def tables(self) -> Tables:
        return {"patterns": lambda: ({"pattern": name} | plain(one) for name, one in self.patterns.items())}


def trigram_entropy(
    pattern: PatternForms, frequencies: Mapping[str, float], *, conditional: bool = False
) -> float:
    """In bits: of the trigrams of `#form#`, or if `conditional` of their last symbol given the others."""
    return _entropies(pattern, frequencies, "the pattern")[conditional]


def confusability(
    patterns: Mapping[str, PatternForms], rivals: Iterable[PatternForms] = ()
) -> dict[str, int | None]:
    """The word length up to which one must listen to tell each pattern from all the others.

    `rivals` are further possible languages, such as a factorial typology; one that equals a pattern is taken
    to be that pattern. The result is None for two patterns that agree on every word.
    """
    lengths = known_lengths(patterns.values())
    words = sorted(lengths, key=lambda word: (lengths[word], word))
    signatures = {name: _signature(pattern, words) for name, pattern in patterns.items()}
    others = {_signature(rival, words) for rival in rivals} - set(signatures.values())
    field = [*signatures.values(), *others]
    needed: dict[str, int | None] = dict.fromkeys(patterns)
    for length, end in {lengths[word]: index + 1 for index, word in enumerate(words)}.items():
        sharing = Counter(signature[:end] for signature in field)
        for name, signature in signatures.items():
            if needed[name] is None and sharing[signature[:end]] == 1:
                needed[name] = length
    return needed


def correlates(
    patterns: Mapping[str, PatternForms],
    counts: Mapping[str, float],
    frequencies: Mapping[str, float],
    rankings: Mapping[str, int] | None = None,
    *,
    rivals: Iterable[PatternForms] = (),
    resamples: int = 10_000,
    seed: int | None = None,
) -> Correlates:
    """Measure every pattern, and correlate each measure with the counts over the patterns that have one."""
    check_counted(counts, patterns)
    seed = seed_for(resamples, seed)
    if rankings is not None and (missing := [name for name in counts if name not in rankings]):
        raise StressError(f"`{missing[0]}` has no number of rankings", hint="Give 0 if no ranking yields it.")
    lengths = confusability(patterns, rivals)
    measured = {
        name: PatternMeasures(
            counts.get(name),
            *_entropies(pattern, frequencies, name),
            lengths[name],
            (rankings or {}).get(name),
        )
        for name, pattern in patterns.items()
    }
    counted = sorted(counts)
    # Rounding keeps a pattern and its mirror image tied, whatever the order of their sums.
    measures: dict[str, Sequence[float]] = {
        "entropy": [round(measured[name].entropy, 9) for name in counted],
        "conditional_entropy": [round(measured[name].conditional_entropy, 9) for name in counted],
        "confusability": [lengths[name] or math.inf for name in counted],
    }
    if rankings is not None:
        measures["rankings"] = [rankings[name] for name in counted]

    def against(outcome: Sequence[float]) -> dict[str, Correlation | None]:
        return {label: _spearman(values, outcome, resamples, seed) for label, values in measures.items()}

    with_count = against([counts[name] for name in counted])
    return Correlates(seed, resamples, measured, with_count, against([counts[name] > 0 for name in counted]))


def _entropies(pattern: PatternForms, frequencies: Mapping[str, float], name: str) -> tuple[float, float]:
    trigrams: dict[str, float] = defaultdict(float)
    contexts: dict[str, float] = defaultdict(float)
    for form, weight in weighted_forms(pattern, frequencies, name):
        padded = f"#{form}#"
        for start in range(len(form)):
            trigrams[padded[start : start + 3]] += weight
            contexts[padded[start : start + 2]] += weight
    joint = _entropy(list(trigrams.values()))
    return joint, max(0.0, joint - _entropy(list(contexts.values())))


def _entropy(weights: list[float]) -> float:
    total = sum(weights)
    return sum(weight / total * math.log2(total / weight) for weight in weights if weight)


def _signature(pattern: PatternForms, words: list[str]) -> _Signature:
    def shares(forms: Mapping[str, float]) -> tuple[tuple[str, float], ...]:
        total = sum(forms.values())
        return tuple(sorted((form, round(weight / total, 9)) for form, weight in forms.items() if weight))

    return tuple(shares(pattern.get(word, {})) for word in words)


def _spearman(xs: Sequence[float], ys: Sequence[float], resamples: int, seed: int) -> Correlation | None:
    if not can_correlate(xs, ys):
        return None
    x, y = unit_ranks(xs), unit_ranks(ys)
    rho = float(x @ y)
    rng, as_extreme = np.random.default_rng(seed), 0
    for size in batch_sizes(resamples, len(x)):
        shuffled = rng.permuted(np.tile(x, (size, 1)), axis=1)
        as_extreme += int((abs(shuffled @ y) >= abs(rho) - 1e-9).sum())
    return Correlation(rho, (as_extreme + 1) / (resamples + 1), len(x))
