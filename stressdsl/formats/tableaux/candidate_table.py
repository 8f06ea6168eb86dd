"""Tables with a row for each candidate: OTSoft, OT-Help, maxent.ot, hgR and people's own sheets."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from stressdsl.formats.tableaux import hgr
from stressdsl.formats.tableaux.candidate_names import split_name
from stressdsl.formats.tableaux.columns import FORMS, INPUTS, TableauColumns, TableauOptions
from stressdsl.formats.tableaux.rows import MISSING, TableauRows
from stressdsl.formats.tables.delimited import Row, Table, looks_numeric
from stressdsl.formats.tables.headings import key_of
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Tableaux

_WEIGHTS_LABEL = re.compile(r"(w|weights?)?:?", re.IGNORECASE)
_SAYS_WEIGHTS = re.compile(r"(w|weights?)\W*", re.IGNORECASE)
_SAYS_PRIOR = re.compile(r"\b(mu|sigmas?|[μσ]|l1|l2|prior|penalty|mean|sd|variance)\b", re.IGNORECASE)


def read(table: Table, columns: TableauColumns, options: TableauOptions, above: Sequence[Row]) -> Tableaux:
    """`above` is the rows above the header."""
    header, *rows = table.rows
    hidden, count = columns.hidden, columns.count
    gathered = TableauRows(table, columns, blank_is_zero=hidden is None)
    if rows and _is_abbreviations(rows[0], header, columns):
        del rows[0]
    weights = rows.pop(0) if rows and _is_weights(rows[0], columns) else _weights_above(above, columns)
    rows = [row for row in rows if row.cells != header.cells]  # some sheets head each tableau
    # hgR repeats an overt form's probability on each of its parses.
    is_hgr = hidden is not None or (count is not None and columns.headings.keys[count] == "probability")
    name = hgr.decoded if is_hgr else str
    for input, row in _with_inputs(table, rows, columns, options):
        try:
            input, form = name(input), name(row.name(columns.form))
            overt, parse = (form, form) if is_hgr else split_name(form, input)
            parse = parse if hidden is None else name(row.name(hidden))
            frequency = None
            if count is not None and (row[count] not in MISSING or hidden is not None):
                frequency = gathered.read_frequency(row, count, "probability" if is_hgr else "frequency")
            if count in row.continued and columns.form in row.continued:
                frequency = None  # one cell gives the frequency of one form, however many rows they span
            gathered.add_candidate(row, input, overt, parse, frequency, repeated=is_hgr)
        except BadRow as fault:
            gathered.bad.add(row.line, fault)
    tableaux = gathered.finish(skip=options.skip, negate=options.negate)
    return replace(tableaux, weights=_weights(table, weights, columns)) if weights else tableaux


def _is_abbreviations(row: Row, header: Row, columns: TableauColumns) -> bool:
    # Stricter than OTSoft's test, under which one typo would turn the first candidate into a header.
    names, own = ([one[column] for column in columns.constraints] for one in (header, row))
    if any(map(looks_numeric, own)) or (columns.count is not None and looks_numeric(row[columns.count])):
        return own == names and not row[columns.form]
    is_labelled = key_of(row[columns.input]) in INPUTS and key_of(row[columns.form]) in FORMS
    return (
        not row[columns.form]
        or is_labelled
        or all(row[c] == header[c] for c in (columns.input, columns.form))
    )


def _is_weights(row: Row, columns: TableauColumns) -> bool:
    """Whether the row has numbers for constraints, and no candidate."""
    cells = [row[column] for column in columns.constraints if row[column]]
    is_unlabelled = all(_WEIGHTS_LABEL.fullmatch(row[c]) for c in columns.used.values() if row.begins(c))
    is_candidate = row.begins(columns.input) and row.begins(columns.form)
    return is_unlabelled and not is_candidate and any(map(looks_numeric, cells))


def _weights_above(above: Sequence[Row], columns: TableauColumns) -> Row | None:
    """The row labelled as the weights; else the nearest, if it has only numbers over the constraints."""
    for row in reversed(above):
        has_numbers = any(looks_numeric(row[column]) for column in columns.constraints)
        if has_numbers and any(map(_SAYS_WEIGHTS.fullmatch, row.cells)):
            return row
    if not above:
        return None
    row = above[-1]
    cells = [row[column] for column in columns.constraints if row[column]]
    labels = [cell for cell in row.cells[: max(columns.constraints)] if cell and not looks_numeric(cell)]
    is_other_working = len(labels) > 1 or any(map(_SAYS_PRIOR.search, labels))
    return row if cells and all(map(looks_numeric, cells)) and not is_other_working else None


def _weights(table: Table, row: Row, columns: TableauColumns) -> tuple[float, ...] | None:
    pointed = replace(table, decimal=table.decimal or "point")  # no one weighs a constraint in thousands
    try:
        row = Row(row.line, tuple(cell.replace(",", ".") for cell in row.cells))
        weights = tuple(pointed.number(row, c, "weight") if row[c] else 0.0 for c in columns.constraints)
    except BadRow as fault:
        raise table.error(
            row, fault.detail, "In a row of weights, each constraint has a number or a blank."
        ) from None
    return weights if any(weights) else None


def _with_inputs(
    table: Table, rows: Sequence[Row], columns: TableauColumns, options: TableauOptions
) -> Iterator[tuple[str, Row]]:
    """Each row with the name of its tableau. A blank input continues the tableau above."""
    fills_down = any(not row.begins(columns.input) for row in rows)
    blocks: list[tuple[str, list[Row]]] = []
    for row in rows:
        input = row.name(columns.input)
        if not blocks or (row.begins(columns.input) and (fills_down or input != blocks[-1][0])):
            blocks.append((input, []))
        blocks[-1][1].append(row)
    if options.repeats != "separate":
        _refuse_retyped_inputs(table, blocks)
    contests: dict[str, set[tuple[str, ...]]] = {}
    times: Counter[str] = Counter()
    taken = {input for input, _ in blocks}
    for input, block in blocks:
        times[input] += 1
        name = input
        if options.repeats == "separate" and times[input] > 1:
            while (name := f"{input} ({times[input]})") in taken:
                times[input] += 1
        elif options.repeats is None and fills_down:
            contest = {tuple(row[c] for c in (columns.form, *columns.constraints)) for row in block}
            if contests.setdefault(input, contest) != contest:
                raise table.ask(
                    block[0],
                    f"{quoted(input)} has a second tableau, with other candidates or violations",
                    "Set repeats = separate to keep the two apart, as OTSoft does, or repeats = join if "
                    "all their candidates compete.",
                )
        yield from ((name, row) for row in block)


def _refuse_retyped_inputs(table: Table, blocks: Sequence[tuple[str, Sequence[Row]]]) -> None:
    """`pAka` and `paka` are usually two inputs, but one with a single candidate is likelier a slip."""
    rows: Counter[str] = Counter()
    spellings: dict[str, dict[str, Row]] = {}
    for input, block in blocks:
        rows[input] += len(block)
        folded = unicodedata.normalize("NFKC", input).casefold().rstrip(".")
        spellings.setdefault(folded, {}).setdefault(input, block[0])
    for alike in spellings.values():
        for input, row in alike.items():
            if rows[input] == 1 and len(alike) > 1:
                other = next(name for name in alike if name != input)
                raise table.ask(
                    row,
                    f"the input {quoted(input)} has only one candidate, and may be a mistyping of "
                    f"{quoted(other)}",
                    "Spell them alike, or set repeats = separate if they are different inputs.",
                )
