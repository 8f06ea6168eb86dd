import json
import math
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from stressdsl import loads
from stressdsl.cli.main import cli

PATTERNS = "pattern Fixed(edge in {left, right}, k in 1..3) { primary k from edge }\n"
# Heinz's counts, as in Staubs (2014, Table 1.3).
STUDY = """
counts Heinz = {
  Fixed(left,1): 69, Fixed(left,2): 12, Fixed(left,3): 0,
  Fixed(right,1): 74, Fixed(right,2): 60, Fixed(right,3): 8
}
counts ByEdge = { Fixed(left, _): 81, Fixed(right, _): 142 }
study { observed = Heinz }
"""
SAMPLE = """language,family,genus,area,latitude,longitude,pattern
a,North,Hill,West,50,0,penult
b,North,Hill,West,50,0,penult
c,North,Hill,West,50,0,penult
d,North,Bay,West,0,0,initial
e,South,Lake,East,-50,100,initial
f,Lone,Lone,East,0,100,"_[/odd] $\\x$ ""one\"""
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study.stress").write_text(PATTERNS + STUDY)
    Path("bare.stress").write_text(PATTERNS + STUDY.replace("observed = Heinz", ""))
    Path("sample.csv").write_text(SAMPLE)
    Path("words.csv").write_text("word,count\nL,8\nLL,3\nLH,1\nLLL,2\n")


def run(line, status=0):
    result = CliRunner().invoke(cli, ["stats", *line.split()], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def as_json(line):
    return json.loads(run(f"{line} --json").stdout)


def test_edges_weights_patterns_by_their_counts():
    found = as_json("edges study.stress --seed 1")
    # Antepenultimate stress is initial at two of the seven lengths, and penultimate stress at one.
    initial = (69 + 60 / 7 + 8 * 2 / 7) / 223
    assert found["distributions"]["uniform"]["against_chance"]["#1"]["share"] == pytest.approx(initial)
    assert found["tendencies"]["0#"] == "favoured"
    own = as_json("edges study.stress --own-frequencies --set frequency=1")["distributions"]["own"]
    assert own["against_chance"]["#1"]["share"] == pytest.approx(initial)


def test_a_groups_count_is_split_and_said_to_be():
    result = run("edges study.stress --set observed=ByEdge --seed 7")
    assert "Fixed(left,_), Fixed(right,_)" in result.stderr
    assert "223 languages" in result.stdout
    assert "seed 7" in " ".join(result.stdout.split())


def test_chi_squared_picks_its_test_from_the_counts():
    assert "χ² = 25.39, df = 2" in run("chi-squared study.stress").stdout
    assert as_json("chi-squared study.stress --cross 2 1")["observed"]["2"] == {"left": 12, "right": 60}
    by_edge = as_json("chi-squared study.stress --set observed=ByEdge")
    assert (by_edge["test"], by_edge["statistic"]) == ("equal shares", pytest.approx(61**2 / 223))


def test_correlates():
    assert as_json("correlates study.stress")["patterns"]["Fixed(right,3)"]["confusability"] == 4
    assert "conditional entropy" in run("correlates study.stress").stdout


def test_correlates_take_rankings_and_rivals_from_the_constraints():
    Path("ranked.stress").write_text("""
        gen { feet = none; stresses = 1..1 }
        constraint Left = align stressed left
        constraint Right = align stressed right
        constraint NonFinal = *[stressed #]
        pattern Initial { primary 1 from left }
        pattern Final { primary 1 from right }
        pattern Second { primary 2 from left }
        study { observed = { Initial: 9, Final: 5, Second: 0 } }
    """)
    # Of six rankings, three have Left over Right, two have Right on top, and one gives penultimate stress.
    found = as_json("correlates ranked.stress")["patterns"]
    assert [one["rankings"] for one in found.values()] == [3, 2, 0]
    assert found["Initial"]["confusability"] == 2
    among = as_json("correlates ranked.stress --among ot --no-rankings")["patterns"]["Initial"]
    assert (among["confusability"], among["rankings"]) == (3, None)


def test_the_fitted_lengths_read_back_as_words():
    found = as_json("lengths words.csv --syllables 1..3")
    assert found["k"] == pytest.approx(math.log(2))
    assert found["declaration"] in run("lengths words.csv --syllables 1..3").stdout
    assert loads(found["declaration"]).model.frequencies == pytest.approx([1 / 2, 1 / 4, 1 / 8], abs=0.001)
    assert as_json("lengths words.csv --syllables 1..2 --types")["k"] == pytest.approx(-math.log(2))
    assert as_json("lengths study.stress --syllables 2..8")["base"] == pytest.approx(2)


def test_lengths_are_fitted_from_the_shortest_word_unless_told():
    assert as_json("lengths study.stress")["base"] == pytest.approx(2)
    assert "syllables = 1..8" in as_json("lengths words.csv")["declaration"]
    assert as_json("lengths study.stress --syllables 1..8")["base"] < 1.5


def test_balanced_counts_serve_as_observed():
    printed = run(
        "counts sample.csv --as Initial=Fixed(left,1) --as penult=Fixed(right,2) --name Fair"
    ).stdout
    observed = loads(PATTERNS + printed + "study { observed = Fair }").model.plan.observed
    assert {one.name: one.count for one in observed} == {"Fixed(left,1)": 1.25, "Fixed(right,2)": 0.75}


def test_any_value_can_be_declared():
    printed = run("counts sample.csv --raw").stdout
    patterns = "pattern penult { primary 2 from right }\npattern initial { primary 1 from left }\n"
    patterns += 'pattern "_[/odd] $\\\\x$ \\"one\\"" { primary 1 from right }\n'
    observed = loads(patterns + printed + "study { observed = Sample }").model.plan.observed
    assert [one.count for one in observed] == [3, 2, 1]


@pytest.mark.parametrize(
    ("options", "means"),
    [("", [1.5, 1.5]), ("--depth 2", [1.5]), ("--by area", [2.25]), ("--by points", [1.5])],
)
def test_resample(options, means):
    found = as_json(f"resample sample.csv {options}")["divisions"]
    assert [one["counts"]["penult"]["value"] for one in found] == pytest.approx(means, abs=0.02)
    assert "initial > penult" in run(f"resample sample.csv {options} --order initial>penult").stdout


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("edges study.stress", "Left against right"),
        ("lengths words.csv", "share of words"),
        ("resample sample.csv", "_[/odd] $\\x$"),
        ("resample sample.csv --by area", "_[/odd] $\\x$"),
    ],
)
def test_plots_are_drawn_and_never_replace_a_file_unasked(line, label):
    Path("plot.svg").write_text("mine")
    assert "already exists" in run(f"{line} --plot plot.svg", 1).stderr
    assert Path("plot.svg").read_text() == "mine"
    run(f"{line} --plot plot.svg --force")
    assert label in Path("plot.svg").read_text()


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("edges bare.stress", 1, "one of: Heinz, ByEdge"),
        ("edges study.stress --plot figure.txt", 1, ".png, .svg or .pdf"),
        ("lengths words.csv --syllables eight", 2, "2..8"),
        ("resample missing.csv", 1, "missing.csv"),
        ("resample sample.csv --by area --depth 2", 2, "--depth goes with --by descent"),
        ("resample sample.csv --by points --method biased", 1, "uniform method"),
        ("counts sample.csv --as initial", 2, "VALUE=PATTERN"),
        ("counts sample.csv --as inital=A", 1, "Did you mean `initial`"),
    ],
)
def test_mistakes_are_named(line, status, message):
    assert message in run(line, status).stderr


def said(line):
    return " ".join(run(line).stdout.split())


@pytest.mark.parametrize(
    ("counts", "line", "answer"),
    [
        (
            "Heinz",
            "edges",
            "In these 223 languages, initial fall (#10) and no final stress (0#) are commoner",
        ),
        ("Heinz", "chi-squared", "The counts show that the two parameters are related"),
        ("ByEdge", "chi-squared", "The counts show that some patterns are commoner than others"),
        ("Even", "chi-squared", "The counts do not show that the two parameters are related"),
        ("Even", "chi-squared --equal", "The counts do not show that some patterns are commoner"),
        ("Heinz", "correlates", "Patterns with lower entropy are found in more languages"),
        ("ByEdge", "correlates", "No measure is correlated with the number of languages"),
        ("Even", "correlates", "No measure can be correlated with these counts"),
    ],
)
def test_a_test_of_counts_leads_with_its_answer(counts, line, answer):
    even = "counts Even = { Fixed(left,1): 9, Fixed(left,2): 9, Fixed(right,1): 9, Fixed(right,2): 9 }"
    Path("more.stress").write_text(PATTERNS + STUDY + even)
    assert said(f"{line} more.stress --set observed={counts} --seed 1").startswith(answer)


def test_lengths_lead_with_how_much_rarer_each_is():
    # The counts are 8, 4 and 2.
    assert "each length of word is 0.5 times as common" in said("lengths words.csv --syllables 1..3")[:80]


def test_resampling_says_whether_the_order_survives():
    rows = [f"l{n},F{n},{'initial' if n < 50 else 'final' if n < 55 else 'second'}" for n in range(60)]
    Path("many.csv").write_text("\n".join(["language,family,pattern", *rows]))
    assert said("resample many.csv --order initial>final --seed 1").startswith(
        "Yes: the order initial > final"
    )
    whole = said("resample many.csv --seed 1")
    assert whole.startswith("No: the order initial > final > second")
    assert "Its weakest step is final > second." in whole
    assert said("resample many.csv --as final=Last").startswith(
        "The count of Last is 5 in the sample, and on average 5.0"
    )


def test_balancing_can_change_the_commonest_value():
    assert said("counts sample.csv --raw").startswith("// The commonest value is penult, with a count of 3.")
    assert said("counts sample.csv").startswith("// The commonest value is initial, with a count of 1.25.")


@pytest.mark.parametrize("name", ["stats", "export", "reproduce", "new", "list", "languages"])
def test_every_option_is_explained_in_a_sentence(name):
    found = cli.get_command(click.Context(cli), name)
    for command in found.commands.values() if isinstance(found, click.Group) else [found]:
        options = [one for one in command.params if isinstance(one, click.Option)]
        assert command.help
        assert [one.name for one in options if not (one.help or "").endswith(".")] == []
