"""A time limit that can be set again for each piece of work."""

from __future__ import annotations

import math
import time

from stressdsl.analysis.solver.search import OutOfTime
from stressdsl.stopping import check_stop


class Timer:
    def __init__(self) -> None:
        self._seconds = self._deadline = math.inf

    def allow(self, seconds: float) -> None:
        """From now."""
        self._seconds, self._deadline = seconds, time.monotonic() + seconds

    @property
    def share_used(self) -> float:
        if not 0 < self._seconds < math.inf:
            return 0
        return min(1, 1 - (self._deadline - time.monotonic()) / self._seconds)

    def tick(self) -> None:
        """Raises OutOfTime once the time has passed."""
        check_stop()
        if time.monotonic() >= self._deadline:
            raise OutOfTime
