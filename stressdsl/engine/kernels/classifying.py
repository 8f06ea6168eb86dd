"""Scoring the patterns against a learner, from the log probabilities of their forms."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.compiling import called
from stressdsl.engine.kernels.extents import extent
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import ONE, TOKENS, TYPES, ZERO, Index, Work
from stressdsl.engine.kernels.passes import TIE


@called
def tally_word(work: Work, word: Index, learner: Index, scores: Floats) -> tuple[int, float, Index]:
    """Adds the word's log probabilities to the patterns' scores, and notes which have its likeliest forms.

    Returns how many listed forms share the highest log probability, what it is, and one of those forms.
    """
    packed, targets, measuring = work.packed, work.targets, work.measuring
    first, last = np.uint64(targets.forms.first[word]), np.uint64(targets.forms.first[word + ONE])
    best, best_form, tied = -math.inf, ZERO, 0
    for form in range(first, last):
        if measuring.log_probability[form - first, learner % LANES] > best:
            best, best_form = measuring.log_probability[form - first, learner % LANES], form
    tokens = packed.frequency[word] * packed.frequency.shape[0]  # 1 on average, as for types
    for form in range(first, last):
        log_probability = measuring.log_probability[form - first, learner % LANES]
        likeliest = log_probability >= best - TIE
        tied += likeliest
        for use in extent(targets.first_use, form):
            score = targets.share[use] * log_probability
            scores[TYPES, targets.pattern[use]] += score
            scores[TOKENS, targets.pattern[use]] += score * tokens
            measuring.most_probable[learner, targets.pattern[use]] += likeliest
    measuring.listed_forms[learner] += tied
    return tied, best, best_form


@called
def some_pattern_has_all(work: Work, learner: Index) -> bool:
    """Whether one pattern has every likeliest form. Clears the tally for the next learner."""
    measuring = work.measuring
    found = False
    for pattern in range(measuring.most_probable.shape[1]):
        found |= measuring.most_probable[learner, pattern] == measuring.listed_forms[learner]
        measuring.most_probable[learner, pattern] = 0
    measuring.listed_forms[learner] = 0
    return found
