"""A prediction's checks of itself, on models small enough to know the answer."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl.cli.main import cli
from stressdsl.errors import StressError

# One word with three candidates. A learner that hears nothing ends where it starts.
THREE = """
constraints A, B, C
tableau w { a: {A: 1}, b: {B: 1}, c: {C: 1} }
pattern Pa { forms { w: a } }
pattern Pb { forms { w: b } }
pattern Pc { forms { w: c } }
"""
FIXED = """
use gordon
use counts
gen { feet = none }
con gordon
patterns Fixed
learner { data = 200; start = normal(10, 10) }
study { observed = WALS; trials = 1000 }
"""
# A frequent word and two rare ones. Weights of 1 and 0 favour `Frequent` in the first and `Rare` in the
# others.
UNEVEN = """
constraints A, B
tableau x { p: {B: 1}, q: {A: 1} }
tableau y { p: {A: 1}, q: {B: 1} }
tableau z { p: {A: 1}, q: {B: 1} }
words { list = {x: 10, y: 1, z: 1} }
pattern Frequent { forms { x: p, y: p, z: p } }
pattern Rare { forms { x: q, y: q, z: q } }
learner { data = 0; start = {A: 1, B: 0} }
study { trials = 20; chains = 5; generations = 2 }
"""


def run(text, **settings):
    return stressdsl.simulate(stressdsl.loads(text, set=settings), seed=1).runs[0]


def doubts(one):
    return {doubt.kind: doubt.text for doubt in one.prediction.doubts}


@pytest.mark.parametrize(("nearest", "pattern"), [("types", "Rare"), ("tokens", "Frequent")])
def test_trials_and_chains_are_classified_by_types_or_by_tokens(nearest, pattern):
    found = run(UNEVEN, nearest=nearest)
    for teacher in ("Frequent", "Rare"):
        assert found.transitions[teacher][pattern].value == found.chains[teacher][pattern].value == 1


def test_the_other_classification_raises_a_doubt_with_both_counts():
    text = doubts(run(UNEVEN + "study { observed = { Frequent: 30, Rare: 70 } }"))["nearest"]
    assert "100 languages with Rare" in text
    assert "nearest = tokens" in text


def test_direct_chains_that_disagree_with_the_matrix_raise_a_doubt_and_can_predict_instead():
    by_matrix = run(FIXED)
    assert "If it teaches from its own grammar, there are about" in doubts(by_matrix)["chains"]
    assert by_matrix.prediction.counts["Fixed(left,1)"].value > 80
    by_chains = run(FIXED, predict="chains", chains=100, generations=10)
    generation = int(by_chains.prediction.generations.value)
    reached = np.array(
        [
            [shares[generation - 1] for shares in row.values()]
            for row in by_chains.chain_history.shares.values()
        ]
    )
    counts = [count.value for count in by_chains.prediction.pattern_counts.values()]
    assert counts == pytest.approx(282 * reached.mean(axis=0))


def test_a_sound_prediction_raises_no_doubt():
    """Weights so far apart that each learner speaks one pattern outright: its chain follows the matrix."""
    text = """
    constraints A, B, C, D
    tableau w { a: {A: 1}, b: {B: 1}, c: {C: 1}, d: {D: 1} }
    pattern Pa { forms { w: a } }; pattern Pb { forms { w: b } }
    pattern Pc { forms { w: c } }; pattern Pd { forms { w: d } }
    learner {
      data = 2; rate = 200
      start = { A: normal(1000, 300), B: normal(1050, 300), C: normal(1100, 300), D: normal(1200, 300) }
    }
    """
    matrix = run(text, trials=20_000).transition_counts.matrix
    shares = np.full(4, 0.25) @ np.linalg.matrix_power(matrix, 5)
    observed = ", ".join(f"P{name}: {round(200 * share)}" for name, share in zip("abcd", shares, strict=True))
    assert shares.max() > 0.28
    found = run(text + f"study {{ observed = {{ {observed} }} }}")
    assert found.prediction.doubts == []
    assert found.prediction.fit_p > 0.5


def test_a_model_in_which_nobody_changes_predicts_its_starting_shares():
    found = run(THREE + "learner { data = 1000; rate = 0.01 }\nstudy { observed = { Pa: 80, Pb: 7, Pc: 3 } }")
    assert "predicts only its starting shares" in doubts(found)["no_change"]
    for count in found.prediction.counts.values():
        assert count.value == pytest.approx(30)
        assert (count.low + count.high) / 2 == pytest.approx(30, abs=0.5)


def test_learners_who_speak_no_pattern_and_a_fit_with_nothing_to_spare_raise_doubts():
    found = doubts(run(UNEVEN + "study { observed = { Frequent: 30, Rare: 70 } }"))
    assert "No learner acquires Rare" in found["unlisted"]
    assert "as many fitted parameters (the generation) as 2 counts" in found["saturated"]


def test_the_doubts_are_in_the_terminal_the_page_and_the_json(tmp_path):
    (tmp_path / "uneven.stress").write_text(UNEVEN + "study { observed = { Frequent: 30, Rare: 70 } }")
    printed = CliRunner().invoke(
        cli, ["simulate", str(tmp_path / "uneven.stress"), "--out", str(tmp_path / "out")]
    )
    saved = json.loads((tmp_path / "out/results.json").read_text("utf-8"))
    page = (tmp_path / "out/report.html").read_text("utf-8")
    for text in (printed.output, str(saved["runs"][0]["prediction"]["doubts"]), page):
        assert "No learner acquires Rare" in text


def test_a_count_for_a_group_that_is_only_partly_there_is_refused():
    with pytest.raises(StressError, match=r"includes `Window\(left,2\)`, which `patterns` leaves out"):
        stressdsl.loads(
            "use counts\nwords { heavy = 0..1 }\nconstraint C = *[stressed]\n"
            "patterns Window(right, 2..4)\nstudy { observed = KagerBySize }"
        )


def test_over_a_sweep_the_chances_of_being_best_add_up_and_favour_the_best():
    text = FIXED.replace("trials = 1000", "trials = 200") + "sweep data in {0, 200, 210}"
    fits = [one.prediction for one in stressdsl.simulate(stressdsl.loads(text), seed=1).runs]
    assert sum(fit.chance_best for fit in fits) == pytest.approx(1)
    assert fits[0].chance_best < 0.01 < min(fit.chance_best for fit in fits[1:])


def test_another_survey_is_scored_without_refitting():
    found = run(FIXED, trials=200)
    heinz = {
        one.name: one.count for one in stressdsl.loads(FIXED, set={"observed": "Heinz"}).model.plan.observed
    }
    scale = sum(heinz.values()) / sum(found.prediction.pattern_counts[name].value for name in heinz)
    errors = [found.prediction.pattern_counts[name].value * scale - count for name, count in heinz.items()]
    assert found.prediction.other_surveys["Heinz"].sse == pytest.approx(np.square(errors).sum())
    assert "WALS" not in found.prediction.other_surveys


def test_sensitivity_is_the_study_again_under_each_reading():
    text = THREE + 'learner { data = 100; rate = 0.1 }\nstudy { trials = 30 }\nreading "brief" { data = 3 }'
    changes = {
        one.change: one
        for one in stressdsl.simulate(stressdsl.loads(text), seed=1, sensitivity=True).runs[0].sensitivity
    }
    assert "rate 0.1" not in changes  # the file's own
    assert changes["rate 1"].error == run(text, rate=1).error
    assert changes["brief"].error == run(text, data=3).error


def test_a_learner_with_nothing_random_has_exact_figures():
    found = run(THREE + "learner { update = batch; start = 1; data = 5 }\nstudy { trials = 1 }")
    assert found.exact
    assert all(error.low == error.value == error.high for error in found.error.values())


@pytest.mark.parametrize(("grammar", "representable"), [("maxent", True), ("stochastic_ot", False)])
def test_a_gang_effect_is_beyond_only_a_learner_that_ranks(grammar, representable):
    text = """
    constraints A, B, C
    tableau x { a: {A: 1}, b: {B: 1} }
    tableau y { a: {A: 1}, b: {C: 1} }
    tableau z { a: {A: 1}, b: {B: 1, C: 1} }
    pattern P { forms { x: b, y: b, z: a } }
    """
    assert run(text, grammar=grammar, trials=2, data=1).representable == {"P": representable}
