"""Mistakes in a user's input, held as plain data so that each front end can show them its own way."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Literal, TypeVar

from rich.cells import cell_len

T = TypeVar("T")
U = TypeVar("U")
EXCERPT_WIDTH = 120


@dataclass(frozen=True)
class Source:
    """A named text whose lines end in a bare line feed."""

    name: str
    text: str = field(repr=False)
    encoding: str = field(default="utf-8", compare=False)  # of the file that it was read from

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line_span(self, line: int) -> Span:
        """The whole of a line, counted from 1."""
        starts = self._line_starts
        line = max(1, min(line, len(starts) - 1))
        return Span(self, starts[line - 1], starts[line] - 1)


@dataclass(frozen=True)
class Span:
    """A stretch of a text."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def excerpt(self) -> tuple[str, str]:
        """The line, shortened around the span if need be, and the carets that go under it."""
        text = self.source.text
        line_end = text.find("\n", self.start)
        line_end = len(text) if line_end < 0 else line_end
        first = max(self.start - self.column + 1, self.start - EXCERPT_WIDTH * 2 // 3)
        last = min(line_end, first + EXCERPT_WIDTH)
        before = printable(text[first : self.start])
        marked = printable(text[self.start : min(self.end, last)])
        return printable(text[first:last]), " " * cell_len(before) + "^" * max(1, cell_len(marked))


@dataclass(frozen=True)
class Diagnostic:
    """A mistake or a warning: what it is, where it is, and what to do about it."""

    message: str
    span: Span | None = None
    hint: str | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        place = f"{self.span}: " if self.span else ""
        lines = [f"{place}{self.severity}: {printable(self.message)}"]
        if self.span:
            lines += [f"  {part}" for part in self.span.excerpt()]
        if self.hint:
            lines.append(f"  {printable(self.hint)}")
        return "\n".join(lines)


class MissingData(Diagnostic):
    """A table's file is a `param` that is `none` until the user supplies it."""


class StressError(Exception):
    """One or more mistakes in what a user gave us. Commands show these without a traceback."""

    def __init__(
        self, message: str | Iterable[Diagnostic], span: Span | None = None, hint: str | None = None
    ):
        given = [Diagnostic(message, span, hint)] if isinstance(message, str) else message
        self.diagnostics = tuple(dict.fromkeys(given))
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]

    @property
    def lacks_only_data(self) -> bool:
        return all(isinstance(one, MissingData) for one in self.diagnostics)


def suggest(name: str, known: Iterable[str]) -> str | None:
    """A hint naming the closest known name, if one is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return f"Did you mean `{by_lower_case[close[0]]}`?" if close else None


_CONTROL_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], "\ufffd") | {9: " "}


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return text.translate(_CONTROL_CHARACTERS)


class Problems:
    """Gathers the errors of independent pieces of work, and raises them together on leaving `with`."""

    MOST = 20

    def __init__(self) -> None:
        self._found: dict[Span | str, Diagnostic] = {}

    def __enter__(self) -> Problems:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, StressError):
            self._add(error)
        elif error is not None:
            return
        if self._found:
            in_order = sorted(
                self._found.values(), key=lambda d: (d.span.source.name, d.span.start) if d.span else ("", 0)
            )
            raise StressError(in_order[: self.MOST]) from None

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except StressError as error:
            self._note(error)

    def each(self, work: Callable[[T], U], items: Iterable[T]) -> list[U]:
        """The results for those items that raise no error."""
        results = []
        for item in items:
            try:
                results.append(work(item))
            except StressError as error:
                self._note(error)
        return results

    def _note(self, error: StressError) -> None:
        self._add(error)
        if len(self._found) >= self.MOST:
            raise error

    def _add(self, error: StressError) -> None:
        for diagnostic in error.diagnostics:  # one for each place, however many family members share it
            self._found.setdefault(diagnostic.span or diagnostic.message, diagnostic)


def map_all(work: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """Like `map`, but it goes on after an error, and raises them all together."""
    with Problems() as problems:
        return problems.each(work, items)


@contextmanager
def blaming(span: Span | None) -> Iterator[None]:
    """Gives this place to the errors that have none."""
    try:
        yield
    except StressError as error:
        raise StressError(replace(one, span=one.span or span) for one in error.diagnostics) from None


def missing_extra(needs: str, extra: str) -> StressError:
    """The error for a feature whose optional libraries are not installed."""
    return StressError(needs, hint=f'In your clone of stressdsl, run: pip install ".[{extra}]"')


def system_error(error: OSError) -> StressError:
    """An error of the operating system, in plain words."""
    # A file that stands where a folder is needed raises the first on Windows, and the second elsewhere.
    if isinstance(error, FileExistsError | NotADirectoryError) and isinstance(error.filename, str):
        path = Path(error.filename)
        for place in (path, *path.parents):
            if place.is_file():
                return StressError(f"`{place}` is a file, not a folder", hint="Choose another folder.")
    return StressError(f"{error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
