"""Which column of tableaux holds what: the one that the user names, or else the only one that can."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from stressdsl.formats.tableaux import label_columns as labels
from stressdsl.formats.tables.delimited import DecimalMark, Row, Table, looks_numeric
from stressdsl.formats.tables.headings import NOTES, ColumnName, Headings, key_of
from stressdsl.formats.tables.refusals import Skip

ROLES = ("input", "form", "hidden", "count", "input_count")
INPUTS = ("input", "ur")
FORMS = ("output", "candidate", "sr")
OTHER_HEADER = "If the header is another line, set header = N, where N is that line's number."
_OVERT = ("overt", "overtform", "surface", "surfaceform", *FORMS)
_PARSES = ("parse", "fullparse", "structure", "hiddenstructure", "footing", "feet")
_HIDDEN = ("hidden", "hr")
_INPUT_COUNTS = ("tabprob", "inputfrequency", "inputfreq", "inputcount")
_COUNT = re.compile(
    r"(obs|observed|target|token|type)?(freq|frequency|count|prob|probability|prop|proportion)"
    r"|obs|observed|observation|token|win|winner|optimal|optimum|opt|targetp|percent"
)
_SHORT_COUNTS = ("", "p", "n", "f", "o")  # only in the usual place, since a constraint may be called so
_FRACTION = re.compile(r"[.,]\d*[1-9]|%")
_PROPORTIONS = re.compile("prob|prop|percent|^p$|^targetp$")
# What a spreadsheet works out beside the violations: harmony, its exponential, their sum, probabilities.
_WORKED_OUT = re.compile(
    r"h|eh|exph?|eharmony|expharmony|harmony|harmonyscore|score|maxentvalue|(ln|log)p|loglikelihood|likelihood"
    r"|pred(icted)?(p|prob|probability|freq|frequency)?|expected|total|sum"
)
# As in `obs_surface` or `dictionary row`, or a sum that is worked out in the header's own row.
_NO_CONSTRAINT_NAME = re.compile(
    r"(?i)(obs|observed|pred|predicted)[._ ].+|.+[._ ](row|number)|-?\d+\.\d{3,}"
)


@dataclass(frozen=True)
class TableauOptions:
    """None is what has not been stated. The fields are settings of `table`."""

    input: ColumnName | None = None
    form: ColumnName | None = None
    hidden: ColumnName | None = None
    count: ColumnName | None = None
    input_count: ColumnName | None = None
    ignore: tuple[ColumnName, ...] | None = None
    header: int | None = None
    negate: bool | None = None
    repeats: Literal["join", "separate"] | None = None
    decimal: DecimalMark | None = None
    skip: Skip = False


@dataclass(frozen=True)
class TableauColumns:
    headings: Headings
    input: int
    form: int
    hidden: int | None
    count: int | None
    input_count: int | None
    constraints: tuple[int, ...]
    stated_ignored: tuple[int, ...]
    labels: tuple[int, ...]  # set aside without being asked: text and running numbers
    past_header: tuple[int, ...]  # those that only some rows have

    def ignoring(self, columns: Iterable[int]) -> str:
        return ignore_setting(self.headings, [*self.stated_ignored, *columns])

    @property
    def used(self) -> dict[str, int]:
        return {role: column for role in ROLES if (column := getattr(self, role)) is not None}

    @property
    def has_proportions(self) -> bool:
        key = "" if self.count is None or self.input_count is not None else self.headings.keys[self.count]
        return bool(_PROPORTIONS.search(key))


def ignore_setting(headings: Headings, columns: Iterable[int]) -> str:
    """The setting that ignores these columns. It replaces any earlier one, so it has to list them all."""
    names = [headings.written(c) if c < len(headings.cells) else str(c + 1) for c in sorted(set(columns))]
    return f"ignore = {{{', '.join(names)}}}"


def find_columns(table: Table, options: TableauOptions) -> TableauColumns:
    """The table begins with its header."""
    header = table.rows[0]
    if header[1] and all(looks_numeric(cell) for cell in header.cells[2:] if cell):
        hint = f"Add a first row that names the constraints. {OTHER_HEADER}"
        raise table.ask(header, "the header is missing", hint)
    return _ColumnFinder(table, options).find()


def is_count_heading(heading: str) -> bool:
    return bool(_COUNT.fullmatch(key_of(heading))) and "*" not in heading


def _is_second_header(row: Row) -> bool:
    is_unnamed = key_of(row[0]) in ("", *INPUTS) and key_of(row[1]) in ("", *FORMS)
    return is_unnamed and not labels.has_violations(row.cells)


class _ColumnFinder:
    """Gives each column a role or sets it aside, the surest first. Those that remain are constraints."""

    def __init__(self, table: Table, options: TableauOptions):
        header = table.rows[0]
        self._rows = [row for row in table.rows[1:] if row.cells != header.cells]
        self._options = options
        # `ignore` can name a column that lies past the last heading.
        self._widest = max(len(row.cells) for row in table.rows)
        numbered = [name for name in options.ignore or () if isinstance(name, int) and name <= self._widest]
        names = [header.name(column) for column in range(len(header.cells))]
        self._headings = headings = Headings(table, header, names, max(numbered, default=0))
        stated = {role: name for role in ROLES if (name := getattr(options, role)) is not None}
        self._found = {role: headings.named(name) for role, name in stated.items()}
        self._stated_ignored = tuple(c for c in map(headings.named, options.ignore or ()) if c is not None)
        self._ignored = set(self._stated_ignored)
        self._set_aside: list[int] = []
        self._cells_by_column: dict[int, list[str]] = {}
        self._abbreviations = Row(header.line, ())
        if len(table.rows) > 1 and _is_second_header(table.rows[1]):
            self._abbreviations = table.rows[1]
            self._rows = [row for row in self._rows if row is not self._abbreviations]

    def find(self) -> TableauColumns:
        self._claim_by_heading()
        input, form = self._claim_by_place("input"), self._claim_by_place("form")
        if "hidden" not in self._found:
            self._found["hidden"] = self._hidden_column()
        hidden = self._found["hidden"]
        # Rows with no candidate hold weights, totals or working, and say nothing about a column.
        self._rows = [row for row in self._rows if row[form] or (hidden is not None and row[hidden])]
        self._cells_by_column.clear()
        self._set_aside_labels(input, form)
        if "count" not in self._found:
            self._found["count"] = self._count_column()
        # An empty column that is headed where constraints stand is one that nothing violates.
        empty = [column for column in self._free() if not any(self._cells(column))]
        self._set_aside += [column for column in empty if column < form or not self._headings.cells[column]]
        self._refuse_doubtful_columns(form)
        return TableauColumns(
            self._headings,
            input,
            form,
            hidden,
            self._found["count"],
            self._found.get("input_count"),
            tuple(self._free()),
            self._stated_ignored,
            tuple(self._set_aside),
            tuple(range(len(self._headings.cells), self._widest)),
        )

    def _free(self, keys: Sequence[str] | None = None) -> list[int]:
        taken = {*self._found.values(), *self._ignored, *self._set_aside}
        columns = range(len(self._headings.cells)) if keys is None else self._headings.headed(keys)
        return [column for column in columns if column not in taken]

    def _cells(self, column: int) -> list[str]:
        if column not in self._cells_by_column:
            self._cells_by_column[column] = [row[column] for row in self._rows]
        return self._cells_by_column[column]

    def _claim_by_heading(self) -> None:
        headings = self._headings
        # OTSoft's three blank headings settle the roles, whatever a working column further right is called.
        named = (*INPUTS, *FORMS, *_HIDDEN)
        first_heading = next((column for column, cell in enumerate(headings.cells) if cell), 0)
        is_otsoft = first_heading >= 3 and headings.keys[first_heading] not in named
        roles = {"input": INPUTS, "form": FORMS} if not is_otsoft or labels.is_text(self._cells(2)) else {}
        for role, keys in (roles | {"input_count": _INPUT_COUNTS}).items():
            headed = [c for c in self._free(keys) if not labels.says_numbering(headings.cells[c])]
            if role not in self._found and headed:
                self._found[role] = headed[0]
        input = self._found.get("input")
        if input and not headings.cells[0] and 0 in self._free():
            self._set_aside.append(0)  # R and pandas write row numbers first, under no heading

    def _claim_by_place(self, role: str) -> int:
        """The first free column that is not a label, unless the role has its column already."""
        if (known := self._found.get(role)) is not None:
            return known
        form = self._found.get("form")
        free = [column for column in self._free() if form is None or column < form]
        names_needed = 2 if role == "input" and form is None else 1
        while len(free) > 1 and self._is_label_before(free[0], free[1 : 1 + names_needed]):
            self._set_aside.append(free.pop(0))
        if not free:
            hint = f'Set {role} = "HEADING", or give its number. {OTHER_HEADER}'
            raise self._headings.ask(f"no column holds the {role}s", hint)
        if self._headings.cells[free[0]]:
            self._refuse_rival_names(role, free, names_needed)
        self._found[role] = free[0]
        return free[0]

    def _is_label_before(self, column: int, following: Sequence[int]) -> bool:
        """Inputs and candidates may be known only by number, so a label needs names to follow it."""
        heading, cells = self._headings.cells[column], self._cells(column)
        if column == 0 and labels.numbers_rows(cells, fewest=3):
            return True  # as inputs, they would leave each candidate with no rival
        is_label = labels.says_numbering(heading) or self._headings.keys[column] in NOTES
        is_label |= labels.may_say_numbering(heading) and labels.numbers_candidates(cells)
        return is_label and all(labels.is_text(self._cells(other)) for other in following)

    def _refuse_rival_names(self, role: str, free: Sequence[int], names_needed: int) -> None:
        """Place cannot settle a role when more columns of text lead the table than there are roles."""
        keys = self._headings.keys
        others = [c for c in free[1:] if keys[c] not in (*NOTES, *_HIDDEN)]
        rivals = [free[0], *takewhile(lambda column: labels.is_words(self._cells(column)), others)]
        if len(rivals) > names_needed:
            self._headings.only(rivals, role, "the inputs" if role == "input" else "the candidates")

    def _hidden_column(self) -> int | None:
        # A parse may be written in digits, but then it stands before the constraints.
        for column in self._free(_HIDDEN):
            if column in self._free()[:2] or not labels.has_violations(self._cells(column)):
                return column
        return None

    def _set_aside_labels(self, input: int, form: int) -> None:
        free = self._free()
        texts = [column for column in free if self._is_text_label(column, max(input, form))]
        if any(self._headings.cells[column] for column in free if column not in texts):
            self._refuse_possible_structure(texts, form)
            self._set_aside += texts
        if self._options.ignore != ():
            self._set_aside += [c for c in self._free() if self._is_numeric_label(c, input, form)]

    def _is_text_label(self, column: int, last_name: int) -> bool:
        heading, cells = self._headings.cells[column], self._cells(column)
        if self._headings.keys[column] in NOTES or labels.says_numbering(heading):
            return not labels.has_violations(cells)
        # What is headed as a constraint or as the frequencies is not passed over for being unreadable.
        is_otsoft_count = not heading and column == last_name + 1 and "count" not in self._found
        if "*" in heading or self._abbreviations[column] or is_count_heading(heading) or is_otsoft_count:
            return False
        stands_among_names = column < last_name or not heading
        return labels.is_text(cells) if stands_among_names else labels.is_words(cells)

    def _is_numeric_label(self, column: int, input: int, form: int) -> bool:
        heading, cells = self._headings.cells[column], self._cells(column)
        if labels.says_numbering(heading):
            return True
        if self._headings.keys[column] in (*INPUTS, *FORMS):  # repeated beside a sheet's working
            return any(all(row[column] in ("", row[name]) for row in self._rows) for name in (input, form))
        if "*" in heading or is_count_heading(heading) or (column > form and self._could_be_count(column)):
            return False
        if column < form:
            is_running = labels.numbers_rows(cells, fewest=3) or labels.numbers_candidates(cells)
            if labels.is_number_word(heading) or (is_running and labels.may_say_numbering(heading)):
                return True
        if labels.numbers_rows(cells) and len(set(self._cells(input)) - {""}) > 1:
            return True
        return labels.is_number_word(heading) and labels.numbers_candidates(cells)

    def _refuse_possible_structure(self, texts: Sequence[int], form: int) -> None:
        """Passing over parses or overt forms would change what the frequencies belong to."""
        if self._options.hidden is not None or self._found["hidden"] is not None:
            return
        headings = self._headings
        for column in texts:
            if headings.keys[column] not in (*_OVERT, *_PARSES) or self._cells(column) == self._cells(form):
                continue
            if headings.keys[column] in _OVERT:
                what = "the overt forms, of which the candidates are parses"
                cure = f"form = {headings.written(column)} and hidden = {headings.written(form)}"
            else:
                what, cure = "the candidates' hidden structure", f"hidden = {headings.written(column)}"
            hint = f"If so, set {cure}. If not, set hidden = none."
            raise headings.ask(f"{headings.listed([column])} could be {what}", hint)

    def _could_be_count(self, column: int) -> bool:
        """In the usual place, a short heading or none is enough."""
        is_usual = self._has_short_heading(column) and column == self._usual_count()
        return is_usual or is_count_heading(self._headings.cells[column])

    def _has_short_heading(self, column: int) -> bool:
        return self._headings.keys[column] in _SHORT_COUNTS and "*" not in self._headings.cells[column]

    def _usual_count(self) -> int | None:
        """The first free column after the candidates, or one before them that is headed as a count is."""
        form, free = self._found["form"] or 0, self._free()
        likely = [c for c in free if c > form or (self._headings.cells[c] and self._has_short_heading(c))]
        return next(iter(likely or free), None)

    def _count_column(self) -> int | None:
        headings, usual = self._headings, self._usual_count()
        if usual is None:
            return None
        headed = [column for column in self._free() if is_count_heading(headings.cells[column])]
        is_spacer = not headings.cells[usual] and not any(self._cells(usual))
        if self._could_be_count(usual) and not (is_spacer and headed):
            return usual
        if headed:
            return headings.only(headed, "count", "the frequencies")
        raise headings.ask(
            f"{headings.listed([usual])} could be the frequencies, or a constraint",
            f"Set count = {headings.written(usual)}, or another column, or count = none. {OTHER_HEADER}",
        )

    def _refuse_doubtful_columns(self, form: int) -> None:
        """Harmonies and labels are numbers too, and would be fitted as if they were violations."""
        headings, free = self._headings, self._free()
        unheaded = [column for column in free if not headings.cells[column]]
        doubtful: list[int] = []
        if self._options.ignore is None:
            doubtful = self._working_columns()
            if any(column > form for column in free):
                doubtful += [c for c in free if c < form and "*" not in headings.cells[c]]
        if not (doubtful or unheaded):
            return
        suspects = sorted({*doubtful, *unheaded})
        beyond = range(len(headings.cells), self._widest)
        setting = ignore_setting(headings, [*self._stated_ignored, *suspects, *beyond])
        if not doubtful:
            verb = "have" if len(unheaded) > 1 else "has"
            raise headings.ask(
                f"{headings.listed(unheaded)} {verb} no constraint name",
                f"Give every constraint a heading, or set {setting}. {OTHER_HEADER}",
            )
        raise headings.ask(
            f"{headings.listed(suspects)} could be constraints, or could be labels or calculations such as "
            "harmony",
            f"Set {setting}, or ignore = none if every column is a constraint.",
        )

    def _working_columns(self) -> list[int]:
        headings, free = self._headings, self._free()
        fractional = [c for c in free if any(map(_FRACTION.search, set(self._cells(c))))]
        named = [
            column
            for column in free
            if "*" not in headings.cells[column]
            and (
                _WORKED_OUT.fullmatch(headings.keys[column])
                or _NO_CONSTRAINT_NAME.fullmatch(headings.cells[column])
                or is_count_heading(headings.cells[column])
                or (column in fractional and headings.keys[column] in ("p", "z", "e", "o"))
            )
        ]
        if named or any(_has_shares(self._rows, column) for column in fractional):
            return [*named, *fractional]
        return []


def _has_shares(rows: Sequence[Row], column: int) -> bool:
    """Whether the column is runs of fractions that each add up to 1, as a tableau's probabilities do."""
    total, varied = 0.0, False
    for row in rows:
        try:
            share = float(row[column].replace(",", "."))
        except ValueError:
            return False
        total += share
        varied |= share * 4 % 1 != 0  # halves and quarters are also usual as gradient violations
        if share < 0 or total > 1.02:
            return False
        total = 0.0 if total >= 0.98 else total
    return varied and total < 0.02
