"""Tableaux as people keep them in spreadsheets, and what the commands say of reading them."""

import json
import math

import openpyxl
import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl import StressError
from stressdsl.cli.main import cli
from stressdsl.formats.language_sample import read_language_sample
from stressdsl.formats.tableau_files import read_tableaux
from stressdsl.formats.word_table import read_word_table

PLAIN = "Input,Output,Frequency,A,B\nx,y,6,0,1\nx,z,2,1,0\n"
SHARES = "input\toutput\tprobability\tA\nx\ty\t1\t0\nx\tz\t0\t1\nv\ty\t0\t0\nv\tz\t1\t1\n"


@pytest.fixture
def file(tmp_path):
    def file(text, name="data.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return file


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        "input,output,A,B,obs\nx,y,0,1,6\nx,z,1,0,2\n",
        "Input,Output,O,A,B\nx,y,6,0,-1\nx,z,2,-1,0\n",
        "Input,Output,Frequency,A,B\nx,y,6,NA,1\nx,z,2,1,NA\n",
        "input,candidate,obs.prob,tab.prob,A,B\nx,y,0.75,8,0,1\nx,z,0.25,8,1,0\n",
    ],
)
def test_columns_are_known_by_their_headings(file, text):
    assert read_tableaux(file(text)) == read_tableaux(file(PLAIN))


@pytest.mark.parametrize("header", [",,,A,B\n,,,2.125,0\n", ",,weights,2.125,\nInput,Output,Frequency,A,B\n"])
def test_a_row_of_weights(file, header):
    read = read_tableaux(file(header + "x,y,6,,1\n,z,2,1,\n"))
    assert (read.weights, read.tableaux) == ((2.125, 0), read_tableaux(file(PLAIN)).tableaux)


@pytest.mark.parametrize(
    ("text", "cause", "setting"),
    [
        ("Input,Output,Frequency,A,B,H\nx,y,6,0,1,2\nx,z,2,1,0,3\n", "or calculations", "ignore={H}"),
        ("Input,Output,Freq,A,B,Anteil\nx,y,6,0,1,0.73\nx,z,2,1,0,0.27\n", "or calculations", "ignore={6}"),
        ("Input,Output,Belege,A,B\nx,y,6,0,1\nx,z,2,1,0\n", "or a constraint", "count=Belege"),
        (",,,A,B\nx,y,6.000,0,1\n,z,2.000,1,0\n", "thousands", "decimal=comma"),
        (",,,A,B\nx,y,6,0,1\nx,z,2,1,0\n,y,0,0,1\n", "second tableau", "repeats=join"),
        (PLAIN + "x,w,1,?,0\nx,v,1,?,0\n", "2 rows: lines 4, 5", "skip=yes"),
    ],
)
def test_a_setting_settles_what_is_refused(file, text, cause, setting):
    refused = run("fit", file(text))
    assert refused.exit_code == 1 and cause in refused.stderr
    assert f"{setting.partition('=')[0]} = " in refused.stderr
    weights = json.loads(run("fit", file(text), "--set", setting, "--json").stdout)["fits"]["data"]["weights"]
    assert list(weights) == ["A", "B"]
    assert weights["A"] - weights["B"] == pytest.approx(math.log(3), abs=1e-4)


def test_a_table_block_can_keep_two_tableaux_of_one_input_apart(file, tmp_path):
    file(",,,A\nx,y,1,1\n,z,0,0\nx,y,1,0\n,w,0,1\n")
    study = stressdsl.loads('table T { file = "data.txt"; repeats = separate }; tableaux T', folder=tmp_path)
    assert study.model.words == ("x", "x (2)")


def test_commands_say_how_they_read(file):
    result = run("fit", file("Input,Output,Freq,A,Notes\nx,y,6,0,a\nx,z,2,-1,b\n"), "--json")
    (read,) = json.loads(result.stdout)["read"]
    assert (read["rows"], read["ignored"], read["signs_changed"]) == (2, ["Notes"], True)
    assert "count = `Freq`" in result.stderr and "made positive" in result.stderr
    file("word,stress\nLLL,10\nLL,10\n")
    result = run(
        "patterns", file('words { list = "data.txt" }; pattern P { forms "data.txt" }', "s.stress"), "--json"
    )
    assert json.loads(result.stdout) == {"P": {"LLL": "010", "LL": "10"}}
    assert json.loads(result.stderr.splitlines()[-1])["read"][0]["zeros_restored"] == 1


def test_word_lengths_need_no_stress(file):
    result = run("stats", "lengths", file("a\tn a k u\nb\tp o\nc\tt i\n"), "--syllables", "1..2", "--json")
    assert json.loads(result.stdout)["observed"] == pytest.approx({"1": 2 / 3, "2": 1 / 3})


def test_probabilities_are_never_taken_for_counts(file):
    path = file(SHARES)
    assert stressdsl.fit(path)["data"].aic is None
    assert stressdsl.fit(path, tokens=10)["data"].aic == pytest.approx(2 + 20 * math.log(2))
    assert "--tokens" in run("export", path, "--format", "maxent").stderr
    exported = run("export", path, "--format", "otsoft", "--tokens", 10).stdout_bytes
    assert exported.endswith(b"x\ty\t5\t0\r\n\tz\t0\t1\r\nv\ty\t0\t0\r\n\tz\t5\t1\r\n")


def test_workbooks(file, tmp_path):
    path = workbook(
        tmp_path / "book.xlsx",
        Tableaux=[[None, None, None, "A"], ["x", "y", 1.125, 1], [None, "z", 2]],
        Words=[["My words"], [], ["word", "stress"], ["LLL", 10], ["LL", 10]],
        Sample=[["language", "pattern"], ["A", "final"]],
        Broken=[[None, None, None, "A"], ["x", "y", 1, "#DIV/0!"]],
    )
    with pytest.raises(StressError, match="several sheets"):
        read_tableaux(path)
    assert read_tableaux(path, sheet="Tableaux").tableaux[0].frequencies == {"y": 1.125, "z": 2}
    rows = read_word_table(path, letters="LH", sheet="Words")
    assert [(row.form, row.span.line) for row in rows] == [("010", 4), ("10", 5)]
    assert read_language_sample(path, sheet="Sample").counts == {"final": 1}
    with pytest.raises(StressError, match="`#DIV/0!` is not a number"):
        read_tableaux(path, sheet="Broken")


def test_praat_files_without_a_header(file):
    grammar = '1 constraints\nconstraint [1]: "A" 9 9\n1 tableaus\ninput [1]: "x" 2\n'
    grammar += 'candidate [1]: "y" 0 "(y)"\ncandidate [2]: "z" 1 "(z)"\n'
    read = read_tableaux(file(grammar), file('2 pairs\n"x" "y" 4/5\n"x" "z" 20%\n', "pairs"))
    assert (read.tableaux[0].frequencies, read.proportions) == ({"y": 0.8, "z": 0.2}, True)


def test_isolates_are_not_one_family(file):
    sample = file(
        "language,family,value\nA,Isolate,+\nB,language isolate,+\nC,Isolate,+\nD,X,-\nE,X,-\nF,X,\n"
    )
    shown = json.loads(run("stats", "counts", sample, "--json").stdout)
    assert shown["counts"] == {"+": 3, "-": 1}
    assert shown["read"][0]["left_out"] == [{"cause": "no value", "lines": [7]}]
