"""Factorial typology: every language that some ranking or some weights give, and how that fits the world."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from stressdsl import limits
from stressdsl.analysis.frameworks import FRAMEWORKS as FRAMEWORKS
from stressdsl.analysis.solver.search import OutOfTime
from stressdsl.analysis.solver.timer import Timer
from stressdsl.analysis.typology.languages import Typology, TypologyRun
from stressdsl.analysis.typology.listing import Listing, listing_of, listing_of_family
from stressdsl.analysis.typology.pooling import Pool
from stressdsl.analysis.typology.properties import Property
from stressdsl.analysis.typology.scores import PatternVerdicts, TheoryScore, score_of
from stressdsl.analysis.typology.targets import Target, leading, targets_of
from stressdsl.analysis.typology.theory import Theory
from stressdsl.analysis.typology.unlisted import verdicts_one_by_one
from stressdsl.analysis.typology.winners import TooLargeToList
from stressdsl.errors import StressError
from stressdsl.model import Model, Params, Pattern, Study
from stressdsl.progress import Progress, Task
from stressdsl.prosody.patterns.recipes import Recipe
from stressdsl.result import Result, Tables

LISTING_SECONDS = 30.0  # for a theory that can be scored without its list of languages

Families = Callable[[Model], Mapping[str, Sequence[Recipe]]]  # a run's parametric theories, by name


@dataclass(frozen=True, eq=False)
class _Rival:
    """One theory: a run's constraints, or else a family of patterns."""

    model: Model
    params: Params
    targets: list[Target]
    members: Sequence[Recipe] | None = None


def typology(
    study: Study,
    framework: str = "ot",
    *,
    ties: bool = True,
    properties: Callable[[Model], Sequence[Property]] = lambda model: (),
    families: Families = lambda model: {},
    with_constraints: bool = True,
    listed: bool | None = True,
    time_limit: float = limits.SEARCH_SECONDS,
    progress: Progress | None = None,
) -> Typology:
    """Every language that some ranking or some weights give, and that has each run's `properties`.

    Without `listed`, only the patterns are tried. With None, that happens if the study has observed counts
    and the languages are too many, or too slow to list.
    """
    framework, words = framework.lower(), study.model.words
    if any(model.words != words for model in study.runs):
        raise StressError(
            "the runs of this sweep have different words, so their languages cannot be pooled",
            hint="Choose one value with --set.",
        )
    rivals = [*(_constraint_rivals(study) if with_constraints else ()), *_family_rivals(study, families)]
    task = Task(progress, "Finding languages", len(rivals))
    listings: list[Listing | None] = []
    why_unlisted = None
    for number, rival in enumerate(rivals):
        model, listing = rival.model, None
        model.space.refuse_if_underlying_is_hidden("a typology")
        if rival.members is not None:
            listing = listing_of_family(rival.members, model.space.inputs, number, ties)
            task.advance()
        elif listed is not False:
            timer, wanted = Timer(), properties(model)
            is_needed = listed or wanted or not ties or not model.plan.observed
            timer.allow(math.inf if is_needed else LISTING_SECONDS)
            theory = Theory(model.space, framework, model.learner.fixed_rankings, timer.tick)
            try:
                listing = listing_of(theory, number, ties, wanted, task.advance)
            except TooLargeToList as error:
                if is_needed:
                    raise
                why_unlisted = error.diagnostics[0].message
            except OutOfTime:
                why_unlisted = (
                    f"the languages were not all found in {LISTING_SECONDS:g} seconds (--list waits for them)"
                )
        listings.append(listing)
    pool = Pool(words, list(filter(None, listings)))
    task = Task(progress, "Trying patterns", listings.count(None))
    verdicts = [
        pool.verdicts(listing, rival.targets)
        if listing
        else verdicts_one_by_one(rival.model, rival.targets, framework, time_limit, task.advance)
        for rival, listing in zip(rivals, listings, strict=True)
    ]

    def score(numbers: Sequence[int]) -> TheoryScore | None:
        first, own = rivals[numbers[0]], [listings[number] for number in numbers]
        if not first.model.plan.observed:
            return None
        pooled = PatternVerdicts.pooled([verdicts[number] for number in numbers])
        if None in own:
            return score_of(first.targets, pooled)
        targets = [rivals[number].targets for number in numbers]
        return score_of(first.targets, pooled, *pool.overgenerated(list(filter(None, own)), targets))

    runs = tuple(_run(rival, listings[number], score([number])) for number, rival in enumerate(rivals))
    alike = [n for n, one in enumerate(rivals) if one.model.plan.observed == rivals[0].model.plan.observed]
    generated = tuple(map(_generated, rivals, verdicts))
    languages = () if None in listings else pool.languages(_distinct(rivals))
    found = {name for language in languages for name in language.patterns}
    found.update(name for own in generated for name, answer in own.items() if answer is not False)
    return Typology(
        framework,
        words,
        runs,
        languages,
        tuple(name for name in dict.fromkeys(chain(*generated)) if name not in found),
        generated,
        score(alike) if len(alike) > 1 else runs[0].score,
        None not in listings,
        why_unlisted,
    )


