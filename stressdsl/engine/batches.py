"""A batch is a self-contained piece of work: some learners of one teacher, some chains, or some splitting."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.cohort import ARCS_PER_CALL, Cohort, nearest_patterns
from stressdsl.engine.kernels.compiling import SOURCE_DIGEST
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import Measured, Teaching
from stressdsl.engine.settings import Chains, Teacher
from stressdsl.engine.setup import Setup
from stressdsl.engine.splitting import Ladder, Splitter
from stressdsl.engine.streams import digest
from stressdsl.errors import StressError
from stressdsl.stopping import watch
from stressdsl.version import __version__

ENGINE_VERSION = f"{__version__}+{SOURCE_DIGEST}"
LARGEST_BATCH = 1024
ROOTS_IN_A_BATCH = 400
CURVE_STEPS = 12

# Named arrays. By learner: "weights", "error", "accuracy", "least_accuracy", "matched" and "reached".
# "nearest" holds (learner, pattern) pairs, several for a tie; "nearest_otherwise" is the same under the other
# classification. "outcomes" are the last learners' distinct most probable forms, with "outcome_counts".
# Trials add "word_errors", "word_accuracy" and "curves". The learners of chains are in order of generation,
# chain and agent. A ladder's rows are those of `Splitter`.
Rows = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Batch:
    """Some learners of one teacher: the unit of work for a thread or a cluster."""

    setup: Setup
    teacher: Teacher
    key: str  # of the seed, the setup and the teacher
    numbers: range  # of the trials or chains
    kind: Chains | Ladder | None = None  # None for plain trials
    engine: str = field(default_factory=lambda: ENGINE_VERSION)

    @property
    def name(self) -> str:
        """The same for any two batches with the same results."""
        setup = self.setup
        measured = self.engine, setup.scoring, setup.learner, *setup.targets.forms, *setup.targets[1:]
        return f"{digest(self.key, self.kind, *measured)[:16]}-{self.numbers.start}-{self.numbers.stop}"


def learners_in(kind: Chains | Ladder | None) -> int:
    return kind.generations * kind.population if isinstance(kind, Chains) else 1


def batches(
    setup: Setup, teacher: Teacher, key: str, numbers: range, kind: Chains | Ladder | None = None
) -> Iterator[Batch]:
    """Batch sizes depend on the model alone, so that sums are always taken in the same order."""
    measuring = setup.arc_count * (3 + (0 if setup.steps else setup.pattern_count)) / 4
    effort = setup.arcs_per_datum * setup.learner.data + measuring
    # Each generation of a chain is a few calls from Python, which more chains at once make up for.
    size = max(1, min(int(ARCS_PER_CALL / effort / learners_in(kind) ** 0.5), LARGEST_BATCH))
    if size > LANES // 4:  # measuring takes as long for fewer
        size = math.ceil(size / LANES) * LANES
    size = ROOTS_IN_A_BATCH if isinstance(kind, Ladder) else size
    for first in range(numbers.start, numbers.stop, size):
        yield Batch(setup, teacher, key, range(first, min(first + size, numbers.stop)), kind)


def curve_points(data: int) -> list[int]:
    """Closer together early on, where the error changes fastest."""
    return sorted({round(data * (step / CURVE_STEPS) ** 2) for step in range(CURVE_STEPS + 1)})


def curve_learners(setup: Setup) -> int:
    """Curves follow only the first learners, since measuring can cost more than learning."""
    if setup.learner.grammar != "maxent":
        return 100
    return min(max(10_000_000 // setup.arc_count, 100), 1000)


def run_batch(batch: Batch, stop: threading.Event | None = None) -> Rows:
    """Teaches and measures a batch's learners."""
    if batch.engine != ENGINE_VERSION:
        raise StressError(
            f"a worker runs stressdsl {ENGINE_VERSION}, and this is {batch.engine}",
            hint="Install the same version everywhere.",
        )
    watch(stop)
    if isinstance(batch.kind, Ladder):
        seed = int(digest(batch.key, batch.kind, batch.numbers), 16)
        splitter = Splitter(batch.setup, batch.teacher, batch.kind, seed)
        return splitter.climb(len(batch.numbers)) if batch.kind.scales else splitter.pilot()
    return _run_chains(batch, batch.kind) if batch.kind else _run_trials(batch)


