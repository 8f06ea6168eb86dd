"""Prickett's CSV: a row for each input, under it one for each overt form, and under that its parses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stressdsl.errors import StressError
from stressdsl.formats.tableaux.columns import TableauColumns, TableauOptions
from stressdsl.formats.tableaux.rows import (
    TableauRows,
    all_names,
    check_fits_rows,
    inputs_share_overt_forms,
    probabilities,
)
from stressdsl.formats.tables.delimited import Table, join_rows
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux

COLUMNS = ("UR", "SR", "p", "HR")
_NO_PARSE = BadRow("this overt form has no parse (column HR) in the rows below it")


def is_prickett(columns: TableauColumns) -> bool:
    headings = [columns.headings.keys[column] for column in columns.used.values()]
    return headings == ["ur", "sr", "hr", "p"]


def read(table: Table, columns: TableauColumns, options: TableauOptions) -> Tableaux:
    count, hidden = columns.count, columns.hidden
    assert count is not None and hidden is not None
    gathered = TableauRows(table, columns, blank_is_zero=False)
    input = overt = ""
    probability = 0.0
    awaiting_parse = None
    for row in table.rows[1:]:
        has_input, has_form = row.begins(columns.input), row.begins(columns.form)
        if awaiting_parse and (has_input or (has_form and overt)):
            gathered.bad.add(awaiting_parse.line, _NO_PARSE)
        try:
            if has_input:
                input, overt, awaiting_parse = row.name(columns.input), "", row
            if has_form or row.begins(count):
                overt, awaiting_parse = "", None
                if not (input and row[columns.form]):
                    raise BadRow("a probability needs an overt form (SR) beside it and an input (UR) above")
                probability = gathered.read_frequency(row, count, "probability")
                overt, awaiting_parse = row.name(columns.form), row
            if row[hidden] or any(row[column] for column in columns.constraints):
                awaiting_parse = None
                if not overt:
                    raise BadRow("this parse (HR) has no overt form (SR) above it")
                gathered.add_candidate(row, input, overt, row.name(hidden), probability, repeated=True)
        except BadRow as fault:
            gathered.bad.add(row.line, fault)
    if awaiting_parse:
        gathered.bad.add(awaiting_parse.line, _NO_PARSE)
    tableaux = gathered.finish(skip=options.skip, negate=options.negate)
    if _all_prefixed(tableaux):
        return replace(tableaux, tableaux=tuple(map(_without_prefixes, tableaux.tableaux)))
    return tableaux


def _prefix(tableau: Tableau) -> str:
    """Prickett's script keys overt forms across all inputs, so shared ones are written `LH: 01`."""
    return f"{tableau.input}: "


def _all_prefixed(tableaux: Tableaux) -> bool:
    return all(c.overt.startswith(_prefix(t)) for t in tableaux.tableaux for c in t.candidates)


def _without_prefixes(tableau: Tableau) -> Tableau:
    start = len(_prefix(tableau))
    return Tableau(
        tableau.input,
        tuple(replace(candidate, overt=candidate.overt[start:]) for candidate in tableau.candidates),
        {overt[start:]: probability for overt, probability in tableau.frequencies.items()},
    )


def write(tableaux: Tableaux) -> str:
    check_fits_rows(tableaux, "Prickett")
    for name in all_names(tableaux):
        if "," in name:
            raise StressError(
                f"Prickett's script splits rows at every comma, so it cannot read {quoted(name)}",
                hint="Rename it, or use the hgr format.",
            )
    prefixed = inputs_share_overt_forms(tableaux) or _all_prefixed(tableaux)
    rows: list[Sequence[str | float]] = [[*COLUMNS, *tableaux.constraints]]
    for tableau in tableaux.tableaux:
        rows.append([tableau.input])
        shares = probabilities(tableau)
        parses: dict[str, list[Candidate]] = {}
        for candidate in tableau.candidates:
            parses.setdefault(candidate.overt, []).append(candidate)
        for overt, candidates in parses.items():
            rows.append(["", _prefix(tableau) + overt if prefixed else overt, shares.get(overt, 0)])
            rows += [["", "", "", candidate.parse, *candidate.violations] for candidate in candidates]
    return join_rows(rows, ",")