def _constraint_rivals(study: Study) -> list[_Rival]:
    """Runs that differ only in their patterns are one theory, unless there are counts to score it on."""

    def key(run: Model) -> object:
        return run.space, run.learner.fixed_rankings, run.plan.observed and (run.plan.observed, run.patterns)

    rivals = []
    for model in study.distinct_runs(key):
        alike = [run for run in study.runs if key(run) == key(model)]
        own = Study("", "", tuple(alike)).distinct_runs(lambda run: run.patterns)
        rivals.append(_Rival(model, model.params, [one for run in own for one in targets_of(run)]))
    return rivals


def _family_rivals(study: Study, families: Families) -> list[_Rival]:
    def key(run: Model) -> object:
        members = chain(*families(run).values())
        return [list(map(one.forms, run.space.inputs)) for one in members], run.patterns, run.plan.observed

    models = study.distinct_runs(key) if families(study.model) else []
    return [
        _Rival(
            model, {**(model.params if len(models) > 1 else {}), "family": name}, targets_of(model), members
        )
        for model in models
        for name, members in families(model).items()
    ]


def _distinct(rivals: Sequence[_Rival]) -> list[Target]:
    """A target for each pattern. One name may stand for different forms in different runs."""
    found: dict[object, Target] = {}
    for target in chain(*(rival.targets for rival in rivals)):
        found.setdefault((target.pattern.name, target.pattern.signature), target)
    return list(found.values())


def _generated(rival: _Rival, verdicts: PatternVerdicts) -> dict[str, bool | None]:
    return {name: verdicts.gives[target.key] for name, target in leading(rival.targets).items()}


def _run(rival: _Rival, listing: Listing | None, score: TheoryScore | None) -> TypologyRun:
    model, is_family = rival.model, rival.members is not None
    return TypologyRun(
        rival.params,
        () if is_family else model.constraints,
        listing.contenders if listing else {},
        len(listing.languages) if listing else None,
        () if is_family else model.learner.fixed_rankings,
        listing.grammar_count if listing else None,
        is_family,
        score,
    )


class RankingCounts(Result, dict[str, int]):
    """By pattern."""

    def tables(self) -> Tables:
        return {"rankings": lambda: ({"pattern": name, "rankings": count} for name, count in self.items())}


def rankings_for(model: Model) -> RankingCounts:
    """For each pattern, how many total rankings give exactly its forms, whatever the hidden structure."""
    model.space.refuse_if_underlying_is_hidden("counting rankings")
    theory = Theory(model.space, "ot", model.learner.fixed_rankings)

    def count(pattern: Pattern) -> int:
        rankings = 0 if pattern.outside_gen else theory.ranking_count(pattern.forms)
        if rankings is None:
            problem = f"the rankings that give `{pattern.name}` take too long to count"
            raise StressError(problem, pattern.span, "Use fewer constraints.")
        return rankings

    return RankingCounts((pattern.name, count(pattern)) for pattern in model.patterns)
