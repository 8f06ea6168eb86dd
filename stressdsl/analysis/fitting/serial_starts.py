"""The search among many starts, for a serial GEN."""

from __future__ import annotations

from collections.abc import Callable

from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.serial import SerialLikelihood
from stressdsl.analysis.fitting.starts import Peak, PeakSearch
from stressdsl.array_types import Floats
from stressdsl.stopping import check_stop

# In the units of `starts.py`: what one climb costs, and what each stage or step of the graphs adds.
WORK_OF_A_CLIMB, WORK_OF_A_STAGE = 1e7, 3e3


class SerialPeakSearch(PeakSearch):
    """It has no compiled climbs. `climb` takes a start, and gives the weights and the objective at a peak."""

    def __init__(
        self,
        likelihood: SerialLikelihood,
        method: Method,
        near: float,
        climb: Callable[[Floats], tuple[Floats, float]],
    ):
        super().__init__(likelihood, method, near)
        self._plain_climb, self._work_of_a_climb = climb, WORK_OF_A_CLIMB + WORK_OF_A_STAGE * likelihood.size

    def peaks_from(self, starts: list[Floats]) -> list[Peak]:
        peaks = []
        for start in starts:
            check_stop()
            peaks.append(Peak(*self._plain_climb(start)))
        self._work += self._work_of_a_climb * len(peaks)
        self._climbs += len(peaks)
        return peaks
