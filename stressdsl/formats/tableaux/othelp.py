"""OT-Help: OTSoft's layout with one winner a tableau, then rows of options."""

from __future__ import annotations

from dataclasses import replace

from stressdsl.errors import StressError
from stressdsl.formats.tableaux import otsoft
from stressdsl.formats.tables.delimited import Table
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Tableaux

_END = "[end of tableaux]"


def without_options(table: Table) -> Table:
    """The options steer OT-Help's own solver and say nothing about the tableaux."""
    for index, row in enumerate(table.rows):
        if index and row[0].lower() == _END and len(row.cells) == 1:
            for option in table.rows[index + 1 :]:
                if not (option[0].startswith("[") and option[0].endswith("]")):
                    raise table.error(option, f"only options such as `[minimal weight]` may follow `{_END}`")
            return replace(table, rows=table.rows[:index])
    return table


def write(tableaux: Tableaux) -> str:
    for tableau in tableaux.tableaux:
        if len(tableau.frequencies) > 1:
            raise StressError(
                f"OT-Help allows only one winner in each tableau, but {quoted(tableau.input)} has "
                f"{len(tableau.frequencies)} observed forms",
                hint="The otsoft and maxent formats can hold variation.",
            )
    winners = (replace(t, frequencies=dict.fromkeys(t.frequencies, 1.0)) for t in tableaux.tableaux)
    text = otsoft.write(replace(tableaux, tableaux=tuple(winners), proportions=False), "OT-Help")
    return text + _END + otsoft.LINE_END
