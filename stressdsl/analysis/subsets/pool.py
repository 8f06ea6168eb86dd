"""A model's constraints as a pool to choose from. They are compiled once, however many subsets are tried."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.solver.timer import Timer
from stressdsl.analysis.subsets.best import Aim, SubsetSearch
from stressdsl.analysis.subsets.results import BestSubset
from stressdsl.analysis.typology.scores import PatternVerdicts, score_of
from stressdsl.analysis.typology.targets import TargetKey, targets_of
from stressdsl.analysis.typology.theory import Theory
from stressdsl.model import Model


class ConstraintPool:
    """What one search finds out about the subsets is kept for the next."""

    def __init__(self, model: Model, framework: str):
        self.model, self.timer, self.targets = model, Timer(), targets_of(model)
        self.theory = Theory(model.space, framework, model.learner.fixed_rankings, self.timer.tick)
        self.prover = cache(lambda target: target.prover(self.theory))

    def best(
        self,
        sizes: Sequence[int],
        seconds: float,
        languages: Mapping[TargetKey, float] | None = None,
        advance: Callable[[float], None] = lambda share: None,
    ) -> list[BestSubset]:
        """For each size. Given `languages`, the choice goes by those counts and not by the observed ones."""
        names = self.model.constraints
        counts = {
            one: one.languages if languages is None else languages.get(one.key, 0) for one in self.targets
        }
        sought = [one for one in self.targets if counts[one] and self.prover(one)]
        aims = [Aim(self.prover(one), counts[one]) for one in sought]
        search = SubsetSearch(aims, len(names), self.timer, seconds)
        search.run(sizes, advance)
        found = []
        for size in sizes:
            subset, _, places = search.best[size]
            covered = {sought[place] for place in places}
            score = score_of(self.targets, PatternVerdicts({one.key: one in covered for one in self.targets}))
            kept, coverage = tuple(names[one] for one in bits(subset)), score.coverage
            found.append(
                BestSubset(
                    size, kept, coverage.languages, coverage.patterns, size in search.exact, score.missed
                )
            )
        return found
