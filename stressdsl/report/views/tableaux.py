"""Tableaux, and the forms of patterns."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from stressdsl.analysis.tableau import WordTableau
from stressdsl.model import Model, Pattern
from stressdsl.phrases import in_words
from stressdsl.prosody.notation import with_accents
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.report.document import Block, Columns, legend
from stressdsl.report.fatal_marks import starred, strata_of_columns
from stressdsl.report.wording import counted, percent
from stressdsl.typesetting.layout import ON_TERMINAL, Layout, lay_out

Notation = Callable[[str], str]
_FORMS = (
    "A candidate has its feet in brackets. Its overt form is what a listener hears, which is only the "
    "stresses."
)
_RANKED = "☞ points to the winner. Each * is a violation, and ! follows the one that puts a candidate out."
_WEIGHTED = (
    "☞ points to the winner. A candidate's harmony is minus the sum of its violations times their weights, "
    "and p is its probability in MaxEnt."
)


def notation_for(model: Model, accents: bool) -> Notation:
    return with_accents if accents and model.space.has_syllables else str


def tableau_view(tableau: WordTableau, notation: Notation = str) -> list[Block]:
    """Any weights, and a row for each candidate. A ranking orders the columns."""
    is_ranked = bool(tableau.optimum and strata_of_columns(tableau))
    layout = lay_out(
        tableau.word,
        tableau.constraints,
        tableau.rows,
        tableau.weights,
        ON_TERMINAL,
        order=tableau.columns,
        notation=notation,
        marks=starred(tableau, ON_TERMINAL)[0] if is_ranked else None,
    )
    shown = "" if len(tableau.rows) == tableau.candidate_count else f"{len(tableau.rows):,} of "
    note = shown + counted(tableau.candidate_count, "candidate")
    if tableau.unstated:
        note += f". The underlying features of {in_words(tableau.unstated)} are not stated: here it has none."
    meaning = _RANKED if is_ranked else _WEIGHTED if tableau.weights is not None else ""
    return [*layout_view(layout, note), *legend(_FORMS if tableau.has_syllables else "", meaning)]


def layout_view(layout: Layout, note: str = "") -> list[Block]:
    """With a pointing hand before each winner."""
    rows = [["☞" if best else "", *row] for row, best in zip(layout.rows, layout.best, strict=True)]
    weights = [["", *layout.weights]] if layout.weights else []
    keyed = range(layout.constraints.start + 1, layout.constraints.stop + 1)
    return [Columns(["", *layout.header], weights + rows, layout.name_columns + 1, note=note, keyed=keyed)]


def forms_text(forms: Forms, notation: Notation = str) -> str:
    if len(forms) == 1:
        return notation(next(iter(forms)))
    return " or ".join(f"{notation(form)} ({percent(share, 0)})" for form, share in forms.items())


def patterns_view(patterns: Sequence[Pattern], notation: Notation, width: int) -> list[Block]:
    """Words run across if they fit in that width, and otherwise down."""
    words = list(patterns[0].forms)
    cells = [
        ["", *words],
        *([one.name, *(forms_text(one.forms[w], notation) for w in words)] for one in patterns),
    ]
    turned = list(zip(*cells, strict=True))
    if sum(max(map(cell_len, column)) + 2 for column in turned) - 2 <= width or len(words) <= len(patterns):
        return [Columns(cells[0], cells[1:], len(turned))]
    return [Columns(turned[0], turned[1:], len(cells), keyed=range(1, len(cells)))]
