"""Following a grammar through the steps of a serial GEN."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from stressdsl import limits
from stressdsl.array_types import Floats, Places
from stressdsl.errors import StressError
from stressdsl.prosody.directional import strata_by_column
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.stages import Stage

TIE = 1e-9
Course = dict[Stage, list[Stage]]  # each stage that is reached, in order, with the winners of its step


def too_many_ties(word: str) -> StressError:
    return StressError(
        f"so many candidates tie that the derivations of {word} pass through more than "
        f"{limits.TIED_STAGES:,} forms",
        hint="Add constraints that tell the tied candidates apart, or use shorter words.",
    )


def outputs_of(course: Course) -> list[Stage]:
    """The stages at which changing nothing wins."""
    return [stage for stage, winners in course.items() if stage in winners]


class Deriver:
    """Takes the best candidates at each step, under weights or under a ranking's strata."""

    def __init__(self, space: Space, strata: Sequence[Sequence[float]]):
        self._space, self._stages = space, space.stages
        lattices = self._stages.lattices
        by_column = strata_by_column(space.constraints, lattices, strata)
        weights = np.reshape(by_column, (len(by_column), lattices.constraint_count))
        self._costs: Floats = lattices.vectors @ weights.T  # by kind of arc and stratum

    def best(self, word: int, candidates: Sequence[Stage]) -> list[Stage]:
        alive: Places = np.arange(len(candidates))
        for costs in self._stages.violations(word, candidates, self._costs).T:
            if len(alive) > 1:
                alive = alive[costs[alive] <= costs[alive].min() + TIE]
        return [candidates[number] for number in alive]

    def course(self, word: int) -> Course:
        """Every step of the word's derivations. All the winners of a tie are followed."""
        return dict(sorted(self._steps(word), key=lambda step: self._stages.gen.foot_count(step[0])))

    def forms(self, word: int) -> Iterator[str]:
        """The distinct overt forms of the outputs. The first few come without following every tie."""
        seen = set()
        for stage, winners in self._steps(word):
            if stage in winners and (form := self._stages.gen.form(stage)) not in seen:
                seen.add(form)
                yield self._space.decode(word, form)

    def _steps(self, word: int) -> Iterator[tuple[Stage, list[Stage]]]:
        waiting = [self._stages.bare(word)]
        reached = set(waiting)
        while waiting:
            stage = waiting.pop()
            winners = self.best(word, self._stages.gen.candidates(stage))
            yield stage, winners
            waiting += [one for one in reversed(winners) if one not in reached]
            reached.update(winners)
            if len(reached) > limits.TIED_STAGES:
                raise too_many_ties(self._space.words[word])
