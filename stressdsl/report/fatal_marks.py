"""A ranked tableau's violations as stars, with `!` after the one that is fatal."""

from __future__ import annotations

import numpy as np

from stressdsl.analysis.tableau import WordTableau
from stressdsl.prosody.tableaux import TableauRow
from stressdsl.typesetting.layout import Style

MOST_STARS = 6


def strata_of_columns(tableau: WordTableau) -> list[int]:
    """For each column, its stratum. Empty unless the grammar is a ranking."""
    if not (tableau.grammar and tableau.grammar.ranked):
        return []
    strata = tableau.grammar.strata
    return [
        next((n for n, one in enumerate(strata) if one[column]), len(strata)) for column in tableau.columns
    ]


def starred(tableau: WordTableau, style: Style) -> tuple[list[list[str]], list[int]]:
    """The cells, and for each row the first column after the stratum that settles its fate."""
    assert tableau.grammar and tableau.optimum
    best, strata = tableau.optimum, np.array(tableau.grammar.strata)
    levels, cells, fates = strata_of_columns(tableau), [], []
    for row in tableau.rows:
        excess = strata @ row.excess(best)
        fate = next(iter(np.flatnonzero(excess > 1e-9).tolist()), None)
        columns = zip(tableau.columns, levels, strict=True)
        cells.append([cell_marks(row, c, best if level == fate else None, style) for c, level in columns])
        fates.append(fate)
    last = max((fate for fate in fates if fate is not None), default=len(strata))
    return cells, [1 + sum(level <= (last if fate is None else fate) for level in levels) for fate in fates]


def cell_marks(row: TableauRow, constraint: int, winner: TableauRow | None, style: Style) -> str:
    """The winner is given if this constraint's stratum settles the candidate's fate."""
    if placed := row.placed(constraint):
        stars = placed.text(style.unviolated_syllable, winner.placed(constraint) if winner else None)
    else:
        stars = _stars(row.violations[constraint], winner.violations[constraint] if winner else None)
    return stars or style.no_violation


def _stars(count: float, winner: float | None) -> str:
    """Where the winner's count is given, the mark that exceeds it is fatal."""
    fatal = winner is not None and count > winner
    loses_to_a_reward = (winner or 0) < 0  # then no one star is the fatal one
    if not 0 <= count <= MOST_STARS or count % 1 or (winner or 0) % 1 or (fatal and loses_to_a_reward):
        return f"{count:g}!" if fatal else f"{count:g}"
    stars, survived = "*" * int(count), int(winner or 0) + 1
    return f"{stars[:survived]}!{stars[survived:]}" if fatal else stars
