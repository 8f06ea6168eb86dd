"""Lays lattices and forms out as the arrays that kernels take."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from stressdsl import limits
from stressdsl.array_types import Floats, Indices
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import (
    MOST_CANDIDATES,
    PackedForms,
    PackedLattices,
    PackedPatterns,
    PairedLattices,
    ShortTableaux,
)
from stressdsl.engine.products import plan_products
from stressdsl.engine.settings import EncodedPattern
from stressdsl.errors import StressError
from stressdsl.lattice.builder import LatticeBuilder, Move, Moves
from stressdsl.lattice.lattices import Labels, Lattices, concatenated_ranges


def _starts(counts: Sequence[int] | np.ndarray) -> Indices:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32)


def aligned(*shape: int) -> Floats:
    """Zeros that begin on one of the processor's cache lines, where rows of lanes are quickest to read."""
    size = math.prod(shape)
    memory = np.zeros(size + LANES)
    skip = -memory.ctypes.data % (LANES * memory.itemsize) // memory.itemsize
    return memory[skip : skip + size].reshape(shape)


def padded(numbers: Floats, width: int | None = None) -> Floats:
    """With zeros at the end of the last axis, so that it (or one of that `width`) fills rows of lanes."""
    *shape, columns = numbers.shape
    whole = aligned(*shape, math.ceil((width or columns) / LANES) * LANES)
    whole[..., :columns] = numbers
    return whole


