"""Repeats a study with each assumption changed in turn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from stressdsl.model import DEFAULT_TRIALS, Model, Study
from stressdsl.simulation.results import Results, Run, Sensitivity

FEW_DATA = 10_000_000  # a second or two of work, which any change may have


def with_sensitivity(
    results: Results, changes: Sequence[tuple[str, Study]], run: Callable[[Study], Results]
) -> Results:
    """`run` simulates a study, with the same seed as the results."""
    found: list[list[Sensitivity]] = [[] for _ in results.runs]
    for name, changed in changes:
        models = tuple(map(_affordable, changed.runs, results.runs))
        for own, other in zip(found, run(replace(changed, runs=models)).runs, strict=True):
            own.append(Sensitivity.of(name, other))
    return replace(
        results, runs=[replace(one, sensitivity=own) for one, own in zip(results.runs, found, strict=True)]
    )


def _affordable(model: Model, original: Run) -> Model:
    """A changed prediction may add learners only until they have heard as many data as the original's did."""
    if not original.prediction:
        return model
    data = max(model.learner.data, 1)
    learners = max(original.prediction.learners * min(1, original.curves.data[-1] / data), FEW_DATA / data)
    budget = min(model.plan.budget, max(round(learners), DEFAULT_TRIALS * len(model.teachers)))
    return replace(model, plan=replace(model.plan, budget=budget))
