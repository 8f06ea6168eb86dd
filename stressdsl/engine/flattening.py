"""Lists a word's candidates where that is cheaper than its lattice, as with one stress or a short word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stressdsl.array_types import Indices
from stressdsl.engine.kernels.layout import LABEL_BITS
from stressdsl.engine.settings import EncodedPattern
from stressdsl.lattice.lattices import Labels, Lattices
from stressdsl.lattice.listing import all_paths


@dataclass(frozen=True, eq=False)
class Flattened:
    """A flattened word has one step, whose label numbers a whole form. Other words are as they were."""

    lattices: Lattices
    lengths: Indices  # before flattening
    first_form: Indices  # by word, and one past the last; a word that is not flattened has none
    forms: NDArray[np.int64]  # each one's labels, packed from the lowest bits up

    def relabelled(self, language: EncodedPattern) -> EncodedPattern:
        return tuple(
            tuple((self._labels(word, form), share) for form, share in forms)
            for word, forms in enumerate(language)
        )

    def original_labels(self, word: int, labels: Sequence[int]) -> Labels:
        """A form of the flattened lattices, as the original ones spell it."""
        length, first = int(self.lengths[word]), self.first_form[word]
        if first == self.first_form[word + 1]:
            return tuple(labels[:length])
        code = int(self.forms[first + labels[0]])
        return tuple(code >> LABEL_BITS * place & (1 << LABEL_BITS) - 1 for place in range(length))

    def _labels(self, word: int, form: Labels) -> Labels:
        listed = self.forms[self.first_form[word] : self.first_form[word + 1]].tolist()
        code = sum(label << LABEL_BITS * place for place, label in enumerate(form))
        return (listed.index(code),) if listed else form


def flatten(lattices: Lattices) -> Flattened:
    arcs = np.diff(lattices.first_arc[lattices.first_state])
    few = lattices.rough_candidate_counts <= arcs
    can_be_packed = (lattices.lengths * LABEL_BITS < 64) & (lattices.label.max() < 1 << LABEL_BITS)
    chosen = few & (lattices.lengths > 1) & can_be_packed
    words, codes, violations = all_paths(lattices, np.flatnonzero(chosen), LABEL_BITS)
    forms, form_numbers = np.unique(np.stack([words, codes], axis=1), axis=0, return_inverse=True)
    first_form = np.searchsorted(forms[:, 0], np.arange(lattices.word_count + 1))
    vectors, kinds = np.unique(np.concatenate([violations, lattices.vectors]), axis=0, return_inverse=True)

    # Of a flattened word, only the first and last states stay, and its paths become the first one's arcs.
    word_of = np.repeat(np.arange(lattices.word_count), np.diff(lattices.first_state))
    stays = ~chosen[word_of] | (lattices.position == 0) | (lattices.position == lattices.lengths[word_of])
    state = np.concatenate([[0], np.cumsum(stays)])
    kept = ~chosen[word_of[lattices.source]]
    starts = state[lattices.first_state[words]]
    source = np.concatenate([state[lattices.source[kept]], starts])
    order = np.argsort(source, kind="stable")

    def by_arc(of_kept: np.ndarray, of_paths: np.ndarray) -> Indices:
        return np.concatenate([of_kept, of_paths])[order].astype(np.uint32)

    labels = by_arc(lattices.label[kept], form_numbers.ravel() - first_form[words])
    flat = Lattices(
        first_state=state[lattices.first_state].astype(np.uint32),
        first_arc=np.searchsorted(source[order], np.arange(state[-1] + 1)).astype(np.uint32),
        position=np.where(chosen[word_of], lattices.position > 0, lattices.position)[stays].astype(np.uint32),
        target=by_arc(state[lattices.target[kept]], starts + 1),
        label=labels,
        symbol=labels,
        kind=by_arc(kinds.ravel()[len(words) + lattices.kind[kept]], kinds.ravel()[: len(words)]),
        vectors=vectors,
        offsets=lattices.offsets,
    )
    return Flattened(flat, lattices.lengths, first_form.astype(np.uint32), np.ascontiguousarray(forms[:, 1]))
