"""`simulate`, which joins the engine, the result folder and an executor."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from stressdsl import limits
from stressdsl.api.arguments import checked, takes_model, takes_study
from stressdsl.errors import StressError
from stressdsl.language.library import library_patterns
from stressdsl.language.loading import read_study_text, with_overrides
from stressdsl.language.lookup import Lookup
from stressdsl.language.readings import changed_studies
from stressdsl.model import Model, Overrides, Study
from stressdsl.progress import Progress
from stressdsl.report import page
from stressdsl.simulation.difficulty import Difficulty, difficulty, teaching_only
from stressdsl.simulation.results import Results as Results
from stressdsl.simulation.running import draw_seed, ready_to_run, run_study, sweeps_seed
from stressdsl.simulation.sensitivity import with_sensitivity
from stressdsl.simulation.stepping import LearningStep as LearningStep
from stressdsl.simulation.stepping import Stepper as Stepper
from stressdsl.simulation.storage import folder
from stressdsl.simulation.storage.damage import repair_folder as repair_folder
from stressdsl.simulation.storage.folder import ResultFolder


def resized(trials: int | None, data: int | None) -> Overrides:
    """Overrides for these numbers of learners and of data, where they are given."""
    sizes = {"study.trials": trials, "learner.data": data}
    return {name: size for name, size in sizes.items() if size is not None}


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise StressError("`jobs` must be at least 1")


def cluster_at(address: str, say: Callable[[str], None]) -> AbstractContextManager[tuple[Executor, int]]:
    """An executor on that Dask scheduler, with how many threads its workers have."""
    from stressdsl.engine.cluster import dask_executor

    return dask_executor(address, say)


def read_model(text: str) -> Model:
    """The model in a result folder's saved text."""
    return read_study_text(text).model


class Simulation:
    """A study that is ready to run, with its seed chosen and its folder claimed."""

    def __init__(
        self,
        study: Study,
        seed: int | None,
        out: str | Path | None,
        *,
        trials: int | None = None,
        data: int | None = None,
        sensitivity: bool = False,
    ):
        ready = ready_to_run(study, trials, data)
        self._changes = None
        if sensitivity:
            self._changes = changed_studies(with_overrides(study, resized(trials, data)))
        study = ready
        if seed is not None and sweeps_seed(study):
            hint = "Leave it out, or end the sweep with --set."
            raise StressError("the sweep varies the seed, so one cannot also be given", hint=hint)
        seed = study.model.plan.seed if seed is None else seed
        if seed is not None and not 0 <= seed <= limits.SEED:
            raise StressError(f"the seed must be from 0 to {limits.SEED}")
        for model in study.runs:  # a model that is refused must not claim the folder
            model.space.compile()
        self.study, self.folder = (
            study,
            None if out is None else ResultFolder(Path(out), study, seed, read_model),
        )
        self.seed = self.folder.seed if self.folder else draw_seed() if seed is None else seed

    def run(self, jobs: int | None, executor: Executor | None, progress: Progress | None) -> Results:
        """Runs the learners, unless the folder has their results already."""
        run = partial(run_study, seed=self.seed, jobs=jobs, executor=executor, progress=progress)
        if self.folder is None:
            results = run(self.study, catalogue=library_patterns())[0]
        else:
            with self.folder.locked():
                if not self.folder.is_complete:
                    self.folder.complete(*run(self.study, store=self.folder, catalogue=library_patterns()))
                self.folder.tidy()
            results = folder.open_results(self.folder.path)
        if self._changes is not None and results.run.sensitivity is None:
            results = with_sensitivity(
                results, self._changes, lambda study: run(ready_to_run(study), brief=True)[0]
            )
            if self.folder:
                self.folder.amend(results, "sensitivity")
        return results


@takes_study
def simulate(
    study: Study,
    *,
    seed: int | None = None,
    trials: int | None = None,
    data: int | None = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    executor: Executor | None = None,
    sensitivity: bool = False,
    progress: Progress | None = None,
) -> Results:
    """Teaches each teacher to many learners, in every run of the study.

    The results depend on the seed alone, never on `jobs` (threads; all cores by default) or on the
    `executor`, for which `jobs` says how many workers to keep busy. With `out`, tables are saved there
    and a broken run resumes. `sensitivity` repeats the study with each assumption changed in turn.
    """
    check_jobs(jobs)
    simulation = Simulation(study, seed, out, trials=trials, data=data, sensitivity=sensitivity)
    return simulation.run(jobs, executor, progress)


@takes_model
def why_hard(
    model: Model, pattern: str, *, seed: int | None = None, progress: Progress | None = None
) -> Difficulty:
    """Teaches one pattern to 400 learners, and says where they go wrong.

    That is which words keep the error, how rare those are, which pattern learners take it for, and which
    constraints pull against each other.
    """
    is_listed = any(one.name == pattern for one in model.patterns)
    taught = model.pattern(pattern) if is_listed else Lookup(model).pattern(pattern)
    model = teaching_only(model, taught)
    simulation = Simulation(Study(pattern, "", (model,)), seed, None)
    return difficulty(model, taught, simulation.run(None, None, progress).run, simulation.seed)


open_results = checked(folder.open_results)


write_report = checked(page.write_report)
