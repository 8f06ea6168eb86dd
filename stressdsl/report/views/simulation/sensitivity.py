"""How a run's errors and counts move when each assumption is changed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from stressdsl.estimates import NORMAL_QUANTILE, Estimate
from stressdsl.phrases import some
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Phrases, Plots, legend
from stressdsl.report.wording import listed, stacked
from stressdsl.simulation.results import Run, Sensitivity

_MOST_COLUMNS = _MOST_REVERSALS = 8
_MOST_FINDINGS = 6
NEITHER, UNSURE = "(none)", "(unsure)"
SLIGHT_ERROR = 0.01  # about one word said wrongly one time in fourteen

Order = tuple[str, str]  # the first is less than the second
Estimates = Mapping[str, Estimate]


def has_less_error(less: Estimate, more: Estimate) -> bool:
    """Near 0, where a few failed learners make all the error, intervals alone are not to be trusted."""
    return less.high < more.low and more.value - less.value >= SLIGHT_ERROR


def has_fewer_languages(less: Estimate, more: Estimate) -> bool:
    """By more than the sampling of learners could explain, and more than the sampling of languages could."""
    return less.high < more.low and more.value - less.value > NORMAL_QUANTILE * math.sqrt(
        more.value + less.value
    )


class _Measure(NamedTuple):
    field: str  # of `Sensitivity`
    title: str
    digits: int
    is_less: Callable[[Estimate, Estimate], bool]
    ends: tuple[str, str]
    claim: str

    def of(self, run: Sensitivity) -> Estimates:
        return getattr(run, self.field)

    def holds(self, order: Order, run: Sensitivity) -> bool | None:
        """None if chance could explain the difference."""
        if not set(order) <= set(self.of(run)):
            return None
        less, more = (self.of(run)[name] for name in order)
        return True if self.is_less(less, more) else False if self.is_less(more, less) else None

    def orders(self, run: Sensitivity) -> list[Order]:
        """The pairs that clearly differ, without those that follow from two others."""
        values = self.of(run)
        ordered = sorted(values, key=lambda name: values[name].value)
        orders = []
        for place, name in enumerate(ordered):
            above = [other for other in ordered[place + 1 :] if self.is_less(values[name], values[other])]
            nearest = [one for one in above if not any(self.is_less(values[o], values[one]) for o in above)]
            orders += [(name, other) for other in nearest]
        return orders

    def extremes(self, run: Sensitivity) -> list[str]:
        """The least and the greatest, unless they do not clearly differ."""
        values = self.of(run)
        if not values:
            return [NEITHER] * 2
        ends = [pick(values, key=lambda name: values[name].value) for pick in (min, max)]
        if self.is_less(values[ends[0]], values[ends[1]]):
            return ends
        least, most = (values[name].value for name in ends)
        differ_if_exact = self.is_less(Estimate(least, least, least), Estimate(most, most, most))
        return [UNSURE if differ_if_exact else NEITHER] * 2


ERROR = _Measure("error", "Error", 3, has_less_error, ("easiest", "hardest"), "{} is easier than {}")
COUNTS = _Measure(
    "counts", "Predicted languages", 0, has_fewer_languages, ("rarest", "commonest"), "{} is rarer than {}"
)


def _measures(run: Run) -> list[_Measure]:
    return [ERROR, COUNTS] if run.prediction else [ERROR]


def sensitivity_summary(run: Run, changes: Sequence[Sensitivity]) -> Iterator[Block]:
    """The ends of the order that the study is about, and which of its findings survive."""
    original, measure = Sensitivity.of("as given", run), _measures(run)[-1]
    orders = measure.orders(original)
    rows = [
        [
            one.change,
            *measure.extremes(one),
            f"{sum(measure.holds(order, one) is True for order in orders)} of {len(orders)}",
            *([f"{one.sse.value:,.0f}" if one.sse else ""] if run.prediction else []),
        ]
        for one in (original, *changes)
    ]
    headers = ["change", *measure.ends, "findings kept", *(["squared error"] if run.prediction else [])]
    yield Columns(headers, rows, 3, "With each assumption changed")
    if orders:
        claims = [measure.claim.format(*order) for order in orders]
        more = [f"and {len(claims) - _MOST_FINDINGS:,} more"] if len(claims) > _MOST_FINDINGS else []
        yield Phrases(["The findings are:", *listed(claims[:_MOST_FINDINGS], ";"), *more])
    yield from legend(
        "A finding is a difference between two patterns that is larger than chance in the study as given. It "
        "is kept if it stays larger than chance, and reversed if the opposite difference is."
    )
    if any(UNSURE in row for row in rows):
        yield from legend(
            f"{UNSURE} means that too few learners were run to tell. Run that change by itself."
        )
    for measure in reversed(_measures(run)):
        yield from _verdicts(measure, original, changes)


def _verdicts(measure: _Measure, original: Sensitivity, changes: Sequence[Sensitivity]) -> Iterator[Block]:
    verdicts = {
        measure.claim.format(*order): {one.change: measure.holds(order, one) for one in changes}
        for order in measure.orders(original)
    }
    about = "ease of learning" if measure is ERROR else "numbers of languages"
    if survivors := [claim for claim, found in verdicts.items() if all(found.values())]:
        yield Paragraph(f"These findings about {about} survive every change: {some(survivors)}.", "strong")
    else:
        yield Paragraph(f"No finding about {about} survives every change.", "strong")
    reversals = {
        claim: [change for change, holds in found.items() if holds is False]
        for claim, found in verdicts.items()
    }
    reversals = {claim: found for claim, found in reversals.items() if found}
    for claim, found in list(reversals.items())[:_MOST_REVERSALS]:
        yield Phrases([f"That {claim} is reversed by:", *listed(found, ";")], indent=2)
    if len(reversals) > _MOST_REVERSALS:
        yield Phrases([f"{len(reversals) - _MOST_REVERSALS:,} more findings are reversed."], indent=2)


def sensitivity_view(run: Run, changes: Sequence[Sensitivity]) -> Iterator[Block]:
    yield Plots(("sensitivity",))
    yield from sensitivity_summary(run, changes)
    runs = (Sensitivity.of("as given", run), *changes)
    for measure in _measures(run):
        names = list(measure.of(runs[0]))[:_MOST_COLUMNS]
        rows: list[list[Cell]] = [
            [one.change, *(stacked(own[name], measure.digits) if name in own else "" for name in names)]
            for one in runs
            for own in [measure.of(one)]
        ]
        title = f"{measure.title} with each assumption changed"
        yield Columns(["change", *names], rows, 1, title, keyed=range(1, len(names) + 1))
