"""A time limit that can be set again for each piece of work."""

from __future__ import annotations

import math
import time

from stressdsl.analysis.solver.search import OutOfTime
from stressdsl.stopping import check_stop


class Timer:
    def __init__(self) -> None:
        self._deadline = math.inf

    def allow(self, seconds: float) -> None:
        """From now."""
        self._deadline = time.monotonic() + seconds

    def tick(self) -> None:
        """Raises OutOfTime once the time has passed."""
        check_stop()
        if time.monotonic() >= self._deadline:
            raise OutOfTime
