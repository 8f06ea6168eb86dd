"""A pattern's own counts, and further words that are read by the model's criteria."""

import json

import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl import StressError
from stressdsl.cli.main import cli
from stressdsl.repl.interpreter import Interpreter

GRID = "gen { feet = none; stresses = 1 }\nconstraint Left = align primary left\n"
LEXICON = """word,ipa,pos
nora,ˈno.ra,N
sole,so.ˈle,N
besika,ˈbe.si.ka,N
besinta,be.ˈsin.ta,N
tolu,to.ˈlu,V
kamari,ka.ˈma.ri,V
mesanko,ˈme.san.ko,N
ritolna,ri.ˈtol.na,N
"""
TAGGED = f"""{GRID}table T {{ file = "lexicon.csv"; heavy = {{closed}}; tags = {{pos}} }}
words {{ list = T }}
pattern P {{ forms T }}
constraint WSP = *[heavy&unstressed]
constraint VerbRight = align primary right when pos = V
"""


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")

    files(lexicon=LEXICON)
    return files


def tokens(study, pattern):
    return {(one.word, one.form): round(one.tokens, 9) for one in stressdsl.fit(study)[pattern].forms}


def test_each_pattern_has_the_counts_of_its_own_table(files):
    files(
        a="word,stress,count\nLL,10,70\nLLL,100,2\n", b="word,stress,count\nLL,01,3\nLLL,100,8\nLLL,010,4\n"
    )
    study = stressdsl.loads(GRID + 'words { list = "a.csv" }; pattern B { forms "b.csv" }; pattern C = B')
    expected = {("LL", "01"): 3, ("LLL", "100"): 8, ("LLL", "010"): 4}
    printed = stressdsl.loads(str(study.model))
    assert tokens(study, "B") == tokens(study, "C") == tokens(printed, "B") == expected
    assert printed.model == study.model
    assert stressdsl.list_tableaux(study, "B").tableaux[0].frequencies == {"01": 3}


def test_rows_that_are_left_out_do_not_count(files):
    files(t="word,shape,one,two\na,LL,10,01\nb,LL,10,\nc,LL,01,01\nd,LL,10,10\ne,LL,10,\n")
    text = (
        'table T { file = "t.csv"; skip = yes; form = one; count = none }\n'
        "words { list = T }; pattern P { forms T(two) }"
    )
    assert tokens(stressdsl.loads(GRID + text), "P") == {("LL", "01"): 2, ("LL", "10"): 1}


def test_a_table_of_one_form_a_word_takes_the_counts_of_the_words(files):
    files(counts="word,count\nLL,7\nLLL,2\n", forms="word,stress\nLL,10\nLLL,010\n")
    study = stressdsl.loads(GRID + 'words { list = "counts.csv" }; pattern P { forms "forms.csv" }')
    assert tokens(study, "P") == {("LL", "10"): 7, ("LLL", "010"): 2}


def test_listed_tableaux_take_their_forms_from_a_table(files):
    files(t="word,stress\nLH,01\n")
    text = 'constraints A; tableau LH { x as "10": {A: 1}, y as "01": {} }; pattern P { forms "t.csv" }'
    assert stressdsl.loads(text).model.patterns[0].forms == {"LH": {"01": 1}}


def predictions(study, table):
    return stressdsl.fit(study, sigma=3, predict=table)["P"].predictions


def test_new_words_are_weighed_and_tagged_as_the_lexicon_was(files, tmp_path):
    files(wugs="word,ipa,pos\nmalena,ma.le.na,N\nmalenta,ma.len.ta,N\nmalu,ma.lu,V\n")
    study = stressdsl.loads(TAGGED + 'table Wugs { file = "wugs.csv" }')
    expected = predictions(study, "wugs.csv")
    assert expected["malenta"]["010"] > expected["malena"]["010"] + 0.1
    assert predictions(study, "Wugs") == expected
    stressdsl.write_fits(stressdsl.fit(study, sigma=3), "out")
    (tmp_path / "lexicon.csv").unlink()
    for item, forms in predictions("out/fitted.stress", "wugs.csv").items():
        assert forms == pytest.approx(expected[item])


def test_new_words_cannot_be_weighed_in_another_way_or_in_none(files):
    files(wugs="word,ipa,pos\nmalenta,ma.len.ta,N\n")
    with pytest.raises(StressError, match="heavy if closed"):
        predictions(stressdsl.loads(TAGGED + 'table Wugs { file = "wugs.csv"; heavy = long }'), "Wugs")
    lettered = GRID + "words { list = {LHL, LLL} }; pattern P { primary 2 from left }"
    with pytest.raises(StressError, match="does not say which syllables are heavy"):
        predictions(stressdsl.loads(lettered), "wugs.csv")


