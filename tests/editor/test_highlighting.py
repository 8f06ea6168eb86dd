import tomllib
from pathlib import Path
from pkgutil import resolve_name

from pygments.token import Comment, Keyword, Name, Number, String, Text

from stressdsl.bundled import bundled
from stressdsl.editor.highlighting import StressLexer
from stressdsl.language.syntax.parser import build_parser
from stressdsl.language.syntax.tokens import KEYWORDS, STATEMENT_KEYWORDS


def test_the_keywords_are_the_parsers():
    parser = build_parser()
    words = {one.pattern.value: one.name for one in parser.terminals if one.pattern.value.isalpha()}
    assert set(words) == KEYWORDS
    openers = parser.parse_interactive(start="statement").choices()
    assert {word for word, name in words.items() if name in openers} == STATEMENT_KEYWORDS


def test_words_get_their_kinds():
    text = 'constraint σ́-Left = *[heavy #] + Gram(#10) + "a//b" + feet-first // why'
    kinds = {piece: kind for kind, piece in StressLexer().get_tokens(text)}
    expected = [Keyword, Name.Class, Name.Builtin, Number, String, Name, Comment.Single]
    assert [
        kinds[one] for one in ("constraint", "σ́-Left", "heavy", "#10", '"a//b"', "feet-first", "// why")
    ] == expected


def test_all_of_the_library_is_recognised():
    for path in bundled("grammars").values():
        text = path.read_text("utf-8")
        tokens = list(StressLexer().get_tokens(text))
        assert "".join(piece for _, piece in tokens) == text
        assert [piece for kind, piece in tokens if kind is Text] == []


def test_the_entry_point_names_the_lexer():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert resolve_name(project["entry-points"]["pygments.lexers"]["stress"]) is StressLexer
