"""Tableaux as a paper prints them: with fatal marks and shading, with weights, or comparative."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from stressdsl.analysis.serial.tableau import SerialTableau
from stressdsl.analysis.tableau import WordTableau
from stressdsl.errors import StressError
from stressdsl.formats.words.inventory import vowel_letters
from stressdsl.prosody.notation import with_accents
from stressdsl.prosody.tableaux import TableauRow
from stressdsl.report.fatal_marks import cell_marks, starred, strata_of_columns
from stressdsl.report.views.serial import STEPS_SHOWN, closing_remarks, step_title
from stressdsl.report.views.tableaux import Notation
from stressdsl.typesetting import html as html_tableaux
from stressdsl.typesetting import latex as latex_tableaux
from stressdsl.typesetting.layout import FOR_PAPER, Layout, lay_out

WRITERS = {"latex": latex_tableaux.for_paper, "html": html_tableaux.for_paper}
MOST_ROWS = 36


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
    levels = strata_of_columns(tableau)
    rows, marks, shaded = list(tableau.rows), None, list[int]()
    if comparative:
        rows, marks = _compared(tableau)
    elif levels:
        marks, shaded = starred(tableau, FOR_PAPER)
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
            shown = cell_marks(row, column, None, FOR_PAPER) if row.placed(column) else count
            yield f"{shown} {'W' if excess[column] > 0 else 'L' if excess[column] < 0 else ''}".strip()

    return rows, [list(cells(row)) for row in rows]
