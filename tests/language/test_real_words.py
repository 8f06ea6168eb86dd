"""Words with phones and morphemes: how they are typed and named, what is refused, and every command."""

from pathlib import Path

import pandas as pd
import pytest
import rdata

import stressdsl
from stressdsl import StressError
from stressdsl.editor.completion import complete
from stressdsl.repl.interpreter import Interpreter
from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")

ROWS = """word,ipa,gloss,pos,logfreq
atom,ˈa.tom,atom,N,2.1
atomic,a.ˈto.m-ik,atom-ADJ,A,1.4
plan,ˈplan,plan,V,3
plans,ˈplan-s,plan-PL,N,2.5
balloon,ba.ˈluːnt,balloon,N,0.7
"""
HEAD = """table T {
  file = "words.csv"; morphemes = "gloss"; root = first; tags = {pos, logfreq}; heavy = none
}
words { list = T }; gen { stresses = 1 }
"""
STUDY = (
    HEAD
    + """constraint Weight = *[unstressed] in [_ #] times coda
constraint Edge = align primary right of root times logfreq
constraint Left = align primary left when pos != V
pattern Observed { forms T }
class Stem = closed & !suffix
pattern Closed { primary rightmost Stem else 1 from left }
mishear [stressed & coda >= 2] as shift left with 0.1
"""
)


@pytest.fixture(autouse=True)
def files(in_own_folder):
    Path("words.csv").write_text(ROWS, encoding="utf-8")
    Path("s.stress").write_text(STUDY, encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("check s.stress", "Observed"),
        ("patterns s.stress", "balloon /ba.luːnt/"),
        ("tableau s.stress atomic", "atomic /a.to.m-ik/"),
        ("tableau s.stress /pa.tan/[logfreq=1]", "/pa.tan/"),
        ("tableau s.stress atomic --grammar Edge=1 --format html", "a(tó.mik)"),
        ("typology s.stress", "balloon"),
        ("rank s.stress", "Observed"),
        ("fit s.stress --sigma 10", "Weight"),
        ("identify s.stress --pattern Observed", "Nearest on"),
        ("export s.stress --format hgr --pattern Observed", "plans /plan-s/"),
        ("show s.stress --resolved", "times logfreq"),
        ("simulate s.stress --trials 4 --data 20 --seed 1 --out results", "Closed"),
    ],
)
def test_every_command_takes_them(command, expected):
    assert expected in shell(command)


def test_the_repl_takes_them(capsys):
    lines = [
        "load s.stress",
        "marks Weight (10) balloon",
        "constraint Low = *[nucleus in {low} & unstressed]",
    ]
    lines += ["weight Low = 3", "why atomic 010", "forms Observed balloon", "derive Closed plans", "undo"]
    assert Interpreter().run_script(lines)
    assert "balloon /ba.luːnt/" in capsys.readouterr().out


def test_mishearing_looks_at_phones():
    model = stressdsl.loads(STUDY.replace("0.1", "1") + "learner { data = 3000 }; patterns Observed")
    errors = stressdsl.simulate(model, seed=1, trials=5).run.word_error["Observed"]
    plain = stressdsl.simulate(
        stressdsl.loads(STUDY.replace("0.1", "0") + "patterns Observed"), seed=1, trials=5
    )
    (balloon,) = (name for name in errors if name.startswith("balloon"))
    assert errors[balloon].value > plain.run.word_error["Observed"][balloon].value + 0.3


def test_the_editor_completes_them():
    def offered(text):
        return {one.text for one in complete(text, [])[1]}

    assert {"coda", "root"} <= offered("constraint A = *[") & offered("constraint A = align primary left of ")
    assert "times" in offered("constraint A = *[any] ") and "coda" in offered("constraint A = *[any] times ")
    assert {"nasal", "low"} <= offered("class A = coda in {")


def test_typed_words_have_morphemes():
    model = stressdsl.loads("""
        words { list = { "LL-L", "L-LL[root=2]", "LL=H[morphemes=cat-PL]", "/ka.t-a/" } }
        constraint Edge = align primary right of root
        constraint Weak(m in suffixes) = *[stressed & morpheme = m]""").model
    assert model.constraints == ("Edge", "Weak(L)", "Weak(PL)", "Weak(a)")
    found = [list(stressdsl.marks(model, "00(1)", word).violations.values()) for word in model.words[:3]]
    assert found == [[1, 1, 0, 0], [0, 0, 0, 0], [1, 0, 1, 0]]
    assert stressdsl.loads(str(model)).model == model


