"""What `score` finds. Every score is a log-likelihood per language, in natural logarithms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from stressdsl.estimates import Estimate, estimate_columns
from stressdsl.model import Params
from stressdsl.result import Record, Result, Tables


@dataclass(frozen=True)
class Choice:
    """All that was fitted to some languages."""

    params: Params  # the swept values of the run that was taken
    generation: int | None  # rankings have none
    unexplained: float  # the share of languages that is spread equally over the patterns


@dataclass(frozen=True)
class HeldOutFamily:
    """One family, predicted from a choice that was fitted to all the others."""

    name: str
    languages: int
    choice: Choice
    score: float


@dataclass(frozen=True)
class HeldOutScore:
    """How well one way of predicting does on families that it has not seen."""

    score: Estimate
    predicted: dict[str, float]  # the expected count of each observed pattern, summed over those families
    families: list[HeldOutFamily]
    choice: Choice  # fitted to every language
    fitted_score: float  # of that choice, on the languages that it was fitted to


@dataclass(frozen=True)
class ScoredRun:
    """One run by itself, with only the generation and the unexplained share fitted."""

    params: Params
    score: Estimate
    choice: Choice
    fitted_score: float
    unlisted: float  # the share of all its learners who match no pattern exactly


@dataclass(frozen=True)
class ScoredTheory:
    """A set of runs, among which each fold chooses."""

    params: Params
    learners: HeldOutScore
    rankings: HeldOutScore | None  # None if they took too long to count
    over_rankings: Estimate | None  # the learners' score less the rankings', compared family by family
    behind_best: Estimate  # likewise, the best theory's learners' score less this one's
    runs: list[ScoredRun]


@dataclass(frozen=True)
class ScoredSample:
    """The theories that predict one set of languages, and the baselines for those languages."""

    params: Params
    observed: dict[str, int]
    families: int
    equal_shares: float
    other_families: Estimate  # the shares that are observed outside the held-out family
    observed_shares: float  # with nothing held out, which no one set of shares can beat
    learners: HeldOutScore  # here each fold chooses the theory too
    rankings: HeldOutScore | None
    over_rankings: Estimate | None
    theories: list[ScoredTheory]  # the best first

    @property
    def languages(self) -> int:
        """How many were observed."""
        return sum(self.observed.values())

    def explained(self, score: float) -> float | None:
        """How far a score is from equal shares (0) to the observed shares (1). None if those are the same."""
        room = self.observed_shares - self.equal_shares
        return (score - self.equal_shares) / room if room > 1e-9 else None


@dataclass(frozen=True)
class HeldOutScores(Result):
    """A study's theories, scored on whole families that were held out from anything fitted."""

    seed: int
    samples: list[ScoredSample]  # one for each set of observed languages in the sweep

    def tables(self) -> Tables:
        return {
            "theories": self._theories,
            "runs": self._runs,
            "families": self._families,
            "patterns": self._patterns,
        }

    def _each_theory(self) -> Iterator[tuple[Record, ScoredSample, ScoredTheory]]:
        for number, sample in enumerate(self.samples, 1):
            for theory in sample.theories:
                yield {"sample": number} | _param_columns({**sample.params, **theory.params}), sample, theory

    def _theories(self) -> Iterator[Record]:
        for lead, sample, theory in self._each_theory():
            yield (
                lead
                | estimate_columns("learners", theory.learners.score)
                | estimate_columns("behind_best", theory.behind_best)
                | estimate_columns("rankings", theory.rankings.score if theory.rankings else None)
                | estimate_columns("over_rankings", theory.over_rankings)
                | {"equal_shares": sample.equal_shares, "other_families": sample.other_families.value}
                | {"observed_shares": sample.observed_shares}
            )

    def _runs(self) -> Iterator[Record]:
        for lead, _, theory in self._each_theory():
            for run in theory.runs:
                rest = {"fitted_score": run.fitted_score, "unlisted": run.unlisted}
                yield lead | _choice_columns(run.choice) | estimate_columns("score", run.score) | rest

    def _families(self) -> Iterator[Record]:
        for lead, _, theory in self._each_theory():
            for family in theory.learners.families:
                rest = {"family": family.name, "languages": family.languages, "score": family.score}
                yield lead | _choice_columns(family.choice) | rest

    def _patterns(self) -> Iterator[Record]:
        for lead, sample, theory in self._each_theory():
            for name, count in sample.observed.items():
                yield lead | {
                    "pattern": name,
                    "observed": count,
                    "predicted": theory.learners.predicted[name],
                }


def _param_columns(params: Params) -> Record:
    return {f"param_{name}": value for name, value in params.items()}


def _choice_columns(choice: Choice) -> Record:
    return _param_columns(choice.params) | {
        "generation": choice.generation,
        "unexplained": choice.unexplained,
    }