@pytest.mark.parametrize("printed", [False, True])
def test_an_unknown_tag_of_a_new_word_is_an_error(files, printed):
    files(wugs="word,ipa,pos\nmalu,ma.lu,N\nmali,ma.li,v\n")
    study = stressdsl.loads(TAGGED)
    study = stressdsl.loads(str(study.model)) if printed else study
    with pytest.raises(StressError, match=r"wugs.csv:3:1: error: no word of the model has the pos `v`"):
        predictions(study, "wugs.csv")
    with pytest.raises(StressError, match="Did you mean `V`"):
        stressdsl.tableau(study, "LL[pos=v]")


@pytest.mark.parametrize("items", ["aaa, sole", "sole, zzz"])
def test_an_unknown_item_is_an_error_wherever_it_sorts(files, items):
    with pytest.raises(StressError, match=r"has the item `(aaa|zzz)`"):
        stressdsl.loads(TAGGED + f"constraint Odd = align primary right when item in {{{items}}}")


def test_force_replaces_all_of_an_earlier_fit_and_nothing_of_the_user_s(files, tmp_path):
    files(wugs="word,ipa,pos\nmalu,ma.lu,V\n")
    out = tmp_path / "out"
    stressdsl.write_fits(stressdsl.fit(stressdsl.loads(TAGGED), predict="wugs.csv"), out)
    (out / "notes.txt").write_text("mine")
    (out / "fitted-9.stress").write_text("mine")
    swept = stressdsl.fit(stressdsl.loads(TAGGED + "sweep con in subsets of {WSP}"), folds=0)
    stressdsl.write_fits(swept, out, overwrite=True)
    stressdsl.write_fits(swept, "fresh")
    names = {path.name for path in (tmp_path / "fresh").iterdir()}
    assert {path.name for path in out.iterdir()} == names | {"notes.txt", "fitted-9.stress"}
    (out / "fitted-1.stress").write_text("// edited")
    with pytest.raises(StressError, match=r"made or changed.*fitted-1.stress"):
        stressdsl.write_fits(swept, out, overwrite=True)
    assert (out / "fitted-1.stress").read_text() == "// edited"


def test_the_repl_reads_a_changed_table_again_and_says_so(files, tmp_path):
    files(t="word,stress\nLL,10\n")
    with CliRunner().isolation() as (_, _, output):
        repl = Interpreter()
        repl.run_typed('table T { file = "t.csv" }; words { list = T }; pattern P { forms T }')
        files(t="word,stress\nLL,01\nLLLL,0001\n")
        repl.run_typed("forms P")
        said = output.getvalue().decode()
    assert "t.csv changed since it was read" in said
    assert repl.session.model.pattern("P").forms == {"LL": {"01": 1}, "LLLL": {"0001": 1}}


SWEPT = GRID + "words { list = {LL: 4} }; param e = left; constraint A = align primary e\n"
SWEPT += "pattern P { primary 1 from left }; sweep e in {left, right}"


@pytest.mark.parametrize("command", [["patterns"], ["tableau", "LL"], ["export", "--format", "otsoft"]])
def test_output_of_one_run_of_a_sweep_names_it(files, tmp_path, command):
    (tmp_path / "f.stress").write_text(SWEPT)
    name, *options = command
    assert json.loads(CliRunner().invoke(cli, [name, "f.stress", *options, "--json"]).stdout)["params"] == {
        "e": "left"
    }
    assert "e=left" in CliRunner().invoke(cli, [name, "f.stress", *options]).stdout


@pytest.mark.parametrize("format", ["otsoft", "othelp", "maxent", "hgr", "prickett", "praat"])
def test_an_exported_file_that_names_its_run_reads_back(files, tmp_path, format):
    (tmp_path / "f.stress").write_text(SWEPT)
    CliRunner().invoke(cli, ["export", "f.stress", "--format", format, "--out", "t.txt"])
    assert "e=left" in (tmp_path / "t.txt").read_text()
    model = stressdsl.load("t.txt").model
    assert (model.words, model.constraints) == (("LL",), ("Left", "A"))


def test_a_pattern_that_one_run_s_gen_lacks_is_missed_there():
    text = """constraint Parse = *[unfooted]; constraint Trochee = *[stressed )]
    constraint Left = align foot left; constraint Main = align primary left
    words { syllables = 2..4 }
    pattern Alternating { feet trochee from left; primary leftmost }
    sweep stresses in {1.., 1}"""
    study = stressdsl.loads(text)
    assert [run["Alternating"] for run in stressdsl.typology(study).generated] == [True, False]
    verdict = stressdsl.representability(study).runs[1]["Alternating"]
    assert (verdict.representable, verdict.conflict) == (False, ("LLLL",))
    assert not stressdsl.rank(study).runs[1]["Alternating"].rankable
    for needs_candidates in (stressdsl.fit, stressdsl.simulate):
        with pytest.raises(StressError, match="not a candidate"):
            needs_candidates(study)
    with pytest.raises(StressError, match="not a candidate"):
        stressdsl.loads(text, {"stresses": 1})
