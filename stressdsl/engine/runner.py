"""Runs batches on an executor, and hands their rows back in order."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Protocol

from stressdsl.engine.batches import Batch, Rows, run_batch
from stressdsl.stopping import check_stop

POLL_SECONDS = 0.1


class Store(Protocol):
    """Somewhere that finished batches outlive the process."""

    def load(self, name: str) -> Rows | None: ...

    def save(self, name: str, rows: Rows) -> None: ...


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Runner:
    """Runs batches on an executor, taking from the store those that are already done."""

    executor: Executor
    workers: int
    store: Store | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    def rows(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, Rows]]:
        """Only a few batches are in hand at once, so memory does not grow with their number."""
        waiting = iter(batches)
        queue: deque[tuple[Batch, Future[Rows]]] = deque()
        unsaved: dict[Future[Rows], Batch] = {}
        try:
            while True:
                while len(queue) < 4 * self.workers and (batch := next(waiting, None)):
                    queue.append((batch, self._submit(batch, unsaved)))
                if not queue:
                    return
                check_stop()
                for future in wait(
                    unsaved, POLL_SECONDS if queue[0][1] in unsaved else 0, FIRST_COMPLETED
                ).done:
                    finished, rows = unsaved.pop(future), future.result()
                    if self.store:
                        self.store.save(finished.name, rows)
                if queue[0][1] not in unsaved:
                    batch, future = queue.popleft()
                    yield batch, future.result()
        finally:
            for future in unsaved:
                future.cancel()

    def _submit(self, batch: Batch, unsaved: dict[Future[Rows], Batch]) -> Future[Rows]:
        future: Future[Rows] = Future()
        if self.store and (rows := self.store.load(batch.name)) is not None:
            future.set_result(rows)
            return future
        in_process = isinstance(self.executor, ThreadPoolExecutor)  # an event cannot be sent to another
        future = self.executor.submit(run_batch, batch, self.stop if in_process else None)
        unsaved[future] = batch
        return future