def pack_tableaux(lattices: Lattices) -> ShortTableaux:
    first_arcs = lattices.first_arc[lattices.first_state].astype(np.intp)
    counts = np.diff(first_arcs)
    # Lanes work through every constraint, where a lattice's program passes over those that are not violated.
    is_short = (lattices.lengths == 1) & (np.maximum(counts, lattices.constraint_count) <= MOST_CANDIDATES)
    first_row = _starts(is_short * -(-counts // LANES))
    word, arcs = concatenated_ranges(first_arcs[:-1], first_arcs[:-1] + counts * is_short)
    row, lane = np.divmod(arcs - first_arcs[word], LANES)
    row += first_row[word]
    violations = aligned(int(first_row[-1]), lattices.constraint_count, LANES)
    labels = aligned(len(violations), LANES)
    labels[:] = -1
    violations[row, :, lane], labels[row, lane] = lattices.vectors[lattices.kind[arcs]], lattices.label[arcs]
    return ShortTableaux(first_row, violations, labels)


def pack_lattices(lattices: Lattices, frequencies: Sequence[float]) -> PackedLattices:
    frequency = np.array(frequencies) / np.sum(frequencies)
    return PackedLattices(
        lattices.first_state,
        lattices.first_arc,
        lattices.position,
        lattices.source,
        lattices.target,
        lattices.label,
        lattices.kind,
        padded(lattices.vectors),
        lattices.constraint_count,
        lattices.lengths,
        padded(lattices.most_violations()),
        *plan_products(lattices),
        frequency,
        *_alias_table(frequency),
    )


def _alias_table(frequency: Floats) -> tuple[Floats, Indices]:
    """Walker's alias method, which draws a word in constant time."""
    keep = frequency * len(frequency)
    alias = np.full(len(keep), keep.argmax(), dtype=np.uint32)
    small, large = np.flatnonzero(keep < 1).tolist(), np.flatnonzero(keep >= 1).tolist()
    while small and large:
        poor = small.pop()
        alias[poor] = large[-1]
        keep[large[-1]] -= 1 - keep[poor]
        if keep[large[-1]] < 1:
            small.append(large.pop())
    return keep, alias


def pack_forms(language: Sequence[Sequence[tuple[Labels, float]]]) -> PackedForms:
    listed = [entry for forms in language for entry in forms]
    labels = np.zeros((1, len(listed), max((len(form) for form, _ in listed), default=0)), np.uint32)
    for row, (form, _) in zip(labels[0], listed, strict=True):
        row[: len(form)] = form
    shares = np.array([share for _, share in listed], np.float64)
    return PackedForms(_starts([len(forms) for forms in language]), labels, shares)


def pack_targets(patterns: Sequence[EncodedPattern], words: int) -> PackedPatterns:
    by_word: list[dict[Labels, list[tuple[int, float]]]] = [{} for _ in range(words)]
    for pattern, language in enumerate(patterns):
        for users, forms in zip(by_word, language, strict=True):
            for form, share in forms:
                users.setdefault(form, []).append((pattern, share))
    uses = [uses for users in by_word for uses in users.values()]
    return PackedPatterns(
        pack_forms([[(form, 0.0) for form in users] for users in by_word]),
        _starts([len(of_form) for of_form in uses]),
        np.array([pattern for of_form in uses for pattern, _ in of_form], np.uint32),
        np.array([share for of_form in uses for _, share in of_form], np.float64),
    )


def pair_lattices(lattices: Lattices) -> PairedLattices:
    """The product of each lattice with itself on equal labels: its paths are pairs of parses of one form.

    It is built one position at a time, for all words together.
    """
    states, labels = len(lattices.position), int(lattices.label.max()) + 1
    keys = lattices.source.astype(np.int64) * labels + lattices.label
    by_key = np.argsort(keys, kind="stable")
    sorted_keys = keys[by_key]
    first_arc, target = lattices.first_arc.astype(np.int64), lattices.target.astype(np.int64)
    nodes = [lattices.first_state[:-1].astype(np.int64) * (states + 1)]
    arcs: list[Indices] = []
    offset = 0
    while len(nodes[-1]):
        one, other = np.divmod(nodes[-1], states)
        node, own = concatenated_ranges(first_arc[one], first_arc[one + 1])
        wanted = other[node] * labels + lattices.label[own]
        low, high = (np.searchsorted(sorted_keys, wanted, side) for side in ("left", "right"))
        if sum(len(layer) for layer in arcs) + (high - low).sum() > 3 * limits.LATTICE_ARCS:
            raise StressError(
                "measuring the error would pair too many parses; use fewer words or constraints"
            )
        which, partner = concatenated_ranges(low, high)
        own, partner = own[which], by_key[partner]
        following, number = np.unique(target[own] * states + target[partner], return_inverse=True)
        ends = [node[which] + offset, number + offset + len(nodes[-1]), own, partner]
        arcs.append(np.stack(ends, axis=1).astype(np.uint32))
        offset += len(nodes[-1])
        nodes.append(following)
    codes = np.concatenate(nodes)
    table = _without_dead_ends(arcs, np.isin(codes // states, lattices.first_state[1:] - 1))
    order = np.argsort(codes)  # by first state, and so by word and in path order
    renumbered = np.empty(len(order), np.uint32)
    renumbered[order] = np.arange(len(order))
    table[:, :2] = renumbered[table[:, :2]]
    table = table[np.argsort(table[:, 0], kind="stable")]
    first_node = np.searchsorted(codes[order], lattices.first_state.astype(np.int64) * states)
    return PairedLattices(
        first_node.astype(np.uint32), np.searchsorted(table[:, 0], first_node).astype(np.uint32), table
    )


def _without_dead_ends(layers: Sequence[Indices], is_end: np.ndarray) -> Indices:
    """Two parses may begin alike and have no way to end alike."""
    leads_on, kept = is_end.copy(), []
    for layer in reversed(layers):
        kept.append(layer[leads_on[layer[:, 1]]])
        leads_on[kept[-1][:, 0]] = True
    return np.concatenate(kept)


def overt_lattices(lattices: Lattices) -> Lattices:
    """Lattices with one path for each overt form and no constraints, by the subset construction."""
    builder = LatticeBuilder(np.zeros((1, 0)), math.inf, math.inf, are_met_first=True)
    by_length = [np.flatnonzero(lattices.lengths == length) for length in np.unique(lattices.lengths)]
    for words in by_length:
        layers = []
        for by_word in zip(*(_overt_moves(lattices, word) for word in words.tolist()), strict=True):
            states = max(map(len, by_word))
            layers.append(Moves.of([moves + [[]] * (states - len(moves)) for moves in by_word]))
        # Each word is spelled with a letter of its own.
        builder.add(layers, [0], np.repeat(np.arange(len(words))[:, None], len(layers), axis=1))
    return builder.finish(np.argsort(np.concatenate(by_length)))


def _overt_moves(lattices: Lattices, word: int) -> Iterator[list[list[Move]]]:
    """For each layer, the moves from each set of states that the beginning of some form leads to."""
    reached = {frozenset({lattices.start(word)}): 0}
    for _ in range(lattices.lengths[word]):
        following: dict[frozenset[int], int] = {}
        layer = []
        for states in reached:
            by_label: dict[int, set[int]] = {}
            for arc in (arc for state in states for arc in lattices.arcs_from(state)):
                by_label.setdefault(int(lattices.label[arc]), set()).add(int(lattices.target[arc]))
            onward = ((label, frozenset(targets)) for label, targets in sorted(by_label.items()))
            layer.append([(label, 0, 0, following.setdefault(to, len(following))) for label, to in onward])
        yield layer
        reached = following
