"""One model's learners: setting them up, running them, and keeping their tallies."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

import numpy as np

from stressdsl.engine.batches import ROOTS_IN_A_BATCH, Batch, Rows, batches
from stressdsl.engine.runner import Runner
from stressdsl.engine.settings import Chains, NoTeacher, RandomTeacher, Teacher, WeightedTeacher
from stressdsl.engine.setup import Setup, prepare, prepare_serial
from stressdsl.engine.splitting import Ladder
from stressdsl.engine.streams import digest
from stressdsl.model import DEFAULT_TRIALS, AnyTeacher, Grammar, Model, Nobody, Pattern, RandomForms
from stressdsl.progress import Task
from stressdsl.prosody.mishearing import spelled_for
from stressdsl.prosody.step_graphs import step_graphs
from stressdsl.simulation.learners import check_learner
from stressdsl.simulation.prediction.rare import RareTally
from stressdsl.simulation.prediction.transitions import TransitionCounts
from stressdsl.simulation.tallies import Tally, TrialTally


def setup_of(model: Model) -> Setup:
    """The model as the arrays that the engine's learners work on."""
    space = model.space
    space.refuse_if_underlying_is_hidden("a learner that hears one word at a time")
    check_learner(model)
    kinds, letters = spelled_for(model.mishearings, space.with_syllables()) if model.mishearings else ([], [])
    if space.is_serial:
        packing: Callable[..., Setup] = partial(prepare_serial, step_graphs(space, range(len(space.words))))
    else:
        packing = partial(prepare, space.lattices)
    return packing(
        model.frequencies,
        model.learner,
        [model.encoded(pattern) for pattern in model.patterns],
        schedule=model.schedule.factors(model.learner.data) if model.schedule else None,
        mishearings=[rule.compile(kinds) for rule in model.mishearings],
        letters=letters,
        random_teachers=RandomForms() in model.teachers,
        by_tokens=model.plan.nearest == "tokens",
    )


def teacher_of(model: Model, teacher: AnyTeacher) -> Teacher:
    """A teacher as the engine takes it."""
    if isinstance(teacher, Pattern):
        return model.encoded(teacher)
    if isinstance(teacher, Nobody):
        return NoTeacher()
    return WeightedTeacher(teacher.weights) if isinstance(teacher, Grammar) else RandomTeacher()


FIRST_CHAINS = 200  # for each teacher, if a prediction is to come from chains and no number is given


