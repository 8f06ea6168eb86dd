"""`check`, `typology`, `fit` and `export`."""

import json
import math
from pathlib import Path

import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl.cli.main import cli
from stressdsl.formats.tableau_files import read_tableaux
from tests.exact_models import COUNTING

SHORT = "words { list = { LL: 6, LLL: 3, LLLL: 1 } }\n" + COUNTING
SWEPT = SHORT + "constraint Parse = *[unfooted]\nsweep con in subsets of {Parse}\nsweep rate in {0.1, 1}"
CODAS = "Input,Output,Frequency,NoCoda,Max\npat,pat,20,1,0\npat,pa,80,0,1\nnew,new,0,1,0\nnew,ne,0,0,1\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"short.stress": SHORT, "swept.stress": SWEPT, "codas.csv": CODAS}.items():
        Path(name).write_text(text, encoding="utf-8")


def run(line, code=0):
    result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def as_json(line):
    return json.loads(run(line + " --json").stdout)


def test_check_judges_each_run_whose_space_differs():
    found = as_json("check swept.stress")
    assert found["representable"] == {"NonCounting": True, "Counting": False}
    assert [one["representable"]["Counting"] for one in found["runs"]] == [False, True]
    shown = run("check short.stress").stdout
    assert shown.startswith("No: no weights of these constraints give Counting. That is 1 of the 2 patterns.")
    assert "short has no errors. It has 3 words, 9 constraints, 2 patterns." in shown
    assert "Counting: no weights give all of LLL → 100, LLLL → 2010" in shown


def test_check_says_undecided_and_warns():
    Path("idle.stress").write_text(SHORT + "constraint WSP = *[heavy&unstressed]")
    assert as_json("check idle.stress --time-limit 0")["representable"]["Counting"] is None
    shown = run("check idle.stress --time-limit 0")
    assert "undecided" in shown.stdout and "warning" in shown.stderr


def test_a_file_with_an_untested_input():
    assert as_json("check codas.csv")["representable"] == {"codas": True}
    fit = as_json("fit codas.csv")["fits"]["codas"]
    assert fit["weights"]["NoCoda"] - fit["weights"]["Max"] == pytest.approx(math.log(4), abs=1e-4)
    assert fit["log_likelihood"] == pytest.approx(80 * math.log(0.8) + 20 * math.log(0.2))
    forms = [language["forms"] for language in as_json("typology codas.csv --framework hg")["languages"]]
    assert forms == [{"pat": ["pa"], "new": ["ne"]}, {"pat": ["pat"], "new": ["new"]}]
    assert "NoCoda >> Max  (1 ranking, 50%)" in run("typology codas.csv").stdout


def test_typology_writes_patterns_once():
    assert "Patterns missed: Counting" in run("typology short.stress --out found.stress").stdout
    assert "already exists" in run("typology short.stress --out found.stress", 1).stderr
    assert "Patterns missed: none" in run("typology swept.stress --out found.stress --force").stdout
    model = stressdsl.loads(SHORT + 'use "found.stress"\npatterns found').model
    assert len(model.patterns) == as_json("typology swept.stress")["overt_count"]


def test_fit_compares_constraint_sets():
    line = "fit swept.stress --pattern Counting --restarts 0 --sigma 10"
    without, with_parse = (one["fits"]["Counting"] for one in as_json(line)["runs"])
    assert with_parse["log_likelihood"] > without["log_likelihood"]
    assert without["cross_validation"]["folds"] == 3
    shown = run(line).stdout
    assert all(word in shown for word in ("AIC", "BIC", "held out", "penalty", "sigma = 10"))


def test_fit_without_data():
    Path("empty.stress").write_text("constraint A = *[unfooted]")
    assert "no data" in run("fit empty.stress", 1).stderr


def test_export_keeps_the_likelihood():
    run("export short.stress --format praat --pattern NonCounting --weights Trochee=2 --out g.OTGrammar")
    read = read_tableaux(Path("g.OTGrammar"), Path("g.Distributions"))
    assert [len(tableau.candidates) for tableau in read.tableaux] == [6, 24, 88]
    assert [dict(tableau.frequencies) for tableau in read.tableaux] == [{"10": 6}, {"100": 3}, {"1020": 1}]
    assert read.weights[-1] == 2
    there = as_json("fit g.OTGrammar --distribution g.Distributions --sigma 3")["fits"]["g"]
    here = as_json("fit short.stress --pattern NonCounting --sigma 3")["fits"]["NonCounting"]
    assert there["log_likelihood"] == pytest.approx(here["log_likelihood"], abs=1e-4)


def test_export_converts_between_formats():
    run("export codas.csv --format otsoft --out codas.txt")
    assert read_tableaux(Path("codas.txt")) == read_tableaux(Path("codas.csv"))
    shown = run("export short.stress --format html --word llh")
    assert "LLH" in shown.stdout and "--pattern" in shown.stderr


def test_export_writes_nothing_if_either_file_exists():
    Path("g.PairDistribution").write_text("mine")
    assert "already exists" in run("export codas.csv --format praat --out g.OTGrammar", 1).stderr
    assert Path("g.PairDistribution").read_text() == "mine" and not Path("g.OTGrammar").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--word " + "L" * 30, "the limit is 50,000"),
        ("--word LLH --pattern Counting", "not among the file's words"),
        ("--weights Iamb>>Trochee", "not a ranking"),
        ("--out nowhere/x.txt", "no folder"),
    ],
)
def test_export_refusals(options, message):
    assert message in run(f"export short.stress --format hgr {options}", 1).stderr