def _rows(cohort: Cohort, found: Measured) -> Rows:
    scoring = cohort.setup.scoring
    return {
        "weights": cohort.weights.copy(),
        "error": found.errors.sum(axis=1),
        "accuracy": found.accuracy.sum(axis=1) / found.forms.shape[1],
        "least_accuracy": found.accuracy.min(axis=1, initial=1.0),
        "matched": found.matched,
        "reached": cohort.reached,
        "nearest": np.argwhere(nearest_patterns(found.scores[:, scoring])),
        "nearest_otherwise": np.argwhere(nearest_patterns(found.scores[:, 1 - scoring])),
    }


def _outcomes(found: Measured) -> Rows:
    forms = found.forms.reshape(len(found.forms), -1)
    as_bytes = forms.view(f"V{forms.shape[1] * forms.itemsize}")
    _, firsts, counts = np.unique(as_bytes, return_index=True, return_counts=True)
    return {"outcomes": found.forms[firsts], "outcome_counts": counts}


def _run_trials(batch: Batch) -> Rows:
    cohort = Cohort(batch.setup, batch.key, batch.numbers)
    teaching = cohort.taught_by(batch.teacher)
    *early, last = curve_points(batch.setup.learner.data)
    followed = max(0, curve_learners(batch.setup) - batch.numbers.start)
    curves = []
    for data in early if followed else []:
        cohort.learn(teaching, data)
        curves.append(cohort.measure(teaching, classify=False, first=followed).errors.sum(axis=1))
    cohort.learn(teaching, last)
    measures = cohort.measure(teaching)
    rows = _rows(cohort, measures)
    curves.append(rows["error"][:followed])
    by_word = {"word_errors": measures.errors, "word_accuracy": measures.accuracy}
    return rows | by_word | _outcomes(measures) | {"curves": np.array(curves).T}


def _run_chains(batch: Batch, chains: Chains) -> Rows:
    """Errors are measured against the chain's first teacher."""
    size, data = chains.population, batch.setup.learner.data
    agents = range(batch.numbers.start * size, batch.numbers.stop * size)
    cohort = Cohort(batch.setup, digest(batch.key, chains.population, 0), agents)
    founder = cohort.taught_by(batch.teacher, each=size)
    cohort.learn(founder, data)
    found = cohort.measure(founder, errors=chains.errors)
    history = [_rows(cohort, found)]
    for generation in range(1, chains.generations):
        elders = cohort.weights.reshape(len(batch.numbers), size, -1)
        key = digest(batch.key, chains.population, generation)
        cohort = Cohort(batch.setup, key, agents)
        if chains.mutual:
            cohort.weights = _converse(Cohort(batch.setup, key, batch.numbers), elders)
        else:
            cohort.learn(_drawn_teachers(cohort, elders, chains.teachers), data)
        found = cohort.measure(founder, errors=chains.errors)
        history.append(_rows(cohort, found))
        for name in ("nearest", "nearest_otherwise"):
            history[-1][name][:, 0] += generation * len(agents)
    return {name: np.concatenate([rows[name] for rows in history]) for name in history[0]} | _outcomes(found)


def _drawn_teachers(cohort: Cohort, elders: Floats, each: int) -> Teaching:
    chain_count, size, _ = elders.shape
    chosen = np.argsort(cohort.uniforms("teachers", size), axis=1, kind="stable")[:, :each]
    return cohort.taught_by_grammars(elders[np.arange(chain_count).repeat(size)[:, None], chosen])


def _converse(pairs: Cohort, elders: Floats) -> Floats:
    pairs.weights = elders[:, 0].copy()
    pairs.reached[:] = 0  # a criterion needs a fixed teacher
    partners = pairs.taught_by_grammars(elders[:, 1:].copy(), mutual=True)
    pairs.learn(partners, 2 * pairs.setup.learner.data)
    return np.stack([pairs.weights, partners.grammars[:, 0]], axis=1).reshape(2 * len(elders), -1)
