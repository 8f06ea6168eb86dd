"""Sorting a sweep's runs by the languages that they are scored on, and then into theories."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.errors import StressError, suggest
from stressdsl.model import Model, Observation, Params, Study
from stressdsl.phrases import quoted, quoted_names

RECORDS_HINT = "Take the counts from `language` records that have a `family`: observed = languages(P, Q)."


@dataclass(eq=False)
class Sample:
    """Some observed languages, and the runs that predict them."""

    observed: tuple[Observation, ...]
    families: list[str]  # a language with no family is one by itself, and gives it its name
    counts: Floats  # by family and observation
    runs: dict[int, Model] = field(default_factory=dict)  # by their places in the study

    @property
    def equal_shares(self) -> Floats:
        """By observation, if all the counted patterns were equally common."""
        sizes = np.array([len(one.patterns) for one in self.observed])
        return sizes / sizes.sum()

    @property
    def varied(self) -> list[str]:
        """The swept names in which its runs differ, in the order of the file."""
        first, *others = (model.params for model in self.runs.values())
        return [name for name in first if any(other[name] != first[name] for other in others)]

    @property
    def params(self) -> Params:
        """The swept values that all its runs share."""
        first, varied = next(iter(self.runs.values())), self.varied
        return {name: value for name, value in first.params.items() if name not in varied}

    def theories(self, by: Sequence[str]) -> list[tuple[Params, list[int]]]:
        """The runs with each value of these swept names. With no name, the first that varies is taken."""
        names = [name for name in self.varied if name in by] if by else self.varied[:1]
        found: dict[tuple[float | str, ...], list[int]] = {}
        for number, model in self.runs.items():
            found.setdefault(tuple(model.params[name] for name in names), []).append(number)
        return [(dict(zip(names, values, strict=True)), runs) for values, runs in found.items()]


def samples_of(study: Study) -> list[Sample]:
    """Raises StressError unless every run can be scored on families that it has not seen."""
    samples: list[Sample] = []
    for number, model in enumerate(study.runs):
        _check_plan(model)
        own = _sample_of(model)
        sample = next((one for one in samples if _are_alike(one, own)), own)
        if sample is own:
            samples.append(own)
        sample.runs[number] = model
    return samples


def check_swept(study: Study, names: Sequence[str]) -> None:
    """Raises StressError unless the study sweeps each of these names."""
    swept = study.model.params
    for name in names:
        if name not in swept:
            listed = f"It sweeps {quoted_names(swept)}." if swept else "It has no sweep."
            raise StressError(f"the study does not sweep {quoted(name)}", hint=suggest(name, swept) or listed)


def _are_alike(one: Sample, other: Sample) -> bool:
    same_names = (one.observed, one.families) == (other.observed, other.families)
    return same_names and np.array_equal(one.counts, other.counts)


def _check_plan(model: Model) -> None:
    if not model.plan.observed:
        raise StressError("there is nothing to predict: the study has no `observed`", hint=RECORDS_HINT)
    if len(model.plan.observed) < 2:
        raise StressError(
            "`observed` has only one count, so every theory would predict it perfectly",
            hint="Count at least two patterns.",
        )
    if model.plan.start_from_observed:
        raise StressError(
            "with `shares = observed`, the held-out languages would be in the first generation",
            hint="Use `shares = equal`.",
        )
    if not model.every_pattern_teaches:
        raise StressError(
            "a prediction needs every pattern to be among the teachers", hint="Leave out `teachers`."
        )


def _sample_of(model: Model) -> Sample:
    observed = model.plan.observed
    places = {pattern: place for place, one in enumerate(observed) for pattern in one.patterns}
    tally = Counter(
        ((language.family or language.name, language.family is None), places[language.pattern])
        for language in model.languages
        if language.pattern in places
    )
    families = sorted({family for family, _ in tally})
    counts = np.zeros((len(families), len(observed)))
    for (family, place), count in tally.items():
        counts[families.index(family), place] = count
    for one, recorded in zip(observed, counts.sum(axis=0), strict=True):
        if recorded != one.count:
            raise StressError(
                f"the count of {quoted(one.name)} is {one.count:g}, but the number of its `language` records "
                f"is {recorded:g}, so its families are not known",
                hint=RECORDS_HINT,
            )
    if len(families) < 2:
        raise StressError(
            "all the observed languages are in one family, so none would be left if it were held out",
            hint="Count languages from at least two families.",
        )
    return Sample(observed, [name for name, _ in families], counts)
