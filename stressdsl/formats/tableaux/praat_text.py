"""Praat's text files, long or short: only strings, numbers and <choices> count, and labels are ignored."""

from __future__ import annotations

import re

from stressdsl.errors import Source, Span, StressError
from stressdsl.formats.tables.delimited import MAX_NUMBER
from stressdsl.phrases import quoted

_HEADER = re.compile(
    r'\s*+(?:![^\n]*+\s*+)*+(?:File\s+type\s*=\s*)?"ooTextFile(?: short)?"\s*+'
    r'(?:Object\s+class\s*=\s*)?"?(?P<kind>[A-Za-z]+)(?: (?P<version>\d))?"?'
)
_TOKEN = re.compile(
    r'(?:\s++|![^\n]*+|[^\s"<\d+\-.!][^\s"]*+)*+'
    r'(?:(?P<string>"(?:[^"]++|"")*+")|(?P<choice><\w++>)|(?P<number>\S++))?'
)
# Jarosz's files may begin at once with the number of constraints or of pairs.
_NO_HEADER = re.compile(r'\s*+(?=\d++[ \t]++(?P<kind>constraints|pairs)\b[^\n"]*+\s*+[^\n"]*+")')
_KINDS = {"constraints": "OTGrammar", "pairs": "PairDistribution"}
_TRAILING_STRING = re.compile(r'[ \t]++"[^"\n]*+"[ \t]*+(?:![^\n]*+)?(?=\n|$)')
# The rest of a line, unless the file's next part or a string begins in it.
_REST_OF_LINE = re.compile(r'(?![^\n]*\d[ \t]++(?:fixed|tableau))[^"!\n]*+(?:![^\n]*+)?(?=\n|$)')


def is_praat(source: Source) -> bool:
    return bool(_HEADER.match(source.text) or _NO_HEADER.match(source.text))


def string(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def header(object_class: str) -> str:
    return f'File type = "ooTextFile"\nObject class = "{object_class}"\n'


class PraatReader:
    def __init__(self, source: Source):
        start = _HEADER.match(source.text) or _NO_HEADER.match(source.text)
        if not start:
            raise StressError(
                "this is not a Praat text file",
                source.line_span(1),
                'A Praat text file begins with `File type = "ooTextFile"`.',
            )
        self.source = source
        self.kind = _KINDS.get(start["kind"], start["kind"])
        self.version = int(start.groupdict().get("version") or 0)
        self._start, self._end = start.span("kind")
        self._position = start.end()

    @property
    def span(self) -> Span:
        """The value last read."""
        return Span(self.source, self._start, self._end)

    def _advance(self) -> str | None:
        token = _TOKEN.match(self.source.text, self._position)
        assert token  # every part of the pattern is optional
        self._position = token.end()
        if token.lastgroup:
            self._start, self._end = token.span(token.lastgroup)
        return token.lastgroup

    def _take(self, kind: str, what: str) -> str:
        previous = self._start, self._end
        found = self._advance()
        text = self.source.text[self._start : self._end]
        if found is None:
            raise StressError(f"the file ends after this, without {what}", self.span)
        if found != kind:
            before = Span(self.source, *previous).text
            raise StressError(
                f"expected {what} after {quoted(before)}, but found {quoted(text)}",
                self.span,
                "Check the row before this value, and the counts stated above it.",
            )
        return text

    def string(self, what: str) -> str:
        return self._take("string", what)[1:-1].replace('""', '"').replace("\n", " ")

    def is_next(self, pattern: str) -> bool:
        """Whether the text goes on so, after any spaces and comments."""
        return bool(re.compile(rf"(?:\s++|![^\n]*+)*+{pattern}").match(self.source.text, self._position))

    def pass_trailing_string(self) -> None:
        """Passes over a string that ends this line."""
        if trailing := _TRAILING_STRING.match(self.source.text, self._position):
            self._position = trailing.end()

    def pass_rest_of_line(self) -> None:
        self.pass_trailing_string()
        if rest := _REST_OF_LINE.match(self.source.text, self._position):
            self._position = rest.end()

    def choice(self, what: str) -> str:
        return self._take("choice", what)[1:-1]

    def number(self, what: str) -> float:
        text = self._take("number", what)
        try:
            numerator, slash, denominator = text.removesuffix("%").partition("/")
            value = float(numerator) / (float(denominator) if slash else 1) / (100 if text[-1] == "%" else 1)
        except (ValueError, ZeroDivisionError):
            raise StressError(f"expected {what}, but {quoted(text)} is not a number", self.span) from None
        if not abs(value) <= MAX_NUMBER:
            raise StressError(f"{quoted(text)} is larger than the limit of {MAX_NUMBER:g}", self.span)
        return value

    def frequency(self) -> float:
        value = self.number("a frequency")
        if value < 0:
            raise StressError("a frequency cannot be negative", self.span)
        return value

    def count(self, what: str, least: int = 0) -> int:
        value = self.number(f"the number of {what}")
        if value != int(value) or value < least:
            raise StressError(f"the number of {what} must be a whole number, {least} or more", self.span)
        return int(value)

    def finish(self) -> None:
        if self._advance():
            raise StressError(
                "the file has more rows than it says it has",
                self.span,
                "Correct the number of rows that is stated above them.",
            )
