"""Tableaux as a paper prints them: with fatal marks and shading, with weights, or comparative."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from stressdsl.analysis.serial.tableau import SerialTableau
from stressdsl.analysis.tableau import WordTableau
from stressdsl.errors import StressError
from stressdsl.formats.words.inventory import vowel_letters
from stressdsl.prosody.notation import with_accents
from stressdsl.prosody.tableaux import TableauRow
from stressdsl.report.views.serial import STEPS_SHOWN, closing_remarks, step_title
from stressdsl.report.views.tableaux import Notation
from stressdsl.typesetting import html as html_tableaux
from stressdsl.typesetting import latex as latex_tableaux
from stressdsl.typesetting.layout import FOR_PAPER, Layout, lay_out

WRITERS = {"latex": latex_tableaux.for_paper, "html": html_tableaux.for_paper}
MOST_ROWS, MOST_STARS = 36, 6


def typeset(
    tableau: WordTableau | SerialTableau,
    format: str = "latex",
    *,
    comparative: bool = False,
    accents: bool = True,
    syllables: str | None = None,
) -> str:
    """The tableau as a "latex" fragment or as "html". `syllables`, such as "ba.na.na", stand in for σ.

    A serial derivation has a tableau for each step.
    """
    if format not in WRITERS:
        raise StressError(f"a tableau is written as latex or html, not `{format}`")
    if isinstance(tableau, WordTableau):
        return WRITERS[format]([_page_layout(tableau, comparative, accents, syllables)])
    if len(tableau.steps) > STEPS_SHOWN:
        raise StressError(
            f"with all ties followed this derivation has {len(tableau.steps):,} tableaux, "
            f"and the limit is {STEPS_SHOWN}",
            hint="Rank more of the constraints, or follow one derivation with --form.",
        )
    notation, layouts = notation_of(tableau.steps[0].tableau, accents, syllables), []
    for step in tableau.steps:
        layout = _page_layout(step.tableau, comparative, accents, syllables)
        layouts.append(replace(layout, header=[step_title(step, notation), *layout.header[1:]]))
    return WRITERS[format](layouts, list(closing_remarks(tableau, notation)))


def _page_layout(tableau: WordTableau, comparative: bool, accents: bool, syllables: str | None) -> Layout:
    if len(tableau.rows) > MOST_ROWS:
        raise StressError(
            f"this tableau has {len(tableau.rows):,} rows, and {MOST_ROWS} fit on a page",
            hint="Choose some with --top or --candidate, or write them all with `export`.",
        )
    return paper_layout(tableau, comparative, accents, syllables)


def notation_of(tableau: WordTableau, accents: bool, syllables: str | None) -> Notation:
    syllables = syllables or (tableau.syllables if accents else None)
    if syllables is None:
        return with_accents if accents and tableau.has_syllables else str
    parts, length = syllables.split("."), tableau.length
    if not tableau.has_syllables:
        raise StressError("listed candidates have no syllables to spell")
    if len(parts) != length or not all(parts):
        raise StressError(f"`{syllables}` is not {length} syllables parted by dots, as {tableau.word} needs")

    def spelled(parse: str) -> str:
        own = iter(parts)
        return re.sub(
            "[012]", lambda mark: _stressed(next(own), mark[0]), re.sub(r"(?<=[\d+-])(?=\d)", ".", parse)
        )

    return spelled


def _stressed(syllable: str, stress: str) -> str:
    """With an accent on its first vowel, or else on its first letter."""
    letters = unicodedata.normalize("NFD", syllable)
    end = 1 + next((place for place, letter in enumerate(letters) if letter.lower() in vowel_letters()), 0)
    while len(letters) > end and unicodedata.combining(letters[end]):
        end += 1
    return unicodedata.normalize("NFC", with_accents(stress, [letters[:end]]) + letters[end:])


def paper_layout(tableau: WordTableau, comparative: bool, accents: bool, syllables: str | None) -> Layout:
    """With stars and shading under a ranking, or with W and L if it is `comparative`."""
    levels = _levels(tableau) if tableau.grammar and tableau.grammar.ranked else []
    rows, marks, shaded = list(tableau.rows), None, list[int]()
    if comparative:
        rows, marks = _compared(tableau)
    elif levels:
        marks, shaded = _marked(tableau, levels)
    layout = lay_out(
        f"/{syllables}/" if syllables else tableau.word,
        tableau.constraints,
        rows,
        tableau.weights,
        FOR_PAPER,
        order=tableau.columns,
        notation=notation_of(tableau, accents, syllables),
        marks=marks,
    )
    unranked = {1 + place for place in range(1, len(levels)) if levels[place] == levels[place - 1]}
    return replace(layout, unranked=unranked, shaded_from=shaded)


def _levels(tableau: WordTableau) -> list[int]:
    """For each column, its stratum."""
    assert tableau.grammar
    strata = tableau.grammar.strata
    return [
        next((n for n, one in enumerate(strata) if one[column]), len(strata)) for column in tableau.columns
    ]


def _marked(tableau: WordTableau, levels: Sequence[int]) -> tuple[list[list[str]], list[int]]:
    """The cells, and for each row the first column after the stratum that settles its fate."""
    assert tableau.grammar and tableau.optimum
    best, strata = tableau.optimum, np.array(tableau.grammar.strata)
    cells, fates = [], []
    for row in tableau.rows:
        excess = strata @ row.excess(best)
        fate = next(iter(np.flatnonzero(excess > 1e-9).tolist()), None)
        columns = zip(tableau.columns, levels, strict=True)
        cells.append([_marks(row, c, best if level == fate else None) for c, level in columns])
        fates.append(fate)
    last = max((fate for fate in fates if fate is not None), default=len(strata))
    return cells, [1 + sum(level <= (last if fate is None else fate) for level in levels) for fate in fates]


def _marks(row: TableauRow, constraint: int, winner: TableauRow | None) -> str:
    """The winner is given if this constraint's stratum settles the candidate's fate."""
    if placed := row.placed(constraint):
        return placed.text(FOR_PAPER.unviolated_syllable, winner.placed(constraint) if winner else None)
    return _stars(row.violations[constraint], winner.violations[constraint] if winner else None)


def _stars(count: float, winner: float | None) -> str:
    """Where the winner's count is given, the mark that exceeds it is fatal."""
    fatal = winner is not None and count > winner
    loses_to_a_reward = (winner or 0) < 0  # then no one star is the fatal one
    if not 0 <= count <= MOST_STARS or count % 1 or (winner or 0) % 1 or (fatal and loses_to_a_reward):
        return f"{count:g}!" if fatal else f"{count:g}"
    stars, survived = "*" * int(count), int(winner or 0) + 1
    return f"{stars[:survived]}!{stars[survived:]}" if fatal else stars


def _compared(tableau: WordTableau) -> tuple[list[TableauRow], list[list[str]]]:
    """The winner first. A count has W where the winner is preferred, and L where the loser is."""
    winner = next((row for row in tableau.rows if row.wins), tableau.optimum) or replace(
        tableau.rows[0], wins=True
    )
    rows = [winner, *(row for row in tableau.rows if row.parse != winner.parse)]

    def cells(row: TableauRow) -> Iterator[str]:
        excess = row.excess(winner)
        for column in tableau.columns:
            count = f"{row.violations[column]:g}" if row.violations[column] else ""
            shown = _marks(row, column, None) if row.placed(column) else count
            yield f"{shown} {'W' if excess[column] > 0 else 'L' if excess[column] < 0 else ''}".strip()

    return rows, [list(cells(row)) for row in rows]
