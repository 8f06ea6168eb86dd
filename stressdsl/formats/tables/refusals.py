"""How a reader refuses: a table that has two meanings, and rows that have none."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from stressdsl.errors import Diagnostic, Span, StressError
from stressdsl.phrases import some
from stressdsl.read_summary import LeftOut

Skip = bool | float  # whether bad rows may be left out, or the share of a table that may be
USUAL_SHARE, FEW_ROWS = 0.1, 20  # that `skip = yes` allows: up to either


class SkipWording(NamedTuple):
    """How a user asks for some rows to be left out, and for a share of them."""

    some: str
    share: str


AS_SETTING = SkipWording("Set skip = yes", "Set skip = {:g}")
AS_OPTION = SkipWording("Add --skip", "Add --skip-up-to {:g}")


class NeedsSetting(StressError):
    """A refusal whose hint names the setting that settles it."""


class BadRow(Exception):
    """A row that cannot be read. Rows are counted by `cause`, to which `detail` adds this row's values."""

    def __init__(self, cause: str, hint: str | None = None, detail: str | None = None):
        self.cause, self.hint, self.detail = cause, hint, detail or cause


class Lines(Protocol):
    """What is needed of a table's text to point at one of its rows."""

    @property
    def name(self) -> str: ...

    def line_span(self, line: int) -> Span: ...


class BadRows:
    """Gathers a table's bad rows, so that all are reported at once."""

    def __init__(self, source: Lines):
        self._source = source
        self._by_cause: dict[str, tuple[BadRow, list[int]]] = {}

    def add(self, line: int, fault: BadRow) -> None:
        self._by_cause.setdefault(fault.cause, (fault, []))[1].append(line)

    def settle(
        self, *, skip: Skip, kept: int, earlier: Sequence[LeftOut] = (), how: SkipWording = AS_SETTING
    ) -> tuple[LeftOut, ...]:
        """The rows to leave out, after any `earlier` ones. Raises unless `skip` allows that many.

        `kept` is how many rows would remain.
        """
        if self._by_cause and not (skip and kept):
            raise self._refusal(how if kept else None)
        own = (LeftOut(cause, tuple(lines)) for cause, (_, lines) in self._by_cause.items())
        left_out = (*earlier, *own)
        dropped = sum(len(one.lines) for one in left_out)
        allowed = USUAL_SHARE if skip is True else skip
        if self._by_cause and dropped > FEW_ROWS and dropped > allowed * (dropped + kept):
            raise self._too_many(left_out, dropped, dropped + kept, how)
        return left_out

    def _refusal(self, how: SkipWording | None) -> NeedsSetting:
        found = []
        for number, (first, lines) in enumerate(self._by_cause.values(), 1):
            count = f" ({len(lines):,} rows: lines {some(lines, 8)})" if len(lines) > 1 else ""
            hints = [first.hint or ""]
            if how and number == len(self._by_cause):
                hints.append(f"{how.some} to leave out the rows that cannot be used.")
            span = self._source.line_span(lines[0])
            found.append(Diagnostic(first.detail + count, span, " ".join(hints).strip() or None))
        return NeedsSetting(found)

    def _too_many(
        self, left_out: Sequence[LeftOut], dropped: int, total: int, how: SkipWording
    ) -> NeedsSetting:
        """So many bad rows are likelier a misreading than faults in the table."""
        commonest = max(left_out, key=lambda one: len(one.lines))
        known = self._by_cause.get(commonest.cause)
        cure = known[0].hint if known else None
        share = math.ceil(100 * dropped / total) / 100
        return NeedsSetting(
            f"{dropped:,} of {total:,} rows ({dropped / total:.0%}) would be left out, so the table may have "
            f"been misread. In {len(commonest.lines):,} of them, such as this one, {commonest.cause}",
            self._source.line_span(commonest.lines[0]),
            f"{cure or ''} {how.share.format(share)} if that many should be left out.".strip(),
        )
