"""The runs that a study's claims ask for: each simulated once, when it is needed, and extended on request."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from stressdsl.claims.arrays import Unavailable
from stressdsl.errors import StressError
from stressdsl.language.readings import NamedOverrides, read_under
from stressdsl.model import DEFAULT_TRIALS, Model, Study
from stressdsl.model.spelling import number_text
from stressdsl.progress import Progress
from stressdsl.simulation.results import Run
from stressdsl.simulation.running import ready_to_run, run_study
from stressdsl.simulation.storage.memory import BatchMemory

if TYPE_CHECKING:
    from stressdsl.simulation.experiment import Experiment

T = TypeVar("T")
FEWEST_TRIALS, FEWEST_CHAINS = 20, 2
GROWTH = 3  # in learners, each time that a run is extended
Need = Literal["trials", "chains", "prediction"]  # what a measure is estimated from


@dataclass(frozen=True)
class RunOptions:
    seed: int
    share: float = 1.0  # of the file's trials and chains
    jobs: int | None = None
    progress: Progress | None = None


@dataclass(frozen=True)
class Selection:
    """Some runs of a study, in order, and the swept values that tell them apart."""

    study: Study
    numbers: list[int]
    axes: dict[str, tuple[str, ...]]

    @property
    def models(self) -> list[Model]:
        return [self.study.runs[number] for number in self.numbers]


class RunCache:
    """Resolves a file under the settings that its claims ask for, and keeps the results of each run."""

    def __init__(self, study: Study, options: RunOptions, *, whole: bool = False):
        """With `whole`, the file's own sweep runs all at once, so that its runs can share learners."""
        self.study, self.options, self._whole = study, options, whole
        self._studies: dict[tuple[tuple[str, str], ...], Study] = {(): study}
        # These are by the id of a model in `_studies`.
        self._runs: dict[int, Run] = {}
        self._experiments: dict[int, Experiment | None] = {}
        self._kept: dict[object, Any] = {}
        self._batches = BatchMemory()  # a claim's own settings often leave the learners as they were
        self.used: dict[tuple[int, Need], Model] = {}  # what has been measured since this was last emptied
        self.held_exact: set[int] = set()  # models whose measures are taken to have no sampling error

    def kept(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def _study(self, settings: NamedOverrides) -> Study:
        key = tuple(sorted((name, setting.text) for name, setting in settings.items()))
        if key not in self._studies:
            try:
                self._studies[key] = read_under(self.study, settings)
            except StressError as error:
                if not error.lacks_only_data:
                    raise
                name = error.diagnostics[0].span.text if error.diagnostics[0].span else "NAME"
                raise Unavailable(f"it needs data that are not bundled: give --file {name}=PATH") from None
        return self._studies[key]

    def select(self, settings: NamedOverrides) -> Selection:
        """A setting picks runs where the sweep has its value, and otherwise overrides the file's."""
        swept = _swept(self.study)
        picks = {
            name: label
            for name, setting in settings.items()
            for label in swept.get(name, ())
            if _essence(label) == _essence(setting.label)
        }
        if "con" in swept and "con" in settings.keys() - picks.keys():
            raise StressError("the sweep has no such set of constraints", settings["con"].span)
        study = self._study({name: setting for name, setting in settings.items() if name not in picks})
        numbers = [
            number
            for number, model in enumerate(study.runs)
            if all(_label(model.params[name]) == label for name, label in picks.items())
        ]
        return Selection(
            study, numbers, {name: on for name, on in _swept(study).items() if name not in picks}
        )

    def runs(self, selection: Selection) -> list[Run]:
        models = selection.models
        wanted = self.study.runs if self._whole and selection.study is self.study else models
        self._simulate(
            {id(one): _scaled(one, self.options.share) for one in wanted if id(one) not in self._runs}
        )
        return [self._runs[id(model)] for model in models]

    def can_extend(self, model: Model, need: Need) -> bool:
        return self._extended(model, need) is not None

    def extend(self, wanted: Iterable[tuple[Model, Need]]) -> None:
        """Multiplies the learners of these runs."""
        self._simulate(
            {id(model): larger for model, need in wanted if (larger := self._extended(model, need))}
        )

    def _extended(self, model: Model, need: Need) -> Model | None:
        """The model with more learners of the kind needed; None if that would pass its budget."""
        plan, run = model.plan, self._runs[id(model)]
        trials, chains = min(run.trials.values()), run.chain_history.count if run.chain_history else 0
        if need == "prediction" and plan.predict == "matrix" and run.prediction:
            spent = run.prediction.learners
            larger = replace(plan, trials=None, budget=min(spent * GROWTH, plan.budget), tolerance=1e-9)
        elif need == "trials":
            spent = trials * len(run.trials)
            larger = replace(plan, trials=min(trials * GROWTH, plan.budget // len(run.trials)), chains=chains)
        else:
            each = plan.lineage.generations * plan.lineage.population * len(run.trials)
            spent = chains * each
            larger = replace(plan, trials=trials, chains=min(chains * GROWTH, plan.budget // each))
        return replace(model, plan=larger) if 0 < spent < 0.8 * plan.budget and not run.exact else None

    def _simulate(self, models: Mapping[int, Model]) -> None:
        if not models:
            return
        options, experiments = self.options, list(map(self._experiments.get, models))
        study = ready_to_run(Study("", "", tuple(models.values())))
        results, _ = run_study(
            study,
            options.seed,
            jobs=options.jobs,
            store=self._batches,
            progress=options.progress,
            brief=True,
            experiments=experiments,
        )
        self._runs.update(zip(models, results.runs, strict=True))
        self._experiments.update(zip(models, experiments, strict=True))


def _scaled(model: Model, share: float) -> Model:
    if share == 1:
        return model
    trials, chains = model.plan.trials or DEFAULT_TRIALS, model.plan.chains
    plan = replace(
        model.plan,
        trials=min(trials, max(FEWEST_TRIALS, math.ceil(trials * share))),
        chains=min(chains, max(FEWEST_CHAINS, math.ceil(chains * share))),
    )
    return replace(model, plan=plan)


def _label(value: float | str) -> str:
    return value if isinstance(value, str) else number_text(value)


def _swept(study: Study) -> dict[str, tuple[str, ...]]:
    return {
        name: tuple(dict.fromkeys(_label(model.params[name]) for model in study.runs))
        for name in study.model.params
    }


def _essence(label: str) -> object:
    """The same for sets of names, however they are spaced and ordered."""
    text = label.replace(" ", "")
    return frozenset(text[1:-1].split(",")) if text.startswith("{") and ":" not in text else text
