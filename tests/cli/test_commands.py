import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from stressdsl.bundled import bundled
from stressdsl.cli.main import COMMANDS, cli

FILE = """// A [bold]title
words { syllables = 2..3 }
constraint "[/x]" = *[stressed )]
constraint ":smile:" = align primary left
pattern "[red]Initial" { primary 1 from left }
pattern Varying { forms { LL: "01", LLL: {"010": 3, "001": 1} } }
param p = 0
mishear [stressed #] as shift left with p
compare "[red]Initial" with Varying
learner { data = 50; start = 1; criterion = 0.5 }
study { trials = 20; chains = 5; generations = 2 }
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.stress").write_text(FILE, encoding="utf-8")
    return lambda *arguments: CliRunner().invoke(cli, arguments, catch_exceptions=False)


def test_simulate_says_what_it_runs_and_then_what_it_found_with_names_as_typed(run):
    shown = run("simulate", "f.stress", "--seed", "5", "--power", "3", "--full").stdout
    headings = [
        "A [bold]title",
        "words",
        "candidates   30",
        "[/x], :smile:",
        "data = 50",
        "seed         5",
        "Error after 50",
    ]
    headings += [
        "Error per word",
        "final weights",
        "Differences in error",
        "Transitions:",
        "over 3 generations",
        "Chains",
    ]
    places = [shown.index(heading) for heading in headings]
    assert places == sorted(places)
    assert "[red]Initial" in shown


def test_with_json_standard_output_holds_nothing_else_and_a_drawn_seed_repeats_the_run(run):
    first = run("simulate", "f.stress", "--json", "--trials", "30", "--set", "p=0.5")
    content = json.loads(first.stdout)
    (found,) = content["runs"]
    assert f"The seed is {content['seed']}." in first.stderr
    assert (found["params"], found["trials"]["Varying"], "prediction" in found) == ({}, 30, False)
    for estimate in (
        found["error"]["Varying"],
        found["transitions"]["Varying"]["Varying"],
        found["chains"]["Varying"]["Varying"],
    ):
        assert estimate["low"] <= estimate["value"] <= estimate["high"]
    again = run(
        "simulate",
        "f.stress",
        "--json",
        "--trials",
        "30",
        "--set",
        "p=0.5",
        "--seed",
        str(content["seed"]),
        "--jobs",
        "3",
    )
    assert again.stdout == first.stdout


def test_an_undetermined_prediction_has_no_headline_number(run):
    counts = 'observed={"[red]Initial": 5, Varying: 0}'
    shown = run("simulate", "f.stress", "--seed", "1", "--set", counts).stdout.split("Predicted languages")[1]
    assert shown.startswith(": undetermined")
    assert "predicted" not in shown.split("The prediction lets")[0]
    assert all(part in " ".join(shown.split()) for part in ("would take about", "no language with Varying"))


def test_tableau_with_and_without_weights(run):
    plain = json.loads(run("tableau", "f.stress", "ll", "--json").stdout)
    assert plain["constraints"] == ["[/x]", ":smile:"]
    assert {"parse": "(01)", "overt": "01", "violations": [1, 1]} in plain["candidates"]
    weighed = json.loads(run("tableau", "f.stress", "LL", "--weights", '"[/x]"=1000', "--json").stdout)[
        "candidates"
    ]
    assert [(row["parse"], row["harmony"], row["probability"]) for row in weighed[:1]] == [("(10)", 0, 1)]
    ranked = run(
        "tableau", "f.stress", "LLL", "--grammar", '":smile:" >> "[/x]"', "--top", "1", "--accents"
    ).stdout
    assert ranked.split()[2:4] == [":smile:", "[/x]"]
    assert "☞  (σ́σ)σ" in ranked


def test_patterns(run):
    expected = {
        "[red]Initial": {"LL": "10", "LLL": "100"},
        "Varying": {"LL": "01", "LLL": {"010": 0.75, "001": 0.25}},
    }
    assert json.loads(run("patterns", "f.stress", "--json").stdout) == expected
    assert "010 (75%) or 001 (25%)" in run("patterns", "f.stress").stdout


def test_bundled_files_are_listed_shown_and_found_by_name(run):
    listed = json.loads(run("list", "--json").stdout)
    assert listed.keys() == {"grammars", "examples"}
    assert not listed["grammars"].keys() & listed["examples"].keys()
    assert all(all(files.values()) for files in listed.values())
    assert run("show", "counting").stdout == bundled("examples")["counting"].read_text("utf-8")
    assert "use " not in run("show", "counting", "--resolved").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["simulate", "countng"], "Did you mean `counting`?"),
        (["simulate", "."], "is a folder"),
        (["simulate", "f.stress", "--set", "q=1"], "--set:1:1: error: there is no parameter or setting `q`"),
        (["simulate", "f.stress", "--set", "p=2"], "--set:1:3: error: a probability must be from 0 to 1"),
        (["simulate", "f.stress", "--set", "p"], "write NAME=VALUE"),
        (["simulate", "f.stress", "--trials", "0"], "not in the range"),
        (["simulate", "f.stress", "--out", "f.stress"], "is not a result folder"),
        (["simulate", "f.stress", "--out", "f.stress/sub"], "`f.stress` is a file, not a folder"),
        (["tableau", "f.stress", "L" * 20], "the limit is 50,000"),
        (["tableau", "f.stress", "L" * 61], "at most 60 syllables"),
        (["tableau", "f.stress", "LX"], "`LX` is not a word"),
        (["tableau", "f.stress", "LL", "--form", "11"], "2 primary stresses"),
        (["tableau", "f.stress", "LL", "--weights", "Nope=1"], "there is no constraint `Nope`"),
        (["report", "."], "is not a result folder"),
        (["simulat"], "Did you mean `simulate`?"),
    ],
)
def test_bad_input_names_its_cause(run, arguments, cause):
    result = run(*arguments)
    assert result.exit_code != 0
    assert cause in result.stderr


def test_output_is_utf_8_whatever_the_system_s_code_page():
    script = "from stressdsl.cli.main import cli; cli(['tableau', 'counting', 'LL', '--accents'])"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment, check=True)
    assert "σ́σ" in shown.stdout.decode("utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(run, name):
    assert run(name, "--help").stdout.startswith("Usage:")


@pytest.mark.parametrize(
    "arguments", [["tableau", "counting", "LL"], ["patterns", "counting"], ["check", "counting"]]
)
def test_commands_that_do_not_simulate_never_load_the_compiler(arguments):
    script = f"from stressdsl.cli.main import cli, sys; cli({arguments}, standalone_mode=False)"
    script += "; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert "lark" in loaded
    assert not {"numba", "matplotlib"} & set(loaded)
