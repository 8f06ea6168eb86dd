"""`score`, which compares theories on families of languages that were held out."""

from __future__ import annotations

from collections.abc import Sequence

from stressdsl.analysis.representability import check_time_limit
from stressdsl.api.arguments import takes_study
from stressdsl.api.simulating import Simulation, check_jobs
from stressdsl.model import Study
from stressdsl.progress import Progress
from stressdsl.simulation.scoring.results import HeldOutScores

SECONDS = 60.0  # by default, for counting one theory's rankings


@takes_study
def score(
    study: Study,
    *,
    by: Sequence[str] = (),
    seed: int | None = None,
    trials: int | None = None,
    data: int | None = None,
    jobs: int | None = None,
    time_limit: float = SECONDS,
    progress: Progress | None = None,
) -> HeldOutScores:
    """How well each theory's learners, and its rankings, predict the patterns of a family that is held out.

    A theory is the runs with one value of the swept names `by`, or else of the first sweep. Its other swept
    values, the generation and the unexplained share are fitted to the other families alone. Runs that observe
    different languages are scored apart. A theory's rankings are counted for up to `time_limit` seconds.
    """
    from stressdsl.simulation.scoring.comparing import score_study

    check_jobs(jobs)
    check_time_limit(time_limit)
    ready = Simulation(study, seed, None, trials=trials, data=data)
    return score_study(ready.study, ready.seed, by, time_limit, jobs, progress)
