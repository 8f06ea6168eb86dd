"""Checking the claims that a study declares: as published, under variants, and under other readings."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from stressdsl.claims.arrays import IntervalArray, Unavailable, aligned
from stressdsl.claims.declarations import Figure, declarations_of
from stressdsl.claims.evaluation import evaluate, look_over
from stressdsl.claims.run_cache import RunCache, RunOptions
from stressdsl.claims.verdicts import Judgement, decide, judge
from stressdsl.errors import StressError, blaming
from stressdsl.language.loading import with_overrides
from stressdsl.language.readings import read_under, standard_readings
from stressdsl.model import Overrides, Study
from stressdsl.progress import Progress
from stressdsl.result import Result, Tables, attributes, plain

DEFAULT_SEED = 1
QUICK_SHARE = 0.02  # of the file's trials and chains
VARIANT_SHARE = 0.25
VARIANTS = ("rate 0.01", "rate 1", "uniform lengths")  # readings of the library's `assumptions`


@dataclass(frozen=True)
class Finding:
    """One claim, and the verdict on it."""

    place: str
    says: str
    note: str
    judgement: Judgement
    variants: dict[str, Judgement]  # of the order alone, if the claim has one
    readings: dict[str, Judgement]


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    shown: IntervalArray
    against: IntervalArray | None = None  # aligned with `shown`


@dataclass(frozen=True)
class Replication(Result):
    """The verdicts on all of one study's claims."""

    name: str
    description: str
    seed: int
    findings: list[Finding]
    drawings: list[Drawing]
    not_drawn: dict[str, str]  # why, by the figure's place
    seconds: dict[str, float]  # for each part of the work

    def tables(self) -> Tables:
        return {
            "claims": lambda: (
                attributes(one, "place", "says", "note") | attributes(one.judgement, "verdict", "reason")
                for one in self.findings
            )
        }

    def to_json(self) -> dict[str, Any]:
        claims = [content.pop("judgement") | content for content in map(plain, self.findings)]
        return attributes(self, "description", "seconds", "not_drawn") | {"claims": claims}


def refuse_without_claims(study: Study) -> None:
    """Raises StressError if there is nothing to reproduce."""
    if not study.has_claims:
        hint = "Run it with `stressdsl simulate`, or add a `claim` as docs/claims.md shows."
        raise StressError(f"`{study.name or 'this model'}` declares no claim and no figure", hint=hint)


def reproduce(
    study: Study,
    set: Overrides | None = None,
    *,
    seed: int = DEFAULT_SEED,
    quick: bool = False,
    variants: bool = True,
    readings: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Replication:
    """Judges each claim of a `.stress` file, and works out each of its figures.

    An undecided claim gets more learners, up to each run's `budget`. `quick` runs a fiftieth of the file's
    learners and no variants. Variants get a quarter of them, and readings all.
    """
    refuse_without_claims(study)
    options = RunOptions(seed, QUICK_SHARE if quick else 1, jobs, progress)
    found = Replication(study.name, study.description, seed, [], [], {}, {})
    with _timed(found, "published"):
        published = with_overrides(study, set) if set else study
        cache, declared = RunCache(published, options, whole=True), declarations_of(published)
        for terms in [one.terms for one in declared.claims] + [one.terms for one in declared.figures]:
            for term in terms:
                with suppress(Unavailable):
                    look_over(term, cache)
        for claim in () if quick else declared.claims:
            decide(claim, cache)
        # Judged again, so that every verdict and figure rests on all the learners that were run.
        found.findings.extend(
            Finding(one.place, one.says, one.note, judge(one, cache), {}, {}) for one in declared.claims
        )
        for figure in declared.figures:
            try:
                found.drawings.append(_drawing(figure, cache))
            except Unavailable as missing:
                found.not_drawn[figure.place] = str(missing)
    simulated = [pair for pair in zip(declared.claims, found.findings, strict=True) if pair[0].is_simulated]
    if simulated and variants and not quick:
        for name, varied in standard_readings(published, VARIANTS):
            cache = RunCache(varied, replace(options, share=VARIANT_SHARE))
            with _timed(found, "variants"):
                for claim, finding in simulated:
                    finding.variants[name] = judge(claim, cache, order_only=claim.order is not None)
    for reading in declared.readings if readings else ():
        with _timed(found, "readings"):
            cache = RunCache(read_under(published, reading.settings), options)
            # Read again, since a claim may mention a param that the reading sets.
            for claim, finding in zip(declarations_of(cache.study).claims, found.findings, strict=True):
                finding.readings[reading.name] = judge(claim, cache)
    return found


@contextmanager
def _timed(replication: Replication, part: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    replication.seconds[part] = replication.seconds.get(part, 0) + time.perf_counter() - began


def _drawing(figure: Figure, cache: RunCache) -> Drawing:
    shown = evaluate(figure.show, cache)
    with blaming(figure.span):
        if figure.against:
            against, shown = aligned([evaluate(figure.against, cache), shown])
            return Drawing(figure, shown, against)
        if figure.x:
            shown.place(figure.x)
    return Drawing(figure, shown)
