"""The probabilities of one word's outputs in serial MaxEnt, each summed over its derivations."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stressdsl.array_types import Floats, Places
from stressdsl.lattice.lattices import Labels
from stressdsl.lattice.listing import FormSearch, LikelyForms
from stressdsl.lattice.step_graphs import UNFINISHED
from stressdsl.lattice.step_sums import Forward, StepSums
from stressdsl.lattice.trellis import padded
from stressdsl.prosody.directional import refuse_weighted
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.step_graphs import outline, step_graphs


class OutputChances:
    """Both tables have the likeliest first."""

    def __init__(self, space: Space, word: int, weights: Sequence[float] | Floats):
        refuse_weighted(space.constraints, list(weights))
        self._space, self._word = space, word
        self._graphs = step_graphs(space, [word])
        self._found: Forward = StepSums(self._graphs).forward(np.array(weights, float))

    def by_parse(self) -> dict[str, float]:
        gen = self._space.stages.gen
        stages = outline(gen, self._space.inputs[self._word].length, None).stages
        finished = np.flatnonzero(self._graphs.form != UNFINISHED)
        return _likeliest_first([gen.parse(stages[one]) for one in finished], self._found.ending[finished])

    def by_form(self) -> dict[str, float]:
        forms = [self._space.decode(self._word, form) for form in self._graphs.forms[0]]
        return _likeliest_first(forms, self._found.forms)

    def likeliest(self, least: float, most: int) -> list[tuple[Labels, float]]:
        """At `most` so many forms that are at `least` so likely, and never none."""
        chances = np.exp(np.minimum(self._found.forms, 0))
        order = np.argsort(-chances, kind="stable")[: max(1, min(most, (chances >= least).sum()))]
        return [(self._graphs.forms[0][form], chances[form]) for form in order]


class SerialFormSearch:
    """What `FormSearch` is for lattices, for these words of a serial space."""

    def __init__(self, space: Space, weights: Floats, words: Places):
        self._space, self._weights, self._words = space, weights, words

    def forms(self, words: Places, least: Floats | float, most: int) -> LikelyForms:
        floors = np.broadcast_to(least, len(words))
        rows = [
            (place, *found)
            for place, word in enumerate(self._words[words].tolist())
            for found in OutputChances(self._space, word, self._weights).likeliest(floors[place], most)
        ]
        places, forms, chances = zip(*rows, strict=True)
        return LikelyForms(np.array(places), padded(forms).clip(0), np.array(chances))


def form_search(space: Space, weights: Floats, words: Places | None = None) -> FormSearch | SerialFormSearch:
    """For the likeliest forms of these words, or of all, under a parallel or a serial GEN."""
    if space.is_serial:
        return SerialFormSearch(space, weights, np.arange(len(space.words)) if words is None else words)
    return FormSearch(space.lattices if words is None else space.lattices.only(words), weights)


def _likeliest_first(names: Sequence[str], logs: Floats) -> dict[str, float]:
    order = np.argsort(-logs, kind="stable")
    chances = np.exp(np.minimum(logs[order], 0)).tolist()
    return dict(zip((names[one] for one in order), chances, strict=True))
