"""A Pygments lexer for `.stress` files. It is quick to load: the REPL's first prompt waits for it."""

from __future__ import annotations

from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from stressdsl.editor.glossary import CLASSES, STATEMENTS, VALUES
from stressdsl.language.syntax.tokens import COMMENT, KEYWORDS, NAME, QUOTED, terminal

_WORD_END = r"(?![\w\u0300-\u036f]|[-.][^\W\d])"
_DECLARING = "param|syllable|class|constraints?|pattern|group|grammar|counts|table"


def _words(words: Any) -> str:
    return f"(?:{'|'.join(sorted(words))}){_WORD_END}"


class StressLexer(RegexLexer):
    name = "stressdsl"
    aliases: ClassVar = ["stress", "stressdsl"]
    filenames: ClassVar = ["*.stress"]

    tokens: ClassVar = {
        "root": [
            (COMMENT, Comment.Single),
            (rf"^({_DECLARING})([^\S\n]+)({NAME}|{QUOTED})", bygroups(Keyword, Whitespace, Name.Class)),
            (r"[\s\ufeff]+", Whitespace),
            (QUOTED, String),
            (rf"{NAME}(?=[^\S\n]*=)", Name.Attribute),
            (_words(KEYWORDS | STATEMENTS.keys()), Keyword),
            (_words(CLASSES), Name.Builtin),
            (_words(VALUES), Name.Constant),
            (NAME, Name),
            (f"{terminal('NGRAM')}|{terminal('NUMBER')}", Number),
            (r"\.\.|>>|[-−–≫+*/^=!&|#<>]", Operator),
            (r"[][(){},;:]", Punctuation),
            (r".", Text),
        ]
    }
