"""Judging a claim. A test passes or fails only if the whole interval agrees, so noise decides nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from stressdsl.claims.arrays import ROUNDING, Unavailable
from stressdsl.claims.declarations import Claim, PublishedNumber
from stressdsl.claims.evaluation import evaluate, inequalities, truth
from stressdsl.claims.quantities import Quantity
from stressdsl.claims.run_cache import RunCache
from stressdsl.errors import StressError
from stressdsl.estimates import Estimate

Verdict = Literal[
    "holds", "holds in direction only", "does not hold", "hangs on an unstated setting", "cannot be checked"
]
NOISY = "the intervals are too wide to tell"


@dataclass(frozen=True)
class NumberTest:
    where: dict[str, str]
    paper: float
    within: float
    found: Estimate
    passes: bool | None  # None: the interval allows either


@dataclass(frozen=True)
class OrderTest:
    where: dict[str, str]
    left: Estimate
    sign: str
    right: Estimate
    passes: bool | None

    @property
    def room(self) -> float:
        """By how much the estimates are in the claimed order."""
        return (self.right.value - self.left.value) * (1 if self.sign == "<" else -1)


@dataclass(frozen=True)
class Judgement:
    """A verdict, with the tests that it rests on."""

    verdict: Verdict
    reason: str = ""  # why a part could not be decided
    numbers: tuple[NumberTest, ...] = ()
    orders: tuple[OrderTest, ...] = ()


def judge(claim: Claim, cache: RunCache, *, order_only: bool = False) -> Judgement:
    """Whether our results bear the claim out."""
    try:
        numbers = _numbers(claim.number, cache) if claim.number and not order_only else ()
        orders = _orders(claim.order, cache) if claim.order else ()
    except Unavailable as missing:
        return Judgement("cannot be checked", str(missing))
    if numbers and claim.unstated and _all(orders) is not False:
        agreement = {True: "agrees", False: "differs", None: "may agree"}[_all(numbers)]
        reason = f"the paper does not give {claim.unstated}, and with ours the number {agreement}"
        return Judgement("hangs on an unstated setting", reason, numbers, orders)
    return Judgement(*_verdict(numbers, orders), numbers, orders)


def decide(claim: Claim, cache: RunCache) -> Judgement:
    """Adds learners until the claim is decided, or the runs that it hangs on have spent their budgets."""
    while True:
        cache.used.clear()
        judgement = judge(claim, cache)
        if NOISY not in judgement.reason:
            return judgement
        every = {run for run, _ in cache.used}
        able = [(model, need) for (_, need), model in cache.used.items() if cache.can_extend(model, need)]
        # The runs whose error widens an undecided test; or else those whose error alone leaves one undecided.
        wanted = [one for one in able if _has_moved(judgement, _as_if_exact(claim, cache, {id(one[0])}))] or [
            one for one in able if NOISY in _as_if_exact(claim, cache, every - {id(one[0])}).reason
        ]
        if not wanted:
            return judgement
        cache.extend(wanted)


def _as_if_exact(claim: Claim, cache: RunCache, runs: set[int]) -> Judgement:
    cache.held_exact = runs
    try:
        return judge(claim, cache)
    finally:
        cache.held_exact = set()


def _has_moved(before: Judgement, after: Judgement) -> bool:
    """Whether a test that was undecided comes out otherwise."""
    tests: list[NumberTest | OrderTest] = [*before.numbers, *before.orders]
    pairs = zip_longest(tests, [*after.numbers, *after.orders])
    return any(a is None or (a.passes is None and a != b) for a, b in pairs)


def _all(tests: tuple[NumberTest, ...] | tuple[OrderTest, ...]) -> bool | None:
    outcomes = {test.passes for test in tests}
    return False if False in outcomes else None if None in outcomes else True


def _verdict(numbers: tuple[NumberTest, ...], orders: tuple[OrderTest, ...]) -> tuple[Verdict, str]:
    number, order = _all(numbers), _all(orders)
    if number and order:
        return "holds", ""
    if orders and order:
        return "holds in direction only", "" if number is False else f"for the number, {NOISY}"
    if False in (number, order):
        return "does not hold", f"for the direction, {NOISY}" if order is None else ""
    return "cannot be checked", NOISY


def _numbers(number: PublishedNumber, cache: RunCache) -> tuple[NumberTest, ...]:
    found, paper = evaluate(number.measure, cache), evaluate(number.paper, cache).rows[:, 0].tolist()
    if len(paper) not in (1, len(found.rows)):
        message = f"the paper has {len(paper)} numbers here, and `measure` gives {len(found.rows)}"
        raise StressError(message, number.paper.span)
    tests, reach = [], number.within + ROUNDING
    for (where, one), published in zip(found.labelled(), paper * len(found.rows), strict=False):
        inside = published - reach <= one.low and one.high <= published + reach
        outside = one.high < published - reach or published + reach < one.low
        passes = True if inside else False if outside else None
        tests.append(NumberTest(_telling(where, found.axes), published, number.within, one, passes))
    return tuple(tests)


def _orders(order: Quantity, cache: RunCache) -> tuple[OrderTest, ...]:
    return tuple(
        OrderTest(_telling(where, left.axes), a, sign, b, True if certain else None if possible else False)
        for left, sign, right in inequalities(order, cache)
        for (where, a), (_, b), (_, certain, possible) in zip(
            left.labelled(), right.labelled(), truth(left, sign, right).rows, strict=True
        )
    )


def _telling(where: dict[str, str], axes: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    return {name: label for name, label in where.items() if len(axes[name]) > 1}
