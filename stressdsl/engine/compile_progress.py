"""Tells the user how far numba is, when a kernel has to be compiled rather than read from the cache."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event
from numba.core.dispatcher import Dispatcher

from stressdsl.progress import Progress, Task

NOTICE = "Compiling the parts of the learner that this needs. That takes a little while, once for each part."
OWN_SHARE = 0.5  # optimising a kernel takes about this much of the time that its callees took


def _still_to_compile(kernel: Dispatcher) -> set[Dispatcher]:
    """The functions that it calls, directly or not, which have no code yet."""
    found: set[Dispatcher] = set()
    waiting = [kernel]
    while waiting:
        function = waiting.pop().py_func
        for named in map(function.__globals__.get, function.__code__.co_names):
            if isinstance(named, Dispatcher) and not named.overloads and named not in found:
                found.add(named)
                waiting.append(named)
    return found


class _Listener(event.Listener):
    """Numba compiles one kernel at a time, and each callee while it is at work on the caller."""

    def __init__(self, progress: Progress):
        self._progress, self._parts, self._task = progress, 0, Task(None, "")
        self._kernel: Dispatcher | None = None
        self._callees: set[Dispatcher] = set()
        self._own = 0.0

    def on_start(self, started: event.Event) -> None:
        function = started.data["dispatcher"]
        if self._kernel is not None or not function.py_func.__module__.startswith("stressdsl"):
            return
        if not self._parts:
            self._progress(NOTICE, 0, 0)
        self._kernel, self._callees, self._parts = function, _still_to_compile(function), self._parts + 1
        self._own = 1 + OWN_SHARE * len(self._callees)
        self._task = Task(self._progress, f"Compiling, part {self._parts}", len(self._callees) + self._own)
        self._task.advance(0)

    def on_end(self, ended: event.Event) -> None:
        function = ended.data["dispatcher"]
        if function is self._kernel:
            self._task.advance(len(self._callees) + self._own)
            self._kernel, self._callees = None, set()
        elif function in self._callees:
            self._callees.remove(function)
            self._task.advance()


@contextmanager
def showing_compilation(progress: Progress | None) -> Iterator[None]:
    """Within this, `progress` gets one notice if anything is compiled, and then a task for each kernel."""
    with event.install_listener("numba:compile", _Listener(progress or (lambda *_: None))):
        yield
