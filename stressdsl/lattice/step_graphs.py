"""Step graphs: for each word of a serial GEN, a graph whose paths are its derivations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stressdsl.array_types import Floats, Places
from stressdsl.lattice.lattices import Labels, Lattices

UNFINISHED = -1  # in place of a form, for a stage at which a derivation cannot end


@dataclass(frozen=True, eq=False)
class StepGraphs:
    """The graphs of some words, laid end to end.

    A *stage* is a form that a derivation passes through. A *node* has the stages that can be followed by the
    same others: any stage of any of its children. The candidates of a step are those, and the stage itself
    if it has a form. A word's nodes are in order of depth, and its first has only the bare word.
    """

    first_node: Places  # by word, and one past the last
    depth: Places  # by node: the steps taken to get there
    first_child: Places  # by node, and one past the last
    child: Places
    first_stage: Places  # by node, and one past the last
    violations: Floats  # by stage and constraint, less what all of the word's stages have
    form: Places  # by stage: its overt form, among its word's
    forms: tuple[tuple[Labels, ...], ...]  # by word

    @property
    def word_count(self) -> int:
        return len(self.forms)

    @cached_property
    def node(self) -> Places:
        """By stage."""
        return np.repeat(np.arange(len(self.depth)), np.diff(self.first_stage))

    @cached_property
    def parent(self) -> Places:
        """For each entry of `child`."""
        return np.repeat(np.arange(len(self.depth)), np.diff(self.first_child))

    @cached_property
    def first_form(self) -> Places:
        """By word, and one past the last, when the forms of all words are numbered together."""
        return np.cumsum([0, *map(len, self.forms)])

    @cached_property
    def shared_form(self) -> Places:
        """By stage, its form in that numbering."""
        firsts = np.repeat(self.first_form[:-1], np.diff(self.first_stage[self.first_node]))
        return np.where(self.form == UNFINISHED, UNFINISHED, firsts + self.form)

    def candidates(self, stage: int) -> list[int]:
        """Of the step from this stage. If the stage itself is one, it comes first."""
        node = self.node[stage]
        children = self.child[self.first_child[node] : self.first_child[node + 1]]
        built = [one for child in children for one in range(*self.first_stage[child : child + 2])]
        return built if self.form[stage] == UNFINISHED else [stage, *built]


def one_step_lattices(sizes: Places, violations: Floats) -> Lattices:
    """Listed tableaux with so many candidates each, and a row of violations for each candidate in turn.

    A candidate's label is its place in its tableau.
    """
    firsts, words = np.cumsum([0, *sizes]), np.repeat(np.arange(len(sizes)), sizes)
    offsets = np.minimum.reduceat(violations, firsts[:-1])
    vectors, kinds = np.unique(violations - offsets[words], axis=0, return_inverse=True)
    labels = (np.arange(len(words)) - firsts[words]).astype(np.uint32)
    return Lattices(
        first_state=np.arange(0, 2 * len(sizes) + 1, 2, dtype=np.uint32),
        first_arc=np.repeat(firsts, 2)[1:].astype(np.uint32),
        position=np.tile(np.array([0, 1], np.uint32), len(sizes)),
        target=(2 * words + 1).astype(np.uint32),
        label=labels,
        symbol=labels,
        kind=kinds.ravel().astype(np.uint32),
        vectors=vectors,
        offsets=offsets,
    )
