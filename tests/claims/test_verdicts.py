import math

import pytest

import stressdsl
from stressdsl import StressError, reproduce

# With no data a learner keeps its weights, so every quantity here has a closed form.
TOY = """
constraints X, Y
tableau a { x: {X: 1}, y: {Y: 1} }
pattern Ex { forms { a: x } }
pattern Wy { forms { a: y } }
param w = 1
learner { data = 0; start = { X: 0, Y: w } }
study { trials = 50 }
"""
# Here half the learners are nearest each pattern, so the two shares differ only by noise.
COIN = TOY.replace("{ X: 0, Y: w }", "normal(5, 1)")


@pytest.fixture
def check(tmp_path):
    def run(model, *claims, **options):
        path = tmp_path / "study.stress"
        path.write_text(model + "".join(f'claim "Here" {{ says = "So"; {claim} }}\n' for claim in claims))
        return reproduce(path, **{"variants": False, **options}).findings

    return run


def values(finding):
    return [test.found.value for test in finding.judgement.numbers]


def error_of_ex(weight):
    return 2 / (1 + math.exp(weight)) ** 2


def test_each_verdict_is_given_when_it_is_due(check):
    right, number = error_of_ex(1), "measure = error(Ex); within = 0.01; paper ="
    cases = {
        "order = error(Ex) < error(Wy)": "holds",
        "order = error(Ex) > error(Wy)": "does not hold",
        "order = error(Ex) < error(Ex)": "does not hold",
        "order = 0 < error(Wy) < error(Ex)": "does not hold",
        "order = error({Ex, Wy}) < 1": "does not hold",
        f"{number} {right + 0.009}": "holds",
        f"{number} {right + 0.011}": "does not hold",
        f"{number} {right - 0.011}; order = measure < 1": "holds in direction only",
        f"{number} {right - 0.011}; order = measure > 1": "does not hold",
        f"{number} {right}; order = measure > 1": "does not hold",
        "order = 1 / (error(Ex) - error(Ex)) > 0": "cannot be checked",
    }
    assert [finding.judgement.verdict for finding in check(TOY, *cases)] == list(cases.values())


def test_accuracy_is_the_probability_of_the_right_form(check):
    (finding,) = check(TOY, "measure = accuracy({Ex, Wy}); paper = 0; within = 0")
    assert values(finding) == pytest.approx([1 / (1 + math.exp(-1)), 1 / (1 + math.exp(1))])


def test_noise_neither_confirms_nor_refutes(check):
    claims = (
        "order = faithful(Ex) < faithful(Wy)",
        "order = faithful(Ex) > faithful(Wy)",
        "measure = faithful(Ex); paper = 0.5; within = 0.1",
    )
    for finding in check(COIN, *claims, set={"budget": 100}):
        assert (finding.judgement.verdict, "too wide" in finding.judgement.reason) == (
            "cannot be checked",
            True,
        )


def test_an_undecided_claim_gets_more_learners(check):
    [finding] = check(COIN, "measure = faithful(Ex); paper = 0.5; within = 0.05")
    found = finding.judgement.numbers[0].found
    assert finding.judgement.verdict == "holds"
    assert 0.03 < found.high - found.low < 0.1  # and no more than it needs


def test_no_learners_go_to_a_run_that_an_undecided_claim_does_not_hang_on(check):
    # The first two runs are all but tied. In the third, nine learners in ten are nearest Ex.
    model = TOY.replace("{ X: 0, Y: w }", "{ X: normal(5, 1), Y: normal(w, 1) }")
    tied, third = check(
        model + "sweep w in {5, 5.0001, 7}\n",
        "measure = best(faithful(Ex), w); paper = 5; within = 0",
        "measure = faithful(Ex) at { w: 7 }; paper = 0.5; within = 1",
        set={"budget": 5000},
    )
    assert "too wide" in tied.judgement.reason
    found = third.judgement.numbers[0].found
    assert found.high - found.low > 0.08  # its whole budget, 2,500 learners, would give 0.02


@pytest.mark.parametrize(
    ("claim", "verdict", "reason"),
    [
        ("paper = 9", "hangs on an unstated setting", "the number differs"),
        ("paper = 0.5", "hangs on an unstated setting", "the number agrees"),
        ("paper = 9; order = measure > 5", "does not hold", ""),
    ],
)
def test_a_number_that_hangs_on_an_unstated_setting_cannot_fail_but_its_order_can(
    check, claim, verdict, reason
):
    [finding] = check(COIN, f'measure = faithful(Ex); within = 0.49; unstated = "the data"; {claim}')
    assert finding.judgement.verdict == verdict
    assert reason in finding.judgement.reason


def test_at_picks_swept_runs_and_overrides_the_rest(check):
    measures = "error(Ex)", "error(Ex) at {w: 2}", "error(Ex) at {w: 5}", "best(error(Ex), w)"
    findings = check(
        TOY + "sweep w in {1, 3, 2}\n", *(f"measure = {m}; paper = 0; within = 0" for m in measures)
    )
    expected = [map(error_of_ex, weights) for weights in ((1, 3, 2), (2,), (5,))]
    assert list(map(values, findings)) == [*(pytest.approx(list(one)) for one in expected), [3]]
    assert [test.where for test in findings[0].judgement.numbers] == [{"w": "1"}, {"w": "3"}, {"w": "2"}]


