"""Lays out all the derivations of some words, for the work that has to sum over them or sample from them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stressdsl import limits
from stressdsl.array_types import Array, Places
from stressdsl.errors import StressError
from stressdsl.lattice.lattices import Labels
from stressdsl.lattice.step_graphs import UNFINISHED, StepGraphs
from stressdsl.lattice.trellis import whole_violations
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.stages import SerialGen, Stage, as_rows


class Outline(NamedTuple):
    """One word's graph without its violations, so the same for all words of its length."""

    depth: Places
    child_counts: Places
    child: Places
    stage_counts: Places
    stages: list[Stage]
    form: Places
    forms: tuple[Labels, ...]


@lru_cache(64)
def outline(gen: SerialGen, length: int, toward: frozenset[Labels] | None) -> Outline:
    """Given forms to go `toward`, it has no steps onward from a footing that leads to none of them."""
    aims = None if toward is None else list(map(gen.aim_at_form, toward))
    footings, numbers = [bytes(length)], {bytes(length): 0}
    children, child_counts, stages, stage_counts = [], [], [], []
    for footing in footings:
        is_wanted = aims is None or any(gen.can_reach(footing, aim) for aim in aims)
        following = gen.following(footing) if is_wanted else []
        for child in following:
            children.append(numbers.setdefault(child, len(footings)))
            if children[-1] == len(footings):
                footings.append(child)
        own = gen.stages_of(footing)
        stages += own
        child_counts.append(len(following))
        stage_counts.append(len(own))
    finished = np.repeat(list(map(gen.can_end, footings)), stage_counts)
    heard = [row.tobytes() for row in gen.labels[as_rows(stages)[finished]]]
    forms = {form: number for number, form in enumerate(sorted(set(heard)))}
    form = np.full(len(stages), UNFINISHED)
    form[finished] = [forms[one] for one in heard]
    columns = list(map(gen.foot_count, footings)), child_counts, children, stage_counts
    depth, branching, child_numbers, sizes = (np.array(column, np.intp) for column in columns)
    return Outline(depth, branching, child_numbers, sizes, stages, form, tuple(map(tuple, forms)))


def check_stage_counts(space: Space, words: Collection[int]) -> None:
    """Raises StressError if one of these words has too many stages to lay out."""
    counts = space.stages.lattices.candidate_counts
    longest = max(words, key=counts.__getitem__)
    if counts[longest] > limits.STAGES:
        raise StressError(
            f"the derivations of {space.words[longest]} pass through {counts[longest]:,} forms, but the "
            f"limit for finding probabilities or for learning is {limits.STAGES:,}",
            hint="Use shorter words, as in --set syllables=2..9. A tableau under a ranking has no such "
            "limit.",
        )


def check_all_stages(space: Space, count: int) -> None:
    """Raises StressError if so many stages are too many to hold at once."""
    most = min(limits.ALL_STAGES, limits.STAGE_VIOLATIONS // max(len(space.constraint_names), 1))
    if count > most:
        raise StressError(
            f"the derivations of these {len(space.words):,} words pass through more than {most:,} forms "
            "in all, which is the limit",
            hint="Use fewer or shorter words.",
        )


def step_graphs(
    space: Space, words: Sequence[int], toward: Sequence[frozenset[Labels]] | None = None
) -> StepGraphs:
    """Of these words. With forms for each to go `toward`, only the chances of those forms will be right."""
    check_stage_counts(space, words)
    stages, lengths = space.stages, space.stages.lattices.lengths.tolist()
    outlines, size = [], 0
    for place, word in enumerate(words):
        outlines.append(outline(stages.gen, lengths[word], toward[place] if toward else None))
        check_all_stages(space, size := size + len(outlines[-1].stages))
    first_node = _firsts([[len(one.depth) for one in outlines]])
    return StepGraphs(
        first_node=first_node,
        depth=np.concatenate([one.depth for one in outlines]),
        first_child=_firsts([one.child_counts for one in outlines]),
        child=np.concatenate([one.child + first for one, first in zip(outlines, first_node, strict=False)]),
        first_stage=_firsts([one.stage_counts for one in outlines]),
        violations=_violations(space, words, outlines),
        form=np.concatenate([one.form for one in outlines]),
        forms=tuple(one.forms for one in outlines),
    )


def _firsts(counts: Sequence[Sequence[int] | Places]) -> Places:
    return np.cumsum(np.concatenate([[0], *counts]))


def _violations(space: Space, words: Sequence[int], outlines: Sequence[Outline]) -> Array:
    """A directional constraint's are only in the right order: each is the number of better ones."""
    lattices = space.stages.lattices
    counts = lattices.totals(lattices.vectors)
    ordered = whole_violations(lattices)[0] if lattices.widths else counts
    directional = [column for column, width in enumerate(lattices.widths) if width > 1]
    by_word = []
    for word, one in zip(words, outlines, strict=True):
        by_word.append(space.stages.violations(word, one.stages, counts))
        for column in directional:
            values = space.stages.violations(word, one.stages, ordered[:, column])
            by_word[-1][:, column] = np.unique(values, return_inverse=True)[1]
    return np.concatenate(by_word)
