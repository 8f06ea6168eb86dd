"""The probabilities of a word's overt forms, for words that were fitted and for new ones."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np

from stressdsl.analysis.fitting.likelihood import Datum
from stressdsl.analysis.fitting.serial import likelihood_of
from stressdsl.analysis.serial.probabilities import OutputChances
from stressdsl.array_types import Floats
from stressdsl.model import NewWords
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.prosody.spaces import Space

RAREST, MOST_FORMS = 1e-9, 2_000


def form_probabilities(space: Space, word: int, weights: Floats) -> Forms:
    """The forward algorithm, run for each beginning of a form. Likeliest first, and without the rarest."""
    if space.is_serial:
        likeliest = islice(OutputChances(space, word, weights).by_form().items(), MOST_FORMS)
        return {form: chance for form, chance in likeliest if chance >= RAREST}
    lattices = space.lattices
    arcs, start = np.array(lattices.arcs_of(word)), lattices.start(word)
    source, target = lattices.source[arcs] - start, lattices.target[arcs] - start
    positions, labels = lattices.position[lattices.source[arcs]], lattices.label[arcs]
    layers = [np.flatnonzero(positions == position) for position in range(lattices.lengths[word])]
    scores = -lattices.vectors[lattices.kind[arcs]] @ weights
    ahead = np.r_[np.full(lattices.end(word) - start, -np.inf), 0.0]
    for layer in reversed(layers):
        np.logaddexp.at(ahead, source[layer], scores[layer] + ahead[target[layer]])
    chances = np.exp(scores + ahead[target] - ahead[source])
    forms, masses = np.zeros((1, 0), int), np.ones((1, 1))  # by beginning, and then by state of the layer
    for layer in layers:
        origins, ends = source[layer] - source[layer].min(), target[layer] - target[layer].min()
        heard, label = np.unique(labels[layer], return_inverse=True)
        onward = np.zeros((len(heard), ends.max() + 1, len(forms)))
        np.add.at(onward, (label, ends), (masses[:, origins] * chances[layer]).T)
        totals = onward.sum(axis=1).ravel()
        kept = np.argsort(-totals, kind="stable")[:MOST_FORMS]
        last, before = np.divmod(kept[totals[kept] >= min(RAREST, totals.max())], len(forms))
        forms, masses = np.c_[forms[before], heard[last]], onward[last, :, before]
    pairs = zip(forms.tolist(), masses.sum(axis=1).tolist(), strict=True)
    return {space.decode(word, tuple(form)): probability for form, probability in pairs}


class Predicted(NamedTuple):
    """What fitted weights say of words that they were not fitted to."""

    forms: dict[str, Forms]  # by item, or else by word
    log_likelihood: float | None  # of the forms that the table gives, if it gives any


def predicted(new: NewWords, weights: Floats) -> Predicted:
    """What these weights make of the new words."""
    space = new.space
    forms = {word: form_probabilities(space, number, weights) for word, number in space.numbers.items()}
    numbered = ((space.numbers[word], form, count) for (word, form), count in new.counts.items())
    observed = [Datum(word, space.encode(word, form), count) for word, form, count in numbered]
    score = likelihood_of(space, observed).value(weights) if observed else None
    return Predicted({item: forms[word] for item, word in new.items.items()}, score)
