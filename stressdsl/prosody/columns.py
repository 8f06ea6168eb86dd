"""A long list with few distinct values, as a lexicon's columns are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from stressdsl.array_types import Array, Places
from stressdsl.lattice.numbering import first_seen

T = TypeVar("T")
U = TypeVar("U")


class Column(Sequence[T]):
    """Holds each distinct value once, so that work is done for each value and not for each place."""

    def __init__(self, values: Sequence[T], numbers: Places):
        self.values, self.numbers = values, numbers

    @staticmethod
    def of(listed: Iterable[U]) -> Column[U]:
        every = listed if isinstance(listed, list) else list(listed)
        numbers = {value: number for number, value in enumerate(dict.fromkeys(every))}
        return Column(list(numbers), np.fromiter(map(numbers.__getitem__, every), np.intp, len(every)))

    @staticmethod
    def by_identity(listed: Sequence[U]) -> Column[U]:
        """Quicker than `of` where equal values are mostly one object, and slow to compare."""
        firsts, numbers = first_seen(np.fromiter(map(id, listed), np.intp, len(listed)))
        return Column.of(listed[first] for first in firsts.tolist()).at(numbers)

    @staticmethod
    def all_of(value: U, length: int) -> Column[U]:
        return Column([value], np.zeros(length, np.intp))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, place: Any) -> Any:
        return list(self.at(place)) if isinstance(place, slice) else self.values[self.numbers[place]]

    def __iter__(self) -> Iterator[T]:
        return map(self.values.__getitem__, self.numbers.tolist())

    def at(self, places: Array | slice) -> Column[T]:
        """It keeps all the values, though some may no longer occur."""
        return Column(self.values, self.numbers[places])

    def only(self, places: Array) -> Column[T]:
        """Like `at`, with just the values that still occur."""
        numbers = self.numbers[places]
        occurs = np.bincount(numbers, minlength=len(self.values)) > 0
        return Column(list(compress(self.values, occurs.tolist())), (np.cumsum(occurs) - 1)[numbers])

    def map(self, function: Callable[[T], U]) -> Column[U]:
        return Column.of(map(function, self.values)).at(self.numbers)

    def array(self, function: Callable[[T], float]) -> Array:
        """A number or a truth value for each place."""
        return np.array(list(map(function, self.values)))[self.numbers]
