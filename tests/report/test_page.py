import base64
import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl.cli.main import cli
from stressdsl.report.page import page
from stressdsl.report.views.simulation.remarks import fit_statistics, prediction_doubts, rare_transitions
from stressdsl.report.views.simulation.study import runs_in_detail
from tests.report.simulated import FIXED, FULL, GRID, HOSTILE, HOSTILE_NAMES, SWEPT, simulated, with_status

LONE = GRID + "pattern P { primary 1 from left }\nstudy { trials = 3 }"


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]
        self.text += "|" * (tag in ("td", "small"))

    def handle_data(self, data):
        self.text += data


def without_figures(results):
    return Parsed(page(results, runs_in_detail(results)))


def test_names_stay_text():
    shown = without_figures(simulated(HOSTILE))
    assert "script" not in shown.tags
    for name in [*HOSTILE_NAMES, "<b>&", "<script>alert(2)</script>"]:
        assert name in shown.text


def test_the_page_has_the_numbers_the_caveats_and_the_model():
    results = simulated(FULL)
    run = with_status(results.run, "undetermined")
    text = without_figures(replace(results, runs=[run])).text
    for note in [*fit_statistics(run.prediction), *prediction_doubts(run, run.prediction)]:
        assert note.replace("`", "") in text
    rare = list(rare_transitions(run))
    assert rare
    for teacher, pattern, *_ in rare:
        assert f"{teacher}|{pattern}|{run.transitions[teacher][pattern].count:g} of 40" in text
    for estimate in (*run.error.values(), *run.word_error["Fixed(left,2)"].values()):
        assert f"{estimate.value:.3f}|{estimate.low:.3f} to {estimate.high:.3f}" in text
    assert results.models[0] in text
    assert f"numba {results.versions['numba']}" in text


@pytest.mark.parametrize("status", ["determined", "undetermined"])
def test_only_a_determined_prediction_has_a_headline_number(status):
    results = simulated(FULL)
    text = without_figures(replace(results, runs=[with_status(results.run, status)])).text
    value = results.run.prediction.counts["Fixed(left,1)"].value
    assert ("The model predicts that" in text) == (f"|90||{value:.1f}|" in text) == (status == "determined")


def test_a_long_sweep_shows_its_best_and_first_runs_and_says_so():
    results = replace(simulated(SWEPT), best_runs=[2])
    text = without_figures(results).text
    assert "Run 3 ★: rate = 0.1" in text and "Run 1: rate = 1" in text and "Run 2:" not in text
    assert "only these are shown in detail: 3, 1" in text


@pytest.mark.parametrize(
    "source",
    [
        GRID + "teachers random\nstudy { trials = 2; chains = 2; generations = 1 }",
        FIXED + "teachers random\nstudy { trials = 1; chains = 1; generations = 1 }",
        FIXED.replace("30", "0; criterion = 0.9")
        + "sweep patterns in {Fixed(left, 1), Fixed(right, 1)}\nstudy { trials = 2 }",
    ],
    ids=["no patterns", "other teachers", "no data"],
)
def test_unusual_studies_have_a_page(source, tmp_path):
    shown = Parsed(stressdsl.write_report(simulated(source), tmp_path, formats=[]).read_text("utf-8"))
    assert {"img", "table"} <= shown.tags and "nan" not in shown.text
    assert [file.name for file in tmp_path.iterdir()] == ["report.html"]


def test_simulate_draws_and_report_redraws_the_same(tmp_path):
    (tmp_path / "lone.stress").write_text(LONE, encoding="utf-8")
    folder = tmp_path / "out"
    ran = CliRunner().invoke(cli, ["simulate", str(tmp_path / "lone.stress"), "--out", str(folder)])
    assert ran.stdout.strip().endswith(str(folder / "report.html"))
    drawn = {path: path.read_bytes() for path in [folder / "report.html", *(folder / "plots").iterdir()]}
    assert {path.name for path in drawn} == {"report.html"} | {
        f"{name}.{format}" for name in ("errors", "curves") for format in ("svg", "pdf", "png")
    }
    addresses = Parsed(drawn[folder / "report.html"].decode()).addresses
    images = [base64.b64decode(one.partition(",")[2]) for one in addresses if not one.startswith("#")]
    assert images == [drawn[folder / "plots" / name] for name in ("errors.svg", "curves.svg")]

    for path in drawn:
        path.unlink()
    again = CliRunner().invoke(cli, ["report", str(folder), "--json"])
    assert list(json.loads(again.stdout)["runs"][0]["error"]) == ["P"]
    assert {path: path.read_bytes() for path in drawn} == drawn

    refused = CliRunner().invoke(cli, ["report", str(folder), "--run", "2"])
    assert refused.exit_code and "there is no run 2" in refused.output
    with pytest.raises(stressdsl.StressError, match="other results"):
        stressdsl.write_report(simulated(FULL), folder)


def test_a_page_elsewhere_is_overwritten_only_when_asked(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(stressdsl.StressError, match="already exists"):
        stressdsl.write_report(simulated(LONE), tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    written = stressdsl.write_report(simulated(LONE), tmp_path, formats=[], overwrite=True)
    assert written.read_text("utf-8").startswith("<!DOCTYPE html>")


def test_the_manual_names_every_table_and_column(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)", manual.split("## Tables")[1].split("## ")[0], re.MULTILINE))
    del rows["split_transitions"]  # needs far more learners: see the tests of splitting
    rows["chain_learners"] += rows["learners"]
    rows["chain_outcomes"] += rows["outcomes"]
    study = stressdsl.loads(FULL.replace("data = 30", "data = 30; criterion = 0.6"))
    stressdsl.simulate(study, seed=1, out=tmp_path, sensitivity=True)
    assert {file.stem for file in tmp_path.glob("*.csv")} == set(rows)
    for name, described in rows.items():
        header = (tmp_path / f"{name}.csv").read_text(encoding="utf-8").splitlines()[0].split(",")
        for column in header[1:]:
            assert (
                "`" + re.sub("_low$|_high$", "", re.sub("^weight_[A-Z].*", "weight_NAME", column)) + "`"
                in described
            )
