"""A tableau's cells as a reader sees them, before any markup."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass

from stressdsl.errors import printable
from stressdsl.prosody.tableaux import Tableau, Tableaux


@dataclass(frozen=True)
class Layout:
    header: list[str]
    weights: list[str] | None
    rows: list[list[str]]
    best: list[bool]  # for each row, whether no candidate has a higher harmony
    name_columns: int
    # For a paper:
    constraints: range = range(0)  # their columns
    unranked: Container[int] = ()  # columns that are in the stratum of the one before
    shaded_from: Sequence[int] = ()  # for each row, the first column that no longer matters

    def is_shaded(self, row: int, column: int) -> bool:
        return bool(self.shaded_from) and column >= self.shaded_from[row]


def lay_out(tableaux: Tableaux, tableau: Tableau) -> Layout:
    candidates = tableau.candidates
    columns = [[tableau.input, *(candidate.parse for candidate in candidates)]]
    if any(candidate.parse != candidate.overt for candidate in candidates):
        columns.append(["Overt", *(candidate.overt for candidate in candidates)])
    name_columns = len(columns)
    if tableau.frequencies:
        # A frequency belongs to the overt form. Beside one parse alone, it would seem to choose the feet.
        heading = "Observed (overt)" if name_columns > 1 else "Observed"
        columns.append([heading, *(_blank_if_zero(tableau.frequencies.get(c.overt, 0)) for c in candidates)])
    before_constraints = len(columns)
    for index, name in enumerate(tableaux.constraints):
        columns.append([name, *(_blank_if_zero(candidate.violations[index]) for candidate in candidates)])
    weights, best = None, [False] * len(candidates)
    if tableaux.weights is not None:
        harmonies = [
            -math.fsum(weight * count for weight, count in zip(tableaux.weights, c.violations, strict=True))
            for c in candidates
        ]
        highest = max(harmonies)
        scores = [math.exp(harmony - highest) for harmony in harmonies]
        total = sum(scores)
        columns.append(["Harmony", *(f"{harmony:z.2f}" for harmony in harmonies)])
        columns.append(["Probability", *(f"{score / total:.3f}" for score in scores)])
        values = (f"{weight:z.4g}" for weight in tableaux.weights)
        weights = ["Weight", *[""] * (before_constraints - 1), *values, "", ""]
        best = [math.isclose(harmony, highest, abs_tol=1e-9) for harmony in harmonies]
    header, *rows = ([printable(cell) for cell in row] for row in zip(*columns, strict=True))
    return Layout(header, weights, rows, best, name_columns)


def _blank_if_zero(value: float) -> str:
    return "" if not value else str(int(value)) if value == int(value) else f"{value:.6g}"
