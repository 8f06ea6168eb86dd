"""What the tableau formats made of rows share: gathering candidates, and checking what a row can carry."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from stressdsl.errors import StressError, printable
from stressdsl.formats.delimited import Row, Table, check_width, tidy
from stressdsl.formats.refusals import BadRow, BadRows
from stressdsl.formats.tableau_columns import TableauColumns
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux, are_proportions
from stressdsl.read_summary import LeftOut, ReadSummary

MAX_CONSTRAINTS = 1_000
MAX_VIOLATION_CELLS = 10_000_000
MISSING = ("", "NA")  # R writes a blank as NA
_STARS = re.compile(r"\*++!?\**+")


class TableauRows:
    """Gathers a table's rows, below its header, into tableaux. Rows of one input need not be adjacent."""

    def __init__(self, table: Table, columns: TableauColumns, *, blank_is_zero: bool):
        self._table, self._columns = table, columns
        self._constraints = self._read_constraints(table.rows[0])
        self._candidates: dict[str, dict[tuple[str, str], tuple[Candidate, Row]]] = {}
        self._frequencies: dict[str, dict[str, float]] = {}
        self._input_counts: dict[str, float] = {}
        self._numbers = dict.fromkeys(MISSING if blank_is_zero else (), 0.0)  # few distinct cells, read once
        self._rows: list[Row] = []
        self.bad = BadRows(table.source)

    def _read_constraints(self, header: Row) -> tuple[str, ...]:
        names = tuple(map(header.name, self._columns.constraints))
        if not names:
            raise self._table.error(header, "the header names no constraints")
        if len(names) > MAX_CONSTRAINTS or len(names) * len(self._table.rows) > MAX_VIOLATION_CELLS:
            raise self._table.error(
                header,
                f"{len(names):,} constraints in {len(self._table.rows):,} rows is past the limit of "
                f"{MAX_CONSTRAINTS:,} constraints and {MAX_VIOLATION_CELLS:,} violation cells",
            )
        for index, (column, name) in enumerate(zip(self._columns.constraints, names, strict=True)):
            if not name:
                message = f"column {column + 1} has no constraint name"
                raise self._columns.headings.ask(message, f"Head it, or set ignore = {{{column + 1}}}.")
            if name in names[:index]:
                raise self._table.error(header, f"two constraints are named {quoted(name)}")
        return names

    def add_candidate(
        self, row: Row, input: str, overt: str, parse: str, frequency: float | None, *, repeated: bool
    ) -> None:
        """A candidate given again with the same violations counts once. Raises BadRow, having added nothing.

        Frequencies add up, unless the format has them `repeated` on each parse of an overt form.
        """
        for what, name in (("input", input), ("candidate", overt), ("hidden structure", parse)):
            if not name:
                raise BadRow(f"this row has no {what}")
        candidate = Candidate(parse, overt, self._read_violations(row))
        earlier, earlier_row = self._candidates.get(input, {}).get((overt, parse), (candidate, row))
        if earlier != candidate:
            raise BadRow(
                "the candidate has other violations in an earlier row",
                "Give different candidates, and different inputs, different names.",
                f"{quoted(parse)} of {quoted(input)} has other violations on line {earlier_row.line}",
            )
        frequencies = self._frequencies.setdefault(input, {})
        if repeated and frequency is not None and frequencies.get(overt, frequency) != frequency:
            raise BadRow(
                "the overt form has another probability in an earlier row",
                "The probability belongs to the overt form: repeat it on each parse.",
                f"{quoted(overt)} has probability {frequency:g} here, "
                f"but {frequencies[overt]:g} in an earlier row",
            )
        if (column := self._columns.input_count) is not None and row[column]:
            count = self._table.frequency(row, column, "input's frequency")
            if self._input_counts.setdefault(input, count) != count:
                raise BadRow("the input has another frequency in an earlier row")
        if frequency is not None:
            frequencies[overt] = frequency + (0.0 if repeated else frequencies.get(overt, 0.0))
        self._candidates.setdefault(input, {})[overt, parse] = earlier, earlier_row
        self._rows.append(row)

    def _read_violations(self, row: Row) -> tuple[float, ...]:
        check_width(row, len(self._columns.headings.cells))
        for column, name in zip(self._columns.constraints, self._constraints, strict=True):
            cell = row[column]
            if cell not in self._numbers:
                self._numbers[cell] = (
                    float(cell.count("*"))
                    if _STARS.fullmatch(cell)
                    else self._table.number(row, column, f"{quoted(name)} violation count")
                )
        return tuple(self._numbers[row[column]] for column in self._columns.constraints)

    def finish(self, *, skip: bool) -> Tableaux:
        left_out = self.bad.settle(skip=skip, kept=len(self._rows))
        if not self._candidates:
            raise self._table.error(self._table.rows[0], "no candidates follow the header")
        values = {
            v for entries in self._candidates.values() for c, _ in entries.values() for v in c.violations
        }
        if min(values) < 0 < max(values):
            self._refuse_mixed_signs()
        negate = min(values) < 0 >= max(values)

        def as_penalty(candidate: Candidate) -> Candidate:
            return replace(candidate, violations=tuple(map(abs, candidate.violations)))

        tableaux = tuple(
            Tableau(
                input,
                tuple(as_penalty(candidate) if negate else candidate for candidate, _ in entries.values()),
                self._counts_of(input),
            )
            for input, entries in self._candidates.items()
        )
        summary = self._summary(tableaux, left_out, negate=negate, rewards=min(values) < 0 < max(values))
        return Tableaux(self._constraints, tableaux, proportions=summary.proportions, summary=summary)

    def _counts_of(self, input: str) -> dict[str, float]:
        """Where inputs have their own frequencies, the candidates' are shares of those."""
        counts = self._frequencies[input]
        if self._columns.input_count is not None and (total := sum(counts.values())):
            if input not in self._input_counts:
                _, row = next(iter(self._candidates[input].values()))
                raise self._table.error(row, f"the frequency of the input {quoted(input)} is missing")
            counts = {overt: count / total * self._input_counts[input] for overt, count in counts.items()}
        return {overt: count for overt, count in counts.items() if count > 0}

    def _summary(
        self, tableaux: tuple[Tableau, ...], left_out: tuple[LeftOut, ...], *, negate: bool, rewards: bool
    ) -> ReadSummary:
        columns, headings = self._columns, self._columns.headings
        read = {*columns.used.values(), *columns.constraints}
        counts = [list(tableau.frequencies.values()) for tableau in tableaux]
        # A column headed `probability` sometimes holds counts.
        stated = columns.has_proportions and all(sum(own) <= 1.01 for own in counts) and any(counts)
        notes = ["Negative violations are rewards."] if rewards else []
        if any(row[column] == "NA" for row in self._rows for column in columns.constraints):
            notes.append("NA is read as 0.")
        return ReadSummary(
            self._table.source.name,
            len(self._rows),
            {role: headings.label(column) for role, column in columns.used.items()},
            tuple(headings.label(column) for column in range(len(headings.cells)) if column not in read),
            left_out,
            self._constraints,
            signs_changed=negate,
            proportions=stated or are_proportions(counts),
            notes=tuple(notes),
        )

    def _refuse_mixed_signs(self) -> None:
        first: dict[int, tuple[bool, Row]] = {}
        for entries in self._candidates.values():
            for candidate, row in entries.values():
                for index, value in enumerate(candidate.violations):
                    if value and first.setdefault(index, (value > 0, row))[0] != (value > 0):
                        raise self._table.error(
                            row,
                            f"violations of {quoted(self._constraints[index])} have one sign here and the "
                            f"other on line {first[index][1].line}",
                            "Write a constraint's violations all positive or all negative.",
                        )


