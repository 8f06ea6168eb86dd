"""Building the lattices of many words at once, from their ends, with equal states merged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stressdsl.array_types import Floats, Places
from stressdsl.lattice.lattices import Lattices, concatenated_ranges
from stressdsl.lattice.numbering import Hashes, combined, first_seen, firsts_of, row_hashes, run_hashes

Move = tuple[int, int, int, int]  # label, symbol, violation vector, state in the next layer
DEAD = -1  # in place of a node from which no path ends, or of the final vector of such a state
END = 0  # the node at which every path ends


class Moves(NamedTuple):
    """One layer of an automaton: what can be done from each state, on reading each letter."""

    states: int
    first: Places  # by letter and then state, and one past the last
    table: Places  # a row for each `Move`

    @classmethod
    def of(cls, by_letter: Sequence[Sequence[Sequence[Move]]]) -> Moves:
        lists = [moves for by_state in by_letter for moves in by_state]
        table = np.array([move for moves in lists for move in moves], np.intp).reshape(-1, 4)
        return cls(len(by_letter[0]), firsts_of(np.array(list(map(len, lists)))), table)


class TooLarge(Exception):
    """The lattices would have too many `arcs`, or too many `counts` of violations."""


class _Ahead(NamedTuple):
    """What follows a layer, for each distinct ending of a word and each state."""

    ending: Places  # by word
    node: Places  # by ending and state
    common: Places  # likewise: the row of `vectors` that all its paths share
    vectors: Floats


class LatticeBuilder:
    """Merges the nodes whose paths differ only by a constant vector. Words that end alike share the work.

    Nodes and vectors are compared by their 64-bit hashes. Vectors are numbered in the order in which a
    word-by-word construction meets them, since the draws of a seed depend on that numbering.
    """

    def __init__(self, vectors: Floats, most_arcs: float, most_counts: float, *, are_met_first: bool):
        """`vectors` are those that moves name. They are met before any word, or else with their words."""
        self._vectors, self._most_arcs, self._most_counts = vectors, most_arcs, most_counts
        self._arcs = [np.zeros((4, 0), np.uint32)]  # label, symbol, kept vector, target node
        self._degrees = [np.zeros(1, np.intp)]
        self._kept, self._kept_hashes = [vectors[:0]], [row_hashes(vectors[:0])]
        first = vectors if are_met_first else vectors[:1]
        self._met = [(row_hashes(first), np.arange(len(first)) - len(first))]  # hashes, and when
        self._starts: list[Places] = []
        self._offsets: list[Floats] = []
        self._words = self._arcs_tried = self._node_count = self._kept_count = 0

    def add(self, layers: Sequence[Moves], endings: Sequence[int], words: Places) -> Places:
        """Takes words of one length, each a row of letters. Returns the places of those with no path.

        `endings` has the final vector of each last state.
        """
        last = np.array([endings], np.intp)
        ahead = _Ahead(np.zeros(len(words), np.intp), np.where(last == DEAD, DEAD, END), last, self._vectors)
        for step, place in enumerate(reversed(range(len(layers)))):
            ahead = self._layer(layers[place], words[:, place], ahead, step)
        starts = ahead.node[ahead.ending, 0]
        if (starts != DEAD).all():
            self._starts.append(starts)
            self._offsets.append(ahead.vectors[ahead.common[ahead.ending, 0]])
        self._words += len(words)
        return np.flatnonzero(starts == DEAD)

    def _layer(self, moves: Moves, letters: Places, ahead: _Ahead, step: int) -> _Ahead:
        """An entry is one state, before one distinct ending."""
        first_words, ending = first_seen(ahead.ending * (letters.max() + 1) + letters)
        cells = (letters[first_words, None] * moves.states + np.arange(moves.states)).ravel()
        self._arcs_tried += int((moves.first[cells + 1] - moves.first[cells]).sum())
        if self._arcs_tried > self._most_arcs:
            raise TooLarge("arcs")
        entry, move = concatenated_ranges(moves.first[cells], moves.first[cells + 1])
        word = first_words[entry // moves.states]
        onward = ahead.ending[word] * ahead.node.shape[1] + moves.table[move, 3]
        is_alive = ahead.node.ravel()[onward] != DEAD
        entry, move, word, onward = entry[is_alive], move[is_alive], word[is_alive], onward[is_alive]
        label, symbol, own, _ = moves.table[move].T
        degrees = np.bincount(entry, minlength=len(cells))
        alive = np.flatnonzero(degrees)
        first_arc = firsts_of(degrees[alive])

        # An entry meets the sum along each arc, then what those have in common, then what is left of each.
        when = (((self._words + word) * 64 + step) << 32) + np.arange(len(entry))
        when += np.repeat(first_arc[:-1] + np.arange(len(alive)), degrees[alive])
        later = ahead.common.ravel()[onward]
        firsts, sum_of = first_seen(own * len(ahead.vectors) + later)
        self._check_counts(len(firsts))
        sums = self._vectors[own[firsts]] + ahead.vectors[later[firsts]]
        sum_hashes = self._meet(sums, when[firsts])

        # Entries with the same sums are split alike, so one of each group is worked out.
        leaders, group_of = first_seen(run_hashes(sum_hashes[sum_of], first_arc))
        sizes = np.diff(first_arc)[leaders]
        group, arcs = concatenated_ranges(first_arc[leaders], first_arc[leaders + 1])
        self._check_counts(len(arcs))
        rests, first_rest = sums[sum_of[arcs]], firsts_of(sizes)
        commons = np.minimum.reduceat(rests, first_rest[:-1]) if len(arcs) else rests
        rests -= commons[group]
        self._meet(commons, when[first_arc[leaders]] + sizes)
        kept = self._keep(rests, self._meet(rests, when[arcs] + sizes[group] + 1))
        shift = np.repeat(first_rest[group_of] - first_arc[:-1], degrees[alive])
        columns = label, symbol, kept[np.arange(len(entry)) + shift], ahead.node.ravel()[onward]

        node, common = np.full(len(cells), DEAD), np.zeros(len(cells), np.intp)
        node[alive], common[alive] = self._nodes(columns, first_arc), group_of
        return _Ahead(ending, node.reshape(-1, moves.states), common.reshape(-1, moves.states), commons)

    def _check_counts(self, more: int) -> None:
        if (self._kept_count + more) * self._vectors.shape[1] > self._most_counts:
            raise TooLarge("counts")

    def _meet(self, vectors: Floats, when: Places) -> Hashes:
        hashes = row_hashes(vectors)
        self._met.append((hashes, when))
        return hashes

    def _keep(self, vectors: Floats, hashes: Hashes) -> Places:
        """Each one's row among those that are kept for the arcs."""
        firsts, numbers = first_seen(hashes)
        self._kept.append(vectors[firsts])
        self._kept_hashes.append(hashes[firsts])
        self._kept_count += len(firsts)
        return numbers + self._kept_count - len(firsts)

    def _nodes(self, columns: tuple[Places, ...], first_arc: Places) -> Places:
        """The node for each run of these arcs."""
        firsts, numbers = first_seen(run_hashes(combined(*columns), first_arc))
        _, arcs = concatenated_ranges(first_arc[firsts], first_arc[firsts + 1])
        self._arcs.append(np.array([column[arcs] for column in columns], np.uint32))
        self._degrees.append(np.diff(first_arc)[firsts])
        self._node_count += len(firsts)
        return numbers + self._node_count - len(firsts) + 1

    def finish(self, words: Places) -> Lattices:
        """The lattices of these words, which are given by their places among all that were added."""
        label, symbol, kept, target = np.concatenate(self._arcs, axis=1)
        first_arc = firsts_of(np.concatenate(self._degrees))
        starts = np.concatenate(self._starts)[words]
        distinct, lattice_of = first_seen(starts)
        lattice, position, node, following = self._states(starts[distinct], lattice_of, first_arc, target)
        _, arcs = concatenated_ranges(first_arc[node], first_arc[node + 1])
        vectors, kinds = self._numbered(kept[arcs])
        lattices = Lattices(
            first_state=firsts_of(np.bincount(lattice)).astype(np.uint32),
            first_arc=firsts_of(np.diff(first_arc)[node]).astype(np.uint32),
            position=position.astype(np.uint32),
            target=following.astype(np.uint32),
            label=label[arcs],
            symbol=symbol[arcs],
            kind=kinds.astype(np.uint32),
            vectors=vectors,
            offsets=np.concatenate(self._offsets)[words],
        )
        return lattices if len(distinct) == len(words) else lattices.copies(lattice_of, lattices.offsets)

    def _states(
        self, starts: Places, lattice_of: Places, first_arc: Places, target: Places
    ) -> tuple[Places, Places, Places, Places]:
        """For each state, its lattice, its position and its node; and for each arc, the state it leads to."""
        lattice, node, copies = np.arange(len(starts)), starts, np.bincount(lattice_of)
        layers, following, states, arcs_in_all = [], [], 0, 0
        while len(node):  # breadth first, which is path order since a word's paths have one length
            layers.append((lattice, node))
            states += len(node)
            arcs_in_all += int(copies[lattice] @ (first_arc[node + 1] - first_arc[node]))
            if arcs_in_all > self._most_arcs:
                raise TooLarge("arcs")
            source, arcs = concatenated_ranges(first_arc[node], first_arc[node + 1])
            firsts, numbers = first_seen(lattice[source] * len(first_arc) + target[arcs])
            following.append(numbers + states)
            lattice, node = lattice[source[firsts]], target[arcs[firsts]].astype(np.intp)
        lattice, node = (np.concatenate(column) for column in zip(*layers, strict=True))
        position = np.repeat(np.arange(len(layers)), [len(nodes) for _, nodes in layers])
        order = np.argsort(lattice, kind="stable")
        place = np.empty(len(order), np.intp)
        place[order] = np.arange(len(order))
        own_first = firsts_of(np.diff(first_arc)[node])
        _, arcs = concatenated_ranges(own_first[order], own_first[order + 1])
        return lattice[order], position[order], node[order], place[np.concatenate(following)[arcs]]

    def _numbered(self, kept: Places) -> tuple[Floats, Places]:
        """The distinct vectors of these arcs, and the number of each arc's."""
        is_used = np.zeros(self._kept_count, bool)
        is_used[kept] = True
        used = np.flatnonzero(is_used)
        hashes, firsts, distinct = np.unique(
            np.concatenate(self._kept_hashes)[used], return_index=True, return_inverse=True
        )
        met, when = (np.concatenate(column) for column in zip(*self._met, strict=True))
        places = np.searchsorted(hashes, met).clip(max=len(hashes) - 1)
        is_same = hashes[places] == met
        first_met = np.full(len(hashes), np.iinfo(np.intp).max)
        np.minimum.at(first_met, places[is_same], when[is_same])
        order = np.argsort(first_met)
        numbers = np.zeros(self._kept_count, np.intp)
        numbers[used] = np.argsort(order)[distinct]
        return np.concatenate(self._kept)[used[firsts[order]]], numbers[kept]
