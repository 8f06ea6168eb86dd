"""What the tableau formats made of rows share: gathering candidates, and checking what a row can carry."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from stressdsl.errors import StressError, printable
from stressdsl.formats.tableaux.columns import OTHER_HEADER, TableauColumns
from stressdsl.formats.tables.delimited import STARS, Row, Table, check_width, tidy
from stressdsl.formats.tables.refusals import BadRow, BadRows, Skip
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux, are_proportions
from stressdsl.read_summary import LeftOut, ReadSummary

MAX_CONSTRAINTS = 1_000
MAX_VIOLATION_CELLS = 10_000_000
MISSING = ("", "NA")  # R writes a blank as NA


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
            columns, hint = self._columns, OTHER_HEADER
            if columns.count is not None:
                hint = f"If {columns.headings.listed([columns.count])} is one, set count = none. {hint}"
            raise self._table.ask(header, "the header names no constraints", hint)
        if len(names) > MAX_CONSTRAINTS or len(names) * len(self._table.rows) > MAX_VIOLATION_CELLS:
            raise self._table.error(
                header,
                f"this table has {len(names):,} constraints and {len(self._table.rows):,} rows, but the "
                f"limits are {MAX_CONSTRAINTS:,} constraints and {MAX_VIOLATION_CELLS:,} cells of "
                "violations",
            )
        repeats = [column for i, column in enumerate(self._columns.constraints) if names[i] in names[:i]]
        if repeats:
            hint = f"Give each its own name, or set {self._columns.ignoring(repeats)}. {OTHER_HEADER}"
            raise self._table.ask(
                header, f"two constraints are named {quoted(header.name(repeats[0]))}", hint
            )
        return names

    def add_candidate(
        self, row: Row, input: str, overt: str, parse: str, frequency: float | None, *, repeated: bool
    ) -> None:
        """A candidate given again with the same violations counts once. Raises BadRow, having added nothing.

        Frequencies add up, unless the format has them `repeated` on each parse of an overt form.
        """
        names = {
            "input": ("input", input),
            "form": ("candidate", overt),
            "hidden": ("hidden structure", parse),
        }
        for setting, (what, name) in names.items():
            if not name:
                raise BadRow(
                    f"this row has no {what}", f'If that is in another column, set {setting} = "HEADING".'
                )
        candidate = Candidate(parse, overt, self._read_violations(row))
        earlier, earlier_row = self._candidates.get(input, {}).get((overt, parse), (candidate, row))
        if earlier != candidate:
            raise BadRow(
                "the candidate has different violations in an earlier row",
                self._how_to_tell_apart(row, earlier_row),
                f"the candidate {quoted(parse)} of {quoted(input)} has different violations on line "
                f"{earlier_row.line}",
            )
        frequencies = self._frequencies.setdefault(input, {})
        if repeated and frequency is not None and frequencies.get(overt, frequency) != frequency:
            raise BadRow(
                "the overt form has a different probability in an earlier row",
                "The probability belongs to the overt form: repeat it on each parse.",
                f"{quoted(overt)} has probability {frequency:g} here, "
                f"but {frequencies[overt]:g} in an earlier row",
            )
        if (column := self._columns.input_count) is not None and row[column]:
            count = self.read_frequency(row, column, "input's frequency", "input_count")
            if self._input_counts.setdefault(input, count) != count:
                hint = f"Give an input one frequency, or set {self._without_input_counts()}."
                raise BadRow("the input has a different frequency in an earlier row", hint)
        if frequency is not None:
            frequencies[overt] = frequency + (0.0 if repeated else frequencies.get(overt, 0.0))
        self._candidates.setdefault(input, {})[overt, parse] = earlier, earlier_row
        self._rows.append(row)

    def _how_to_tell_apart(self, row: Row, earlier: Row) -> str:
        columns = self._columns
        hint = "Give different candidates different names. If these are two tableaux, set repeats = separate."
        differing = [column for column in columns.labels if row[column] != earlier[column]]
        if differing and columns.hidden is None:
            label, name = columns.headings.listed(differing[-1:]), columns.headings.written(differing[-1])
            hint += f" If {label} holds their hidden structure, set hidden = {name}."
        return hint

    def _read_violations(self, row: Row) -> tuple[float, ...]:
        columns = self._columns
        if len(row.cells) > len(columns.headings.cells):
            cure = f"To ignore the cells that have no heading, set {columns.ignoring(columns.past_header)}."
            check_width(row, len(columns.headings.cells), cure)
        for column, name in zip(self._columns.constraints, self._constraints, strict=True):
            cell = row[column]
            if cell not in self._numbers:
                self._numbers[cell] = self._read_violation(row, column, name)
        return tuple(self._numbers[row[column]] for column in self._columns.constraints)

    def _read_violation(self, row: Row, column: int, name: str) -> float:
        if STARS.fullmatch(row[column]):
            return float(row[column].count("*"))
        try:
            return self._table.number(row, column, f"{quoted(name)} violation count")
        except BadRow as fault:
            write = "Write a number or stars." if row[column] else "Write 0 where there is no violation."
            hint = f"{write} If {quoted(name)} is not a constraint, set {self._columns.ignoring([column])}."
            raise BadRow(fault.cause, hint, fault.detail) from None

    def read_frequency(self, row: Row, column: int, what: str, setting: str = "count") -> float:
        try:
            return self._table.frequency(row, column, what)
        except BadRow as fault:
            hint = f'If this is the wrong column, set {setting} = "HEADING", or {setting} = none.'
            raise BadRow(fault.cause, hint, fault.detail) from None

    def finish(self, *, skip: Skip, negate: bool | None) -> Tableaux:
        """If `negate` is None, signs are changed when no violation is positive."""
        left_out = self.bad.settle(skip=skip, kept=len(self._rows))
        if not self._candidates:
            raise self._table.ask(self._table.rows[0], "no candidates follow the header", OTHER_HEADER)
        values = {
            v for entries in self._candidates.values() for c, _ in entries.values() for v in c.violations
        }
        negate = _are_all_negative(values) if negate is None else negate
        rewards = max(values) > 0 if negate else min(values) < 0

        def as_penalty(candidate: Candidate) -> Candidate:
            return replace(candidate, violations=tuple(0.0 - count for count in candidate.violations))

        tableaux = tuple(
            Tableau(
                input,
                tuple(as_penalty(candidate) if negate else candidate for candidate, _ in entries.values()),
                self._counts_of(input),
            )
            for input, entries in self._candidates.items()
        )
        summary = self._summary(tableaux, left_out, negate=negate, rewards=rewards)
        return Tableaux(self._constraints, tableaux, proportions=summary.proportions, summary=summary)

    def _counts_of(self, input: str) -> dict[str, float]:
        """Where inputs have their own frequencies, the candidates' are shares of those."""
        counts = self._frequencies[input]
        if self._columns.input_count is not None and (total := sum(counts.values())):
            if input not in self._input_counts:
                _, row = next(iter(self._candidates[input].values()))
                hint = f"Fill it in, or set {self._without_input_counts()}."
                raise self._table.ask(row, f"the frequency of the input {quoted(input)} is missing", hint)
            counts = {overt: count / total * self._input_counts[input] for overt, count in counts.items()}
        return {overt: count for overt, count in counts.items() if count > 0}

    def _without_input_counts(self) -> str:
        assert self._columns.input_count is not None
        return f"{self._columns.ignoring([self._columns.input_count])} to do without the inputs' frequencies"

    def _summary(
        self, tableaux: tuple[Tableau, ...], left_out: tuple[LeftOut, ...], *, negate: bool, rewards: bool
    ) -> ReadSummary:
        columns, headings = self._columns, self._columns.headings
        read = {*columns.used.values(), *columns.constraints}
        counts = [list(tableau.frequencies.values()) for tableau in tableaux]
        # A column headed `probability` sometimes holds counts.
        stated = columns.has_proportions and all(sum(own) <= 1.01 for own in counts) and any(counts)
        notes = [f"{'Positive' if negate else 'Negative'} violations are rewards."] if rewards else []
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


def _are_all_negative(violations: Collection[float]) -> bool:
    """Such a table has its penalties written as harmonies."""
    return min(violations) < 0 and max(violations) <= 0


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
                hint="A name cannot be empty, begin or end with a space, or have a tab, a line break or an "
                "invisible space in it.",
            )
    candidates = [candidate for tableau in tableaux.tableaux for candidate in tableau.candidates]
    if _are_all_negative({count for candidate in candidates for count in candidate.violations}):
        raise StressError(
            f"no violation is positive, so these rewards would be read back from {tool} as penalties",
            hint="Add a constant to one constraint's violations, so that some are positive (no prediction "
            "changes), or use the praat format.",
        )


def check_counts(tableaux: Tableaux, tool: str) -> None:
    if tableaux.proportions:
        raise StressError(
            f"{tool} needs frequencies that are counts, but these are proportions",
            hint="Turn them into counts by giving the number of observations, as in --tokens 1000, or use "
            "the hgr format.",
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
