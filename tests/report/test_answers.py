"""Each command gives its answer first, on one screen, and says once how to read its tables."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl.bundled import bundled
from stressdsl.cli.main import cli
from stressdsl.estimates import Estimate
from stressdsl.report.views.simulation.sensitivity import COUNTS, has_fewer_languages, has_less_error
from stressdsl.simulation.results import Sensitivity
from tests.shell import shell

STUDY = """
words { syllables = 2..4 }; gen { stresses = 1; feet = none }
constraint Left = align primary left; constraint Right = align primary right
pattern Initial { primary 1 from left }; pattern Second { primary 2 from left }
learner { data = 200 }; study { trials = 50; seed = 1 }
"""


@pytest.fixture
def study(in_own_folder):
    Path("study.stress").write_text(STUDY)


def on_one_screen(printed):
    lines = printed.splitlines()
    return len(lines) <= 45 and max(map(len, lines)) <= 120


def test_every_example_with_one_run_fits_on_a_screen():
    tried = 0
    for name, path in bundled("examples").items():
        if re.search(r"(?m)^sweep |file =|underlying", path.read_text("utf-8")):
            continue
        model = stressdsl.load(name).model
        if model.teachers and model.constraints:
            few = "--set chains=2 --set generations=2" if model.plan.has_chains else ""
            assert on_one_screen(shell(f"simulate {name} --seed 1 --trials 4 --data 20 {few}")), name
            tried += 1
    assert tried >= 10


def test_simulate_answers_and_then_has_one_table(study):
    printed = shell("simulate study.stress")
    assert printed.splitlines()[3] == "Initial is easiest to learn, and Second is hardest."
    assert sum(line.startswith("──") for line in printed.splitlines()) == 1
    assert "† No weights give this pattern" in printed
    in_full = shell("simulate study.stress --full")
    assert all(title in in_full for title in ("Error per word", "Mean final weights", "Transitions"))


def test_a_sweep_explains_its_tables_once(study):
    Path("study.stress").write_text(STUDY + "sweep rate in {0.1, 0.5}")
    printed = shell("simulate study.stress --full --out results")
    for text in (printed, Path("results/report.html").read_text("utf-8")):
        assert text.count("Mean final weights") == 2
        assert text.count("Accuracy is the chance") == 1


def test_sensitivity_fits_the_terminal(study):
    printed = shell("simulate study.stress --sensitivity")
    assert "about ease of learning survive" in printed
    assert "With each assumption changed" in printed
    assert on_one_screen(printed)


def test_a_difference_must_be_larger_than_chance():
    tiny, small = Estimate(0.0001, 0.00009, 0.00011), Estimate(0.0003, 0.00029, 0.00031)
    assert not has_less_error(tiny, small)
    assert has_less_error(tiny, Estimate(0.3, 0.2, 0.4))
    assert not has_less_error(Estimate(0.25, 0.1, 0.35), Estimate(0.3, 0.2, 0.4))
    # However many learners are run, a survey of 131 languages cannot tell 64 from 67.
    assert not has_fewer_languages(Estimate(64, 63.9, 64.1), Estimate(67, 66.9, 67.1))
    assert has_fewer_languages(Estimate(44, 43, 48), Estimate(86, 78, 89))


def test_check_and_fit_lead_with_yes_or_no(study):
    assert shell("check study.stress").startswith("No: no weights of these constraints give Second.")
    assert shell("check study.stress --set patterns=Initial").startswith("Yes: some weights")
    assert "mistake bound" in shell("check study.stress --full")
    assert shell("fit study.stress").startswith(
        "No: the best weights learn 1 of 2 patterns, and do not learn Second."
    )
    assert shell("fit study.stress --pattern Initial").startswith("Yes: the best weights learn Initial.")


def test_check_asks_for_a_ranking_where_a_constraint_is_directional(study):
    Path("study.stress").write_text(STUDY + "constraint Early = *[stressed] from left")
    assert shell("check study.stress").startswith("No: no ranking of these constraints gives Second.")


def test_a_pattern_that_differs_in_a_rare_word_is_taken_for_its_neighbour():
    model = stressdsl.loads(
        """
        words { list = { LL: 99, LLL: 1 } }; gen { stresses = 1; feet = none }
        constraint Left = align primary left; constraint Right = align primary right
        constraint NonFinal = *[stressed #]
        pattern Initial { primary 1 from left }; pattern Penultimate { primary 2 from right }
        learner { data = 50; start = { Left: 10, Right: 5, NonFinal: 10 } }
        """
    ).model
    found = stressdsl.why_hard(model, "Penultimate", seed=1)
    hardest = found.words[0]
    assert (hardest.word, hardest.form) == ("LLL", "010")
    assert (hardest.data_share, hardest.times_heard) == pytest.approx((0.01, 0.5))
    assert [(one.pattern, one.share) for one in found.confusions] == [("Initial", 1)]
    assert found.confusions[0].data_share == pytest.approx(0.01)
    assert [(one.rival, one.raised, one.lowered) for one in found.pulls] == [("100", ("Right",), ("Left",))]
    opposed = replace(found.pulls[0], word="LL", raised=("Left",), lowered=())
    assert replace(found, pulls=(*found.pulls, opposed)).torn == {"Left": (["LL"], ["LLL"])}


def test_counts_with_no_lexicon_are_right_by_their_share_of_the_data():
    study = stressdsl.loads(
        """
        words { list = { LL: 90, LLL: 10 } }
        gen { stresses = 1; feet = none }
        constraint Left = align primary left
        pattern P { forms { LL: {"10": 8, "01": 2}, LLL: {"100": 3, "010": 7} } }
        """
    )
    assert "75.0% of the data" in " ".join(str(stressdsl.fit(study)._repr_html_()).split())  # 72 + 3 of 100


def test_sensitivity_tells_no_difference_from_too_few_learners():
    def ends(first, second):
        return COUNTS.extremes(Sensitivity("a change", {}, {"A": Estimate(*first), "B": Estimate(*second)}))

    assert ends((49, 45, 53), (95, 90, 99)) == ["A", "B"]
    assert ends((49, 20, 80), (95, 60, 120)) == ["(unsure)", "(unsure)"]
    assert ends((66, 20, 80), (68, 60, 120)) == ["(none)", "(none)"]


def test_a_pattern_with_no_count_is_named(study):
    added = "pattern Final { primary 1 from right }\nstudy { observed = { Initial: 9, Final: 5 } }"
    Path("study.stress").write_text(STUDY + added)
    assert "Learners can also end as Second, for which" in shell("simulate study.stress")


def test_a_prior_that_holds_the_weights_down_is_blamed(study):
    assert shell("fit study.stress --pattern Initial --sigma 0.5").startswith("Almost: every form of Initial")
    assert shell("fit study.stress --pattern Second --sigma 0.5").startswith("No: ")


def test_a_flood_of_warnings_waits_for_full(study):
    twins = "pattern Twin(k in 1..6, copy in 1..2) { primary k from right }\nwords { syllables = 7 }"
    Path("study.stress").write_text(STUDY + twins)
    brief, full = (
        CliRunner().invoke(cli, ["rank", "study.stress", *more]).stderr for more in ([], ["--full"])
    )
    assert (brief.count("warning:"), full.count("warning:")) == (4, 6)
    assert "--full shows all 6 warnings." in brief
