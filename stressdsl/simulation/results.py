"""What a simulation found. Plain data: the fields are the keys of the JSON, and read back from it."""

from __future__ import annotations

import types
from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.estimates import Estimate, Share
from stressdsl.result import Record, Result, Tables, plain, run_columns
from stressdsl.simulation.prediction.transitions import TransitionCounts
from stressdsl.simulation.storage.tables import TABLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Curves:
    """Learning curves: the error after each number of data."""

    data: list[int]  # seen at each point, from 0
    learners: int  # of each teacher, at most
    error: dict[str, list[Estimate]]


@dataclass(frozen=True)
class ErrorDifference:
    """How much better one pattern is learned than another."""

    first: str
    second: str
    difference: Estimate  # in error: below 0 if the first is learned better

    @property
    def easier(self) -> Literal["first", "second", "unclear"]:
        """Unclear if the interval includes 0."""
        return "first" if self.difference.high < 0 else "second" if self.difference.low > 0 else "unclear"


@dataclass(frozen=True)
class Criterion:
    """How many learners reach the criterion of learning, and how soon."""

    reached: Share
    data: Estimate | None = None  # the median, if over half the learners get there


@dataclass(frozen=True)
class Trajectories:
    """Shares under powers of the transition matrix."""

    generations: list[int]
    shares: dict[str, list[Estimate]]  # by pattern
    group_shares: dict[str, list[Estimate]]
    stationary: dict[str, Estimate]


@dataclass(frozen=True)
class ChainHistory:
    """What became of each teacher's pattern along chains of learners."""

    count: int  # chains for each teacher
    shares: dict[str, dict[str, list[float]]]  # by teacher and pattern, for generations 1, 2...
    unlisted: dict[str, list[float]]
    error: dict[str, list[Estimate]]  # against the chain's first teacher


@dataclass(frozen=True)
class SplitTransition:
    """A rare transition estimated by splitting."""

    teacher: str
    pattern: str
    share: Estimate
    worth: float  # how many counted learners would be as precise


@dataclass(frozen=True)
class Outcome:
    """A language that learners end with: their most probable form of every word."""

    forms: dict[str, str]  # `tie` for a word that has no one most probable form
    name: str | None  # of a pattern with these forms, in the file or else in the library
    share: Estimate
    attested: list[str]  # the languages of the library that have these forms, and the surveys that count them


@dataclass(frozen=True)
class Doubt:
    """A reason not to trust a prediction."""

    kind: Literal["chains", "nearest", "unlisted", "no_change", "saturated", "misfit"]
    text: str


@dataclass(frozen=True)
class SurveyScore:
    """How well a prediction fits counts that it was not fitted to."""

    sse: float
    baseline_sse: float
    log_likelihood: float


@dataclass(frozen=True)
class Sensitivity:
    """A run again, with one assumption changed."""

    change: str
    error: dict[str, Estimate]
    counts: dict[str, Estimate]  # empty without a prediction
    sse: Estimate | None = None

    @classmethod
    def of(cls, change: str, run: Run) -> Sensitivity:
        fit = run.prediction
        return cls(change, run.error, fit.counts if fit else {}, fit.sse_interval if fit else None)


@dataclass(frozen=True)
class Prediction:
    """The predicted counts of languages, at the generation that fits the observed counts best."""

    status: Literal["determined", "undetermined"]
    generations: Estimate
    sse: float
    sse_interval: Estimate
    baseline_sse: float  # of equal shares
    observed: dict[str, float]
    counts: dict[str, Estimate]  # for what is observed: patterns or groups
    pattern_counts: dict[str, Estimate]
    group_counts: dict[str, Estimate]
    gaps: dict[str, Estimate]  # for each count of 0, its probability under the prediction
    widest: float  # interval of any share
    tolerance: float
    at_bound: bool  # the fitted generation is the first or the last one tried
    learners: int  # spent in all, splitting included
    learners_needed: int | None = None  # roughly, in all, if undetermined
    split: list[SplitTransition] = field(default_factory=list)  # these replace the counted shares
    # These are None in a folder written before there were checks.
    log_likelihood: float | None = None  # multinomial, of the observed counts
    fit_p: float | None = None  # the chance of counts that fit this badly if the model is true
    doubts: list[Doubt] | None = None
    other_surveys: dict[str, SurveyScore] | None = None
    chance_best: float | None = None  # in a sweep, when languages and learners are resampled


class Plotted(Result):
    """A result that can draw itself."""

    def plot(self, kind: str = "errors", **options: Any) -> Figure:
        """The figure that the function of this name in `stressdsl.report.plots` draws."""
        from stressdsl.report import notebook

        return notebook.plot(self, kind, **options)


