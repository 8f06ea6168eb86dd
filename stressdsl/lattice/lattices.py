"""Lattices: for each word, a graph whose paths are its candidates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from stressdsl.array_types import Array, Floats, Indices, Places
from stressdsl.lattice.numbering import first_seen, firsts_of, row_hashes

ROWS_AT_ONCE = 4_000  # which keeps the arrays in the processor's cache
Labels = tuple[int, ...]  # an overt form: one label for each step of a path


@dataclass(frozen=True, eq=False)
class Lattices:
    """The lattices of all words, laid end to end.

    A word's states are consecutive and in path order: its first is the start and its last the end. A
    state's arcs are consecutive too, and every arc lies on a path. A path's violations are its word's
    `offsets` row plus the `vectors[kind]` of its arcs, which are never negative.
    """

    first_state: Indices  # by word, and one past the last
    first_arc: Indices  # by state, and one past the last
    position: Indices  # by state: the steps taken to get there
    target: Indices
    label: Indices  # what is overt in an arc
    symbol: Indices  # all that an arc stands for, hidden structure included
    kind: Indices
    vectors: Floats
    offsets: Floats
    # By constraint, how many columns it has. Empty unless one is directional, and so has several.
    widths: tuple[int, ...] = ()

    @property
    def word_count(self) -> int:
        return len(self.first_state) - 1

    @property
    def constraint_count(self) -> int:
        """Each column of a directional constraint counts as one."""
        return self.vectors.shape[1]

    @cached_property
    def columns(self) -> list[range]:
        """By constraint, its columns of `vectors` and `offsets`."""
        firsts = accumulate(self.widths or [1] * self.constraint_count, initial=0)
        return [range(*ends) for ends in pairwise(firsts)]

    def totals(self, violations: Floats) -> Floats:
        """Violations by column, added up by constraint."""
        if not self.widths:
            return violations
        return np.add.reduceat(violations, [own.start for own in self.columns], axis=-1)

    def with_constraints(self, kept: Sequence[int]) -> Lattices:
        """The same paths, with the violations of only these constraints."""
        columns = [column for constraint in kept for column in self.columns[constraint]]
        widths = tuple(len(self.columns[constraint]) for constraint in kept)
        return replace(
            self,
            vectors=self.vectors[:, columns],
            offsets=self.offsets[:, columns],
            widths=widths if len(columns) > len(kept) else (),
        )

    @cached_property
    def source(self) -> Indices:
        return np.repeat(np.arange(len(self.position), dtype=np.uint32), np.diff(self.first_arc))

    @cached_property
    def lengths(self) -> Indices:
        return self.position[self.first_state[1:] - 1]

    def start(self, word: int) -> int:
        return int(self.first_state[word])

    def end(self, word: int) -> int:
        return int(self.first_state[word + 1]) - 1

    def arcs_from(self, state: int) -> range:
        return range(self.first_arc[state], self.first_arc[state + 1])

    def arcs_of(self, word: int) -> range:
        return range(self.first_arc[self.start(word)], self.first_arc[self.end(word)])

    def violations(self, word: int, path: Sequence[int]) -> Floats:
        return self.offsets[word] + self.vectors[self.kind[list(path)]].sum(axis=0)

    def labels(self, path: Sequence[int]) -> Labels:
        return tuple(self.label[list(path)].tolist())

    @cached_property
    def layers(self) -> list[NDArray[np.intp]]:
        """The arcs of all words, grouped by the position they leave from."""
        positions = self.position[self.source].astype(np.uint8)  # numpy sorts bytes in linear time
        order = np.argsort(positions, kind="stable")
        return np.split(order, np.cumsum(np.bincount(positions))[:-1])

    @cached_property
    def candidate_counts(self) -> list[int]:
        return self._path_counts(object).tolist()  # long words outgrow 64 bits

    @cached_property
    def rough_candidate_counts(self) -> Floats:
        """Exact up to 2^53, and far quicker."""
        return self._path_counts(np.float64)

    def _path_counts(self, kind: type) -> Array:
        paths: Array = np.zeros(len(self.position), dtype=kind)
        paths[self.first_state[1:] - 1] = 1
        for arcs in reversed(self.layers):
            np.add.at(paths, self.source[arcs], paths[self.target[arcs]])
        return paths[self.first_state[:-1]]

    def copies(self, words: Places, offsets: Floats) -> Lattices:
        """These words' lattices, in this order and with these offsets."""
        first_state, first_arc = self.first_state.astype(np.intp), self.first_arc.astype(np.intp)
        starts = firsts_of(np.diff(first_state)[words])
        _, states = concatenated_ranges(first_state[words], first_state[words + 1])
        word, arcs = concatenated_ranges(first_arc[first_state[words]], first_arc[first_state[words + 1]])
        return Lattices(
            first_state=starts.astype(np.uint32),
            first_arc=firsts_of(np.diff(first_arc)[states]).astype(np.uint32),
            position=self.position[states],
            target=(self.target[arcs] + (starts[:-1] - first_state[words])[word]).astype(np.uint32),
            label=self.label[arcs],
            symbol=self.symbol[arcs],
            kind=self.kind[arcs],
            vectors=self.vectors,
            offsets=offsets,
        )

    def only(self, words: Places) -> Lattices:
        """These words' lattices, with only the vectors that they use."""
        copied = self.copies(words, self.offsets[words])
        used, kind = np.unique(copied.kind, return_inverse=True)
        return replace(copied, kind=kind.astype(np.uint32), vectors=self.vectors[used])

    def scaled(self, factors: Floats, sums: Floats) -> Lattices:
        """With each word's violations multiplied by its row of `factors`, none of which is negative.

        The matrix `sums` then adds the columns up into new ones.
        """
        firsts, factors_of = first_seen(row_hashes(factors))
        first_arcs: Places = self.first_arc[self.first_state].astype(np.intp)
        row = np.repeat(factors_of, np.diff(first_arcs))
        # An arc that violates no column whose factor varies is the same in every word.
        varies = np.asarray(self.vectors[:, (factors != factors[0]).any(axis=0)].any(axis=1))
        row[~varies[self.kind]] = 0
        pairs, kind = first_seen(row * len(self.vectors) + self.kind)
        vectors = np.empty((len(pairs), sums.shape[1]))
        for start in range(0, len(pairs), ROWS_AT_ONCE):
            arcs = pairs[start : start + ROWS_AT_ONCE]
            vectors[start : start + len(arcs)] = (
                self.vectors[self.kind[arcs]] * factors[firsts[row[arcs]]]
            ) @ sums
        offsets = (self.offsets * factors) @ sums
        return replace(self, kind=kind.astype(np.uint32), vectors=vectors, offsets=offsets)

    def with_distinct_vectors(self) -> Lattices:
        vectors, numbers = np.unique(self.vectors, axis=0, return_inverse=True)
        return replace(self, kind=numbers.ravel()[self.kind].astype(np.uint32), vectors=vectors)

    def most_violations(self) -> Floats:
        """By word and constraint, the most that any path adds to the word's offset."""
        most = np.zeros((self.word_count, self.constraint_count))
        layers = [(self.source[arcs], self.kind[arcs], self.target[arcs]) for arcs in reversed(self.layers)]
        for constraint, column in enumerate(self.vectors.T):
            ahead = np.zeros(len(self.position))
            for source, kind, target in layers:
                np.maximum.at(ahead, source, column[kind] + ahead[target])
            most[:, constraint] = ahead[self.first_state[:-1]]
        return most


def concatenated_ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For these ranges laid end to end: which range each member is in, and the members."""
    counts = (ends - starts).astype(np.int64)
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, starts[owner] + np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
