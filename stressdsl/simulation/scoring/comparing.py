"""Running every theory's learners once, and scoring them in every fold."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from stressdsl.analysis.statistics import held_out
from stressdsl.estimates import Estimate
from stressdsl.model import Params, Study
from stressdsl.progress import Progress, Task
from stressdsl.simulation.results import Run
from stressdsl.simulation.running import run_study
from stressdsl.simulation.scoring.forecasts import Forecast, from_learners, from_rankings, without_counts
from stressdsl.simulation.scoring.results import (
    Choice,
    HeldOutFamily,
    HeldOutScore,
    HeldOutScores,
    ScoredRun,
    ScoredSample,
    ScoredTheory,
)
from stressdsl.simulation.scoring.samples import Sample, check_swept, samples_of


@dataclass(frozen=True, eq=False)
class _FittedRun:
    """One run's forecast, fitted in every fold."""

    params: Params
    generations: Sequence[int | None]
    folds: held_out.Folds

    @classmethod
    def of(cls, sample: Sample, number: int, forecast: Forecast) -> _FittedRun:
        folds = held_out.fit_folds(forecast.shares, sample.equal_shares, sample.counts)
        return cls(sample.runs[number].params, forecast.generations, folds)

    def choice(self, fold: int) -> Choice:
        generation = self.generations[self.folds.option[fold]]
        return Choice(dict(self.params), generation, float(self.folds.unexplained[fold]))


def score_study(
    study: Study, seed: int, by: Sequence[str], seconds: float, jobs: int | None, progress: Progress | None
) -> HeldOutScores:
    """Scores a study that is `ready_to_run`. Each theory's rankings may be counted for so many seconds."""
    check_swept(study, by)
    samples = samples_of(study)
    blind = replace(study, runs=tuple(map(without_counts, study.runs)))
    runs = run_study(blind, seed, jobs=jobs, progress=progress, brief=True)[0].runs
    rankings = _ranking_forecasts(study, seconds, progress)
    return HeldOutScores(seed, [_scored_sample(sample, by, runs, rankings) for sample in samples])


def _ranking_forecasts(study: Study, seconds: float, progress: Progress | None) -> list[Forecast | None]:
    """By run. Those that differ only in how their learners learn are counted once."""
    theories = [model.theory for model in study.runs]
    firsts = [theories.index(one) for one in theories]
    task, found = Task(progress, "Counting rankings", len(set(firsts))), {}
    for first in dict.fromkeys(firsts):
        found[first] = from_rankings(study.runs[first], seconds)
        task.advance()
    return [found[first] for first in firsts]


def _scored_sample(
    sample: Sample, by: Sequence[str], runs: Sequence[Run], rankings: Sequence[Forecast | None]
) -> ScoredSample:
    counts, theories = sample.counts, sample.theories(by)
    learned = {n: _FittedRun.of(sample, n, from_learners(model, runs[n])) for n, model in sample.runs.items()}
    ranked = {n: _FittedRun.of(sample, n, forecast) for n in sample.runs if (forecast := rankings[n])}

    def scores(numbers: Collection[int]) -> tuple[HeldOutScore, HeldOutScore | None, Estimate | None]:
        """Of the learners and of the rankings, with the difference between them."""
        of_learners = _chosen_among(sample, [learned[number] for number in numbers])
        if any(number not in ranked for number in numbers):
            return of_learners, None, None
        of_rankings = _chosen_among(sample, [ranked[number] for number in numbers])
        return of_learners, of_rankings, _difference(sample, of_learners, of_rankings)

    found = [scores(numbers) for _, numbers in theories]
    best = max((learners for learners, _, _ in found), key=lambda one: one.score.value)
    scored = [
        ScoredTheory(
            params,
            *own,
            _difference(sample, best, own[0]),
            [_scored_run(sample, learned[number], runs[number]) for number in numbers],
        )
        for (params, numbers), own in zip(theories, found, strict=True)
    ]
    others = held_out.family_scores(held_out.shares_of_other_families(counts), counts)
    return ScoredSample(
        sample.params,
        {one.name: round(one.count) for one in sample.observed},
        len(sample.families),
        float(counts.sum(axis=0) @ np.log(sample.equal_shares) / counts.sum()),
        held_out.per_language(others, counts),
        held_out.highest_score(counts),
        *scores(sample.runs),
        sorted(scored, key=lambda one: -one.learners.score.value),
    )


def _chosen_among(sample: Sample, rivals: Sequence[_FittedRun]) -> HeldOutScore:
    """Each fold takes the run that fits its own training languages best."""
    counts, sizes = sample.counts, sample.counts.sum(axis=1)
    *taken, overall = (rivals[place] for place in held_out.best_in_each_fold([one.folds for one in rivals]))
    probabilities = np.array([one.folds.probabilities[fold] for fold, one in enumerate(taken)])
    totals = held_out.family_scores(probabilities, counts)
    return HeldOutScore(
        held_out.per_language(totals, counts),
        {one.name: float(count) for one, count in zip(sample.observed, sizes @ probabilities, strict=True)},
        [
            HeldOutFamily(name, int(sizes[fold]), taken[fold].choice(fold), float(totals[fold] / sizes[fold]))
            for fold, name in enumerate(sample.families)
        ],
        overall.choice(-1),
        float(overall.folds.training[-1] / sizes.sum()),
    )


def _difference(sample: Sample, first: HeldOutScore, second: HeldOutScore) -> Estimate:
    pairs = zip(first.families, second.families, strict=True)
    totals = np.array([(one.score - other.score) * one.languages for one, other in pairs])
    return held_out.per_language(totals, sample.counts, highest=np.inf)


def _scored_run(sample: Sample, fitted: _FittedRun, run: Run) -> ScoredRun:
    alone, history = _chosen_among(sample, [fitted]), run.chain_history
    unlisted = [history.unlisted[name][0] if history else run.unlisted[name].value for name in run.patterns]
    return ScoredRun(dict(fitted.params), alone.score, alone.choice, alone.fitted_score, fmean(unlisted))
