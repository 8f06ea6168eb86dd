"""Read and write other tools' tableaux. A file's format is recognised from its content."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from stressdsl.errors import Source, StressError, suggest
from stressdsl.formats.tableaux import (
    candidate_table,
    hgr,
    othelp,
    otsoft,
    praat_data,
    praat_grammar,
    prickett,
)
from stressdsl.formats.tableaux.columns import TableauOptions, find_columns
from stressdsl.formats.tableaux.header import from_header
from stressdsl.formats.tableaux.praat_data import DISTRIBUTION_KINDS, write_distribution
from stressdsl.formats.tableaux.praat_text import is_praat
from stressdsl.formats.tables.table_file import as_table, open_table, read_source
from stressdsl.phrases import in_words, quoted
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.typesetting import html as html_tableaux
from stressdsl.typesetting import latex as latex_tableaux

__all__ = ["DISTRIBUTION_KINDS", "FORMATS", "Format", "read_tableaux", "write_distribution", "write_tableaux"]


@dataclass(frozen=True)
class Format:
    description: str
    suffix: str
    write: Callable[[Tableaux], str]


FORMATS = {
    "otsoft": Format("OTSoft and the MaxEnt Grammar Tool", ".txt", otsoft.write),
    "othelp": Format("OT-Help", ".txt", othelp.write),
    "maxent": Format("maxent.ot CSV", ".csv", otsoft.write_maxent_csv),
    "hgr": Format("hgR", ".txt", hgr.write),
    "prickett": Format("Prickett's hidden-structure CSV", ".csv", prickett.write),
    "praat": Format("Praat OTGrammar", ".OTGrammar", praat_grammar.write),
    "latex": Format("LaTeX document", ".tex", latex_tableaux.write),
    "html": Format("web page", ".html", html_tableaux.write),
}


def read_tableaux(
    path: Path, distribution: Path | None = None, *, sheet: str | None = None, **options: Any
) -> Tableaux:
    """`distribution` gives the data for a Praat OTGrammar; the other formats hold their own.

    The options are the fields of `TableauOptions`.
    """
    stated, opened = TableauOptions(**options), open_table(path, sheet)
    if isinstance(opened, Source) and is_praat(opened):
        if stated != TableauOptions():
            message = f"{path} is a Praat file, which has no columns and takes no settings"
            raise StressError(message, hint=f"Leave out {in_words(list(map(quoted, options)))}.")
        return (
            praat_data.read(opened, read_source(distribution)) if distribution else praat_grammar.read(opened)
        )
    if distribution:
        raise StressError(
            f"{path} is not a Praat OTGrammar, so its data cannot come from a second file",
            hint="Leave out the second file. The frequencies belong beside the candidates.",
        )
    table, above = from_header(replace(as_table(opened), decimal=stated.decimal), stated)
    table = othelp.without_options(table)
    columns = find_columns(table, stated)
    if prickett.is_prickett(columns):
        return prickett.read(table, columns, stated)
    return candidate_table.read(table, columns, stated, above)


def write_tableaux(tableaux: Tableaux, format: str) -> str:
    """The text of a file in one of `FORMATS`, to be saved as UTF-8."""
    if format.lower() not in FORMATS:
        hint = suggest(format, FORMATS) or f"The formats are {', '.join(FORMATS)}."
        raise StressError(f"there is no format {quoted(format)}", hint=hint)
    if not (tableaux.constraints and tableaux.tableaux):
        raise StressError("there is nothing to write: tableaux need at least one constraint and one input")
    if not all(map(math.isfinite, tableaux.weights or ())):
        raise StressError("an infinite or undefined weight cannot be written")
    for tableau in tableaux.tableaux:
        if not tableau.candidates:
            raise StressError(f"{quoted(tableau.input)} has no candidates")
        if not all(math.isfinite(count) for c in tableau.candidates for count in c.violations):
            raise StressError(f"a candidate of {quoted(tableau.input)} has infinite or undefined violations")
    return FORMATS[format.lower()].write(tableaux)
