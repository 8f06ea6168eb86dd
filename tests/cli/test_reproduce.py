import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl.bundled import bundled
from stressdsl.cli.main import cli
from stressdsl.language.loading import description_of
from stressdsl.language.syntax.modules import read_source

PAGE = (Path(__file__).parents[2] / "docs" / "claims.md").read_text(encoding="utf-8")


def run(*arguments):
    return CliRunner().invoke(cli, ["reproduce", *map(str, arguments)], catch_exceptions=False)


def verdicts(result):
    studies = json.loads(result.stdout)["studies"]
    return {name: [claim["verdict"] for claim in study["claims"]] for name, study in studies.items()}


def test_the_documented_example_with_its_folder(tmp_path):
    (tmp_path / "mine.stress").write_text(re.search(r"```stress\n(.*?)```", PAGE, re.DOTALL)[1])
    result = run(tmp_path / "mine.stress", "--out", tmp_path / "out", "--readings", "--json")
    assert verdicts(result) == {"mine": ["holds", "holds in direction only"]}
    saved = json.loads((tmp_path / "out" / "claims.json").read_text("utf-8"))
    assert saved == json.loads(result.stdout)
    first = saved["studies"]["mine"]["claims"][0]
    assert list(first["variants"]) == ["rate 0.01", "rate 1", "uniform lengths"]
    assert list(first["readings"]) == ["weights start at 0"]
    (picture,) = re.findall(r"!\[.*\]\((.*)\)", (tmp_path / "out" / "claims.md").read_text("utf-8"))
    assert (tmp_path / "out" / picture).read_bytes().startswith(b"\x89PNG")


def test_the_published_calculations_hold():
    names = "matrix-powers", "edge-distance", "bigram-typology", "head-alignment"
    found = verdicts(run(*names, "--json"))
    assert found == {
        name: ["holds"] * {"head-alignment": 1, "bigram-typology": 3}.get(name, 2) for name in names
    }


def test_the_other_reading_of_head_alignment_fails():
    assert "✗ counted from the foot" in run("head-alignment", "--readings").stdout


def test_data_go_to_the_study_that_needs_them(tmp_path):
    words = tmp_path / "Zoë's words.csv"
    words.write_text("syllables,count\n" + "".join(f"{n},{2 ** (9 - n)}\n" for n in range(1, 9)))
    names = "word-lengths", "matrix-powers", "--json"
    assert verdicts(run(*names))["word-lengths"] == ["cannot be checked"]
    assert verdicts(run(*names, "--file", f"corpus={words}"))["word-lengths"] == ["holds"]


def test_every_kind_of_figure_is_drawn_and_text_stays_text(tmp_path):
    shows = (
        "curve(P)",
        "error(P)",
        "transition(P, each(P))",
        "error(P); against = faithful(P)",
        "share(each(P))",
    )
    (tmp_path / "odd.stress").write_text(
        "use fixed; use staubs2014; con staubs2014; group P = Fixed(_, 1); patterns P; study { trials = 5 }\n"
        'claim "a|b" { says = "<script> [bold]$x$ \x1b"; order = 1 < 2 }\n'
        + "".join(f'figure "../{"?" * n}" {{ says = "$\\oops$"; show = {s} }}\n' for n, s in enumerate(shows))
    )
    result = run(tmp_path / "odd.stress", "--out", tmp_path / "out")
    assert "[bold]" in result.stdout and "\x1b" not in result.stdout
    assert len(list((tmp_path / "out" / "figures").glob("odd*.png"))) == len(shows)
    assert r"| a\|b | \<script> \[bold\]\$x\$" in (tmp_path / "out" / "claims.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["counting"], "declares no claim"),
        (["harmonie"], "Did you mean `harmony`"),
        (["word-lengths", "--file", "corpus=nowhere.csv"], "there is no file `nowhere.csv`"),
        (["word-lengths", "--set", "corpse=1"], "Did you mean `corpus`"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "claims.md").write_text("mine")
    assert run("matrix-powers", "--out", tmp_path).exit_code == 1
    assert (tmp_path / "claims.md").read_text() == "mine"


# These have hundreds of runs, which take many seconds to read.
FEWER_RUNS = {"world": {"misheard": "Secondary", "data": 100}, "world-subsets": {"con": "{Clash}"}}


@pytest.mark.parametrize("name", bundled("examples"))
def test_each_example_loads_has_a_first_line_and_cites_its_source(name):
    description = description_of(read_source(bundled("examples")[name]))
    try:
        stressdsl.load(name, FEWER_RUNS.get(name))
    except stressdsl.StressError as error:
        assert error.lacks_only_data
    assert description.partition("\n")[0].endswith(("?", ".")) and name not in bundled("grammars")
    assert re.search(r"\(\d{4}", description)
