"""`search`, which joins the search for subsets to the library's constraints."""

from __future__ import annotations

from stressdsl.analysis import subsets
from stressdsl.analysis.subsets import LARGEST as LARGEST
from stressdsl.analysis.subsets import SECONDS as SECONDS
from stressdsl.analysis.subsets.results import BestSubsets
from stressdsl.api.arguments import takes_study
from stressdsl.language.library_constraints import constraints_for
from stressdsl.model import Study
from stressdsl.progress import Progress


@takes_study
def search(
    study: Study,
    framework: str = "ot",
    *,
    size: int | None = None,
    time_limit: float = SECONDS,
    progress: Progress | None = None,
) -> BestSubsets:
    """For each size up to `size`, a subset of `con` that covers most of the observed languages.

    A subset is marked `exact` if it is proved to be the best within `time_limit` seconds. For each pattern
    that all of `con` misses, it also finds the fewest constraints of the library that would capture it.
    """
    return subsets.search(study, framework, size, time_limit, constraints_for, progress)
