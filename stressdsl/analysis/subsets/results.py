"""The best subsets of a pool of constraints."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from stressdsl.analysis.typology.overgeneration import NearPattern
from stressdsl.analysis.typology.scores import Coverage
from stressdsl.errors import StressError
from stressdsl.model import Params
from stressdsl.result import Record, Result, Tables, attributes, plain, run_columns


@dataclass(frozen=True)
class BestSubset:
    """Of the subsets of one size, one that covers most observed languages."""

    size: int
    constraints: tuple[str, ...]
    languages: float
    patterns: int
    exact: bool  # it is proved that no subset of this size covers more
    missed: Mapping[str, float]  # by pattern, the languages that it does not cover
    overt_count: int | None = None  # of its typology; None if that was too large to list in the time
    overgenerated: tuple[NearPattern, ...] | None = None

    @property
    def overgenerated_count(self) -> int | None:
        return None if self.overgenerated is None else sum(len(one.languages) for one in self.overgenerated)

    def to_json(self) -> dict[str, Any]:
        """A group has its size and its nearest member, since `typology` can give all the rest."""
        groups = [
            {"pattern": one.pattern, "languages": len(one.languages), "nearest": one.languages[0].forms}
            for one in self.overgenerated or ()
        ]
        kept = "size", "constraints", "languages", "patterns", "exact", "missed", "overt_count"
        extra = {"overgenerated": None if self.overgenerated is None else groups}
        return plain(attributes(self, *kept, "overgenerated_count") | extra)


@dataclass(frozen=True)
class Addition:
    """The fewest of the library's constraints that the pool needs in order to give a pattern."""

    pattern: str
    languages: float
    constraints: tuple[str, ...] | None  # None if none would do, or none were found
    exact: bool  # no fewer would do; or, with None, none at all would
    why_not: str | None = None  # where no search was possible


@dataclass(frozen=True)
class SearchRun:
    """The search in one run of a sweep."""

    params: Params
    pool: tuple[str, ...]
    observed: Coverage
    best: tuple[BestSubset, ...]  # by size, from 1
    additions: tuple[Addition, ...]  # for the patterns that the whole pool misses

    @property
    def leader(self) -> BestSubset:
        """The smallest subset that covers as many languages as any."""
        return max(self.best, key=lambda one: one.languages)

    def to_json(self) -> dict[str, Any]:
        rest = plain(attributes(self, "params", "pool", "observed", "additions"))
        return {"best": [one.to_json() for one in self.best]} | rest


@dataclass(frozen=True)
class BestSubsets(Result):
    """For each size, the constraints that cover most of the observed languages."""

    framework: str
    runs: tuple[SearchRun, ...]

    @property
    def _only_run(self) -> SearchRun:
        if len(self.runs) > 1:
            message = f"these results are of {len(self.runs):,} runs of a sweep"
            raise StressError(message, hint="Choose one, as in .runs[0], or see them all with .frame().")
        return self.runs[0]

    @property
    def best(self) -> tuple[BestSubset, ...]:
        return self._only_run.best

    @property
    def additions(self) -> tuple[Addition, ...]:
        return self._only_run.additions

    def _runs_with_columns(self) -> Iterator[tuple[SearchRun, Record]]:
        for number, run in enumerate(self.runs):
            yield run, run_columns(number, run.params) if len(self.runs) > 1 else {}

    def _overgenerated(self) -> Iterator[Record]:
        for run, lead in self._runs_with_columns():
            for one in run.best:
                for group in one.overgenerated or ():
                    yield from (lead | {"size": one.size} | record for record in group.records())

    def _records(self, part: str, *names: str) -> Iterator[Record]:
        for run, lead in self._runs_with_columns():
            for one in getattr(run, part):
                yield lead | attributes(one, *names) | {"constraints": " | ".join(one.constraints or ())}

    def tables(self) -> Tables:
        return {
            "best": lambda: self._records(
                "best", "size", "languages", "patterns", "exact", "overgenerated_count"
            ),
            "additions": lambda: self._records("additions", "pattern", "languages", "exact"),
            "overgenerated": self._overgenerated,
        }

    def to_json(self) -> dict[str, Any]:
        """The keys beside `framework` are of the first run. Of a sweep, `runs` has all."""
        runs = [run.to_json() for run in self.runs]
        return {"framework": self.framework, **runs[0], **({"runs": runs} if len(runs) > 1 else {})}