def first_trials(model: Model) -> int:
    """How many learners each teacher has, before any are added for precision."""
    return model.plan.trials or max(1, min(DEFAULT_TRIALS, model.plan.budget // len(model.teachers)))


def first_chains(model: Model) -> int:
    """How many chains each teacher starts, before any are added for precision."""
    return model.plan.chains or (FIRST_CHAINS if model.plan.predict == "chains" else 0)


class Experiment:
    """The learners of one model, run in batches and tallied."""

    def __init__(self, model: Model, seed: int, runner: Runner, task: Task):
        self._model, self.seed, self.runner, self.task = model, seed, runner, task
        self.setup = setup_of(model)
        self.patterns = [pattern.name for pattern in model.patterns]
        self._teachers = {teacher.name: teacher_of(model, teacher) for teacher in model.teachers}
        self._stability = model.plan.stability
        self.trials = {
            name: TrialTally(len(self.patterns), len(self._teachers), self._stability)
            for name in self._teachers
        }
        self.chains = self._chain_tallies(model.plan.lineage)
        self.rare: dict[str, RareTally] = {}
        self.finished: list[tuple[str, Chains | None, range, str]] = []  # for a store: whose each batch is

    def _chain_tallies(self, lineage: Chains) -> dict[str, Tally]:
        return {
            name: Tally(len(self.patterns), len(self._teachers), self._stability, lineage)
            for name in self._teachers
        }

    def _batches(
        self, work: Iterable[tuple[str, Chains | Ladder | None, range]]
    ) -> Iterator[tuple[str, Batch, Rows]]:
        """Each piece of work is a teacher, a kind of batch and its numbers."""
        names: dict[Batch, str] = {}

        def planned() -> Iterator[Batch]:
            for name, kind, numbers in work:
                key = digest(self.seed, self.setup.fingerprint, name, self._teachers[name])
                for batch in batches(self.setup, self._teachers[name], key, numbers, kind):
                    names[batch] = name
                    yield batch

        for batch, rows in self.runner.rows(planned()):
            self.task.advance(int(rows["learners"]) if "learners" in rows else len(rows["error"]))
            yield names.pop(batch), batch, rows

    def count(self, extra: Mapping[str, int], chains: Chains | None = None) -> None:
        """Runs so many more learners, or chains, for each teacher."""
        tallies: Mapping[str, Tally] = self.chains if chains else self.trials
        work = [
            (name, chains, range(tallies[name].count, tallies[name].count + more))
            for name, more in extra.items()
        ]
        for name, batch, rows in self._batches(work):
            tallies[name].add(rows)
            if self.runner.store:
                self.finished.append((name, chains, batch.numbers, batch.name))

    def trial_chains(self, count: int, generations: int) -> dict[str, Tally]:
        """Runs so many plain chains from each pattern, apart from those that the study asks for."""
        lineage = Chains(generations, errors=False)
        tallies = self._chain_tallies(lineage)
        self.task.advance(0, count * generations * len(self.patterns))
        for name, _, rows in self._batches((name, lineage, range(count)) for name in self.patterns):
            tallies[name].add(rows)
        return tallies

    def split(self, extra: Mapping[str, int]) -> None:
        """Spends about so many more learners on each teacher's rare outcomes."""
        goals = {name: self.rare[name].learners + learners for name, learners in extra.items()}
        pilots = [
            (name, self.rare[name].ladder, range(1)) for name in extra if not self.rare[name].ladder.scales
        ]
        for name, _, rows in self._batches(pilots):
            self.rare[name].add(rows)
        work = []
        for name, goal in goals.items():
            tally = self.rare[name]
            roots = max(tally.roots_for(goal - tally.learners), 0 if tally.roots else ROOTS_IN_A_BATCH)
            work.append((name, tally.ladder, range(tally.roots, tally.roots + roots)))
        for name, _, rows in self._batches(work):
            self.rare[name].add(rows)

    def run_planned(self, model: Model) -> None:
        """Brings the learners and chains up to the numbers that this model begins with."""
        self.count({name: max(0, first_trials(model) - one.count) for name, one in self.trials.items()})
        chains = {name: max(0, first_chains(model) - one.count) for name, one in self.chains.items()}
        self.count(chains, model.plan.lineage)

    @property
    def learners(self) -> int:
        """Counted or split; chains are apart."""
        split = sum(rare.learners for rare in self.rare.values())
        return split + sum(tally.count for tally in self.trials.values())

    def trusted_splitting(self) -> dict[str, RareTally]:
        """The teachers for which splitting is more precise than counting, and not contradicted by it."""
        return {
            name: rare
            for name, rare in self.rare.items()
            if rare.worth > self.trials[name].count and not rare.contradicts(self.trials[name].nearest[0])
        }

    def transition_counts(self, otherwise: bool = False) -> TransitionCounts:
        """`otherwise` gives them under the other classification, for which nothing is split."""
        rows = [self.trials[name] for name in self.patterns]
        counts = np.concatenate([row.nearest_otherwise if otherwise else row.nearest for row in rows])
        found = TransitionCounts.counted(counts, self._model.is_deterministic)
        for name, rare in () if otherwise else self.trusted_splitting().items():
            cells = self.patterns.index(name), list(rare.ladder.outcomes)
            found.counts[cells], found.totals[cells] = rare.shares * rare.worth, rare.worth
        return found

    def random(self, purpose: str) -> np.random.Generator:
        """For drawing matrices."""
        return np.random.default_rng(int(digest(self.seed, purpose, self.transition_counts().counts), 16))
