"""Building lattices from their ends, with equal states merged."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from operator import add, sub

import numpy as np

from stressdsl.lattice.lattices import Lattices

Arc = tuple[int, int, int, int]  # label, symbol, violation vector, target node
NodeEntry = tuple[int, int]  # a node, and the vector that all paths from it have in common


class LatticeBuilder:
    """Builds lattices from their ends, merging nodes whose paths differ only by a constant vector."""

    def __init__(self, constraint_count: int):
        self._vectors: list[tuple[float, ...]] = []
        self._vector_numbers: dict[tuple[float, ...], int] = {}
        self._sum, self._split = cache(self._sum_of), cache(self._split_of)
        self._nodes: list[tuple[Arc, ...]] = [()]
        self._node_numbers: dict[tuple[Arc, ...], int] = {}
        self.end: NodeEntry = (0, self.vector((0,) * constraint_count))

    @property
    def counts_worked_out(self) -> int:
        """A measure of the time and memory spent."""
        known = self._sum.cache_info().currsize + self._split.cache_info().currsize
        return (known + len(self._vectors)) * len(self._vectors[0])

    def vector(self, violations: tuple[float, ...]) -> int:
        number = self._vector_numbers.setdefault(violations, len(self._vectors))
        if number == len(self._vectors):
            self._vectors.append(violations)
        return number

    def node(self, moves: Iterable[tuple[int, int, int, NodeEntry | None]]) -> NodeEntry | None:
        """The node with these (label, symbol, vector, where to) moves; None if all are dead ends."""
        alive = [(label, symbol, self._sum(own, to[1]), to[0]) for label, symbol, own, to in moves if to]
        if not alive:
            return None
        labels, symbols, vectors, targets = zip(*alive, strict=True)
        common, rests = self._split(vectors)
        arcs = tuple(zip(labels, symbols, rests, targets, strict=True))
        number = self._node_numbers.setdefault(arcs, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(arcs)
        return number, common

    def _sum_of(self, first: int, second: int) -> int:
        return self.vector(tuple(map(add, self._vectors[first], self._vectors[second])))

    def _split_of(self, numbers: tuple[int, ...]) -> tuple[int, list[int]]:
        """What these vectors have in common, and what is left of each."""
        vectors = [self._vectors[number] for number in numbers]
        common = tuple(map(min, zip(*vectors, strict=True)))
        return self.vector(common), [self.vector(tuple(map(sub, vector, common))) for vector in vectors]

    def finish(self, starts: Sequence[NodeEntry]) -> Lattices:
        first_state, first_arc, position = array("I", [0]), array("I", [0]), array("I")
        columns = array("I")
        for start, _ in starts:
            states = {start: len(position)}
            position.append(0)
            order = [start]
            for node in order:  # breadth first, which is path order since all paths have one length
                for label, symbol, vector, target in self._nodes[node]:
                    if target not in states:
                        states[target] = len(position)
                        position.append(position[states[node]] + 1)
                        order.append(target)
                    columns.extend((label, symbol, vector, states[target]))
                first_arc.append(len(columns) // 4)
            first_state.append(len(position))
        labels, symbols, vectors, targets = np.array(columns, np.uint32).reshape(-1, 4).T.copy()
        used, kinds = np.unique(vectors, return_inverse=True)
        table = np.array(self._vectors, dtype=np.float64).reshape(len(self._vectors), -1)
        return Lattices(
            first_state=np.array(first_state, np.uint32),
            first_arc=np.array(first_arc, np.uint32),
            position=np.array(position, np.uint32),
            target=targets,
            label=labels,
            symbol=symbols,
            kind=kinds.astype(np.uint32),
            vectors=table[used],
            offsets=table[[common for _, common in starts]],
        )
