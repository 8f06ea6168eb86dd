"""A tableau's cells as a reader sees them, before any markup."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import mul

from stressdsl.errors import printable
from stressdsl.prosody.tableaux import Tableau, TableauRow, Tableaux


@dataclass(frozen=True)
class Layout:
    """A tableau's cells and marks, ready for any kind of output."""

    header: list[str]
    weights: list[str] | None
    rows: list[list[str]]
    best: list[bool]  # for each row, whether no candidate has a higher harmony
    name_columns: int
    constraints: range  # their columns
    # For a ranking in a paper:
    unranked: Container[int] = ()  # columns that are in the stratum of the one before
    shaded_from: Sequence[int] = ()  # for each row, the first column that no longer matters

    def is_shaded(self, row: int, column: int) -> bool:
        return bool(self.shaded_from) and column >= self.shaded_from[row]


@dataclass(frozen=True)
class Style:
    """What differs between a tableau in a file, on the terminal and in a paper."""

    overt: str | None  # the heading of the column of overt forms; None leaves it out
    weight: str  # the label of the row of weights
    scores: tuple[str, str]  # the headings of harmony and probability
    no_violation: str = ""
    weight_digits: int = 4
    minus: str = "-"
    unviolated_syllable: str = "."  # in the cell of a directional constraint


IN_FULL = Style("Overt", "Weight", ("Harmony", "Probability"))
ON_TERMINAL = Style("overt", "weight", ("harmony", "p"), no_violation="·", unviolated_syllable="·")
FOR_PAPER = Style(None, "weight", ("H", "p"), weight_digits=3, minus="−")


def lay_out(
    word: str,
    constraints: Sequence[str],
    rows: Sequence[TableauRow],
    weights: Sequence[float] | None,
    style: Style,
    *,
    order: Sequence[int] | None = None,
    notation: Callable[[str], str] = str,
    marks: Sequence[Sequence[str]] | None = None,
    observed: Mapping[str, float] | None = None,
) -> Layout:
    """The cells of one tableau, with harmonies and probabilities if there are weights.

    `order` has the constraints' places from left to right. `marks` has each row's cells in that order, where
    they are not plain counts. `observed` has the frequency of each overt form.
    """
    order = range(len(constraints)) if order is None else order
    columns = [[word, *(notation(row.parse) for row in rows)]]
    if style.overt:
        columns.append([style.overt, *(notation(row.overt) for row in rows)])
    name_columns = len(columns)
    if observed:
        # A frequency belongs to the overt form. Beside one parse alone, it would seem to choose the feet.
        heading = "Observed (overt)" if style.overt else "Observed"
        columns.append([heading, *(_count(observed.get(row.overt, 0)) for row in rows)])
    first = len(columns)
    for place, constraint in enumerate(order):
        if marks is None:
            cells = [_violations(row, constraint, style) or style.no_violation for row in rows]
        else:
            cells = [own[place] for own in marks]
        columns.append([constraints[constraint], *cells])
    weight_row = None
    if weights is not None:
        columns.append([style.scores[0], *(f"{row.harmony:z.2f}".replace("-", style.minus) for row in rows)])
        columns.append([style.scores[1], *(f"{row.probability:.3f}" for row in rows)])
        values = (f"{weights[constraint]:z.{style.weight_digits}g}" for constraint in order)
        weight_row = [style.weight, *[""] * (first - 1), *values, "", ""]
    header, *body = ([printable(cell) for cell in line] for line in zip(*columns, strict=True))
    wins = [row.wins for row in rows]
    return Layout(header, weight_row, body, wins, name_columns, range(first, first + len(order)))


def listed_layout(tableaux: Tableaux, tableau: Tableau) -> Layout:
    """Of a tableau that lists every candidate, under the weights that came with it."""
    rows = [TableauRow(one.parse, one.overt, one.violations) for one in tableau.candidates]
    if tableaux.weights is not None:
        rows = _scored(rows, tableaux.weights)
    has_hidden = any(row.parse != row.overt for row in rows)
    style = IN_FULL if has_hidden else replace(IN_FULL, overt=None)
    return lay_out(
        tableau.input, tableaux.constraints, rows, tableaux.weights, style, observed=tableau.frequencies
    )


def _scored(rows: Sequence[TableauRow], weights: Sequence[float]) -> list[TableauRow]:
    harmonies = [-math.fsum(map(mul, weights, row.violations)) for row in rows]
    highest = max(harmonies)
    total = sum(math.exp(harmony - highest) for harmony in harmonies)
    return [
        replace(
            row,
            harmony=harmony,
            probability=math.exp(harmony - highest) / total,
            wins=math.isclose(harmony, highest, abs_tol=1e-9),
        )
        for row, harmony in zip(rows, harmonies, strict=True)
    ]


def _violations(row: TableauRow, constraint: int, style: Style) -> str:
    placed = row.placed(constraint)
    return placed.text(style.unviolated_syllable) if placed else _count(row.violations[constraint])


def _count(value: float) -> str:
    """Blank for 0."""
    if not value:
        return ""
    return str(int(value)) if value == int(value) else f"{value:.6g}"
