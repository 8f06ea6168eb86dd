"""Patterns by the runs of a sweep: which theory gives what."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from stressdsl.model import Params
from stressdsl.phrases import in_words, some
from stressdsl.report.document import Cell, Columns, Paragraph, Styled
from stressdsl.report.wording import params_text
from stressdsl.result import ByPattern

ANSWERS = {True: Styled("yes", "good"), False: Styled("no", "bad"), None: Styled("undecided", "warning")}
DETAILED = 12  # past so many answers, a sweep's details are shown only on request


def answers_in(found: ByPattern[Any], verdict: str) -> list[tuple[Params, dict[str, bool | None]]]:
    return [
        (params, {name: getattr(one, verdict) for name, one in own.items()}) for params, own in found.by_run
    ]


def yes_or_no(
    runs: Sequence[tuple[Params, Mapping[str, bool | None]]], grammars: str, verb: str
) -> Paragraph:
    """Whether every pattern is given by some `grammars`, such as "ranking" with the verb "gives"."""
    names = list(dict.fromkeys(name for _, answers in runs for name in answers))
    failed, undecided = (
        [name for name in names if any(answers.get(name, True) is answer for _, answers in runs)]
        for answer in (False, None)
    )
    if failed:
        where = "in at least one run, " if len(runs) > 1 else ""
        count = f" That is {len(failed):,} of the {len(names):,} patterns." if len(names) > 1 else ""
        listed = in_words(failed, "or") if len(failed) <= 4 else some(failed, 3)
        return Paragraph(f"No: {where}no {grammars} of these constraints {verb} {listed}.{count}", "bad")
    if undecided:
        return Paragraph(f"Undecided: time ran out on {some(undecided, 4)}.", "warning")
    which = names[0] if len(names) == 1 else f"each of the {len(names):,} patterns"
    where = " in every run" if len(runs) > 1 else ""
    return Paragraph(f"Yes: some {grammars} of these constraints {verb} {which}{where}.", "good")


def pattern_grid(
    title: str,
    runs: Sequence[tuple[Params, Mapping[str, bool | None]]],
    totals: Mapping[str, Sequence[int]] = {},
) -> Columns:
    """`totals` are further figures for each run. Of patterns and runs, the more numerous go down the page."""
    names = list(dict.fromkeys(name for _, answers in runs for name in answers))
    rows: list[list[Cell]] = [
        [
            params_text(params),
            *(ANSWERS[answers[name]] if name in answers else "" for name in names),
            Styled(f"{sum(map(bool, answers.values())):,} of {len(answers):,}", "strong"),
            *(f"{figures[place]:,}" for figures in totals.values()),
        ]
        for place, (params, answers) in enumerate(runs)
    ]
    by_pattern = (f"{sum(bool(answers.get(name)) for _, answers in runs):,}" for name in names)
    rows.append(["total", *by_pattern, *[""] * (1 + len(totals))])
    headers = ["run", *names, "total", *totals]
    if len(runs) >= len(names):
        return Columns(headers, rows, 1, title, keyed=range(1, 1 + len(names)))
    first, *turned = zip(headers, *rows, strict=True)
    return Columns(["pattern", *map(str, first[1:])], turned, 1, title, keyed=range(1, 1 + len(runs)))
