"""Where a word's parts lie in the arrays. The ranges are unsigned, which spares a check on each index."""

from __future__ import annotations

import numpy as np

from stressdsl.array_types import Indices
from stressdsl.engine.kernels.compiling import inlined
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import ONE, Index, Work


@inlined
def extent(firsts: Indices, owner: Index) -> range:
    """From one's first member up to the next one's: a state's arcs, or a word's forms."""
    return range(np.uint64(firsts[owner]), np.uint64(firsts[owner + ONE]))


@inlined
def all_words(work: Work) -> range:
    return range(np.uint64(work.packed.length.shape[0]))


@inlined
def all_constraints(work: Work) -> range:
    return range(np.uint64(work.packed.constraints))


@inlined
def constraint_rows(work: Work) -> range:
    """The rows of lanes that a padded axis of constraints fills."""
    return range(np.uint64(work.scratch.change.shape[0]) // np.uint64(LANES))


@inlined
def positions(work: Work, word: Index) -> range:
    return range(np.uint64(work.packed.length[word]))


@inlined
def word_extent(work: Work, word: Index) -> tuple[Index, Index, Index]:
    """The word's start state, end state and first arc."""
    packed = work.packed
    start = np.uint64(packed.first_state[word])
    return start, np.uint64(packed.first_state[word + ONE]) - ONE, np.uint64(packed.first_arc[start])


@inlined
def view_extent(work: Work, view: Index, word: Index) -> range:
    """The places in `scratch.members` of the view's arcs. For ALL, they are the arcs themselves."""
    return range(word_extent(work, word)[2], np.uint64(work.scratch.members_end[view, word]))
