"""Keeping a view within one screen of the terminal."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console

from stressdsl.phrases import some
from stressdsl.report.document import Block
from stressdsl.report.terminal import show

COLUMNS = 120
LINES = 40  # of 45, which leaves room for a warning
NARROWEST = 80  # where lines wrap when the output is not a terminal


def fits(blocks: Iterable[Block]) -> bool:
    printed = io.StringIO()
    show(Console(file=printed, width=NARROWEST, force_terminal=False, force_jupyter=False), blocks)
    lines = printed.getvalue().splitlines()
    return len(lines) <= LINES and all(cell_len(line) <= COLUMNS for line in lines)


def first_that_fits(*views: Callable[[], Iterable[Block]]) -> list[Block]:
    """The views go from the fullest to the briefest, which is taken if none fits."""
    for view in views:
        if fits(blocks := list(view())):
            break
    return blocks


def clipped(text: str, width: int = COLUMNS) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def in_a_line(before: str, items: Sequence[object], after: str = "", width: int = COLUMNS) -> str:
    """As many of the items as fit, and how many more there are."""
    for most in range(min(len(items), width // 2), 0, -1):
        if cell_len(line := before + some(items, most) + after) <= width:
            return line
    return clipped(before + some(items, 1) + after, width)
