"""Parts of the lattices, chosen by overt form, laid out so that one numpy call advances them all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stressdsl.array_types import Array, Floats, Indices, Mask, Places
from stressdsl.lattice.lattices import Labels, Lattices, concatenated_ranges
from stressdsl.lattice.numbering import combined
from stressdsl.lattice.places import by_constraint

DECIMALS = 6


class Part(NamedTuple):
    """A word's candidates that have one of these forms, or with `among=False` those that do not."""

    word: int
    forms: Sequence[Labels] = ()
    among: bool = False


class Layer(NamedTuple):
    arcs: slice
    nodes: Places
    starts: Places  # where each node's arcs begin, within the layer
    target: Places


class Merged(NamedTuple):
    """A trellis with no two nodes alike. Every arc leads to a later node, and the last ends every path."""

    first_arc: Places
    target: Places
    kind: Places
    roots: Places  # by part


@dataclass(frozen=True, eq=False)
class Trellis:
    """Several parts of lattices as one layered graph.

    Node i is the root of part i, and the last node ends every path. Arcs are in order of their source.
    """

    parts: int
    size: int
    source: Places
    target: Places
    kind: Places
    part: Places  # by arc
    layers: tuple[Layer, ...]

    @cached_property
    def first_arc(self) -> Places:
        return np.searchsorted(self.source, np.arange(self.size + 1))

    @property
    def is_empty(self) -> NDArray[np.bool_]:
        return np.diff(self.first_arc[: self.parts + 1]) == 0

    def backward_blocks(self, size: int) -> Iterator[Layer]:
        """The layers from last to first, cut between nodes into blocks of about so many arcs."""
        for arcs, nodes, starts, target in reversed(self.layers):
            edges = np.r_[starts, len(target)]
            cuts = np.unique(np.searchsorted(edges, [*range(0, len(target), size), len(target)])).tolist()
            for first, last in pairwise(cuts):
                start, end = edges[first], edges[last]
                block = slice(arcs.start + start, arcs.start + end)
                yield Layer(block, nodes[first:last], starts[first:last] - start, target[start:end])

    def least(self, costs: Array) -> Array:
        """Viterbi pass: for each node, the least cost of a path to the end. Costs are by arc.

        If they have columns, each is a pass of its own.
        """
        least = np.zeros((self.size, *costs.shape[1:]), costs.dtype)
        for arcs, nodes, starts, target in reversed(self.layers):
            least[nodes] = np.minimum.reduceat(costs[arcs] + least[target], starts)
        return least

    def cheapest(self, costs: Array, least: Array, parts: Sequence[int] | Places, vectors: Array) -> Array:
        """The violations of a cheapest path of each of these parts, by following `least`."""
        tight = np.flatnonzero(costs + least[self.target] == least[self.source])
        onward = np.zeros(self.size, np.intp)
        onward[self.source[tight]] = tight
        totals = np.zeros((len(parts), vectors.shape[1]), vectors.dtype)
        rows, nodes = np.arange(len(parts)), np.asarray(parts)
        while len(rows):
            arcs = onward[nodes]
            totals[rows] += vectors[self.kind[arcs]]
            going = self.target[arcs] != self.size - 1
            rows, nodes = rows[going], self.target[arcs[going]]
        return totals

    def log_masses(self, costs: Floats) -> Floats:
        """Backward algorithm: for each node, the log of the summed exp(-cost) of its paths to the end."""
        ahead, peak = np.zeros(self.size), np.zeros(self.size)
        for arcs, nodes, starts, target in reversed(self.layers):
            through = ahead[target] - costs[arcs]
            peak[nodes] = top = np.maximum.reduceat(through, starts)
            ahead[nodes] = top + np.log(np.add.reduceat(np.exp(through - peak[self.source[arcs]]), starts))
        return ahead

    def flows(self, costs: Floats, log_masses: Floats, amounts: Floats) -> Floats:
        """Forward algorithm: each arc's MaxEnt probability within its part, times that part's amount."""
        flows = np.exp(log_masses[self.target] - costs - log_masses[self.source])
        reached = np.zeros(self.size)
        reached[: self.parts] = amounts
        for arcs, _, _, target in self.layers:
            flows[arcs] *= reached[self.source[arcs]]
            np.add.at(reached, target, flows[arcs])
        return flows

    def merged(self) -> Merged:
        """One node for all those that have the same paths to the end, as words that end alike do.

        Nodes are compared by a 64-bit hash of their arcs, taken from the end backwards.
        """
        hashes = np.ones(self.size, np.uint64)
        for arcs, nodes, starts, target in reversed(self.layers):
            of_arcs = combined(self.kind[arcs], hashes[target])
            hashes[nodes] = np.add.reduceat(of_arcs, starts)
        # The last of equal nodes stands for them, so that arcs still lead onward.
        _, from_end, group = np.unique(hashes[::-1], return_index=True, return_inverse=True)
        kept, number = np.unique(self.size - 1 - from_end[group][::-1], return_inverse=True)
        _, arcs = concatenated_ranges(self.first_arc[kept], self.first_arc[kept + 1])
        first_arc = np.r_[0, np.cumsum(np.diff(self.first_arc)[kept])]
        return Merged(first_arc, number[self.target[arcs]], self.kind[arcs], number[: self.parts])

    def path_counts(self) -> Floats:
        return np.rint(np.exp(self.log_masses(np.zeros(len(self.kind)))[: self.parts]))


