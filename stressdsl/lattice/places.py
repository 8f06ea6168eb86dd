"""Turning a directional constraint's columns into whole numbers that order candidates as they do."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from stressdsl.array_types import Array
from stressdsl.lattice.lattices import Lattices

LARGEST_SUM = 2**54  # of a path, for which 64 bits leave the solver room


def _digits(lattices: Lattices, whole: Array) -> tuple[Array, list[int]]:
    """The violations with each place in its lowest terms, and by column one more than any path has."""
    is_a_place = np.repeat(np.array(lattices.widths) > 1, lattices.widths)
    whole = whole // np.where(is_a_place, np.maximum(np.gcd.reduce(whole, axis=0), 1), 1)
    most = replace(lattices, vectors=whole.astype(float)).most_violations().max(axis=0)
    return whole, [int(count) + 1 for count in most]


def _as_numbers(digits: Array, bases: list[int], groups: list[range]) -> Array:
    """One number for each group of columns, in which a column is worth more than all later ones."""
    worths = np.zeros((len(bases), len(groups)), object)
    for number, columns in enumerate(groups):
        for column in columns:
            worths[column, number] = math.prod(bases[column + 1 : columns.stop])
    largest = max(math.prod(bases[columns.start : columns.stop]) for columns in groups)
    kind = np.int64 if largest < LARGEST_SUM else object
    return digits.astype(kind) @ worths.astype(kind)


def by_constraint(lattices: Lattices, whole: Array) -> Array:
    """From whole violations by kind and column, one number by kind and constraint, however large."""
    return _as_numbers(*_digits(lattices, whole), lattices.columns)


def in_small_numbers(lattices: Lattices, whole: Array, largest: int) -> Lattices:
    """With each directional constraint in as few columns as keep a path's violations within `largest`."""
    digits, bases = _digits(lattices, whole)
    groups, widths = [], []
    for columns in lattices.columns:
        own = [range(columns.start, columns.start + 1)]
        for column in columns[1:]:
            if math.prod(bases[own[-1].start : column + 1]) <= largest:
                own[-1] = range(own[-1].start, column + 1)
            else:
                own.append(range(column, column + 1))
        groups += own
        widths.append(len(own))
    vectors = _as_numbers(digits, bases, groups).astype(float)
    return replace(
        lattices, vectors=vectors, offsets=np.zeros((lattices.word_count, len(groups))), widths=tuple(widths)
    )
