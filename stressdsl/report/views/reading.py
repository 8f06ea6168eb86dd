"""How a user's table was read."""

from __future__ import annotations

import os
from collections.abc import Iterator

from stressdsl.phrases import some
from stressdsl.read_summary import ReadSummary
from stressdsl.report.document import Block, Paragraph
from stressdsl.report.wording import counted

LINES_SHOWN = 6


def reading_view(summary: ReadSummary) -> Iterator[Block]:
    used = [f"{role} = `{column}`" for role, column in summary.used.items()]
    yield Paragraph(
        f"Read {counted(summary.rows, 'row')} of {_as_typed(summary.file)}. {', '.join(used)}".strip(),
        "muted",
    )
    lines = []
    if summary.constraints:
        lines.append(f"{counted(len(summary.constraints), 'constraint')}: {some(summary.constraints)}.")
    if summary.ignored:
        lines.append(f"Ignored: {some([f'`{column}`' for column in summary.ignored], 8)}.")
    if summary.vowels:
        lines.append(f"Vowels found: {' '.join(summary.vowels)}")
    if conventions := [*_conventions(summary), *summary.notes]:
        lines.append(" ".join(conventions))
    yield from (Paragraph(f"  {line}", "muted") for line in lines)
    for rows in summary.left_out:
        where = f"{'lines' if len(rows.lines) > 1 else 'line'} {some(rows.lines, LINES_SHOWN)}"
        yield Paragraph(f"  Left out {counted(len(rows.lines), 'row')} ({where}): {rows.cause}.", "warning")


def _as_typed(file: str) -> str:
    """A file in the current folder needs no path."""
    return file.removeprefix(os.path.join(os.getcwd(), ""))


def _conventions(summary: ReadSummary) -> Iterator[str]:
    if summary.primary_digit:
        yield f"{summary.primary_digit} is primary stress."
    if summary.zeros_restored:
        yield f"Leading zeros were restored in {counted(summary.zeros_restored, 'row')}."
    if summary.signs_changed:
        yield "Negative violations were made positive."
    if summary.proportions:
        yield "The frequencies are proportions."
