"""From text to syntax trees, one for each statement."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import lark
from lark import Lark, Tree
from lark.exceptions import UnexpectedToken
from lark.parsers.lalr_analysis import Shift
from lark.parsers.lalr_interactive_parser import InteractiveParser

from stressdsl import limits
from stressdsl.errors import Source, Span, StressError, map_all
from stressdsl.language.syntax.errors import unexpected
from stressdsl.language.syntax.tokens import CLOSERS, KEYWORDS, Statement, Token, split_statements, tokenize

_ESCAPE = re.compile(r'\\(["“”\\n])')


@dataclass(frozen=True, eq=False)
class Node:
    """`kind` is a rule of stress.lark. An optional part that is missing is "absent", and false."""

    kind: str
    children: tuple[Node, ...]
    span: Span
    text: str = ""  # of a name, without its quotes, or of a number

    def __bool__(self) -> bool:
        return self.kind != "absent"

    @property
    def quoted(self) -> bool:
        return self.kind in ("name", "reference") and self.span.text[0] in "\"“”„'‘’"

    @property
    def path(self) -> str:
        """The text as a file's name, in which a backslash parts folders and escapes nothing."""
        path = self.text.replace("\n", "\\n").replace("\\", "/")
        is_shared_drive = self.span.text[1:3] == "\\\\" and not path.startswith("//")
        return f"/{path}" if is_shared_drive else path


