"""The probabilities of a word's overt forms, for words that were fitted and for new ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, pairwise, starmap
from typing import NamedTuple

import numpy as np

from stressdsl.analysis.fitting.likelihood import Datum
from stressdsl.analysis.fitting.serial import likelihood_of
from stressdsl.analysis.serial.probabilities import form_search
from stressdsl.array_types import Floats
from stressdsl.lattice.numbering import firsts_of
from stressdsl.model import NewWords
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.word import Word

RAREST, MOST_FORMS = 1e-9, 2_000
WORDS_AT_ONCE = 500


def form_probabilities(space: Space, weights: Floats) -> list[Forms]:
    """For each word, its forms from the likeliest down, and without the rarest."""
    lattices, search = space.compile(), form_search(space, weights)
    by_word: list[dict[str, float]] = [{} for _ in space.inputs]
    lengths = lattices.lengths.tolist()
    for start in range(0, len(by_word), WORDS_AT_ONCE):
        found = search.forms(np.arange(start, min(start + WORDS_AT_ONCE, len(by_word))), RAREST, MOST_FORMS)
        rows = zip(
            (found.word + start).tolist(), found.labels.tolist(), found.probability.tolist(), strict=True
        )
        for word, labels, probability in rows:
            by_word[word][space.decode(word, tuple(labels[: lengths[word]]))] = probability
    return list(by_word)


class Predicted(NamedTuple):
    """What fitted weights say of words that they were not fitted to."""

    forms: dict[str, Forms]  # by item, or else by word
    observed: dict[str, Forms]  # likewise, the shares of the forms that the table gives
    log_likelihood: float | None  # of those forms, if it gives any


def predicted(
    new: NewWords, weights: Floats, readings: Callable[[Word], Sequence[Word]] | None = None
) -> Predicted:
    """What these weights make of the new words. `readings` gives a word's equally likely underlying forms."""
    if readings is None:
        new.space.refuse_if_underlying_is_hidden("a prediction")
    by_word = [readings(word) if readings else [word] for word in new.space.inputs]
    edges = firsts_of(np.array(list(map(len, by_word)))).tolist()
    space = new.space.with_words(list(chain(*by_word))) if readings else new.space
    own = dict(zip(new.space.words, starmap(range, pairwise(edges)), strict=True))
    by_reading = form_probabilities(space, weights)
    forms = {word: _mean([by_reading[place] for place in places]) for word, places in own.items()}
    observed: dict[str, dict[str, float]] = {}
    data: list[Datum] = []
    firsts, tokens = [], []
    for (item, form), count in new.counts.items():
        if count:
            observed.setdefault(item, {})[form] = count
            firsts.append(len(data))
            tokens.append(count)
            data += [Datum(place, space.encode(place, form), 1.0) for place in own[new.items[item]]]
    score = None
    if data:
        logs = np.logaddexp.reduceat(likelihood_of(space, data).log_probabilities(weights), firsts)
        score = float(np.array(tokens) @ (logs - np.log(np.diff([*firsts, len(data)]))))
    shares: dict[str, Forms] = {
        item: {form: count / sum(counts.values()) for form, count in counts.items()}
        for item, counts in observed.items()
    }
    return Predicted({item: forms[word] for item, word in new.items.items()}, shares, score)


def _mean(distributions: Sequence[Forms]) -> Forms:
    """Of probabilities, likeliest first."""
    if len(distributions) == 1:
        return distributions[0]
    totals: Counter[str] = Counter()
    for forms in distributions:
        totals.update(forms)
    return {form: total / len(distributions) for form, total in totals.most_common()}
