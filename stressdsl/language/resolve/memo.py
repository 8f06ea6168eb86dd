"""What the runs of a sweep, or the states of a session, have in common, so that it is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
Value = TypeVar("Value", bound=Hashable)


class Memo:
    """Resolved values, each under a key that holds everything it depends on. Nothing in it is ever changed.

    A memo that follows an `earlier` one keeps only what is asked for again, so a session's does not grow.
    """

    def __init__(self, earlier: Memo | None = None):
        self._earlier = earlier._kept if earlier else {}
        self._kept: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value under the key, which is made if there is none."""
        if key not in self._kept:
            self._kept[key] = self._earlier[key] if key in self._earlier else make()
        return self._kept[key]

    def shared(self, value: Value) -> Value:
        """An equal value from before if there is one, with whatever has been worked out for it."""
        return self.get(("equal to", value), lambda: value)
