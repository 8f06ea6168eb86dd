"""Where tableaux begin in a table: below any title, priors or weights, and right of any empty columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from stressdsl.formats.tableaux.columns import FORMS, INPUTS, TableauOptions, is_count_heading
from stressdsl.formats.tables.delimited import Row, Table, looks_like_violations, looks_numeric
from stressdsl.formats.tables.headings import NO_COLUMN, key_of

_FEWEST_COLUMNS = 4
_MOST_ROWS_ABOVE = 50
_WORKING_LABEL = re.compile(r"(?i)weights?\b.*|.*:")


def from_header(table: Table, options: TableauOptions) -> tuple[Table, list[Row]]:
    """The table from its header on, and the rows above that."""
    start = _found_start(table, options) if options.header is None else _stated_start(table, options.header)
    header, *rest = table.rows[start:]
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in (header, *rest))
    # OTSoft's header starts three columns in; with fewer after the margin, inputs are missing.
    has_margin = margin and rest and (header[margin] or not any(header.cells[: margin + 3]))
    rows = [row.without_margin(margin) for row in table.rows] if has_margin else list(table.rows)
    return replace(table, rows=rows[start:]), rows[:start]


def _stated_start(table: Table, line: int) -> int:
    for index, row in enumerate(table.rows):
        if row.line == line:
            return index
    message = f"the header cannot be on line {line}, which has no cells"
    raise table.ask(table.rows[0], message, "Set header = N, where N is the line that names the constraints.")


def _found_start(table: Table, options: TableauOptions) -> int:
    fewest = _FEWEST_COLUMNS - 1 if options.count == NO_COLUMN else _FEWEST_COLUMNS
    wide = [index for index, row in enumerate(table.rows) if len(row.cells) >= fewest][:_MOST_ROWS_ABOVE]
    if not wide:
        message = (
            "this is not a file of tableaux: no row has an input, a candidate, a frequency and violations"
        )
        hint = (
            "Tableaux must be a Praat OTGrammar, or have columns as in OTSoft, OT-Help, maxent.ot, hgR or "
            "Prickett's script, separated by tabs, commas or semicolons. "
            'If this is a table of words, name it in a .stress file, as in words { list = "FILE" }.'
        )
        if any(len(row.cells) == _FEWEST_COLUMNS - 1 for row in table.rows):
            hint += " If the table has one constraint and no frequencies, set count = none."
        raise table.ask(table.rows[0], message, hint)
    rows = [table.rows[index] for index in wide]
    place = _labelled_header(rows, options)
    return wide[_first_row_of_names(rows) if place is None else place]


def _labelled_header(rows: Sequence[Row], options: TableauOptions) -> int | None:
    """The first row with the headings of tableaux, unless candidates come before it."""
    for place, row in enumerate(rows):
        form = _form_heading(row, options)
        if form is None or _is_candidate(row, form):
            continue
        if any(_is_candidate(earlier, form) for earlier in rows[:place]):
            return None
        # Where `Input` is merged down over two rows, the upper one only groups the constraints.
        below = rows[place + 1] if place + 1 < len(rows) else row
        return place + 1 if form in below.continued and _names(below) > _names(row) else place
    return None


def _form_heading(row: Row, options: TableauOptions) -> int | None:
    """The column that this row heads as the candidates, if it also heads the inputs or the frequencies."""
    keys = list(map(key_of, row.cells))
    inputs = [key_of(options.input)] if isinstance(options.input, str) else INPUTS
    forms = [key_of(options.form)] if isinstance(options.form, str) else FORMS
    if not (any(key in inputs for key in keys) or any(map(is_count_heading, row.cells))):
        return None
    return next((column for column, key in enumerate(keys) if key in forms), None)


def _first_row_of_names(rows: Sequence[Row]) -> int:
    """The first row with no numbers, unless candidates come before it. Else the very first."""
    for place, row in enumerate(rows):
        if _is_candidate(row, 1):
            break
        if not any(map(looks_like_violations, row.cells)):
            return place
    return 0


def _is_candidate(row: Row, form: int) -> bool:
    """Whether the row has a form, and after it only a frequency and violations."""
    rest = [cell for cell in row.cells[form + 1 :] if cell]
    is_label = any(_WORKING_LABEL.fullmatch(cell) and not looks_numeric(cell) for cell in row.cells)
    return bool(row[form] and rest) and all(map(looks_like_violations, rest)) and not is_label


def _names(row: Row) -> int:
    return sum(bool(cell) and not looks_numeric(cell) for cell in row.cells)
