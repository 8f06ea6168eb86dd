"""The probabilities of one word's outputs in serial MaxEnt, each summed over its derivations."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.lattice.step_graphs import UNFINISHED
from stressdsl.lattice.step_sums import Forward, StepSums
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


def _likeliest_first(names: Sequence[str], logs: Floats) -> dict[str, float]:
    order = np.argsort(-logs, kind="stable")
    chances = np.exp(np.minimum(logs[order], 0)).tolist()
    return dict(zip((names[one] for one in order), chances, strict=True))
