"""How a reader refuses: a table that has two meanings, and rows that have none."""

from __future__ import annotations

from stressdsl.errors import Diagnostic, Source, StressError
from stressdsl.phrases import some
from stressdsl.read_summary import LeftOut


class NeedsSetting(StressError):
    """A refusal whose hint names the setting that settles it."""


class BadRow(Exception):
    """A row that cannot be read. Rows are counted by `cause`, to which `detail` adds this row's values."""

    def __init__(self, cause: str, hint: str | None = None, detail: str | None = None):
        self.cause, self.hint, self.detail = cause, hint, detail or cause


class BadRows:
    """Gathers a table's bad rows, so that all are reported at once."""

    def __init__(self, source: Source):
        self._source = source
        self._by_cause: dict[str, tuple[BadRow, list[int]]] = {}

    def add(self, line: int, fault: BadRow) -> None:
        self._by_cause.setdefault(fault.cause, (fault, []))[1].append(line)

    def settle(self, *, skip: bool, any_good: bool, how: str = "Set skip = yes") -> tuple[LeftOut, ...]:
        """The rows to leave out. Raises unless that was asked for, and leaves something."""
        if not self._by_cause or (skip and any_good):
            return tuple(LeftOut(cause, tuple(lines)) for cause, (_, lines) in self._by_cause.items())
        found = []
        for number, (first, lines) in enumerate(self._by_cause.values(), 1):
            count = f" ({len(lines):,} rows: lines {some(lines, 8)})" if lines[1:] else ""
            hints = [first.hint or ""]
            if any_good and number == len(self._by_cause):
                hints.append(f"{how} to leave out the rows that cannot be used.")
            span = self._source.line_span(lines[0])
            found.append(Diagnostic(first.detail + count, span, " ".join(hints).strip() or None))
        raise NeedsSetting(found)
