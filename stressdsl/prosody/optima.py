"""The overt forms that a grammar gives, under any GEN."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stressdsl.array_types import Mask
from stressdsl.lattice.paths import forms_of, optimal_arcs
from stressdsl.prosody.derivations import Deriver
from stressdsl.prosody.directional import strata_by_column
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.word import Word


@dataclass(frozen=True, eq=False)
class WinnersOf:
    """What is best under the first weights, then among those under the next, and so on."""

    space: Space
    strata: tuple[tuple[float, ...], ...]

    @cached_property
    def _optimal(self) -> Mask:
        lattices = self.space.lattices
        return optimal_arcs(lattices, strata_by_column(self.space.constraints, lattices, self.strata))

    @cached_property
    def _deriver(self) -> Deriver:
        return Deriver(self.space, self.strata)

    def forms(self, word: Word) -> Iterator[str]:
        if not self.space.has(word):
            yield from WinnersOf(self.space.of_word(word), self.strata).forms(word)
        elif self.space.is_serial:
            yield from self._deriver.forms(self.space.numbers[word.name])
        else:
            number, lattices = self.space.numbers[word.name], self.space.lattices
            arcs = lattices.arcs_of(number)
            optimal = np.flatnonzero(self._optimal[arcs.start : arcs.stop]) + arcs.start
            yield from (self.space.decode(number, labels) for labels in forms_of(lattices, number, optimal))
