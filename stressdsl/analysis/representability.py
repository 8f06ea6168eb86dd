"""Whether some non-negative weights make a pattern win outright, over all choices of hidden structure."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from stressdsl import limits
from stressdsl.analysis.serial.search import SerialSearch
from stressdsl.analysis.solver.conflicts import ConflictSearch
from stressdsl.analysis.solver.margins import Separation, separation
from stressdsl.analysis.solver.search import Conflict, OutOfTime, Pairs, TimedSearch, WeightSearch, likeliest
from stressdsl.errors import StressError
from stressdsl.model import Model, Params, Pattern, Study
from stressdsl.progress import Progress, Task
from stressdsl.prosody.directional import refuse_weights
from stressdsl.result import ByPattern, Record, Result, Tables, attributes, plain

T = TypeVar("T")
TIME_LIMIT = limits.SEARCH_SECONDS


@dataclass(frozen=True)
class Representability(Result):
    """Whether some weights make every form of a pattern win, with such weights or the conflict."""

    representable: bool | None  # None: undecided in the time
    varies: bool = False  # then the verdict is about each word's likeliest forms
    weights: Mapping[str, int] | None = None  # under which it wins
    separation: Separation | None = None  # None also where no form has a rival, or gen is serial
    conflict: tuple[str, ...] = ()  # words that no weights get right together
    conflict_forms: tuple[tuple[str, ...], ...] = ()  # the likeliest forms of each of those
    conflict_is_irreducible: bool = False  # none of them can be left out
    conflict_is_smallest: bool = False  # no set of fewer words conflicts
    why_no_candidate: str | None = None  # where the conflict is a form that gen lacks

    @property
    def margin(self) -> float | None:
        return self.separation.margin if self.separation else None

    @property
    def radius(self) -> float | None:
        return self.separation.radius if self.separation else None

    @property
    def mistake_bound(self) -> float | None:
        return self.separation.mistake_bound if self.separation else None

    def tables(self) -> Tables:
        summary = attributes(self, "representable", "varies", "margin", "radius", "mistake_bound")
        summary |= {
            "margin_is_exact": self.separation and self.separation.exact,
            "conflict": " | ".join(self.conflict),
        }
        weights = [{"constraint": name, "weight": weight} for name, weight in (self.weights or {}).items()]
        return {"verdicts": lambda: [summary], "weights": lambda: weights}

    def _grounds(self) -> Record:
        content: Record = {"varies": self.varies}
        if self.representable:
            exact = not self.separation or self.separation.exact
            content |= attributes(self, "weights", "margin", "radius", "mistake_bound")
            return content | {"margin_is_exact": exact}
        if self.why_no_candidate:
            content |= attributes(self, "why_no_candidate")
        if self.conflict:
            return content | attributes(self, "conflict", "conflict_is_irreducible", "conflict_is_smallest")
        return content

    def to_json(self) -> dict[str, Any]:
        return plain({"representable": self.representable} | self._grounds())


class Representabilities(ByPattern[Representability]):
    """A verdict for each pattern, in each run of a sweep."""

    def tables(self) -> Tables:
        return {name: partial(self._records, name) for name in ("verdicts", "weights")}

    def to_json(self) -> dict[str, Any]:
        """`runs` has every run, and the first one's keys also stand beside it."""
        runs = [
            {
                "params": params,
                "representable": {name: one.representable for name, one in found.items()},
                "verdicts": {name: one._grounds() for name, one in found.items()},
            }
            for params, found in self.by_run
        ]
        return plain({**runs[0], "runs": runs})


def check_time_limit(seconds: float) -> None:
    if not seconds >= 0:
        raise StressError("the time limit must be a number of seconds, 0 or more")


def representability(
    study: Study,
    time_limit: float = TIME_LIMIT,
    *,
    explain: bool = True,
    margins: bool = True,
    progress: Progress | None = None,
) -> Representabilities:
    """Whether some weights make each pattern win outright, decided within `time_limit` seconds for each.

    `explain=False` skips margins and conflicts, which take most of the time. `margins=False` skips only
    the margins.
    """
    check_time_limit(time_limit)
    models = study.distinct_runs(lambda run: (run.space, run.patterns, run.learner.fixed_rankings))
    verdict = partial(verdict_on, time_limit=time_limit, explain=explain, margins=margins)
    return Representabilities(for_each_pattern(models, verdict, "Checking patterns", progress))


def for_each_pattern(
    models: Sequence[Model], answer: Callable[[Model, Pattern], T], doing: str, progress: Progress | None
) -> tuple[tuple[Params, dict[str, T]], ...]:
    """The answer for each pattern of each model, with the model's swept values."""
    for model in models:
        model.space.refuse_if_underlying_is_hidden("an exact answer")
    task = Task(progress, doing, sum(len(model.patterns) for model in models))
    answers: list[dict[str, T]] = [{} for _ in models]
    for model, own in zip(models, answers, strict=True):
        for pattern in model.patterns:
            own[pattern.name] = answer(model, pattern)
            task.advance()
    return tuple(zip((model.params for model in models), answers, strict=True))


def search_for(
    model: Model, pattern: Pattern, time_limit: float, *, ranked: bool, fixed: Pairs
) -> TimedSearch[Any]:
    """The search for a ranking, or for weights, under which the model's GEN gives the pattern."""
    space, language = model.space, model.encoded(pattern)
    if not ranked:
        hint = "The file is valid. Use `rank` to see whether a ranking gives each pattern."
        refuse_weights(space.constraints, "representing a pattern takes weights", hint)
    if space.is_serial:
        return SerialSearch(space, language, time_limit, ranked, fixed)
    return WeightSearch(space.lattices, language, time_limit, ranked, fixed)


def verdict_on(
    model: Model,
    pattern: Pattern,
    time_limit: float = TIME_LIMIT,
    *,
    explain: bool = True,
    margins: bool = True,
) -> Representability:
    """Whether Harmonic Grammar can represent the pattern with the model's constraints."""
    varies = not pattern.is_categorical
    if lacking := pattern.outside_gen:
        forms = (tuple(pattern.forms[lacking.word]),)
        return Representability(False, varies, None, None, (lacking.word,), forms, True, True, lacking.why)
    search = search_for(model, pattern, time_limit, ranked=False, fixed=model.learner.fixed_rankings)
    try:
        outcome = search.solve()
    except OutOfTime:
        return Representability(None, varies)
    if not isinstance(outcome, Conflict):
        weights = dict(zip(model.constraints, search.weights(outcome).tolist(), strict=True))
        if explain and margins and isinstance(search, WeightSearch) and search.contested.any():
            return Representability(True, varies, weights, separation(search, outcome))
        return Representability(True, varies, weights)
    if not explain:
        return Representability(False, varies)
    smallest = ConflictSearch(search, outcome)
    words = tuple(model.words[word] for word in smallest.words)
    return Representability(
        False,
        varies,
        conflict=words,
        conflict_forms=tuple(tuple(likeliest(pattern.forms[word].items())) for word in words),
        conflict_is_irreducible=smallest.is_irreducible,
        conflict_is_smallest=smallest.is_smallest,
    )


def is_learnable(model: Model, pattern: Pattern, time_limit: float) -> bool | None:
    """Whether the learner's kind of grammar, ranked or weighted, can give the pattern; None if undecided."""
    ranked = model.learner.grammar == "stochastic_ot"
    fixed = model.learner.fixed_rankings
    try:
        found = search_for(model, pattern, time_limit, ranked=ranked, fixed=fixed).solve()
    except OutOfTime:
        return None
    return not isinstance(found, Conflict)
