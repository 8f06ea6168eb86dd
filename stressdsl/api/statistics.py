"""The statistics, with what they need from a model, from the analyses and from files."""

from __future__ import annotations

from typing import Any

from stressdsl.analysis import statistics as statistics
from stressdsl.analysis.statistics import Correlates, Observed
from stressdsl.analysis.statistics.chi_squared import families as families
from stressdsl.analysis.statistics.divisions import DEFAULT_RADIUS_KM as DEFAULT_RADIUS_KM
from stressdsl.errors import StressError
from stressdsl.formats.language_sample import read_language_sample as read_language_sample
from stressdsl.model import Model


def correlates_of(
    model: Model, observed: Observed, *, count_rankings: bool, among: str | None, **options: Any
) -> Correlates:
    """With each pattern's number of rankings, and the typology in the framework `among` as its rivals."""
    from stressdsl.api.analyses import rankings_for, typology

    if among and not model.constraints:
        raise StressError("a factorial typology needs constraints, and `con` is empty")
    rankings = rankings_for(model) if model.constraints and count_rankings else None
    languages = typology(model, among, listed=True).languages if among else ()
    rivals = ({word: dict.fromkeys(tied, 1.0) for word, tied in one.forms.items()} for one in languages)
    return statistics.correlates(
        observed.patterns, observed.counts, observed.frequencies, rankings, rivals=rivals, **options
    )
