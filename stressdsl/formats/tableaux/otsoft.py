"""OTSoft: input, candidate, frequency and violations under two header rows."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.formats.tableaux.candidate_names import check_name, check_observed_parses, join_name
from stressdsl.formats.tableaux.rows import (
    check_counts,
    check_fits_rows,
    check_whole_violations,
    has_hidden_structure,
)
from stressdsl.formats.tables.delimited import join_rows
from stressdsl.prosody.tableaux import Tableaux

LINE_END = "\r\n"  # OTSoft reads with Visual Basic's Line Input, which does not stop at a bare line feed


def candidate_rows(tableaux: Tableaux, tool: str, *, repeat_input: bool) -> Iterator[list[str | float]]:
    check_fits_rows(tableaux, tool)
    hidden = has_hidden_structure(tableaux)
    for tableau in tableaux.tableaux:
        check_observed_parses(
            tableau,
            tool,
            "The hgr, prickett and praat formats can hold hidden structure, such as feet that are not heard.",
        )
        for index, candidate in enumerate(tableau.candidates):
            yield [
                tableau.input if repeat_input or index == 0 else "",
                check_name(join_name(candidate) if hidden else candidate.overt, candidate, tableau.input),
                tableau.frequencies.get(candidate.overt, 0),
                *candidate.violations,
            ]
    check_counts(tableaux, tool)


def write(tableaux: Tableaux, tool: str = "OTSoft") -> str:
    check_whole_violations(tableaux, tool)
    header: list[str | float] = ["", "", "", *tableaux.constraints]
    rows = [header, header, *candidate_rows(tableaux, tool, repeat_input=False)]
    return join_rows(rows, "\t").replace("\n", LINE_END)


def write_maxent_csv(tableaux: Tableaux) -> str:
    """maxent.ot's CSV, which has OTSoft's columns under one header."""
    rows = candidate_rows(tableaux, "maxent.ot", repeat_input=True)
    return join_rows([["Input", "Output", "Frequency", *tableaux.constraints], *rows], ",")
