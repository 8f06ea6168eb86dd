"""Rankings that give a pattern in Optimality Theory, found without the typology."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from stressdsl.analysis.optimality.demotion import ranking_weights
from stressdsl.analysis.optimality.strata import NecessaryConditions, strata_of
from stressdsl.analysis.representability import TIME_LIMIT, check_time_limit, for_each_pattern, search_for
from stressdsl.analysis.serial.search import SerialConditions, SerialSearch
from stressdsl.analysis.solver.conflicts import ConflictSearch
from stressdsl.analysis.solver.search import Conflict, OutOfTime, WeightSearch, likeliest
from stressdsl.analysis.typology.languages import Condition
from stressdsl.analysis.typology.winners import BestCandidates
from stressdsl.array_types import Array
from stressdsl.errors import StressError
from stressdsl.model import Model, Pattern, Study
from stressdsl.progress import Progress
from stressdsl.result import ByPattern, Record, Result, Tables, plain

EXPLAINED = 6  # with more patterns than this, conditions are found only on request


@dataclass(frozen=True)
class PatternRanking(Result):
    """An OT ranking that gives a pattern, or the reason that there is none."""

    rankable: bool | None  # None: undecided in the time
    varies: bool = False  # then the ranking gives each word one of its likeliest forms
    strata: tuple[tuple[str, ...], ...] = ()  # every order within them gives the pattern
    parses: Mapping[str, str] = field(default_factory=dict)  # the winners under the order as it is listed
    conditions: tuple[Condition, ...] | None = None  # met by every ranking that gives it; None if not sought
    conditions_are_complete: bool = False  # every ranking that meets them gives the pattern
    dominations_are_complete: bool = False  # they have every necessary A >> B; otherwise time ran out
    conflict: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # words, with their forms
    conflict_is_smallest: bool = False
    weights: Mapping[str, int] | None = None  # that give it, where no ranking does
    rankable_if_free: bool = False  # only the fixed rankings are in the way

    @property
    def dominations(self) -> list[tuple[str, str]]:
        """The necessary rankings of one constraint over another, less those that follow by transitivity."""
        return [
            (one.above[0], lower)
            for one in self.conditions or ()
            if len(one.above) <= 1
            for lower in one.below
        ]

    def _strata(self) -> Iterator[Record]:
        for number, stratum in enumerate(self.strata, 1):
            yield from ({"stratum": number, "constraint": name} for name in stratum)

    def tables(self) -> Tables:
        return {
            "strata": self._strata,
            "verdicts": lambda: [{"rankable": self.rankable, "conflict": " | ".join(self.conflict)}],
            "conditions": lambda: ({"condition": str(one)} for one in self.conditions or ()),
        }


class Rankings(ByPattern[PatternRanking]):
    """A ranking for each pattern, in each run of a sweep."""

    def tables(self) -> Tables:
        return {name: partial(self._records, name) for name in ("strata", "verdicts", "conditions")}

    def to_json(self) -> dict[str, Any]:
        """`rankings` is of the first run. Of a sweep, `runs` has all."""
        runs = plain([{"params": params, "rankings": found} for params, found in self.by_run])
        return {"rankings": runs[0]["rankings"], **({"runs": runs} if len(runs) > 1 else {})}


def rank(
    study: Study,
    *,
    patterns: Sequence[str] = (),
    time_limit: float = TIME_LIMIT,
    conditions: bool | None = None,
    progress: Progress | None = None,
) -> Rankings:
    """For each pattern, strata that give it and keep to any fixed rankings, or else a smallest conflict.

    The necessary `conditions` take most of the time, so by default they are found for up to six patterns.
    """
    check_time_limit(time_limit)
    runs = study.distinct_runs(lambda run: (run.space, run.patterns, run.learner.fixed_rankings))
    models = [model.with_patterns(patterns) for model in runs]
    count = sum(len(model.patterns) for model in models)
    if not count:
        raise StressError(
            "there is no pattern to rank for", hint="Declare one, or give the tableaux frequencies."
        )
    explain = count <= EXPLAINED if conditions is None else conditions
    ranking = partial(_ranking, time_limit=time_limit, explain=explain)
    return Rankings(for_each_pattern(models, ranking, "Ranking", progress))


def _ranking(model: Model, pattern: Pattern, time_limit: float, explain: bool) -> PatternRanking:
    fixed, names, varies = model.learner.fixed_rankings, model.constraints, not pattern.is_categorical
    if lacking := pattern.outside_gen:
        conflict = {lacking.word: tuple(pattern.forms[lacking.word])}
        return PatternRanking(False, varies, conflict=conflict, conflict_is_smallest=True)
    searching = partial(search_for, model, pattern, time_limit)
    search = searching(ranked=True, fixed=fixed)
    try:
        outcome = search.solve()
    except OutOfTime:
        return PatternRanking(None, varies)
    if isinstance(outcome, Conflict):
        smallest = ConflictSearch(search, outcome)
        words = [model.words[word] for word in smallest.words]
        conflict = {word: tuple(likeliest(pattern.forms[word].items())) for word in words}
        found = PatternRanking(False, varies, conflict=conflict, conflict_is_smallest=smallest.is_smallest)
        with suppress(OutOfTime):
            weighing = None if model.space.is_directional else searching(ranked=False, fixed=fixed)
            if weighing and not isinstance(solution := weighing.solve(), Conflict):
                found = replace(
                    found, weights=dict(zip(names, weighing.weights(solution).tolist(), strict=True))
                )
            if fixed and not isinstance(searching(ranked=True, fixed=()).solve(), Conflict):
                found = replace(found, rankable_if_free=True)
        return found
    if isinstance(search, SerialSearch):
        strata = outcome.grammars.strata()
        parses = {model.words[word]: parse for word, parse in search.parses(outcome).items()}
        find_conditions: Callable[[], NecessaryConditions] = partial(SerialConditions, search, strata)
    else:
        assert isinstance(search, WeightSearch)
        strata = strata_of(search, outcome)
        parses = _parses(model, search, ranking_weights(strata, search.base))
        find_conditions = partial(NecessaryConditions, search, strata)
    named = tuple(tuple(names[constraint] for constraint in stratum) for stratum in strata)
    found = PatternRanking(True, varies, named, parses)
    if not explain:
        return found
    necessary = find_conditions()
    below: dict[tuple[int, ...], list[int]] = {}
    order = [constraint for stratum in strata for constraint in stratum]
    pairs = sorted(necessary.covering, key=lambda pair: order.index(pair[0]))
    for highers, lower in [*(((higher,), lower) for higher, lower in pairs), *necessary.choices]:
        below.setdefault(highers, []).append(lower)
    stated = (Condition(*(tuple(names[one] for one in side) for side in sides)) for sides in below.items())
    return replace(
        found,
        conditions=tuple(stated),
        conditions_are_complete=necessary.is_complete,
        dominations_are_complete=necessary.has_all_pairs,
    )


def _parses(model: Model, search: WeightSearch, weights: Array) -> dict[str, str]:
    best = partial(BestCandidates, model.space, search.vectors, weights=weights)
    return {model.words[word]: best(word).parses(1)[0] for word in np.unique(search.words).tolist()}
