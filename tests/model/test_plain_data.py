import pickle
import subprocess
import sys

import pytest

import stressdsl
from stressdsl.language.syntax import tokens
from stressdsl.model import spelling

UNPICKLE_AND_USE = """
import pickle, sys
from stressdsl.analysis.representability import verdict_on
from stressdsl.analysis.tableau import tableau

model = pickle.load(sys.stdin.buffer)
assert tableau(model, model.space.inputs[-1]).rows
verdict_on(model, model.patterns[0], explain=False)
readers = ("lark", "stressdsl.language", "stressdsl.formats")
assert not [name for name in sys.modules if name.startswith(readers)]
sys.stdout.buffer.write(str(model).encode())
"""
TABLE = """table T { file = "words.csv"; tags = {pos}; heavy = {closed} }
words { list = T }
pattern P { forms T }"""


def test_a_model_is_pickled_and_used_without_the_parser(tmp_path):
    (tmp_path / "words.csv").write_text("word,ipa,pos\nx,ˈpata,N\ny,paˈtan,V\n", encoding="utf-8")
    (tmp_path / "s.stress").write_text(
        TABLE
        + """
        constraint Left = align primary left when pos = N
        mishear [stressed #] as shift left with 0.1
        learner { schedule = 1 / (1 + t) }"""
    )
    model = stressdsl.load(tmp_path / "s.stress").model
    done = subprocess.run(
        [sys.executable, "-c", UNPICKLE_AND_USE], input=pickle.dumps(model), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.decode() == str(model)


@pytest.mark.parametrize("name", ["counting", "window-size", "tesar-smolensky-languages"])
def test_an_unpickled_model_is_the_same_model(name):
    model = stressdsl.load(name).model
    assert pickle.loads(pickle.dumps(model)) == model


def test_the_printer_quotes_exactly_the_grammar_s_keywords():
    assert spelling.KEYWORDS == tokens.KEYWORDS
