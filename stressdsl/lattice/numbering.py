"""Numbering the distinct values of large arrays."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from stressdsl.array_types import Array, Floats, Places

Hashes = NDArray[np.uint64]


def first_seen(keys: Array) -> tuple[Places, Places]:
    """Numbers the distinct keys in the order in which they first occur.

    Returns where each first occurs, and the number of every key.
    """
    if not len(keys):
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    order = np.argsort(keys)
    in_order = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = in_order[1:] != in_order[:-1]
    firsts = np.minimum.reduceat(order, np.flatnonzero(is_new))
    by_first = np.argsort(firsts)
    renumbered, numbers = np.empty(len(firsts), np.intp), np.empty(len(keys), np.intp)
    renumbered[by_first] = np.arange(len(firsts))
    numbers[order] = renumbered[np.cumsum(is_new) - 1]
    return firsts[by_first], numbers


def scrambled(numbers: Array) -> Hashes:
    """A 64-bit hash of each whole number."""
    hashes = numbers.astype(np.uint64)
    for multiplier in (0xD6E8FEB86659FD93, 0xCA5A826395121157):
        hashes ^= hashes >> np.uint64(31)
        hashes ^= np.uint64(multiplier >> 3)
        hashes *= np.uint64(multiplier)
    hashes ^= hashes >> np.uint64(29)
    return hashes


def combined(first: Array, *others: Array) -> Hashes:
    """One hash for each place in these arrays of whole numbers."""
    hashes = scrambled(first)
    for other in others:
        hashes = scrambled(hashes + other.astype(np.uint64))
    return hashes


def row_hashes(rows: Floats) -> Hashes:
    """A hash of each row of numbers."""
    bits = (rows + 0.0).view(np.uint64)  # adding 0 turns -0 into 0
    return scrambled(bits + scrambled(np.arange(rows.shape[1]))).sum(axis=1, dtype=np.uint64)


def run_hashes(values: Array, firsts: Places) -> Hashes:
    """A hash of each run of values, in their order. `firsts` has where each begins, and one past the last."""
    places = np.arange(len(values)) - np.repeat(firsts[:-1], np.diff(firsts))
    totals = np.concatenate([np.zeros(1, np.uint64), np.cumsum(combined(values, places))])
    return totals[firsts[1:]] - totals[firsts[:-1]]


def firsts_of(sizes: Array) -> Places:
    """Where each of these runs begins when they are laid end to end, and one past the last."""
    firsts = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=firsts[1:])
    return firsts
