"""Many subsets of a pool at once. A subset is a column of 64-bit words, with a bit for each constraint."""

from __future__ import annotations

from collections.abc import Sequence
from math import comb

import numpy as np

from stressdsl.analysis.proofs.prover import Proof
from stressdsl.array_types import Array, Mask

WORD = 64


def _words(subset: int, count: int) -> Array:
    return np.frombuffer(subset.to_bytes(count * WORD // 8, "little"), "<u8")


def block_of(subsets: Sequence[int], pool: int) -> Array:
    count = pool // WORD + 1
    return np.array([_words(subset, count) for subset in subsets], np.uint64).reshape(-1, count).T.copy()


def subset_at(block: Array, place: int) -> int:
    return int.from_bytes(block[:, place].astype("<u8").tobytes(), "little")


def every_choice(base: int, free: Sequence[int], size: int, pool: int) -> Array:
    """Each subset that has the `base` and so many of the `free` constraints."""
    if 2 * size > len(free):  # choosing those to leave out keeps every step smaller than the result
        base, size = base | sum(1 << one for one in free), len(free) - size
    block, members = block_of([base], pool), block_of([1 << one for one in free], pool)
    for chosen in range(size):
        # Subsets are in order of their last member, so those that end before a given one come first.
        parts = (block[:, : comb(last, chosen)] ^ members[:, last, None] for last in range(chosen, len(free)))
        block = np.concatenate(list(parts), axis=1)
    return block


def settled_by(proof: Proof, block: Array) -> Mask:
    settled = np.ones(block.shape[1], bool)
    for number, words in enumerate(block):
        present, absent = (side >> WORD * number & (1 << WORD) - 1 for side in proof[1:])
        if present | absent:
            settled &= words & np.uint64(present | absent) == np.uint64(present)
    return settled
