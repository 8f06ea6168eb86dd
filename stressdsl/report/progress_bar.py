"""Shows the progress of long work on standard error, in a terminal only."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console

from stressdsl.progress import Progress
from stressdsl.report.terminal import in_notebook_cell, new_console

QUIET_SECONDS = 0.4


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yields a `progress` to pass to the API. Quick work shows nothing."""
    began, console = time.monotonic(), new_console(stderr=True)
    bars: list[Any] = []
    lock = threading.Lock()
    can_erase = console.is_terminal and not in_notebook_cell()  # Jupyter poses as a terminal

    def progress(task: str, done: float, total: float) -> None:
        if not total:
            console.print(task, style="dim", soft_wrap=not console.is_terminal)  # at once, in a notebook too
        elif can_erase and time.monotonic() - began > QUIET_SECONDS:
            with lock:
                if not bars:
                    bars.append(_started_bar(console))
                if bars[0]:
                    bars[0].update(bars[0].task_ids[0], description=task, completed=done, total=total)

    try:
        yield progress
    finally:
        with lock:
            if bars:
                bars[0].stop()
            bars[:] = [None]  # a thread that outlives the work must not start another


def _started_bar(console: Console) -> Any:
    from rich import progress

    name = progress.TextColumn("{task.description}", markup=False)
    columns = name, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    bar = progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar
