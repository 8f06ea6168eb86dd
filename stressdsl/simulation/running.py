"""Running a whole study: its runs side by side, sharing one executor."""

from __future__ import annotations

import platform
import re
import secrets
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from typing import TYPE_CHECKING

from stressdsl import limits
from stressdsl.analysis.representability import is_learnable
from stressdsl.array_types import Floats
from stressdsl.engine.settings import Chains
from stressdsl.errors import StressError
from stressdsl.model import Model, Pattern, Study
from stressdsl.model.catalogue import Catalogue
from stressdsl.progress import Progress, Task
from stressdsl.simulation.learners import check_learner
from stressdsl.simulation.results import Results, Run
from stressdsl.stopping import check_stop, watch
from stressdsl.version import __version__

if TYPE_CHECKING:
    from stressdsl.engine.runner import Runner, Store
    from stressdsl.simulation.experiment import Experiment

SECONDS_FOR_A_VERDICT = 2.0  # `check` takes longer over what this leaves undecided

# Whose learners a saved batch holds: the teacher, the kind of chain if any, their numbers, its name.
Finished = list[tuple[str, Chains | None, range, str]]


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "numba", "scipy")}
    return {"stressdsl": __version__, "python": platform.python_version(), **libraries}


def draw_seed() -> int:
    return secrets.randbelow(10**9)


def ready_to_run(study: Study, trials: int | None = None, data: int | None = None) -> Study:
    """The study with these settings, without the tableaux that have no data, and checked to have learners."""
    if (trials is not None and not 1 <= trials <= limits.LEARNERS) or (
        data is not None and not 0 <= data <= limits.DATA
    ):
        raise StressError(f"trials must be from 1 to {limits.LEARNERS:,}, and data from 0 to {limits.DATA:,}")
    for name, given, own in (
        ("trials", trials, {model.plan.trials for model in study.runs}),
        ("data", data, {model.learner.data for model in study.runs}),
    ):
        if given is not None and len(own) > 1:
            hint = f'To end the sweep, load the file with set={{"{name}": {given}}}.'
            raise StressError(f"the sweep varies `{name}`, so it cannot also be given", hint=hint)
    models = []
    for model in study.runs:
        model.refuse_lacked_words()
        if not model.teachers:
            raise StressError(
                "there is nothing to learn: `patterns` is empty",
                hint=_other_command(study) or "Declare a `pattern`, or choose a library's with `patterns`.",
            )
        # The empty set among a sweep's subsets is a baseline: it makes all candidates equally likely.
        if not model.constraints and not any(other.constraints for other in study.runs):
            raise StressError(
                "there is nothing to learn with: `con` is empty",
                hint=_other_command(study)
                or "Declare a `constraint`, or choose a library's with `use` and `con`.",
            )
        for pattern in model.patterns:
            if pattern.outside_gen:
                raise StressError(pattern.outside_gen.errors)
        check_learner(model)
        plan = replace(model.plan, trials=trials or model.plan.trials)
        learner = model.learner if data is None else replace(model.learner, data=data)
        models.append(_without_test_items(replace(model, plan=plan, learner=learner)))
    return replace(study, runs=tuple(models))


def _other_command(study: Study) -> str | None:
    """For a file that is not meant to be simulated: the command that its opening comment gives."""
    if named := re.search(r"stressdsl (?!simulate)\w+ .*", study.description):
        return f"This file needs no learners. Run: {named[0]}"
    return (
        "This file needs no learners. `stressdsl reproduce` checks its claims." if study.has_claims else None
    )


def sweeps_seed(study: Study) -> bool:
    return len({model.plan.seed for model in study.runs}) > 1


def _without_test_items(model: Model) -> Model:
    taught = [*model.patterns, *(teacher for teacher in model.teachers if isinstance(teacher, Pattern))]
    kept = [
        number for number, word in enumerate(model.words) if all(pattern.forms[word] for pattern in taught)
    ]
    if len(kept) == len(model.words):
        return model
    space = model.space.with_words([model.space.inputs[number] for number in kept])
    narrowed = {
        one.name: replace(one, forms={word: one.forms[word] for word in space.words}) for one in taught
    }
    return replace(
        model,
        space=space,
        frequencies=tuple(model.frequencies[number] for number in kept),
        patterns=tuple(narrowed[pattern.name] for pattern in model.patterns),
        teachers=tuple(narrowed[one.name] if isinstance(one, Pattern) else one for one in model.teachers),
    )


def run_study(
    study: Study,
    seed: int,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    store: Store | None = None,
    progress: Progress | None = None,
    catalogue: Catalogue = (),
    brief: bool = False,
    experiments: list[Experiment | None] | None = None,
) -> tuple[Results, list[Finished]]:
    """Runs a study that is `ready_to_run`. With an executor, `jobs` is how many workers it has.

    The `catalogue` names the learners' outcomes. `brief` leaves out outcomes, checks and representability.
    `experiments` has an entry for each run: one that is given gains learners instead of starting anew, and
    the others are filled in.
    """
    from stressdsl.engine.batches import learners_in
    from stressdsl.engine.compile_progress import showing_compilation
    from stressdsl.simulation.experiment import Experiment, first_chains, first_trials
    from stressdsl.simulation.prediction.best_runs import compared, resampled_errors
    from stressdsl.simulation.summary import summarise

    task, verdicts = Task(progress, "Learning"), _Verdicts()
    runs: dict[int, tuple[Run, Finished]] = {}
    errors: dict[int, Floats] = {}
    begun = list(experiments or [None] * len(study.runs))
    groups = _sharing_learners(study.runs, begun)
    seeds = [model.plan.seed or 0 for model in study.runs] if sweeps_seed(study) else [seed] * len(study.runs)
    for model in (study.runs[group[0]] for group in groups):
        model.space.compile()
        each = first_trials(model) + first_chains(model) * learners_in(model.plan.lineage)
        task.advance(0, each * len(model.teachers))

    def conduct(group: Sequence[int], runner: Runner) -> None:
        watch(runner.stop)
        experiment = begun[group[0]] or Experiment(study.runs[group[0]], seeds[group[0]], runner, task)
        experiment.runner, experiment.task = runner, task
        for number in group:
            model = study.runs[number]
            experiment.run_planned(model)
            run = summarise(experiment, model, {} if brief else verdicts.of(model), catalogue, brief)
            runs[number] = run, experiment.finished
            if run.prediction and len(study.runs) > 1 and not brief:
                errors[number] = resampled_errors(experiment, model, seed)
            if experiments:
                experiments[number] = experiment

    with _running(jobs, executor, store) as (runner, conductors), showing_compilation(progress):
        waiting = {conductors.submit(conduct, group, runner) for group in groups}
        while waiting:  # in short waits, which Ctrl-C can interrupt on every platform
            done, waiting = wait(waiting, 0.1, FIRST_EXCEPTION)
            for future in done:
                future.result()
    ordered, finished = zip(*(runs[number] for number in range(len(study.runs))), strict=True)
    seeded = (
        replace(model, plan=replace(model.plan, seed=own))
        for model, own in zip(study.runs, seeds, strict=True)
    )
    models = [] if brief else list(map(str, seeded))
    results = Results(
        study.name, study.description, seed, versions(), *compared(ordered, study.runs, errors), models
    )
    return results, list(finished)


@contextmanager
def _running(
    jobs: int | None, executor: Executor | None, store: Store | None
) -> Iterator[tuple[Runner, Executor]]:
    """A runner for batches, and threads that each see one run through. Leaving never waits for either."""
    from stressdsl.engine.runner import Runner, all_cores

    workers = jobs or all_cores()
    threads, conductors = ThreadPoolExecutor(workers), ThreadPoolExecutor(min(workers, 4))
    runner = Runner(executor or threads, workers, store)
    try:
        yield runner, conductors
    finally:
        runner.stop.set()
        for pool in (conductors, threads):
            pool.shutdown(wait=False, cancel_futures=True)


def _sharing_learners(models: Sequence[Model], begun: Sequence[Experiment | None]) -> list[list[int]]:
    """Runs that differ only in their counts, or in a rule that never applies, need their learners once."""
    groups: list[tuple[object, list[int]]] = []
    for number, (model, experiment) in enumerate(zip(models, begun, strict=True)):
        plan = model.plan
        rules = [rule for rule in model.mishearings if rule.probability]
        adds_learners = not plan.trials or (plan.predict == "chains" and not plan.chains)
        sizes = (number,) if adds_learners else (plan.trials, plan.chains)
        learning = model.learner, rules, sizes, plan.nearest, plan.stability, plan.lineage, model.schedule
        taught = model.frequencies, model.space, model.teachers, model.patterns
        key = experiment or (learning, plan.seed, *taught)
        same = next((group for other, group in groups if other == key), None)
        if same is None:
            groups.append((key, same := []))
        same.append(number)
    return [group for _, group in groups]


class _Verdicts:
    """Whether patterns are representable, decided once for all the runs that share a space."""

    def __init__(self) -> None:
        self._known: list[tuple[object, dict[str, bool | None]]] = []
        self._lock = threading.Lock()

    def of(self, model: Model) -> dict[str, bool | None]:
        key = model.learner.grammar, model.learner.fixed_rankings, model.space, model.patterns, model.teachers
        with self._lock:
            for other, verdicts in self._known:
                if other == key:
                    return verdicts
            patterns = {
                one.name: one for one in (*model.patterns, *model.teachers) if isinstance(one, Pattern)
            }
            forms = {name: model.encoded(one) for name, one in patterns.items()}
            distinct = {own: patterns[name] for name, own in forms.items()}
            decided = {}
            for own, one in distinct.items():
                check_stop()
                decided[own] = is_learnable(model, one, SECONDS_FOR_A_VERDICT)
            verdicts = {name: decided[own] for name, own in forms.items()}
            self._known.append((key, verdicts))
            return verdicts