def source_of(text: str, name: str = "<text>") -> Source:
    """The text with one kind of line end, and one spelling for each accented letter."""
    return Source(name, unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n"))


def build_parser(**options: Any) -> Lark:
    grammar = Path(__file__).with_name("stress.lark").read_text(encoding="utf-8")
    starts = ["statement", "value"]
    return Lark(grammar, parser="lalr", lexer="basic", start=starts, propagate_positions=True, **options)


@cache
def _parser() -> Lark:
    # Lark would keep its pickled tables in the shared temporary folder. Beside the bytecode, only those who
    # can already change our code can change them. It builds them anew if they are stale or out of reach.
    folder = Path(__file__).with_name("__pycache__")
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    return build_parser(cache=str(folder / "stress.lark.pickle"))


@cache
def _terminals() -> dict[str, str]:
    """Lark's name for each keyword and punctuation mark."""
    return {one.pattern.value: one.name for one in _parser().terminals if one.pattern.type == "str"}


def parse(source: Source, start: int = 0) -> list[Node]:
    """A tree for each statement. Raises StressError with the first mistake of each faulty one."""
    if source.text.startswith("{\\rtf"):
        hint = "Save it again as plain text. In TextEdit, first choose Format, then Make Plain Text."
        raise StressError(
            f"`{source.name}` was saved as rich text, which has formatting codes in it", hint=hint
        )
    return map_all(partial(_tree_of, source), split_statements(source.text, start))


def _tree_of(source: Source, statement: Statement) -> Node:
    parser = _feed(source, statement.tokens, "statement")
    if statement.brackets:
        bracket = statement.brackets[-1]
        place = Span(source, bracket.start, bracket.end)
        raise StressError(f"this `{bracket}` is never closed", place, f"Add `{CLOSERS[bracket]}`.")
    return _finish(parser, source, statement.tokens)


def parse_value(source: Source, start: int = 0) -> Node:
    """The syntax tree of a single value, as `--set` gives."""
    tokens = [token for token in tokenize(source.text, start) if token != "\n"]
    if not tokens:
        raise StressError("a value is missing", Span(source, start, start))
    return _finish(_feed(source, tokens, "value"), source, tokens)


def is_unfinished(text: str) -> bool:
    """Whether the last statement is right so far but plainly goes on in another line."""
    source = source_of(text)
    for statement in list(split_statements(source.text))[-1:]:
        try:
            _feed(source, statement.tokens, "statement")
        except StressError:
            return False
        return statement.is_unfinished
    return False


def expected_after(tokens: list[Token]) -> set[str]:
    """What may come next: keywords and punctuation as written, and NAME or NUMBER. Empty after a mistake."""
    try:
        return _expected(_feed(source_of(""), tokens, "statement"))
    except StressError:
        return set()


def _feed(source: Source, tokens: list[Token], start: str) -> InteractiveParser:
    parser = _parser().parse_interactive(start=start)
    for place, token in enumerate(tokens):
        try:
            parser.feed_token(_for_lark(token, tokens[place + 1 : place + 2], parser))
        except UnexpectedToken:
            # The failed token may have caused reductions, which hide what else could have come.
            expected = _expected(_feed(source, tokens[:place], start))
            raise unexpected(source, tokens[:place], token, expected) from None
    return parser


def _for_lark(token: Token, following: list[Token], parser: InteractiveParser) -> lark.Token:
    """A keyword is one only where the grammar can take it. Anywhere else it is a name."""
    kind = _terminals().get(token, token.kind) if token.kind == "MARK" else token.kind
    if token.lower() in KEYWORDS:
        keyword, choices = _terminals()[token.lower()], parser.choices()
        # `Window + Clash` sums constraints, but in `Window primary ...` the capital is a slip.
        intended = token.islower() or "NAME" not in choices or any(map(str.isalpha, following))
        is_name = "NAME" in choices and not _can_take(parser, keyword)
        kind = keyword if keyword in choices and intended and not is_name else "NAME"
        if token.lower() == "in" and "[" not in following and _can_take(parser, "_AMONG"):
            kind = "_AMONG"
    return lark.Token(kind, str(token), token.start, end_pos=token.end)


def _can_take(parser: InteractiveParser, terminal: str) -> bool:
    """Whether the terminal can stand next. An LALR table also offers some that would fail after reducing."""
    stack, table = list(parser.parser_state.state_stack), parser.parser_state.parse_conf.states
    while terminal in table[stack[-1]]:
        action, rule = table[stack[-1]][terminal]
        if action is Shift:
            return True
        del stack[len(stack) - len(rule.expansion) :]
        stack.append(table[stack[-1]][rule.origin.name][1])
    return False


def _expected(parser: InteractiveParser) -> set[str]:
    spelling = {name: text for text, name in _terminals().items()} | {"_AMONG": "in"}
    return {spelling.get(name, name) for name in parser.accepts()}


def _finish(parser: InteractiveParser, source: Source, tokens: list[Token]) -> Node:
    if "$END" not in parser.choices():
        raise unexpected(source, tokens, None, _expected(parser))
    try:
        tree = parser.feed_eof()
    except UnexpectedToken:
        raise unexpected(source, tokens, None, _expected(parser)) from None
    return _node(tree, source, 0)


def _node(tree: Tree[lark.Token], source: Source, depth: int) -> Node:
    span = Span(source, tree.meta.start_pos, tree.meta.end_pos)
    if depth > limits.NESTING:
        raise StressError(f"this has more than {limits.NESTING} levels of nesting, which is the limit", span)
    if tree.data in ("name", "number", "ngram", "relation"):
        token = tree.children[0]
        assert isinstance(token, lark.Token)
        return Node(str(tree.data), (), span, _unquoted(token) if token.type == "QUOTED" else str(token))
    absent = Node("absent", (), span)
    children = tuple(
        _node(child, source, depth + 1) if isinstance(child, Tree) else absent for child in tree.children
    )
    if tree.data == "reference":
        return Node("reference", children[1:], span, children[0].text)
    return Node(str(tree.data), children, span)


def _unquoted(text: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[1].replace("n", "\n"), text[1:-1]).replace("\u00a0", " ")


def comment_on(span: Span) -> str:
    """The comment lines directly above the statement, and the comment that ends its first line."""
    lines = span.source.text.split("\n")
    above: list[str] = []
    for line in reversed(lines[: span.line - 1]):
        if not line.lstrip().startswith("//"):
            break
        above.insert(0, line)
    trailing = re.findall(r"\s(//.*)", lines[span.line - 1])
    return " ".join(line.strip().lstrip("/").strip() for line in above + trailing)
