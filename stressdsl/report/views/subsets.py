"""The best subsets of a pool of constraints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from stressdsl.analysis.subsets.results import Addition, BestSubset, BestSubsets, SearchRun
from stressdsl.phrases import in_words
from stressdsl.report.document import Block, Columns, Paragraph, Phrases, notes
from stressdsl.report.screen import clipped, first_that_fits, in_a_line
from stressdsl.report.views.scores import (
    FRAMEWORK_NAMES,
    amount,
    languages_text,
    overgeneration_table,
    theory_name,
    with_counts,
)
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import counted, listed

ROWS = ((20, 5), (20, 3), (14, 2), (8, 1))  # sizes, and rows of the other tables, in ever briefer views
CHANGE_WIDTH = 68


def subsets_view(found: BestSubsets, notation: Notation = str, full: bool = False) -> list[Block]:
    """The answer, and then as much as fits on one screen, or with `full` everything."""
    if full:
        return [*_answer(found), *(block for run in found.runs for block in _in_full(run, notation))]
    return first_that_fits(*(partial(_in_brief, found, notation, *rows) for rows in ROWS))


def _leading_run(found: BestSubsets) -> SearchRun:
    return max(found.runs, key=lambda run: (run.leader.languages / run.observed.languages, -run.leader.size))


def _answer(found: BestSubsets) -> Iterator[Block]:
    run = _leading_run(found)
    leader, framework = run.leader, FRAMEWORK_NAMES[found.framework]
    yield Paragraph(
        f"In {framework}, {leader.size:,} of the {counted(len(run.pool), 'constraint')} can cover "
        f"{amount(leader.languages)} of the {amount(run.observed.languages)} observed languages.",
        "strong",
    )
    if len(found.runs) > 1:
        name = clipped(theory_name(run.params), 70)
        yield Paragraph(f"That is the best of the sweep's {len(found.runs):,} pools, under {name}.")


def _in_brief(found: BestSubsets, notation: Notation, sizes: int, rows: int) -> Iterator[Block]:
    run = _leading_run(found)
    leader = run.leader
    yield from _answer(found)
    yield Phrases(
        [
            "They are" if leader.size > 1 else "It is",
            *listed([clipped(one, 70) for one in leader.constraints]),
        ]
    )
    shown = run.best[: leader.size]
    if len(shown) > sizes:
        shown = (*shown[: sizes - 1], leader)
    yield from _sizes(shown, full=False)
    if larger := run.best[leader.size :]:
        is_sure = all(one.exact for one in larger)
        yield from notes(
            f"No subset of up to {larger[-1].size:,} {'covers' if is_sure else 'was found to cover'} more."
        )
    if leader.overgenerated:
        yield Paragraph("")
        yield Paragraph(f"What the subset of {leader.size:,} overgenerates", "strong")
        yield from overgeneration_table(leader.overgenerated, notation, rows)
    yield from _additions(run.additions, rows + 1)
    yield from notes("--full shows every subset, with all that it misses and overgenerates.")


def _change(before: Sequence[str], after: Sequence[str]) -> str:
    added, dropped = [one for one in after if one not in before], [one for one in before if one not in after]
    ending = in_a_line("; drop ", dropped, width=CHANGE_WIDTH // 2) if dropped else ""
    return in_a_line("add " if before else "", added, width=CHANGE_WIDTH - len(ending)) + ending


def _sizes(best: Sequence[BestSubset], full: bool) -> Iterator[Block]:
    rows = [
        [
            f"{one.size:,}",
            amount(one.languages),
            f"{one.patterns:,}",
            "?" if one.overgenerated_count is None else f"{one.overgenerated_count:,}",
            "yes" if one.exact else "no",
            *[_change(before, one.constraints)] * (not full),
        ]
        for before, one in zip([(), *(one.constraints for one in best)], best, strict=False)
    ]
    headers = ["size", "languages", "patterns", "overgenerated", "exact", "constraints, from the row above"]
    yield Columns(headers[: len(rows[0])], rows, len(rows[0]), "The best subset of each size")
    yield from notes(
        "Languages and patterns are the observed ones that it covers. Overgenerated are the others it gives."
    )
    if any(one.overgenerated is None for one in best):
        yield from notes("A question mark means that there were too many languages to list in the time.")
    if all(one.exact for one in best):
        yield from notes("Every row is exact: no other subset of its size covers more languages.")
    else:
        yield Paragraph(
            "Where a row is not exact, a better subset may exist. Try a longer --time-limit.", "warning"
        )


def _remedy(addition: Addition) -> str:
    if addition.constraints is not None:
        return in_words(addition.constraints) + ("" if addition.exact else " (fewer might do)")
    if addition.why_not:
        return f"{'none, because' if addition.exact else 'not known, because'} {addition.why_not}"
    return "none would do" if addition.exact else "none were found in the time"


def _additions(additions: Sequence[Addition], most: int | None) -> Iterator[Block]:
    if not additions:
        return
    rows = [
        [one.pattern, amount(one.languages), _remedy(one)]
        if most is None
        else [clipped(one.pattern, 24), amount(one.languages), clipped(_remedy(one), 82)]
        for one in additions[:most]
    ]
    headers = ["pattern", "languages", "the fewest of the library's constraints that would capture it"]
    hidden = len(additions) - len(rows)
    note = f"It misses {counted(hidden, 'more pattern')}." if hidden else ""
    yield Columns(headers, rows, 3, "What even the whole pool misses", note)


def _in_full(run: SearchRun, notation: Notation) -> Iterator[Block]:
    if run.params:
        yield from (Paragraph(""), Paragraph(theory_name(run.params), "strong"))
    yield from _sizes(run.best, full=True)
    yield from _additions(run.additions, None)
    for one in run.best:
        yield Paragraph("")
        yield Paragraph(f"The subset of {one.size:,} covers {languages_text(one.languages)}.", "strong")
        yield Phrases(listed(one.constraints), indent=2)
        if one.missed:
            yield with_counts("Patterns missed, with their numbers of languages: ", one.missed, full=True)
        yield from overgeneration_table(one.overgenerated or (), notation, None)
