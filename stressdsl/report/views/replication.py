"""Verdicts on claims."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args

from stressdsl.claims.replication import VARIANTS, Finding, Replication
from stressdsl.claims.verdicts import Judgement, NumberTest, OrderTest, Verdict
from stressdsl.estimates import Estimate
from stressdsl.report.document import Block, Columns, Paragraph, Phrases, Style, Styled

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
MARKS = dict(zip(VERDICTS, "✓~✗*?", strict=True))
_STYLES: tuple[Style, ...] = ("good", "warning", "bad", "warning", "muted")
_MOST_NUMBERS = 6
KEY = ", ".join(f"{mark} {verdict}" for verdict, mark in MARKS.items())


def _number(value: float, figures: int = 3) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 12) + 0.0:.{figures}g}"


def _estimate(one: Estimate) -> str:
    if one.low == one.high:
        return _number(one.value, 4)
    figures = 3 if abs(one.value) >= 0.01 else 2
    return "{} ({} to {})".format(*(_number(end, figures) for end in (one.value, one.low, one.high)))


def _of_several(
    tests: Sequence[NumberTest] | Sequence[OrderTest], where: Mapping[str, str], which: str
) -> str:
    if len(tests) == 1:
        return ""
    labels = ", ".join(f"{axis} {name}" if name[:1].isdigit() else name for axis, name in where.items())
    passed = sum(test.passes is True for test in tests)
    return f"{passed} of {len(tests)}; {which}{labels and f' ({labels})'} "


def _farthest(tests: Sequence[NumberTest]) -> NumberTest:
    return max(tests, key=lambda test: abs(test.found.value - test.paper))


def published(judgement: Judgement) -> str:
    tests = judgement.numbers
    if not tests:
        return "an order" if judgement.orders else ""
    values = [f"{test.paper:,.6g}" for test in tests]
    shown = values[:1] if len(set(values)) == 1 else values
    listed = ", ".join(shown) if len(shown) <= _MOST_NUMBERS else f"{len(shown)} numbers"
    return f"{listed} ± {_number(tests[0].within, 2)}" if tests[0].within else listed


def found(judgement: Judgement) -> str:
    """The numbers; and of the orders, the one with the least room, unless a single number shows it."""
    numbers, orders, parts = judgement.numbers, judgement.orders, []
    if len(numbers) > _MOST_NUMBERS:
        worst = _farthest(numbers)
        which = _of_several(numbers, {}, "the farthest is")
        parts.append(f"{which}{_estimate(worst.found)} for {worst.paper:,.6g}")
    elif numbers:
        parts.append(", ".join(_estimate(test.found) for test in numbers))
    sides = {side for test in orders for side in (test.left, test.right) if side.low < side.high}
    if orders and not (numbers and sides <= {test.found for test in numbers}):
        least = min(orders, key=lambda test: (test.passes is not False, test.passes is not None, test.room))
        sign = "=" if not least.room else least.sign if least.room > 0 else "≯" if least.sign == ">" else "≮"
        which = _of_several(orders, least.where, "the weakest")
        parts.append(f"{which}{_estimate(least.left)} {sign} {_estimate(least.right)}")
    return "; ".join(parts)


def tally(judgements: Iterable[Judgement]) -> dict[Verdict, int]:
    counts = Counter(judgement.verdict for judgement in judgements)
    return {verdict: counts[verdict] for verdict in VERDICTS}


def tallies(studies: Sequence[Replication]) -> dict[str, dict[Verdict, int]]:
    findings = [finding for study in studies for finding in study.findings]
    rows = {"as published": tally(finding.judgement for finding in findings)}
    for name in VARIANTS:
        if tried := [finding.variants[name] for finding in findings if name in finding.variants]:
            rows[name] = tally(tried)
    return rows


def time_taken(studies: Sequence[Replication]) -> str:
    parts: Counter[str] = Counter()
    for study in studies:
        parts.update(study.seconds)
    return ", ".join(f"{part} {seconds:,.0f} s" for part, seconds in parts.items())


def replication_view(study: Replication) -> Iterator[Block]:
    yield Paragraph("")
    yield Paragraph(study.name + ": " + study.description.partition("\n")[0], "strong")
    for finding in study.findings:
        verdict = finding.judgement.verdict
        said = f" {finding.place}: {finding.says}"
        yield Phrases([Styled(f"{MARKS[verdict]} {verdict}", _STYLES[VERDICTS.index(verdict)]), said])
        yield from (Phrases([Styled(line, "muted")], indent=4) for line in _details(finding))


def _details(finding: Finding) -> Iterator[str]:
    judgement = finding.judgement
    if judgement.numbers:
        yield f"paper: {published(judgement)}"
    if here := found(judgement):
        yield f"here: {here}"
    if remark := _remark(finding):
        yield remark
    if finding.variants:
        yield "; ".join(f"{name}: {other.verdict}" for name, other in finding.variants.items())
    for name, other in finding.readings.items():
        yield f"{MARKS[other.verdict]} {name}: {found(other) or other.reason}"


def _remark(finding: Finding) -> str:
    reason = finding.judgement.reason
    return f"{reason and reason[0].upper() + reason[1:] + '.'} {finding.note}".strip()


def summary_view(studies: Sequence[Replication], note: str) -> list[Block]:
    rows = [[name, *map(str, counts.values())] for name, counts in tallies(studies).items()]
    return [
        Columns(["", *VERDICTS], rows, title="Verdicts", note=f"Took: {time_taken(studies)}. {note}".strip())
    ]


def as_json(studies: Sequence[Replication], run: Mapping[str, Any]) -> dict[str, Any]:
    return {**run, "verdicts": tallies(studies), "studies": {one.name: one.to_json() for one in studies}}
