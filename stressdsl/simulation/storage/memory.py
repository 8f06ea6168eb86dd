"""Finished batches kept in memory, for runs that turn out to have the same learners."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stressdsl.engine.batches import Rows

MOST_BYTES = 150_000_000


class BatchMemory:
    """A `Store` of bounded size. It keeps the first batches, since a run that repeats begins with those."""

    def __init__(self, most_bytes: int = MOST_BYTES):
        self._rows: dict[str, Rows] = {}
        self._room, self._lock = most_bytes, threading.Lock()

    def load(self, name: str) -> Rows | None:
        return self._rows.get(name)

    def save(self, name: str, rows: Rows) -> None:
        size = sum(column.nbytes for column in rows.values())
        with self._lock:
            if size <= self._room and name not in self._rows:
                self._rows[name], self._room = rows, self._room - size
