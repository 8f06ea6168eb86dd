"""Files of priors: maxent.ot's `Constraint,Mu,Sigma`, and the MaxEnt Grammar Tool's, which has no header."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Literal, NamedTuple

from stressdsl.errors import Span
from stressdsl.formats.tables.delimited import Row, Table, looks_numeric
from stressdsl.formats.tables.headings import key_of
from stressdsl.formats.tables.refusals import BadRow, BadRows
from stressdsl.formats.tables.table_file import as_table, open_table
from stressdsl.phrases import quoted

Spread = Literal["sigma", "variance"]
_HEADINGS = {
    "name": ("constraint", "name", "constraintname"),
    "mu": ("mu", "μ", "mean"),
    "sigma": ("sigma", "σ", "sd"),
    "variance": ("variance", "sigma2", "sigma²", "σ2", "σ²", "sigmasquared"),
}


class PriorRow(NamedTuple):
    mu: float
    sigma: float
    span: Span


def read_priors(path: Path, spread: Spread | None = None) -> dict[str, PriorRow]:
    """By constraint. `spread` says what the third column is, where no header does."""
    table = as_table(open_table(path, None, "Save the sheet {} as a file of its own"))
    columns, rows = _columns(table, spread)
    stated = "sigma" if "sigma" in columns else "variance"
    found: dict[str, PriorRow] = {}
    bad = BadRows(table.source)
    for row in rows:
        try:
            name = row.name(columns["name"])
            if name in found:
                raise BadRow("the constraint is listed twice", detail=f"{quoted(name)} is listed twice")
            if len(row.cells) > len(columns) and len(rows) == len(table.rows):
                raise BadRow("the row has more than a name and two numbers")
            mu, width = table.number(row, columns["mu"], "mean"), table.number(row, columns[stated], stated)
            if width <= 0:
                raise BadRow(f"the {stated} must be above 0")
            sigma = width if stated == "sigma" else math.sqrt(width)
            found[name] = PriorRow(mu, sigma, table.source.line_span(row.line))
        except BadRow as fault:
            bad.add(row.line, fault)
    bad.settle(skip=False, kept=0)
    return found


def _columns(table: Table, spread: Spread | None) -> tuple[dict[str, int], list[Row]]:
    """The column of each role, and the rows below any header."""
    for place, row in enumerate(table.rows[:-1]):
        keys = list(map(key_of, row.cells))
        columns = {role: keys.index(key) for role, known in _HEADINGS.items() for key in known if key in keys}
        if "mu" in columns and ("sigma" in columns) != ("variance" in columns):
            if spread and spread not in columns:
                raise table.error(
                    row, f"you gave the spread as the {spread}, but this header has no such column"
                )
            return {"name": 0} | columns, list(table.rows[place + 1 :])
    first = table.rows[0]
    if not (looks_numeric(first[1]) and looks_numeric(first[2])):
        hint = "Write the header Constraint,Mu,Sigma, and below it a row for each constraint."
        raise table.error(first, "this is not a table of priors", hint)
    if spread is None:
        raise table.error(
            first,
            "this table has no header, so its third column could be either sigma or sigma squared (the "
            "variance)",
            "Add --spread variance for the MaxEnt Grammar Tool's file, or --spread sigma for maxent.ot's.",
        )
    return {"name": 0, "mu": 1, spread: 2}, list(table.rows)
