"""Every way in which the derivations of some words can go, each with the grammars that take it.

A derivation is followed until it meets a step that the grammars so far leave open, and then branches on the
winner. Only steps that are reached are ever looked at, so words can be long.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from stressdsl import limits
from stressdsl.analysis.frameworks import Contest, Framework
from stressdsl.analysis.optimality.demotion import ranking_base
from stressdsl.lattice.fronts import unbounded
from stressdsl.lattice.lattices import Labels
from stressdsl.lattice.trellis import whole_violations
from stressdsl.prosody.derivations import Course, outputs_of, too_many_ties
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.stages import SerialGen, Stage
from stressdsl.stopping import check_stop


class StepChoices(NamedTuple):
    """The contest among the candidates that follow one stage."""

    contest: Contest
    winners: list[list[Stage]]  # by contender, the candidates that have its violations


class Settled(NamedTuple):
    """A set of grammars, with the contests that are known to have one winner under all of them."""

    grammars: Any
    winners: dict[Contest, int]


class Branch(NamedTuple):
    """One way for all the words to go."""

    grammars: Any
    courses: tuple[Course, ...]  # by word, in the order that they were given


@dataclass(frozen=True)
class Goal:
    """What is asked of one word's derivations."""

    allows: Callable[[Stage, Stage], bool] = lambda stage, winner: True
    accepts: Callable[[Sequence[Stage]], bool] = lambda outputs: True


def goal_of(gen: SerialGen, forms: Collection[Labels], *, all_of_them: bool, main_only: bool = False) -> Goal:
    """That every output has one of these overt forms, and perhaps that each of them is an output's.

    With `main_only`, the forms have no secondary stress, and an output's is ignored.
    """
    wanted, form_of = set(forms), partial(gen.form, main_only=main_only)
    aims = [gen.aim_at_form(form, main_only) for form in wanted]

    @cache
    def allows(stage: Stage, winner: Stage) -> bool:
        if winner == stage:
            return form_of(stage) in wanted
        return any(gen.can_reach(gen.footing(winner), aim) for aim in aims)

    return Goal(allows, lambda outputs: not all_of_them or set(map(form_of, outputs)) == wanted)


class Branching:
    """The search over the steps of one space, in OT or in HG."""

    def __init__(self, space: Space, framework: Framework[Any]):
        self.space, self.framework, self.gen = space, framework, space.stages.gen
        lattices = space.stages.lattices
        self._vectors, self.scale = whole_violations(lattices)
        self.base = ranking_base(self._vectors, lattices)
        # Short words settle most rankings, and have few steps.
        self.order: list[int] = np.argsort(lattices.lengths, kind="stable").tolist()
        self.step = cache(self._step_from)
        self._contests: dict[tuple[tuple[int, ...], ...], Contest] = {}
        self._contest = cache(self._contest_among)

    def branches(
        self,
        goals: Mapping[int, Goal],
        grammars: Any,
        *,
        tick: Callable[[], None] = check_stop,
        fail: Callable[[int], None] = lambda word: None,
        advance: Callable[[float], None] = lambda share: None,
    ) -> Iterator[Branch]:
        """The ways to meet every goal under these grammars, depth first. No two have a grammar in common.

        `tick` is called often. `fail` is told of each word that rules some grammars out, and `advance` of
        each share of the search that is done.
        """
        words = list(goals)
        waiting: list[tuple[Settled, tuple[Course, ...], float]] = [(Settled(grammars, {}), (), 1.0)]
        while waiting:
            settled, courses, share = waiting.pop()
            if len(courses) == len(words):
                yield Branch(settled.grammars, courses)
                advance(share)
                continue
            word = words[len(courses)]
            ways = list(self._ways(settled, word, goals[word], tick, fail))
            waiting += [(narrowed, (*courses, course), share / len(ways)) for narrowed, course in ways]

    def _ways(
        self, settled: Settled, word: int, goal: Goal, tick: Callable[[], None], fail: Callable[[int], None]
    ) -> Iterator[tuple[Settled, Course]]:
        """For one word."""
        branches: list[tuple[Settled, Course, list[Stage]]] = [(settled, {}, [self.space.stages.bare(word)])]
        while branches:
            settled, course, waiting = branches.pop()
            while waiting:
                if (stage := waiting.pop()) in course:
                    continue
                tick()
                if len(course) >= limits.TIED_STAGES:
                    raise too_many_ties(self.space.words[word])
                contest, winners = self.step(word, stage)
                if contest not in settled.winners and (narrower := self._split(settled, contest)):
                    branches += [(one, dict(course), [*waiting, stage]) for one in narrower]
                    break
                course[stage] = winners[settled.winners[contest]]
                if not all(goal.allows(stage, winner) for winner in course[stage]):
                    fail(word)
                    break
                waiting += course[stage]
            else:
                if goal.accepts(outputs_of(course)):
                    yield settled, course
                else:
                    fail(word)

    def _split(self, settled: Settled, contest: Contest) -> list[Settled]:
        """The grammars, divided by the contest's winner. If they agree on it, it is only noted."""
        outcomes = self.framework.outcomes(settled.grammars, contest)
        if len(outcomes) == 1:
            settled.winners[contest] = outcomes[0][0]
            return []
        return [Settled(grammars, settled.winners | {contest: winner}) for winner, grammars in outcomes]

    def _step_from(self, word: int, stage: Stage) -> StepChoices:
        candidates = self.gen.candidates(stage)
        violations = self.space.stages.violations(word, candidates, self._vectors)
        by_violations: dict[tuple[int, ...], list[Stage]] = {}
        for candidate, own in zip(candidates, violations.tolist(), strict=True):
            by_violations.setdefault(tuple(own), []).append(candidate)
        front = unbounded(violations)
        tied = (by_violations[tuple(own)] for own in front.tolist())
        simplified = dict(zip(map(tuple, self.framework.simplified(front).tolist()), tied, strict=True))
        contest, contenders = self._contest(tuple(sorted(simplified)))
        return StepChoices(contest, [simplified[contender] for contender in contenders])

    def _contest_among(self, rows: tuple[tuple[int, ...], ...]) -> tuple[Contest, list[tuple[int, ...]]]:
        """Steps that differ only in what cannot matter share a contest. Also gives its contenders' rows."""
        vectors = np.array(rows, np.int64)
        able = self.framework.able_to_win(vectors) if len(rows) > 1 else [0]
        contenders = self.framework.simplified(vectors[able])
        contest = self._contests.setdefault(
            tuple(map(tuple, contenders.tolist())), Contest(contenders, self.framework.tick)
        )
        return contest, [rows[number] for number in able]
