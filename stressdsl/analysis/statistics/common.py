"""The plain inputs that every statistic takes, and the checks they share."""

from __future__ import annotations

import math
import secrets
from collections.abc import Iterable, Mapping

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.errors import StressError, suggest
from stressdsl.estimates import TAILS, Estimate
from stressdsl.prosody.notation import stresses_of

PatternForms = Mapping[str, Mapping[str, float]]
"""A pattern: for each word, such as "LHL", the probability of each form, such as "010"."""

MAX_RESAMPLES = 1_000_000


def percentile_estimate(value: float, draws: Floats) -> Estimate:
    """The value, with the middle 95% of its resampled draws as its interval."""
    low, high = np.quantile(draws, TAILS)
    return Estimate(float(value), float(low), float(high))


def seed_for(resamples: int, seed: int | None) -> int:
    """Checks both, and draws a seed if none is given."""
    if not 1 <= resamples <= MAX_RESAMPLES:
        raise StressError(f"the number of resamples must be from 1 to {MAX_RESAMPLES:,}, not {resamples:,}")
    if seed is not None and seed < 0:
        raise StressError(f"a seed cannot be negative, but this one is {seed}")
    return secrets.randbelow(2**32) if seed is None else seed


def check_amounts(amounts: Mapping[str, float], what: str = "count") -> None:
    for name, amount in amounts.items():
        if not math.isfinite(amount) or amount < 0:
            raise StressError(f"the {what} of `{name}` is {amount}, but it must be a number of 0 or more")
    if not any(amounts.values()):
        raise StressError(f"at least one {what} must be above 0")


def check_counted(counts: Mapping[str, float], patterns: Mapping[str, PatternForms]) -> None:
    check_amounts(counts)
    for name in counts:
        if name not in patterns:
            raise StressError(f"`{name}` has a count but is not a pattern", hint=suggest(name, patterns))


def lengths_of_words(pattern: PatternForms) -> dict[str, int]:
    """By word, its number of syllables, as its first form shows."""
    return {word: len(stresses_of(next(iter(forms), ""))) for word, forms in pattern.items()}


def lacks(pattern: PatternForms, word: str) -> bool:
    """Whether the pattern lists the word as having no form. One that it does not list is a mistake."""
    return word in pattern and not pattern[word]


def known_lengths(patterns: Iterable[PatternForms]) -> dict[str, int]:
    """By word, its number of syllables. A word that every pattern lacks is left out."""
    return {word: own for pattern in patterns for word, own in lengths_of_words(pattern).items() if own}


def weighted_forms(
    pattern: PatternForms, frequencies: Mapping[str, float], name: str
) -> list[tuple[str, float]]:
    """Each form of a pattern with its share of all words spoken, leaving out the words that it lacks."""
    check_amounts(frequencies, "word frequency")
    frequencies = {word: frequency for word, frequency in frequencies.items() if not lacks(pattern, word)}
    total = sum(frequencies.values())
    if not total:
        raise StressError(f"`{name}` lacks every one of the words", hint="Leave it out, or change `words`.")
    weighted, lengths = [], lengths_of_words(pattern)
    for word, frequency in frequencies.items():
        forms = pattern.get(word, {})
        mass = sum(forms.values())
        if not mass > 0 or min(forms.values()) < 0:
            raise StressError(f"`{name}` gives the word {word} no form, or a negative probability")
        for marked, probability in forms.items():
            form = stresses_of(marked)
            if len(form) != lengths[word] or not form or form.strip("012"):
                raise StressError(
                    f"`{name}` gives the word {word} the form `{form}`",
                    hint="A form has one digit per syllable: 1 primary, 2 secondary, 0 unstressed.",
                )
            weighted.append((form, frequency / total * probability / mass))
    return weighted