def all_names(tableaux: Tableaux) -> Iterator[str]:
    yield from tableaux.constraints
    for tableau in tableaux.tableaux:
        yield tableau.input
        for candidate in tableau.candidates:
            yield candidate.overt
            yield candidate.parse


def has_hidden_structure(tableaux: Tableaux) -> bool:
    return any(c.parse != c.overt for tableau in tableaux.tableaux for c in tableau.candidates)


def inputs_share_overt_forms(tableaux: Tableaux) -> bool:
    forms = [{candidate.overt for candidate in tableau.candidates} for tableau in tableaux.tableaux]
    return sum(map(len, forms)) > len(set().union(*forms))


def probabilities(tableau: Tableau) -> dict[str, float]:
    total = sum(tableau.frequencies.values())
    return {overt: frequency / total for overt, frequency in tableau.frequencies.items() if frequency}


def check_fits_rows(tableaux: Tableaux, tool: str) -> None:
    """Refuse what would read back as something else."""
    for name in all_names(tableaux):
        if not name or name != tidy(printable(name)):
            raise StressError(
                f"the {tool} format cannot hold the name {quoted(repr(name))}",
                hint="A name cannot be empty, or have a tab, a line break or an outer or invisible space.",
            )
    rows = [candidate.violations for tableau in tableaux.tableaux for candidate in tableau.candidates]
    ranges = [(min(column), max(column)) for column in zip(*rows, strict=True)]
    any_positive = any(high > 0 for _, high in ranges)
    for name, (low, high) in zip(tableaux.constraints, ranges, strict=True):
        if low < 0 and (high > 0 or not any_positive):
            raise StressError(
                f"in {tool}, the negative violations of {quoted(name)} would not read back as rewards",
                hint="Add a constant to that constraint (no prediction changes), or use the praat format.",
            )


def check_counts(tableaux: Tableaux, tool: str) -> None:
    if tableaux.proportions:
        raise StressError(
            f"{tool} takes frequencies as counts, and these are proportions",
            hint="Give the size of the sample with --tokens, or use the hgr format.",
        )


def check_whole_violations(tableaux: Tableaux, tool: str, limit: int = 2**31 - 1) -> None:
    for tableau in tableaux.tableaux:
        for candidate in tableau.candidates:
            for name, value in zip(tableaux.constraints, candidate.violations, strict=True):
                if value != int(value) or abs(value) > limit:
                    raise StressError(
                        f"{tool} takes whole numbers of violations up to {limit:,}, but "
                        f"{quoted(candidate.parse)} has {value:g} of {quoted(name)}",
                        hint="The maxent, hgr and prickett formats take any number.",
                    )
