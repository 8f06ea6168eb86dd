"""An executor on a Dask cluster."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress
from typing import Any

from stressdsl.engine.batches import ENGINE_VERSION
from stressdsl.errors import StressError, missing_extra

CONNECT_SECONDS = 5
WATCH_SECONDS = 1.0
_TALKATIVE_LOGGERS = (
    "distributed",
    "distributed.client",
    "tornado",
    "tornado.application",
    "asyncio",
    "concurrent.futures",
)
# As text, so that a worker can answer even if it cannot import our functions.
_ASK_VERSION = "__import__('stressdsl.engine.batches', fromlist=['']).ENGINE_VERSION"


@contextmanager
def dask_executor(
    address: str, notify: Callable[[str], None] = lambda message: None
) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many threads its workers have so far. `notify` hears if they are all lost."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    except ImportError:
        raise missing_extra("running on a cluster needs Dask", "cluster") from None
    # Dask logs a traceback for each failure that is reported here in a line.
    for name in _TALKATIVE_LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise StressError(
            f"cannot reach a Dask scheduler at `{address}`: {error}",
            hint="Is `dask scheduler` running there?",
        ) from None
    with client, _watching_workers(client, notify):
        for worker, answer in client.run(eval, _ASK_VERSION, {}, on_error="return").items():
            if answer != ENGINE_VERSION:
                has = f"stressdsl {answer}" if isinstance(answer, str) else "no working stressdsl"
                raise StressError(
                    f"the worker {worker} has {has}, and this is {ENGINE_VERSION}",
                    hint="Install the same version everywhere.",
                )
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (CancelledError, KilledWorker, ClosedClientError, CommClosedError) as error:
            hint = "With --out, the same command carries on from where this stopped."
            raise StressError(f"the cluster at `{address}` stopped answering: {error}", hint=hint) from None


@contextmanager
def _watching_workers(client: Any, notify: Callable[[str], None]) -> Iterator[None]:
    """Dask waits in silence for workers that may never come back."""
    ended = threading.Event()

    def watch(had_workers: bool) -> None:
        with suppress(Exception):  # a lost scheduler is reported where the batches fail
            while not ended.wait(WATCH_SECONDS):
                has_workers = bool(client.nthreads())
                if had_workers and not has_workers:
                    notify("The cluster has lost every worker. Waiting for another; Ctrl-C stops.")
                had_workers = has_workers

    threading.Thread(target=watch, args=(bool(client.nthreads()),), daemon=True).start()
    try:
        yield
    finally:
        ended.set()
