"""Searching a pool of constraints for the subsets that cover most of the observed languages."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.representability import check_time_limit
from stressdsl.analysis.solver.search import OutOfTime
from stressdsl.analysis.subsets.additions import fewest_to_add
from stressdsl.analysis.subsets.pool import ConstraintPool
from stressdsl.analysis.subsets.results import Addition, BestSubset, BestSubsets, SearchRun
from stressdsl.analysis.typology.listing import listing_of
from stressdsl.analysis.typology.pooling import Pool
from stressdsl.analysis.typology.scores import Coverage
from stressdsl.analysis.typology.targets import Target, as_count, languages_by_pattern, leading
from stressdsl.analysis.typology.theory import Theory
from stressdsl.analysis.typology.winners import TooLargeToList
from stressdsl.errors import StressError
from stressdsl.model import Model, Study
from stressdsl.progress import Progress, Task
from stressdsl.prosody.constraints.terms import Constraint

SECONDS = 30.0
LARGEST = 20  # size, by default
LISTING_TIME, ADDING_TIME = 0.1, 0.2  # as shares of the limit: for what is overgenerated, and what to add

Library = Callable[[Model], Sequence[Constraint]]


def search(
    study: Study,
    framework: str,
    size: int | None,
    time_limit: float,
    library: Library,
    progress: Progress | None = None,
) -> BestSubsets:
    """For each run of the sweep that differs. The `library` has the constraints that could be added."""
    check_time_limit(time_limit)
    if size is not None and size < 1:
        raise StressError("the size must be at least 1")
    models = study.distinct_runs(
        lambda run: (run.space, run.patterns, run.plan.observed, run.learner.fixed_rankings)
    )
    for model in models:
        if not model.plan.observed:
            hint = "Add, for example: study { observed = { Initial: 92, Final: 51 } }"
            raise StressError("there are no observed counts of languages to cover", hint=hint)
    if not (models := [model for model in models if model.constraints]):
        hint = "Declare a `constraint`, or choose a library's with `use` and `con`."
        raise StressError("there is nothing to choose from: `con` is empty", hint=hint)
    framework = framework.lower()
    pools = [ConstraintPool(model, framework) for model in models]
    searching = Task(progress, "Searching subsets", len(pools))
    sizes = [range(1, min(size or LARGEST, len(model.constraints)) + 1) for model in models]
    found = [
        pool.best(own, time_limit, advance=searching.advance) for pool, own in zip(pools, sizes, strict=True)
    ]
    task, runs = Task(progress, "Finding what each overgenerates and misses", 2 * len(pools)), []
    for pool, best in zip(pools, found, strict=True):
        counts = languages_by_pattern(pool.targets)
        described = tuple(_with_overgeneration(pool, best, LISTING_TIME * time_limit, task.advance))
        additions = tuple(_additions(pool, framework, library, ADDING_TIME * time_limit))
        observed = Coverage(len(counts), as_count(sum(counts.values())))
        runs.append(SearchRun(pool.model.params, pool.model.constraints, observed, described, additions))
        task.advance()
    return BestSubsets(framework, tuple(runs))


def _with_overgeneration(
    pool: ConstraintPool, best: Sequence[BestSubset], seconds: float, advance: Callable[[float], None]
) -> Iterator[BestSubset]:
    pool.timer.allow(seconds)
    for subset in best:
        with suppress(OutOfTime, TooLargeToList):
            pool.timer.tick()
            places = [pool.model.constraints.index(name) for name in subset.constraints]
            listings = [listing_of(pool.theory.with_constraints(places))]
            count, groups = Pool(pool.model.words, listings).overgenerated(listings, [pool.targets])
            subset = replace(subset, overt_count=count, overgenerated=groups)
        advance(1 / len(best))
        yield subset


def _missed(pool: ConstraintPool) -> Iterator[tuple[Target, float]]:
    """The patterns that the whole pool misses, from the commonest, with the languages that are lost."""
    missed, patterns = [], leading(pool.targets)
    for target in pool.targets:
        with suppress(OutOfTime):
            prover = pool.prover(target) if target.languages else None
            if prover is None or not prover.ask(pool.theory.everything).gives:
                missed.append(target)
    return ((patterns[name], count) for name, count in languages_by_pattern(missed).items())


def _additions(pool: ConstraintPool, framework: str, library: Library, seconds: float) -> Iterator[Addition]:
    pool.timer.allow(seconds)
    missed = list(_missed(pool))
    sought = [target for target, _ in missed if pool.prover(target)]
    wider, why_not = None, None
    try:
        wider = _widened(pool, framework, library) if sought else None
    except StressError as error:
        why_not = error.diagnostics[0].message
    deadline = time.monotonic() + seconds
    for target, languages in missed:
        name, outside = target.pattern.name, target.pattern.outside_gen
        if target not in sought or wider is None:
            is_hopeless = target not in sought and outside is not None
            yield Addition(
                name, languages, None, is_hopeless, outside.why if outside and is_hopeless else why_not
            )
            continue
        # Most take no time at all, so each may have more than an equal share of what is left.
        pool.timer.allow((deadline - time.monotonic()) / (len(sought) - sought.index(target)) ** 0.5)
        prover = target.prover(wider)
        assert prover is not None  # GEN is the same
        added, is_exact = fewest_to_add(prover, pool.theory.everything, wider.everything)
        names = None if added is None else tuple(wider.space.constraint_names[one] for one in bits(added))
        yield Addition(name, languages, names, is_exact)


def _widened(pool: ConstraintPool, framework: str, library: Library) -> Theory:
    """With the library's constraints after its own. Directional ones join only a pool that has some."""
    space = pool.model.space.with_syllables("for the library's constraints to look at")
    further = [one for one in library(pool.model) if space.is_directional or not one.direction]
    wider = replace(space, constraints=(*space.constraints, *further))
    wider.compile()
    return Theory(wider, framework, pool.model.learner.fixed_rankings, pool.timer.tick)
