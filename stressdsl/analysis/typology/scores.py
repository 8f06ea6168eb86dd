"""Scoring a theory against the observed languages."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from stressdsl.analysis.statistics.ranks import rank_correlation
from stressdsl.analysis.typology.overgeneration import NearPattern
from stressdsl.analysis.typology.targets import Target, TargetKey, as_count, languages_by_pattern, leading
from stressdsl.result import plain


@dataclass(frozen=True)
class PatternVerdicts:
    """What one theory does with each target."""

    gives: Mapping[TargetKey, bool | None]  # None: undecided in the time
    shares: Mapping[str, float] | None = (
        None  # by observed pattern: of the rankings, or of a family's members
    )

    @classmethod
    def pooled(cls, each: Sequence[PatternVerdicts]) -> PatternVerdicts:
        """For a theory whose grammars come from any of these, each as often as the others."""
        gives: dict[TargetKey, bool | None] = {}
        for key in dict.fromkeys(key for one in each for key in one.gives):
            answers = {one.gives.get(key, False) for one in each}
            gives[key] = True if True in answers else None if None in answers else False
        known = [one.shares for one in each if one.shares is not None]
        if len(known) < len(each):
            return cls(gives)
        return cls(gives, {name: fmean(own.get(name, 0) for own in known) for name in known[0]})


def note_verdict(gives: dict[TargetKey, bool | None], target: Target, answer: bool | None) -> None:
    """Where a sweep gives one name several sets of forms, the theory has to give them all."""
    if gives.get(target.key, True) is True or answer is False:
        gives[target.key] = answer


@dataclass(frozen=True)
class Coverage:
    """A number of observed patterns, and of observed languages."""

    patterns: int
    languages: float


@dataclass(frozen=True)
class ShareFit:
    """How well the share of grammars that give each pattern predicts its count, over the covered patterns."""

    shares: Mapping[str, float]
    spearman: float | None  # None with under three patterns, or if one side never varies
    log_likelihood: float  # per language
    log_likelihood_if_alike: float | None  # were all of the theory's overt languages equally likely


@dataclass(frozen=True)
class TheoryScore:
    """What a theory covers, misses and overgenerates. A pattern is covered if all its languages are."""

    coverage: Coverage
    observed: Coverage
    missed: Mapping[str, float]  # by pattern, the languages that are not covered; the most first
    undecided: Mapping[str, float]
    outside_gen: Mapping[str, str]  # of the missed patterns, why no candidate has some form
    main_stress_only: float  # of the covered languages, those whose secondary stress was not compared
    share_fit: ShareFit | None
    overt_count: int | None  # None if the typology is not listed
    overgenerated: tuple[NearPattern, ...] | None

    @property
    def share_covered(self) -> float:
        return self.coverage.languages / self.observed.languages

    @property
    def overgenerated_count(self) -> int | None:
        return None if self.overgenerated is None else sum(len(one.languages) for one in self.overgenerated)

    def to_json(self) -> dict[str, Any]:
        """As keys of the result that it belongs to."""
        rest = plain(self) | {"overgenerated_count": self.overgenerated_count}
        return {"coverage": rest.pop("coverage"), "score": rest}


def score_of(
    targets: Sequence[Target],
    verdicts: PatternVerdicts,
    overt_count: int | None = None,
    overgenerated: tuple[NearPattern, ...] | None = None,
) -> TheoryScore:
    counts, patterns = languages_by_pattern(targets), leading(targets)
    covered, missed, undecided = (
        [one for one in targets if verdicts.gives[one.key] is answer] for answer in (True, False, None)
    )
    lost = languages_by_pattern(missed)
    whole = {name: count for name, count in counts.items() if verdicts.gives[patterns[name].key]}
    return TheoryScore(
        Coverage(len(whole), as_count(sum(one.languages for one in covered))),
        Coverage(len(counts), as_count(sum(counts.values()))),
        lost,
        languages_by_pattern(undecided),
        {name: outside.why for name in lost if (outside := patterns[name].pattern.outside_gen)},
        as_count(sum(one.languages for one in covered if one.main_only)),
        _share_fit(whole, verdicts.shares, overt_count) if verdicts.shares and whole else None,
        overt_count,
        overgenerated,
    )


def _share_fit(counts: Mapping[str, float], shares: Mapping[str, float], overt_count: int | None) -> ShareFit:
    own = {name: shares[name] for name in counts}
    return ShareFit(
        own,
        rank_correlation(list(own.values()), list(counts.values())),
        fmean(list(map(math.log, own.values())), list(counts.values())),
        -math.log(overt_count) if overt_count else None,
    )
