"""Splitting typed or piped lines into entries, each a command or a statement."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stressdsl.editor.glossary import STATEMENTS, STEP_WORDS
from stressdsl.language.syntax.tokens import NAME, QUOTED, Statement, Token, tokenize
from stressdsl.repl.command_table import COMMANDS, SYNONYMS

_LISTED_TABLEAU = re.compile(rf"tableau\s+({NAME}|{QUOTED})\s*\{{", re.IGNORECASE)


class Entry(NamedTuple):
    line: int
    text: str


def without_comments(text: str) -> str:
    for token in reversed(tokenize(text, comments=True)):
        if token.kind == "COMMENT":
            text = text[: token.start] + text[token.end :]
    return text


def first_word(text: str) -> tuple[str, str]:
    """In lower case, and the rest."""
    code = without_comments(text).strip()
    word = re.match(rf"{NAME}|\?|", code)
    assert word
    return word[0].lower(), code[word.end() :].strip()


def command_in(text: str) -> tuple[str, str] | None:
    """The command's name and its arguments, unless the text is something else."""
    word, rest = first_word(text)
    name = SYNONYMS.get(word, word)
    if name in COMMANDS and not _LISTED_TABLEAU.match(f"{word} {rest}"):
        return name, unicodedata.normalize("NFC", rest)
    return None


def is_statement(text: str) -> bool:
    word, rest = first_word(text)
    return word in STATEMENTS and bool(rest) and not command_in(text)


def split(text: str, separators: str = " ,") -> list[str]:
    """Splits a command's arguments at the separators outside brackets and quotes. A space is any blank."""
    parts, start, end, so_far = [], 0, 0, Statement()
    for token in tokenize(text, comments=True):
        if not so_far.brackets:
            if token in list(separators):
                parts.append(text[start : token.start])
                start = token.end
            elif " " in separators and (token.start > end or token == "\n"):
                parts.append(text[start : token.start])
                start = token.start
        so_far.add(token)
        end = token.end
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def command_goes_on(text: str) -> bool:
    """Unlike a statement, a command may end inside round brackets: `marks (10` is a mistake to report."""
    command = Statement()
    for token in tokenize(text):
        if token not in ("(", "[", "\n"):
            command.add(token)
    return command.is_unfinished


def entries(lines: Iterable[str]) -> Iterator[Entry]:
    """A command comes as soon as it is whole. A statement waits for a line that does not continue it."""
    held: list[str] = []  # the entry so far, after the comments above it
    length = 0  # of `held`, up to its last line of code
    start, statement, is_command = 0, Statement(), False
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        tokens = tokenize(line)
        if start and tokens and _interrupts(statement, tokens):
            yield Entry(start, "\n".join(held[:length]))
            held, start = held[length:], 0
        held.append(line)
        if not tokens:
            continue
        if not start:
            start, statement = number, Statement()
            is_command = not is_statement(line) and tokens not in (["words"], ["gen"], ["learner"], ["study"])
        length = len(held)
        for token in tokens:
            statement.add(token)
        if is_command and not command_goes_on("\n".join(held)):
            yield Entry(start, "\n".join(held))
            held, start = [], 0
    if start:
        yield Entry(start, "\n".join(held))


def _interrupts(statement: Statement, line: list[Token]) -> bool:
    """A command at the margin begins an entry even inside an unclosed bracket, unless it is also a step."""
    first, following = line[0], line[1] if len(line) > 1 else "\n"
    is_command = first in COMMANDS and first not in STEP_WORDS and following not in ("=", ":", ",", "}")
    if is_command and first.at_margin and statement.tokens[-1] not in (",", "=", "+", ">>"):
        return True
    return statement.ends_before("\n", first, following)
