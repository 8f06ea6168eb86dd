"""The plain inputs of the statistics, taken from a model."""

from __future__ import annotations

from dataclasses import dataclass

from stressdsl.analysis.statistics.common import PatternForms
from stressdsl.errors import StressError
from stressdsl.model import Model, Study


@dataclass(frozen=True)
class Observed:
    """`stated` has the counts as written. In `counts` a group's count is split equally among its patterns."""

    patterns: dict[str, PatternForms]
    frequencies: dict[str, float]
    stated: dict[str, float]
    counts: dict[str, float]
    groups: tuple[str, ...]


def observed_in(study: Study | Model) -> Observed:
    """The patterns of a study or of a model, with its `observed` counts. A sweep's runs must agree."""
    if not isinstance(study, Study | Model):
        raise StressError("`observed_in` takes a study or a model", hint="Pass stressdsl.load(FILE).")
    first, *others = map(_observed, study.runs if isinstance(study, Study) else [study])
    if any(other != first for other in others):
        hint = "Pass one of study.runs, or end the sweep with load(FILE, set={...})."
        raise StressError("the runs of this sweep differ, and observed_in needs one", hint=hint)
    return first


def _observed(model: Model) -> Observed:
    observations = model.plan.observed
    if not observations:
        names = model.surveys
        hint = "Add, for example: study { observed = { Initial: 92, Final: 51 } }"
        if names:
            hint = f"Set `observed` in the study, or with --set observed=NAME, to one of: {', '.join(names)}."
        raise StressError("the study has no observed counts of languages", hint=hint)
    return Observed(
        patterns={pattern.name: pattern.forms for pattern in model.patterns},
        frequencies=dict(zip(model.words, model.frequencies, strict=True)),
        stated={one.name: one.count for one in observations},
        counts={name: one.count / len(one.patterns) for one in observations for name in one.patterns},
        groups=tuple(one.name for one in observations if len(one.patterns) > 1),
    )
