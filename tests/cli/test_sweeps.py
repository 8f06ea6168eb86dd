import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl.cli.main import cli

BASE = """words { syllables = 2..3 }
constraint L = align primary left
constraint R = align primary right
pattern I { primary 1 from left }
pattern F { primary 1 from right }
learner { data = 20; start = 1 }
study { trials = 10 }
"""


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("stressdsl.commands.report.write_report", lambda *given, **options: "page")

    def run(more, *options):
        Path("f.stress").write_text(BASE + more, encoding="utf-8")
        return CliRunner().invoke(cli, ["simulate", "f.stress", *options], catch_exceptions=False)

    return run


def runs(result):
    return json.loads(result.stdout)["runs"]


def test_the_subsets_of_all_constraints_include_the_empty_one(simulate):
    found = runs(simulate("sweep con in subsets of {L, R}", "--json"))
    assert [run["constraints"] for run in found] == [[], ["L"], ["R"], ["L", "R"]]
    # LL has six parses: 10 and 01 twice each, and 12 and 21.
    assert found[0]["word_error"]["I"]["LL"]["value"] == pytest.approx((4 + 1) / 9 + 2 / 36)
    shown = simulate("sweep con in subsets of {L, R}", "--full", "--out", "out")
    assert shown.exit_code == 0
    assert "\nTables and plots are in out" in shown.stdout


def test_each_run_of_a_sweep_over_the_seed_has_its_own(simulate):
    swept = runs(simulate("sweep seed in {1, 2}", "--json"))
    alone = [runs(simulate("", "--json", "--seed", seed))[0] for seed in "12"]
    assert [run["error"] for run in swept] == [run["error"] for run in alone]
    assert "varies the seed" in simulate("sweep seed in {1, 2}", "--seed", "3").stderr


def test_setting_a_swept_con_gives_that_run_of_the_sweep():
    text = BASE + "sweep con in subsets of {R}"
    for run in stressdsl.loads(text).runs:
        assert stressdsl.loads(text, {"con": run.params["con"]}).runs == (run,)


def test_no_run_is_labelled_with_a_value_that_something_else_replaced():
    assert len(stressdsl.loads(BASE + "sweep rate in {1, 2}", {"learner": "{rate: 5}"}).runs) == 1
    with pytest.raises(stressdsl.StressError, match="`rate` is set by two sweeps"):
        stressdsl.loads(BASE + "sweep rate in {1, 2}; sweep learner.rate in {3, 4}")
    with pytest.raises(stressdsl.StressError, match="this sweep sets `feet`"):
        stressdsl.loads(BASE + "sweep gen in {{feet: none}, {foot_size: 2}}", {"feet": "yes"})
    with pytest.raises(stressdsl.StressError, match="the sweep varies `data`"):
        stressdsl.simulate(stressdsl.loads(BASE + "sweep data in {1, 2}"), data=5)


def test_settings_that_do_nothing_get_a_warning(simulate):
    warnings = simulate("param p = 1; sweep p in {1, 2}; sweep rate in {1, 2}").stderr
    assert "sweeping `p` changes nothing" in warnings
    assert "`rate`" not in warnings
    assert "runs no chains" in simulate("study { generations = 50 }").stderr
    assert "warning" not in simulate("study { generations = 2 }; sweep chains in {0, 2}").stderr


def test_an_impossible_power_is_refused_before_the_work(simulate):
    result = simulate("teachers I", "--power", "2")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "among the teachers" in result.stderr


@pytest.mark.parametrize(
    ("text", "advice"),
    [("gen { stresses = 1-3 }", "A range is written 1..3"), ("pattern X { winners of L > R }", "`>>`")],
)
def test_common_slips_get_advice(simulate, text, advice):
    assert advice in simulate(text).stderr


def test_each_run_is_judged_under_its_own_fixed_ranking():
    study = stressdsl.loads("""
        words { syllables = 2 }; gen { stresses = 1 }
        constraint L = align primary left; constraint R = align primary right
        pattern First { primary 1 from left }
        param high = L; param low = R; always high >> low
        sweep order in { Usual: {high: L, low: R}, Reversed: {high: R, low: L} }
        learner { grammar = stochastic_ot; data = 1 }""")
    found = stressdsl.simulate(study, seed=1, trials=1)
    assert [run.representable["First"] for run in found.runs] == [True, False]


def test_a_parameter_set_by_a_named_sweep_is_not_cut_to_its_first_value():
    study = stressdsl.loads(
        BASE + "param k = 1; pattern Aside { primary k from left }; patterns {}\n"
        "sweep place in { First: {k: 1}, Second: {k: 2} }"
    )
    with pytest.raises(stressdsl.StressError, match="the runs of this sweep over place differ"):
        stressdsl.derive(study, "Aside", "LLL")


@pytest.mark.parametrize(
    ("sweep", "command"),
    [
        ("sweep frequency in {1, 2^-n}", ["stats", "lengths"]),
        ("sweep rate in {1, 2}", ["show", "--resolved"]),
    ],
)
def test_a_command_says_when_it_takes_one_of_several_runs(tmp_path, sweep, command):
    (tmp_path / "s.stress").write_text(BASE + sweep)
    assert "This is the first run" in CliRunner().invoke(cli, [*command, str(tmp_path / "s.stress")]).stdout
