"""A theory's verdicts on the patterns, found one pattern at a time and without listing its typology."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from stressdsl.analysis.solver.search import OutOfTime
from stressdsl.analysis.solver.timer import Timer
from stressdsl.analysis.typology.scores import PatternVerdicts, note_verdict
from stressdsl.analysis.typology.targets import Target, TargetKey, languages_by_pattern, leading
from stressdsl.analysis.typology.theory import Theory
from stressdsl.analysis.typology.winners import TooLargeToList
from stressdsl.model import Model

MOST_COUNTED = 60  # constraints. With more, counting rankings would only use up its time


def verdicts_one_by_one(
    model: Model, targets: Sequence[Target], framework: str, seconds: float, advance: Callable[[float], None]
) -> PatternVerdicts:
    """Each target has so many seconds, and so has the counting of rankings. `advance` is told of 1 in all."""
    timer = Timer()
    theory = Theory(model.space, framework, model.learner.fixed_rankings, timer.tick)
    gives: dict[TargetKey, bool | None] = {}
    for target in targets:
        timer.allow(seconds)
        try:
            prover = target.prover(theory)
            note_verdict(gives, target, prover is not None and prover.ask(theory.everything).gives)
        except OutOfTime:
            note_verdict(gives, target, None)
        advance(0.5 / len(targets))
    timer.allow(seconds)
    try:
        shares = _shares(theory, targets, gives)
    except (OutOfTime, TooLargeToList):
        shares = None
    advance(0.5 if targets else 1)
    return PatternVerdicts(gives, shares)


def _shares(
    theory: Theory, targets: Sequence[Target], gives: dict[TargetKey, bool | None]
) -> dict[str, float] | None:
    total = theory.grammar_count if theory.framework.constraints <= MOST_COUNTED else None
    if not total:
        return None
    shares, patterns = {}, leading(targets)
    for name in languages_by_pattern(targets):
        target = patterns[name]
        count = theory.ranking_count(target.pattern.forms, target.main_only) if gives[target.key] else 0
        if count is None:
            return None
        shares[name] = count / total
    return shares
