"""The tokens of `.stress` text, and where one statement ends and the next begins.

The parser, the REPL and the editor all split text here. It does not import lark, so the first prompt is
quick.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

_GRAMMAR = Path(__file__).with_name("stress.lark").read_text(encoding="utf-8")


def terminal(name: str) -> str:
    """The regular expression that stress.lark gives a terminal, without capturing groups."""
    pattern = re.findall(rf"(?m)^{name}: /(.*)/$", _GRAMMAR)[0]
    return re.sub(r"\((?!\?)", "(?:", pattern)


NAME, QUOTED, COMMENT = map(terminal, ("NAME", "QUOTED", "COMMENT"))
KEYWORDS = frozenset(re.findall(r'"([a-z]+)"', _GRAMMAR))
STATEMENT_KEYWORDS = frozenset(
    re.findall(r'[:|] "([a-z]+)"', re.findall(r"(?s)\?statement:.*?\n\n", _GRAMMAR)[0])
)
CLOSERS = {"{": "}", "(": ")", "[": "]"}

_TERMINALS = ("SPACE", "COMMENT", "NGRAM", "NAME", "QUOTED", "NUMBER", "_DOMINATES", "_MINUS", "_BREAK")
_TOKEN = re.compile(
    "|".join(f"(?P<{name}>{terminal(name)})" for name in _TERMINALS) + r"|(?P<MARK>\.\.|[!<>]=|.)"
)
_CONTINUES_AFTER = {",", "=", "+", ">>", "≫", "<", ">"}
_CONTINUES_BEFORE = {"+", ">>", "≫", "{", "unless", "or", "except"}


class Token(str):
    """`kind` is a terminal of stress.lark, or MARK for any other character. A keyword is a NAME here."""

    kind: str
    start: int
    at_margin: bool

    @property
    def end(self) -> int:
        return self.start + len(self)


def tokenize(text: str, start: int = 0, *, comments: bool = False) -> list[Token]:
    """The tokens from that offset on, without spaces."""
    tokens = []
    for match in _TOKEN.finditer(text, start):
        if match.lastgroup != "SPACE" and (comments or match.lastgroup != "COMMENT"):
            token = Token(match[0])
            token.kind, token.start = match.lastgroup or "MARK", match.start()
            token.at_margin = not token.start or text[token.start - 1] == "\n"
            tokens.append(token)
    return tokens


class Statement:
    """A statement's tokens so far, which need not be grammatical."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []  # of its line breaks, only those between settings or steps
        self.brackets: list[Token] = []  # those still open
        self._in_block = self._assigned = False

    @property
    def is_unfinished(self) -> bool:
        return bool(self.brackets) or (bool(self.tokens) and self.tokens[-1] in _CONTINUES_AFTER)

    def _continues(self, gap: str, token: Token) -> bool:
        return gap == "\n" and (self.tokens[-1] in _CONTINUES_AFTER or token in _CONTINUES_BEFORE)

    def ends_before(self, gap: str, token: Token, following: str) -> bool:
        """Whether it ends at a gap, which is `;` or a line break, given the two tokens after the gap."""
        # A keyword at the margin always begins anew, so that one missing bracket does not swallow the file.
        if token.at_margin and token in STATEMENT_KEYWORDS and following not in ("=", ":", ",", "}", "\n"):
            return True
        return not (self.brackets or self._continues(gap, token))

    def add(self, token: Token, gap: Token | None = None) -> None:
        if gap and self.tokens and not self._continues(gap, token):
            separates = gap == ";" or (self._in_block and len(self.brackets) == 1)
            if separates and token != "}" and self.tokens[-1] != "{":
                self.tokens.append(gap)
        self.tokens.append(token)
        if not self.brackets:
            self._assigned |= token.lower() in ("=", "in", "tableau")
            self._in_block = token == "{" and not self._assigned
        is_foot_edge = token == "(" and self.brackets[-1:] == ["["]  # which may stand alone
        if token in CLOSERS and not is_foot_edge:
            self.brackets.append(token)
        elif self.brackets and token == CLOSERS[self.brackets[-1]]:
            self.brackets.pop()


def split_statements(text: str, start: int = 0) -> Iterator[Statement]:
    """Each statement's tokens, in order."""
    tokens = tokenize(text, start)
    statement, gap = Statement(), None
    for token, following in zip(tokens, [*tokens[1:], "\n"], strict=False):
        if token.kind == "_BREAK":
            gap = token if gap is None or token == ";" else gap
            continue
        if gap and statement.tokens and statement.ends_before(gap, token, following):
            yield statement
            statement = Statement()
        statement.add(token, gap)
        gap = None
    if statement.tokens:
        yield statement


def statement_in_progress(text: str) -> list[Token]:
    """The tokens of the statement that a word typed after this text would belong to, less that word."""
    statements = list(split_statements(text + " \0"))
    tokens = statements[-1].tokens if statements else []
    return tokens[:-1] if tokens[-1:] == ["\0"] else []
