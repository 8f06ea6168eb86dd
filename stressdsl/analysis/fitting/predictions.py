"""The probabilities of a word's overt forms, for words that were fitted and for new ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from stressdsl import limits
from stressdsl.analysis.fitting.likelihood import Datum, Likelihood
from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.language.listings import listed_space
from stressdsl.language.model import Model
from stressdsl.prosody.patterns import Forms
from stressdsl.prosody.spaces import Space, StressSpace, spelled
from stressdsl.read_summary import ReadSummary

RAREST, MOST_FORMS = 1e-9, 2_000


def form_probabilities(space: Space, word: int, weights: Floats) -> Forms:
    """The forward algorithm, run for each beginning of a form. Likeliest first, and without the rarest."""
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
    forms: dict[str, Forms]  # by item, or else by word
    log_likelihood: float | None  # of the forms that the table gives, if it gives any


@dataclass(frozen=True)
class NewWords:
    space: Space
    names: Mapping[str, str]  # the word of each item
    observed: Sequence[Datum]
    summary: ReadSummary | None

    def predicted(self, weights: Floats) -> Predicted:
        space = self.space
        forms = {word: form_probabilities(space, number, weights) for word, number in space.numbers.items()}
        score = Likelihood(space.lattices, self.observed).value(weights) if self.observed else None
        return Predicted({name: forms[word] for name, word in self.names.items()}, score)


def new_words(model: Model, table: str) -> NewWords:
    """From a table of words, or from tableaux if the model's candidates are listed."""
    if not isinstance(model.space, StressSpace):
        return _new_tableaux(model, table)
    rows, gen = model.names.word_table(table), model.space.gen
    words = tuple(
        spelled(word, model.space.types, row.span) for word, row in {r.word: r for r in rows}.items()
    )
    if len(words) > limits.WORDS:
        raise StressError(f"{table} has more than {limits.WORDS:,} different words")
    space = replace(model.space, words=words, where=rows[0].span)
    pairs = dict.fromkeys((row.item or row.word, row.word) for row in rows)
    namesakes = Counter(name for name, _ in pairs)
    counts: dict[tuple[str, str], float] = {}
    for row in rows:
        if row.form and row.count:
            form = gen.heard(row.form)
            if why := space.why_invalid(space.numbers[row.word], form):
                hint = "Set skip = yes in the table to leave out such rows."
                raise StressError(f"the form is no candidate: {why}", row.span, hint)
            counts[row.word, form] = counts.get((row.word, form), 0.0) + row.count
    names = {f"{name} ({word})" if namesakes[name] > 1 else name: word for name, word in pairs}
    return NewWords(space, names, _data(space, counts), rows.summary)


def _new_tableaux(model: Model, table: str) -> NewWords:
    read = model.names.tableaux(table)
    if missing := [name for name in model.constraints if name not in read.constraints]:
        raise StressError(f"the tableaux of {table} give no violations of `{missing[0]}`")
    space = listed_space(read, tuple(tableau.input for tableau in read.tableaux), list(model.constraints))
    counts = {(one.input, form): count for one in read.tableaux for form, count in one.frequencies.items()}
    return NewWords(space, {word: word for word in space.words}, _data(space, counts), read.summary)


def _data(space: Space, counts: Mapping[tuple[str, str], float]) -> list[Datum]:
    numbered = ((space.numbers[word], form, count) for (word, form), count in counts.items())
    return [Datum(word, space.encode(word, form), count) for word, form, count in numbered]