@dataclass(frozen=True)
class Run(Plotted):
    """One model's results. Keys are teachers first, then patterns, words or constraints."""

    params: dict[str, float | str]
    words: dict[str, float]  # with their shares of the data
    candidates: int
    constraints: list[str]
    patterns: list[str]
    groups: dict[str, list[str]]
    settings: dict[str, str]
    representable: dict[str, bool | None]
    trials: dict[str, int]
    error: dict[str, Estimate]
    accuracy: dict[str, Estimate]  # the chance of giving the teacher's form, averaged over words
    word_error: dict[str, dict[str, Estimate]]
    weights: dict[str, dict[str, Estimate]]
    curves: Curves
    transitions: dict[str, dict[str, Share]]
    unlisted: dict[str, Share]  # learners whose most probable forms are no pattern's
    comparisons: list[ErrorDifference]
    criterion: dict[str, Criterion] | None = None
    trajectories: Trajectories | None = None
    chains: dict[str, dict[str, Share]] | None = None
    chain_history: ChainHistory | None = None
    prediction: Prediction | None = None
    exact: bool | None = None  # True if nothing is random, so that there is no sampling error
    word_accuracy: dict[str, dict[str, Estimate]] | None = None
    outcomes: dict[str, list[Outcome]] | None = None  # commonest first
    chain_outcomes: dict[str, list[Outcome]] | None = None  # of the last generation
    sensitivity: list[Sensitivity] | None = None
    stable: dict[str, Share] | None = None  # learners who keep every form above the study's `stability`
    chain_stable: dict[str, Share] | None = None  # the same at the end of the chains

    @property
    def label(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.params.items())

    @property
    def transition_counts(self) -> TransitionCounts:
        """On the transitions among `patterns`: as counted or, where they were, as split."""
        if self.trajectories is None:
            raise StressError("powers of the transition matrix need every pattern to be among the teachers")
        counts = [[share.count for share in self.transitions[name].values()] for name in self.patterns]
        transition_counts = TransitionCounts.counted(np.array(counts), bool(self.exact))
        for one in self.prediction.split if self.prediction else ():
            cell = self.patterns.index(one.teacher), self.patterns.index(one.pattern)
            transition_counts.counts[cell] = one.share.value * one.worth
            transition_counts.totals[cell] = one.worth
        return transition_counts

    def matrix(self, generations: int = 1) -> Floats:
        """The transition matrix among `patterns`, to that power."""
        if generations < 0:
            raise StressError("the number of generations cannot be negative")
        return np.linalg.matrix_power(self.transition_counts.matrix, generations)

    def tables(self) -> Tables:
        return {name: partial(records, self) for name, records in TABLES.items()}

    def to_json(self) -> dict[str, Any]:
        return plain(self, keep_none=False)


@dataclass(frozen=True)
class Results(Plotted):
    """All that a simulation found, for each run of the study."""

    name: str
    description: str
    seed: int
    versions: dict[str, str]
    runs: list[Run]
    best_runs: list[int]  # of a sweep: for each set of observed counts, the run with the least error
    models: list[str] = field(default_factory=list, repr=False)  # each run's, as a `.stress` file

    @property
    def run(self) -> Run:
        """The best-fitting run, or else the first."""
        return self.runs[self.best_runs[0] if self.best_runs else 0]

    @property
    def title(self) -> str:
        """The first line of the file's opening comment, or else its name."""
        return self.description.partition("\n")[0] or self.name

    def rivals(self, best: int) -> list[int]:
        """The other runs that, within their intervals, may fit the same counts as well."""
        fit = self.runs[best].prediction
        return [
            number
            for number, run in enumerate(self.runs)
            if fit and number != best and run.prediction and run.prediction.observed == fit.observed
            if run.prediction.sse_interval.low <= fit.sse_interval.high
        ]

    def _records(self, table: str) -> Iterator[Record]:
        for number, run in enumerate(self.runs):
            yield from (run_columns(number, run.params) | record for record in TABLES[table](run))

    def tables(self) -> Tables:
        return {name: partial(self._records, name) for name in TABLES}

    def to_json(self) -> dict[str, Any]:
        content = plain(self, keep_none=False)
        del content["models"]
        return content

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Results:
        return _typed(cls, content)


_hints = cache(get_type_hints)


def _typed(kind: Any, value: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is types.UnionType and value is None and type(None) in arguments:
        return None
    if origin is types.UnionType:
        has_parts = is_dataclass(arguments[0]) or get_origin(arguments[0])
        return _typed(arguments[0], value) if has_parts else value
    if origin is dict:
        return {key: _typed(arguments[1], part) for key, part in value.items()}
    if origin is list:
        return [_typed(arguments[0], part) for part in value]
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(
            **{name: _typed(hint, value[name]) for name, hint in _hints(kind).items() if name in value}
        )
    if kind in (int, float, str) and not isinstance(value, str if kind is str else int | float):
        raise TypeError(f"expected {kind.__name__}, not {value!r}")
    return value
