import re
from pathlib import Path
from random import Random

import pytest

import stressdsl
from stressdsl.bundled import bundled
from stressdsl.language.syntax.parser import build_parser
from stressdsl.language.syntax.tokens import KEYWORDS

CLEAN = """// A title
words { syllables = 2..4; heavy = 0..1; frequency = 2^-n }
constraint "*Clash [/x]" = *[stressed stressed]
constraint Léft = align foot left
  + align primary left
constraint σ́ = *[heavy&unstressed]
pattern P { feet trochee from left; primary leftmost }
pattern Q {
  winners of σ́ >> Léft
    >> "*Clash [/x]"
}
learner { start = { Léft: 1,
  else: 2 } }
"""


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n\t").rstrip(),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace('"*', "“*").replace(']"', "]”"),
        CLEAN.replace('"*', "„*").replace(']"', "]“"),
        CLEAN.replace('"', "'"),
        CLEAN.replace("^-", "^−").replace(">>", "≫"),
        CLEAN.replace("é", "e\u0301", 1),
        CLEAN.replace("Q {", "Q\n{").replace("leftmost }", "leftmost;; };"),
        re.sub(
            r"\b(words|syllables|constraint|align|foot|left|pattern|feet|trochee|from|stressed)\b",
            lambda m: m[0].title(),
            CLEAN,
        ),
        "".join(reversed(re.split(r"(?m)^(?=pattern P)", CLEAN))),
    ],
    ids=range(13),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved, tmp_path):
    (tmp_path / "saved.stress").write_bytes(saved.encode())
    assert stressdsl.load(tmp_path / "saved.stress").model == stressdsl.loads(CLEAN).model


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_another_encoding_gives_the_same_text(encoding, tmp_path):
    (tmp_path / "saved.stress").write_bytes("// café".encode(encoding))
    assert stressdsl.load(tmp_path / "saved.stress").description == "café"


def test_the_grammar_has_no_shift_reduce_conflicts(caplog):
    with caplog.at_level("DEBUG", "lark"):
        build_parser(debug=True)
    assert "conflict" not in caplog.text.lower()


@pytest.mark.parametrize("word", sorted(KEYWORDS))
def test_a_keyword_can_be_a_name(word):
    model = stressdsl.loads(
        f"constraint {word} = *[stressed]\npattern {word}s {{ primary 1 from left }}\ncon {word}"
    ).model
    assert model.constraints == (word,)
    assert stressdsl.loads(str(model)).model == model


@pytest.mark.parametrize(
    "name", ["[/x]", 'say "a"', "back\\slash", "two\nlines", "“curly”", "_", "1", "Gram(#10)", "a.b"]
)
def test_any_name_survives_printing(name):
    quoted = '"' + re.sub(r'["“”\\]', r"\\\g<0>", name).replace("\n", "\\n") + '"'
    model = stressdsl.loads(
        f"constraint {quoted} = *[stressed]\npattern {quoted} {{ primary 1 from left }}"
    ).model
    assert model.constraints == (name,)
    assert stressdsl.loads(str(model)).model == model


PAGE = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
SAMPLES = [
    CLEAN,
    bundled("grammars")["kager2001"].read_text("utf-8"),
    *re.findall(r"```stress\n(.*?)```", PAGE, re.DOTALL),
]
TOKEN = re.compile(r'"[^"\n]*"|\w+|\.\.|>>|\n|\S')
ODD = [
    "0",
    "-1",
    "1e999",
    "99999999999",
    '""',
    "{}",
    "_",
    "\x00",
    "\x1b[31m",
    "()",
    "[]",
    "1..",
    "flip",
    "else",
    "n",
    "t",
]


def mutated(random):
    tokens = TOKEN.findall(re.sub("//.*", "", random.choice(SAMPLES)))
    for _ in range(random.randint(1, 3)):
        place, other = random.randrange(len(tokens)), TOKEN.findall(random.choice(SAMPLES))
        choices = [
            [],
            [random.choice(ODD)],
            [random.choice(tokens)],
            [random.choice(other)],
            [tokens[place]] * 2,
        ]
        tokens[place : place + 1] = random.choice(choices)
    return " ".join(tokens).replace("\n ", "\n")


@pytest.mark.parametrize("seed", range(10))
def test_mangled_files_are_read_or_refused_with_a_place(seed):
    random = Random(seed)
    for _ in range(60):
        text = mutated(random)
        try:
            model = stressdsl.loads(text).model
        except stressdsl.StressError as error:
            assert all(found.span for found in error.diagnostics), text
            assert "\x1b" not in str(error)
        else:
            assert stressdsl.loads(str(model)).model == model, text
