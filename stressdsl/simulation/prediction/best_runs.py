"""Which run of a sweep fits best, and how sure that is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.streams import digest
from stressdsl.model import Model
from stressdsl.simulation.experiment import Experiment
from stressdsl.simulation.prediction.adaptive import course_of, survey_of
from stressdsl.simulation.prediction.checks import saturation
from stressdsl.simulation.results import Doubt, Run

RESAMPLES = 200


def resampled_errors(experiment: Experiment, model: Model, seed: int) -> Floats:
    """The run's squared error when its learners and the languages are both drawn again, and it is refitted.

    Every run with the same observed counts gets the same samples of languages.
    """
    survey, course = survey_of(model), course_of(experiment, model.plan)
    random = np.random.default_rng(int(digest(seed, "languages", survey.counts), 16))
    counts = survey.resampled(survey.counts / survey.total, random, RESAMPLES)
    if not course.changes:
        return survey.sse(course.at([1]), counts)
    return survey.sse(course.fit_draws(survey, RESAMPLES, experiment.random("best"), counts)[1], counts)


def compared(
    runs: Sequence[Run], models: Sequence[Model], errors: Mapping[int, Floats]
) -> tuple[list[Run], list[int]]:
    """The runs with their chances of being best, and the best one's number for each set of counts."""
    fits = {number: run.prediction for number, run in enumerate(runs) if run.prediction and len(runs) > 1}
    by_counts: dict[object, list[int]] = defaultdict(list)
    for number, fit in fits.items():
        by_counts[tuple(fit.observed.items())].append(number)
    best = [min(rivals, key=lambda number: fits[number].sse) for rivals in by_counts.values()]
    for winner, rivals in zip(best, by_counts.values(), strict=True) if errors else ():
        table = np.array([errors[number] for number in rivals])
        wins = table <= table.min(axis=0) * (1 + 1e-9)
        for number, chance in zip(rivals, (wins / wins.sum(axis=0)).mean(axis=1).tolist(), strict=True):
            fits[number] = replace(fits[number], chance_best=chance)
        swept = [
            name for name in runs[winner].params if len({runs[number].params[name] for number in rivals}) > 1
        ]
        if text := saturation(models[winner], swept):
            others = [doubt for doubt in fits[winner].doubts or () if doubt.kind != "saturated"]
            fits[winner] = replace(fits[winner], doubts=[*others, Doubt("saturated", text)])
    return [
        replace(run, prediction=fits.get(number, run.prediction)) for number, run in enumerate(runs)
    ], best
