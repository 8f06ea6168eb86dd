"""Plans how to get exp(-cost) for every arc of a word from exp(-weight), with few multiplications."""

from __future__ import annotations

from array import array
from itertools import chain

import numpy as np

from stressdsl.array_types import Indices
from stressdsl.lattice.lattices import Lattices

BITS = 20  # for each constraint, when a violation vector is packed into one integer
SEARCH_WIDTH = 128


class _Program:
    def __init__(self, constraints: int, parts: dict[int, int]):
        """`parts` is how other words' programs made their vectors, which saves most searches."""
        self._parts = parts
        self.slots = {0: 0} | {1 << BITS * constraint: constraint + 1 for constraint in range(constraints)}
        self.steps: list[tuple[int, int]] = []
        self._made: list[int] = []
        self._top_bits = sum(1 << BITS * (constraint + 1) - 1 for constraint in range(constraints))

    def slot(self, vector: int) -> int:
        if vector not in self.slots:
            part = self._parts.get(vector)
            if part is None or part not in self.slots:
                part = self._parts[vector] = self._part_of(vector)
            rest = vector - part
            self.steps.append(
                (self.slots.get(part) or self.slot(part), self.slots.get(rest) or self.slot(rest))
            )
            self.slots[vector] = len(self.slots)
            self._made.append(vector)
        return self.slots[vector]

    def in_rounds(self) -> list[int]:
        """Puts the steps that need not wait for each other side by side. Returns each slot's new number."""
        first = len(self.slots) - len(self.steps)
        rounds = [0] * first
        for one, other in self.steps:
            rounds.append(max(rounds[one], rounds[other]) + 1)
        order = sorted(range(len(rounds)), key=rounds.__getitem__)
        renumbered = sorted(range(len(rounds)), key=order.__getitem__)
        steps = (self.steps[slot - first] for slot in order[first:])
        self.steps = [(renumbered[one], renumbered[other]) for one, other in steps]
        return renumbered

    def _part_of(self, vector: int) -> int:
        # A subtraction that borrows leaves a count near 2^BITS, which no known vector has.
        recent = self._made[: -SEARCH_WIDTH - 1 : -1]
        for known in recent:
            if vector - known in self.slots:
                return known
        inside = [known for known in recent if not (vector - known) & self._top_bits and known < vector]
        if inside:
            return min(inside, key=lambda known: (vector - known).bit_count())
        lowest = ((vector & -vector).bit_length() - 1) // BITS
        highest = (vector.bit_length() - 1) // BITS
        if lowest == highest:
            return (vector >> BITS * lowest) // 2 << BITS * lowest
        return vector & (1 << BITS * ((lowest + highest + 1) // 2)) - 1


def plan_products(lattices: Lattices) -> tuple[Indices, Indices, Indices, bool]:
    """The fields `program`, `steps`, `slot` and `whole` of a `PackedLattices`."""
    program = np.zeros((lattices.word_count, 2), np.uint32)
    slot = np.zeros(len(lattices.kind), np.uint32)
    vectors = lattices.vectors
    if np.any(vectors % 1) or np.any(vectors >= 1 << BITS - 1):
        firsts = lattices.first_arc[lattices.first_state]  # each arc of a word has a slot of its own
        slot[:] = 1 + lattices.constraint_count + np.arange(len(slot)) - firsts[:-1].repeat(np.diff(firsts))
        return program, np.zeros((0, 2), np.uint32), slot, False
    packed = [
        sum(int(count) << BITS * place for place, count in enumerate(row) if count)
        for row in vectors.tolist()
    ]
    sizes = vectors.sum(axis=1)
    steps = array("I")  # in pairs
    parts: dict[int, int] = {}
    planned: dict[bytes, tuple[tuple[int, int], np.ndarray]] = {}
    for word in range(lattices.word_count):
        arcs = lattices.arcs_of(word)
        kinds, which = np.unique(lattices.kind[arcs.start : arcs.stop], return_inverse=True)
        if kinds.tobytes() not in planned:
            plan = _Program(lattices.constraint_count, parts)
            for kind in kinds[np.argsort(sizes[kinds], kind="stable")].tolist():
                plan.slot(packed[kind])
            renumbered = plan.in_rounds()
            slots = np.array([renumbered[plan.slots[packed[kind]]] for kind in kinds.tolist()])
            planned[kinds.tobytes()] = (len(steps) // 2, len(steps) // 2 + len(plan.steps)), slots
            steps.extend(chain.from_iterable(plan.steps))
        program[word], slots = planned[kinds.tobytes()]
        slot[arcs.start : arcs.stop] = slots[which]
    return program, np.array(steps, np.uint32).reshape(-1, 2), slot, True
