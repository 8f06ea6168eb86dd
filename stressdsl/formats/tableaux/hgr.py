"""hgR: one complete row for each parse, repeating the probability of its overt form."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence

from stressdsl.formats.tableaux.rows import check_fits_rows, has_hidden_structure, probabilities
from stressdsl.formats.tables.delimited import join_rows
from stressdsl.prosody.tableaux import Tableaux

COLUMNS = ("input", "output", "probability")
HIDDEN_COLUMNS = ("input", "output", "hidden", "probability")
_ENTITY = re.compile(r"&(?:\w{1,32}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


def decoded(form: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), form)


def _encoded(form: str) -> str:
    return _ENTITY.sub(lambda entity: "&amp;" + entity[0][1:], form)


def write(tableaux: Tableaux) -> str:
    check_fits_rows(tableaux, "hgR")
    hidden = has_hidden_structure(tableaux)
    rows: list[Sequence[str | float]] = [[*(HIDDEN_COLUMNS if hidden else COLUMNS), *tableaux.constraints]]
    for tableau in tableaux.tableaux:
        shares = probabilities(tableau)
        for candidate in tableau.candidates:
            forms = [tableau.input, candidate.overt, *([candidate.parse] if hidden else [])]
            rows.append([*map(_encoded, forms), shares.get(candidate.overt, 0), *candidate.violations])
    # To R's read.table, a bare apostrophe opens a string and a bare # a comment.
    return join_rows(rows, "\t", also_quote="'#")
