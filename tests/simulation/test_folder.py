import csv
import errno
import json
import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl import StressError, loads, open_results, simulate
from stressdsl.api.simulating import read_model
from stressdsl.cli.main import cli
from stressdsl.model import spelling
from stressdsl.simulation.storage.folder import ResultFolder

STUDY = """words { syllables = 2..3 }; gen { stresses = 1; feet = none }
constraint "=cmd()" = align primary left
constraint Right = align primary right
pattern "+Initial" { primary 1 from left }
pattern Final { primary 1 from right }
sweep data in {5, 20}
learner { start = 1 }
study { trials = 30; chains = 4; generations = 3; population = 2; observed = { "+Initial": 3, Final: 1 } }
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def saved(tmp_path):
    return simulate(loads(STUDY), seed=1, out=tmp_path)


def test_the_folder_opens_as_the_results_and_its_models_repeat_them(saved, tmp_path):
    assert open_results(tmp_path) == saved == simulate(loads(STUDY), seed=1)
    assert simulate(tmp_path / "models" / "run-2.stress").run.prediction == replace(
        saved.runs[1].prediction, chance_best=None
    )


def test_the_learners_rows_add_up_to_the_summaries(saved, tmp_path):
    learners = pd.read_csv(tmp_path / "learners.csv").query("param_data == 20 and teacher == 'Final'")
    run = saved.runs[1]
    assert learners.trial.tolist() == list(range(1, 31))
    assert learners.error.mean() == pytest.approx(run.error["Final"].value)
    assert learners.weight_Right.mean() == pytest.approx(run.weights["Final"]["Right"].value)
    assert (learners.nearest == "Final").sum() + learners.nearest.str.contains(
        "|", regex=False
    ).sum() / 2 == run.transitions["Final"]["Final"].count
    chains = pd.read_csv(tmp_path / "chain_learners.csv").query("run == 2 and teacher == 'Final'")
    assert len(chains.drop_duplicates(["chain", "generation", "agent"])) == len(chains) == 4 * 3 * 2
    assert chains.groupby("generation").error.mean().tolist() == pytest.approx(
        [e.value for e in run.chain_history.error["Final"]]
    )


def test_forms_keep_their_zeros_and_no_name_becomes_a_formula(saved, tmp_path):
    assert set(pd.read_csv(tmp_path / "forms.csv").form) == {"[10]", "[100]", "[01]", "[001]"}
    cells = {
        cell
        for path in tmp_path.glob("*.csv")
        for row in csv.reader(path.read_text("utf-8").splitlines())
        for cell in row
    }
    assert {"'=cmd()", "'+Initial"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 2}, "the seed 1, not 2"),
        ({"trials": 31}, "another model"),
        ({"study": loads(STUDY, {"rate": 1})}, "another model"),
    ],
)
def test_other_results_are_never_overwritten(saved, tmp_path, changes, cause):
    before = contents(tmp_path)
    with pytest.raises(StressError, match=cause):
        simulate(**{"study": loads(STUDY), "out": tmp_path} | changes)
    assert simulate(loads("// A new comment.\n" + STUDY), out=tmp_path) == saved
    assert contents(tmp_path) == before


def test_a_folder_of_anything_else_is_left_alone(tmp_path):
    (tmp_path / "results.json").write_text("mine")
    with pytest.raises(StressError, match="not a result folder"):
        simulate(loads(STUDY), out=tmp_path)
    assert contents(tmp_path) == {tmp_path / "results.json": b"mine"}


def test_a_torn_batch_is_computed_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("stressdsl.simulation.storage.folder.write_tables", lambda *arguments: 1 / 0)
        simulate(loads(STUDY), seed=1, out=tmp_path)
    for size, batch in zip((0, 3, 500), tmp_path.glob("batches/*"), strict=False):
        batch.write_bytes(batch.read_bytes()[:size])
    assert simulate(loads(STUDY), out=tmp_path) == simulate(loads(STUDY), seed=1)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("stressdsl.json", lambda content: content | {"format": 2}, "has format 2"),
        ("stressdsl.json", lambda content: [], "damaged"),
        ("results.json", lambda content: content | {"runs": [{}]}, "damaged"),
        ("results.json", lambda content: content | {"runs": []}, "damaged"),
        ("results.json", lambda content: content | {"seed": "x"}, "damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_says_why(saved, tmp_path, name, damage, cause):
    (tmp_path / name).write_text(json.dumps(damage(json.loads((tmp_path / name).read_text("utf-8")))))
    with pytest.raises(stressdsl.StressError, match=cause):
        open_results(tmp_path)


def test_a_name_is_never_read_as_missing(tmp_path):
    text = (
        "words { syllables = 2 }; constraint Left = align primary left; pattern None { primary 1 from left }"
    )
    stressdsl.simulate(stressdsl.loads(text), seed=1, trials=2, out=tmp_path)
    assert list(pd.read_csv(tmp_path / "errors.csv").teacher) == ["'None"]


def test_what_a_file_manager_leaves_does_not_make_a_folder_foreign(tmp_path):
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    assert simulate(loads(STUDY), seed=1, out=tmp_path) == open_results(tmp_path)


def test_a_second_run_is_told_of_the_first(tmp_path):
    with (
        ResultFolder(tmp_path, loads(STUDY), 1, read_model).locked(),
        pytest.raises(StressError, match="another run"),
    ):
        simulate(loads(STUDY), out=tmp_path)
    assert simulate(loads(STUDY), out=tmp_path).seed == 1


@pytest.mark.filterwarnings("ignore:flock not supported")
@pytest.mark.parametrize("code", ["ENOLCK", "EOPNOTSUPP", "ENOSYS", "EINVAL"])
def test_a_file_system_without_locks_still_gets_its_results(tmp_path, monkeypatch, code):
    def refuse(*arguments):
        raise OSError(getattr(errno, code), os.strerror(getattr(errno, code)))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    assert simulate(loads(STUDY), seed=1, out=tmp_path) == simulate(loads(STUDY), seed=1)
    assert not list(tmp_path.glob(".*"))


def test_a_folder_that_another_version_began_is_finished_without_its_batches(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("stressdsl.simulation.storage.folder.write_tables", lambda *arguments: 1 / 0)
        simulate(loads(STUDY), seed=1, out=tmp_path)
    manifest = json.loads((tmp_path / "stressdsl.json").read_text())
    manifest["versions"]["stressdsl"] = "0.0.1"
    (tmp_path / "stressdsl.json").write_text(json.dumps(manifest))
    for batch in tmp_path.glob("batches/*"):
        np.savez(batch, other=np.zeros(1))
    assert simulate(loads(STUDY), out=tmp_path) == simulate(loads(STUDY), seed=1)


def test_damaged_tables_are_restored_or_named_and_edited_ones_are_kept(saved, tmp_path, monkeypatch):
    monkeypatch.setattr("stressdsl.commands.report.write_report", lambda results, folder, **options: folder)
    before = contents(tmp_path)
    (tmp_path / "errors.csv").unlink()
    for name in ("weights.csv", "learners.csv"):
        (tmp_path / name).write_bytes(b"".join(before[tmp_path / name].splitlines(keepends=True)[:3]))
    (tmp_path / "curves.csv").write_bytes(edited := b"mine" + before[tmp_path / "curves.csv"])
    (tmp_path / "s.stress").write_text(STUDY)
    shown = CliRunner().invoke(cli, ["simulate", str(tmp_path / "s.stress"), "--out", str(tmp_path)])
    assert "only redrawn" in shown.stderr and "Tables and plots are in" not in shown.stdout
    assert (
        "cut short: errors.csv, weights.csv." in shown.stdout and "cut short: learners.csv." in shown.stdout
    )
    after = contents(tmp_path)
    assert all(after[tmp_path / name] == before[tmp_path / name] for name in ("errors.csv", "weights.csv"))
    assert after[tmp_path / "curves.csv"] == edited


def test_a_folder_stays_its_file_s_when_a_name_becomes_a_keyword(tmp_path, monkeypatch):
    text = STUDY.replace("Right", "Novel")
    first = simulate(loads(text), seed=1, out=tmp_path)
    monkeypatch.setattr(spelling, "KEYWORDS", spelling.KEYWORDS | {"novel"})
    assert str(loads(text).model) != first.models[0]
    assert simulate(loads(text), out=tmp_path) == first
    with pytest.raises(StressError, match="another model"):
        simulate(loads(text.replace("align primary right", "*[primary #]")), out=tmp_path)