def test_a_table_in_letters_has_morphemes_too():
    Path("letters.csv").write_text("word,stress,gloss\nLL-L,010,a-X\nL-LL,100,b-Y\n")
    model = stressdsl.loads("""table T { file = "letters.csv"; morphemes = "gloss"; root = last }
        words { list = T }; pattern P { forms T }; constraint A = *[stressed&prefix]""").model
    assert model.words == ("LL-L[morphemes=a-X,root=X]", "L-LL[morphemes=b-Y,root=Y]")
    assert stressdsl.loads(str(model)).model == model


def test_a_family_ranges_over_a_column():
    model = stressdsl.loads(HEAD + "constraint F(p in pos) = align primary right when pos = p").model
    assert model.constraints == ("F(A)", "F(N)", "F(V)")


def test_a_second_table_s_rows_count_as_the_model_s_words():
    Path("other.csv").write_text("word,ipa\nx,pi.ˈrun\ny,ˈso\n", encoding="utf-8")
    Path("first.csv").write_text("word,ipa\na,ˈta.kas\nb,ˈma\n", encoding="utf-8")
    model = stressdsl.loads("""words { list = "first.csv" }; pattern P { forms "other.csv" }
        constraint A = *[unstressed] times coda""").model
    assert model.pattern("P").forms == {"a /ta.kas/": {"01": 1}, "b /ma/": {"1": 1}}


def test_arpabet_and_ipa_name_the_same_phones():
    Path("cmu.dict").write_text("about AH0 B AW1 T\nfather F AA1 DH ER0\njudges JH AH1 JH IH0 Z\n")
    model = stressdsl.loads("""words { list = "cmu.dict" }
        constraint A = *[nucleus in {AA, AW}]; constraint B = *[nucleus in {ɑ, aʊ}]
        constraint C = *[onset = 1]""").model
    found = [
        list(stressdsl.marks(model, "10", word).violations.values()) for word in ("about", "father", "judges")
    ]
    assert found == [[1, 1, 1], [1, 1, 2], [0, 0, 2]]
    assert stressdsl.loads(str(model)).model == model


def test_a_file_s_own_names_come_first():
    model = stressdsl.loads("""syllable C = closed; class root = heavy; class times = light; class of = any
        words { list = {CH} }
        constraint A = *[closed root]; constraint B = *[any times] + *[times of]
        constraint coda = A""").model
    assert list(stressdsl.marks(model, "10", "CH").violations.values()) == [1, 1, 1]


def test_an_r_data_frame_is_read_as_its_csv_is():
    rdata.write_rda("words.rda", {"lexicon": pd.read_csv("words.csv")})
    assert stressdsl.loads(STUDY.replace(".csv", ".rda")).model == stressdsl.loads(STUDY).model
    Path("words.rda").write_bytes(Path("words.rda").read_bytes()[:90])
    with pytest.raises(StressError, match="as R data"):
        stressdsl.loads(STUDY.replace(".csv", ".rda"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("constraint A = *[coda]", "needs the words' phones, and `LL` has only letters"),
        ("constraint A = *[any] times coda", "`times coda` needs the words' phones"),
        ("pattern P { primary rightmost closed else 1 from left }", "`closed` needs the words' phones"),
        ("constraint A = align primary right of root", "divided into morphemes.*hyphen"),
        ("constraint A = *[any] times freq", "no number in the column `freq`"),
        (HEAD + "constraint A = *[any] times freq", "no column is headed `freq`"),
        (HEAD + "constraint A = *[any] times gloss", "not a number"),
        (HEAD.replace("root = first; ", "") + "constraint A = *[suffix]", "Add root = first"),
        (HEAD + "constraint A = *[morpheme = ADj]", "no word of the model has the morpheme `ADj`.*ADJ"),
        (HEAD + "constraint A = *[any] when morpheme = SG", "morpheme `SG`"),
        (HEAD + "class A = coda in {nasel}", "neither a phone nor a kind of phone.*nasal"),
        (HEAD + "class A = codas >= 2", "Did you mean `coda`"),
        (HEAD + "constraint A = align foot left times coda", "cannot count the phones"),
        (HEAD.replace('"gloss"', '"pos"'), "divided as `atom-ik`"),
        (HEAD.replace("first", '"pos"'), "root `A` is not one of the morphemes"),
        (HEAD.replace("tags", "types = {S: closed}; tags"), "`S` is not a syllable type"),
        ('words { list = {"L-L[morphemes=a-b-c]"} }', "2 morphemes, but `morphemes` names 3"),
        ('words { list = {"/p.ta/"} }', "no vowel"),
    ],
)
def test_what_the_words_lack_is_named(text, message):
    with pytest.raises(StressError, match=f"(?s){message}"):
        stressdsl.loads(text)