def test_a_swept_set_of_constraints_is_found_in_any_order(check):
    model = """
    gen { feet = none; stresses = 1 }
    words { syllables = 2..3 }
    constraint A = align primary left; constraint B = align primary right; constraint C = *[stressed #]
    pattern Final { primary 1 from right }
    sweep con in subsets of {B, C}
    """
    (finding,) = check(
        model, "order = representable(Final) at {con: {C,B}} > representable(Final) at {con: {}}"
    )
    assert finding.judgement.verdict == "holds"
    with pytest.raises(StressError, match=r"study.stress:7:\d+: error: the sweep has no such set"):
        check(model, "order = representable(Final) at {con: {A}} > 0")


def test_measures_of_learners_are_what_simulate_reports(check, tmp_path):
    model = COIN.replace("data = 0", "data = 3") + "study { observed = { Ex: 9, Wy: 0 }; chains = 20 }\n"
    run = stressdsl.simulate(stressdsl.loads(model), seed=1).run
    expected = {
        "transition(Ex, Wy)": run.transitions["Ex"]["Wy"].value,
        "transition(Wy, Ex, 3)": run.matrix(3)[1, 0],
        "share(Wy, 2)": run.matrix(2)[:, 1].mean(),
        "total(share({Ex, Wy}, 7))": 1,
        "chain(Wy, Ex)": run.chains["Wy"]["Ex"].value,
        "predicted(Wy)": run.prediction.counts["Wy"].value,
        "gap(Wy)": run.prediction.gaps["Wy"].value,
        "sse": run.prediction.sse,
        "generations": run.prediction.generations.value,
        "least(curve(Ex), data)": min(one.value for one in run.curves.error["Ex"]),
        "count(observed({Ex, Wy}) > 1)": 1,
    }
    findings = check(model, *(f"measure = {measure}; paper = 0; within = 0" for measure in expected))
    assert [values(finding)[0] for finding in findings] == pytest.approx(list(expected.values()))


def test_variants_and_readings_really_change_the_learner(check):
    model = TOY.replace("data = 0", "data = 20") + 'reading "no data" { data = 0 }\n'
    learned, counted = check(
        model, "order = faithful(Wy) > 0.5", "order = representable(Wy) > 0", variants=True, readings=True
    )
    # Wy wins once the weights have moved by 1 in all, which 20 steps of 0.02 cannot do.
    assert learned.judgement.verdict == "holds"
    assert {name: one.verdict for name, one in learned.variants.items()} == {
        "rate 0.01": "does not hold",
        "rate 1": "holds",
    }
    assert learned.readings["no data"].verdict == "does not hold"
    assert not counted.variants


def test_missing_data_are_named_and_supplied_data_are_used(check, tmp_path):
    claim = "measure = balanced(sample, stress, {first, last}); paper = {2, 2}; within = 0"
    (finding,) = check("param sample = none\n", claim)
    assert (finding.judgement.verdict, "--file sample=" in finding.judgement.reason) == (
        "cannot be checked",
        True,
    )
    (tmp_path / "s.csv").write_text("id,family,stress\na,F,first\nb,F,first\nc,F,first\nd,G,last\n")
    assert check('param sample = "s.csv"\n', claim)[0].judgement.verdict == "holds"


@pytest.mark.parametrize(
    ("claim", "blamed", "message"),
    [
        ("order = least(error(Ex), q) > 0", "least(error(Ex), q)", "does not vary by `q`"),
        ("order = sse > 0", "sse", "predicts nothing"),
        ("order = chain(Ex, Wy) > 0", "chain(Ex, Wy)", "runs no chains"),
        ("order = error(Wy) at {patterns: Ex} > 0", "error(Wy)", "`Wy` is not in `patterns`"),
        ("order = error(Ex) at {rate: fast} > 0", "fast", "expected a number"),
        ("order = {1, 2} > {1, 2, 3}", "{1, 2} > {1, 2, 3}", "cannot be paired"),
        ("measure = error(Ex); paper = {1, 2}; within = 0", "{1, 2}", "the paper has 2 numbers"),
        ("order = power({1, 2}, 2) > 0", "power({1, 2}, 2)", "square table"),
    ],
)
def test_a_mistake_found_while_measuring_has_its_place(check, claim, blamed, message):
    with pytest.raises(StressError, match=message) as raised:
        check(TOY, claim)
    span = raised.value.diagnostics[0].span
    assert (span.text, span.source.name.endswith("study.stress")) == (blamed, True)


def test_a_claim_that_needs_a_file_that_is_not_given_cannot_be_checked(tmp_path):
    findings = stressdsl.reproduce("softstress").findings
    assert {one.judgement.reason for one in findings} == {
        "it needs data that are not bundled: give --file winners=PATH"
    }
    with pytest.raises(StressError, match="needs the file `winners`"):
        stressdsl.load("softstress", {"patterns": "Sensitive"})