def trellis_of(lattices: Lattices, parts: Sequence[Part]) -> Trellis:
    """Builds the trellis by intersecting each word's lattice with a trie of the part's forms."""
    steps, tag_part, strayed = _tries(parts, width := int(lattices.label.max()) + 1)
    among = np.array([part.among for part in parts], dtype=bool)

    def follow(tag: Places, label: Indices, depth: int) -> tuple[Places, Mask, Places]:
        part, key = tag_part[tag], tag * width + label
        place = np.searchsorted(steps[0], key)
        agrees = steps[0][place] == key
        return part, agrees, np.where(agrees, steps[1][place], strayed + part)

    return _intersected(lattices, np.array([part.word for part in parts], np.intp), among, follow)


def padded(forms: Sequence[Labels]) -> Places:
    """A row for each form, with -1 after the shorter ones."""
    numbers = {form: number for number, form in enumerate(dict.fromkeys(forms))}
    rows = np.full((len(numbers), max(map(len, numbers))), -1)
    for row, form in zip(rows, numbers, strict=True):
        row[: len(form)] = form
    return rows[list(map(numbers.__getitem__, forms))]


def trellis_of_data(lattices: Lattices, whole: Places, words: Places, labels: Places) -> Trellis:
    """A part for each of the `whole` words, and then one for the parses of each form, a row of `labels`."""

    def follow(part: Places, label: Indices, depth: int) -> tuple[Places, Mask, Places]:
        return part, (part >= len(whole)) & (labels[(part - len(whole)).clip(0), depth] == label), part

    among = np.arange(len(whole) + len(words)) >= len(whole)
    return _intersected(lattices, np.r_[whole, words], among, follow)


def _intersected(
    lattices: Lattices,
    words: Places,
    among: Mask,
    follow: Callable[[Places, Indices, int], tuple[Places, Mask, Places]],
) -> Trellis:
    """Runs each word's lattice beside an automaton over labels, whose states begin as the parts' numbers.

    For arcs, `follow` gives their parts, whether they still agree with a form, and the next states.
    """
    first_arc, states = lattices.first_arc.astype(np.intp), len(lattices.position)
    tag, state = np.arange(len(words)), lattices.first_state[words].astype(np.intp)
    base = 0
    columns: list[Places] = []
    while len(state):
        source, arc = concatenated_ranges(first_arc[state], first_arc[state + 1])
        part, agrees, onward = follow(tag[source], lattices.label[arc], len(columns))
        following = lattices.target[arc].astype(np.intp)
        ends = first_arc[following + 1] == first_arc[following]
        kept = np.where(ends, agrees == among[part], agrees | ~among[part])
        going = kept & ~ends
        pairs = onward * states + following
        reached, numbers = np.unique(pairs[going], return_inverse=True)
        target = np.full(len(arc), -1)
        target[going] = base + len(state) + numbers
        columns.append(np.stack([base + source, target, lattices.kind[arc], part])[:, kept])
        base += len(state)
        tag, state = np.divmod(reached, states)
    return _trimmed(columns, len(words), base + 1)


def _tries(parts: Sequence[Part], width: int) -> tuple[Places, Places, int]:
    """The tries of all parts, numbered together.

    Returns their sorted transitions above the nodes that those lead to, the part of each node, and the first
    number for the nodes that stand for having left a trie.
    """
    steps: dict[int, int] = {}
    tag_part = list(range(len(parts)))
    for number, part in enumerate(parts):
        for form in part.forms:
            node = number
            for label in form:
                node = steps.setdefault(node * width + label, len(tag_part))
                if node == len(tag_part):
                    tag_part.append(number)
    table = np.array([*sorted(steps.items()), (np.iinfo(np.intp).max, 0)]).T.copy()
    return table, np.array([*tag_part, *range(len(parts))]), len(tag_part)


def _trimmed(columns: list[Places], parts: int, size: int) -> Trellis:
    """The trellis of these arcs, without dead ends."""
    alive = np.zeros(size, bool)
    alive[-1] = True
    for depth in reversed(range(len(columns))):
        columns[depth] = column = columns[depth][:, alive[columns[depth][1]]]
        alive[column[0]] = True
        column[1] %= size
    layers, done = [], 0
    for source, target, _, _ in columns:
        if len(source):
            starts = np.flatnonzero(np.r_[True, source[1:] != source[:-1]])
            layers.append(Layer(slice(done, done + len(source)), source[starts], starts, target.copy()))
        done += len(source)
    source, target, kind, part = np.ascontiguousarray(np.concatenate(columns, axis=1))
    return Trellis(parts, size, source, target, kind, part, tuple(layers))


def whole_violations(lattices: Lattices) -> tuple[Array, int]:
    """`whole_columns`, with one for each constraint. A directional one's is good only for comparing."""
    whole, scale = whole_columns(lattices)
    return by_constraint(lattices, whole) if lattices.widths else whole, scale


def whole_columns(lattices: Lattices) -> tuple[Array, int]:
    """The arcs' vectors as integers, so that ties are exact, and the power of ten that made them so."""
    for scale in (10**places for places in range(DECIMALS + 1)):
        scaled = lattices.vectors * scale
        if np.allclose(scaled, np.rint(scaled), rtol=0, atol=1e-7):
            break
    return np.rint(scaled).astype(np.int64), scale


def exact_product(left: Array, right: Array) -> Array:
    """A product of integers, with room left to add up a path of its entries."""
    bound = int(np.abs(left).max(initial=0)) * int(np.abs(right).max(initial=1)) * len(right)
    kind = np.int64 if bound < 2**55 and np.abs(right).max(initial=0) < 2**55 else object
    return left.astype(kind, copy=False) @ right.astype(kind, copy=False)
