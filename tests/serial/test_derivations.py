"""Serial tableaux and serial MaxEnt, against every derivation listed by brute force."""

import json
import random
import re

import numpy as np
import pytest

import stressdsl
from stressdsl import StressError, limits
from stressdsl.analysis.fitting.likelihood import Datum
from stressdsl.analysis.fitting.serial import likelihood_of
from tests import oracles
from tests.serial_oracles import BruteForce, random_model, steps_of
from tests.shell import shell

MAIN_STRESS = """
gen { serial = yes }
words { syllables = 2..5 }
constraint Parse = *[unfooted]
constraint Trochee = *[stressed )]
constraint Left = align foot left
constraint MainRight = align primary right
constraint MainLeft = align primary left
grammar Creek = Trochee >> Parse >> Left >> MainRight >> MainLeft
"""


@pytest.mark.parametrize("seed", range(20))
def test_a_tableau_has_every_step_that_ties_lead_to(seed):
    draw = random.Random(seed)
    brute = BruteForce(model := random_model(draw))
    order = draw.sample(range(4), draw.randint(1, 4))
    ranking = " >> ".join(f"C{one}" for one in order)
    for word, outputs in zip(model.words, brute.ranked(order), strict=True):
        found, steps = stressdsl.tableau(model, word, ranking), steps_of(model.space.gen, len(word))
        assert set(found.winners) == outputs
        assert set(stressdsl.winners(model, ranking)[word]) <= set(map(brute.heard, outputs))
        for step in found.steps:
            rows = step.tableau.rows
            assert sorted(row.parse for row in rows) == sorted(steps[step.input])
            assert all(list(row.violations) == pytest.approx(brute.counts(word, row.parse)) for row in rows)
            assert set(step.taken) == {row.parse for row in rows if row.wins}
        assert {step.input for step in found.steps[1:]} <= {one for step in found.steps for one in step.taken}
        assert min(found.derivation_count, 100) == len(set(found.derivations))


@pytest.mark.parametrize("seed", range(20))
def test_why_derives_any_form_and_loses_only_if_the_form_is_no_output(seed):
    draw = random.Random(seed)
    brute = BruteForce(model := random_model(draw))
    word, outputs = model.words[-1], brute.ranked([0, 1, 2, 3])[-1]
    steps, parses = steps_of(model.space.gen, len(word)), oracles.all_parses(model.space.gen, len(word))
    for parse in [*draw.sample(parses, min(4, len(parses))), min(outputs)]:
        for asked in {parse, brute.heard(parse)}:
            found = stressdsl.why(model, word, asked, "C0 >> C1 >> C2 >> C3")
            (derivation,) = found.derivations
            assert all(step.taken[0] in steps[step.input] for step in found.steps)
            assert asked in (derivation[-1], brute.heard(derivation[-1]))
            is_output = any(asked in (one, brute.heard(one)) for one in outputs)
            assert all(step.choice.wins for step in found.steps) == is_output


def test_main_stress_comes_with_the_first_foot_and_moves_as_feet_are_built():
    found = stressdsl.tableau(stressdsl.loads(MAIN_STRESS), "LLLLLLL", "Creek")
    assert found.derivations == [("0000000", "(10)00000", "(20)(10)000", "(20)(20)(10)0")]


def test_a_ranking_derives_a_word_of_sixty_syllables():
    found = stressdsl.tableau(stressdsl.loads(MAIN_STRESS), "L" * 60, "Creek", top=1)
    assert found.winners == ("(20)" * 29 + "(10)",)


@pytest.mark.parametrize("seed", range(20))
def test_the_outputs_probabilities_are_sums_over_derivations(seed):
    brute = BruteForce(model := random_model(random.Random(seed), directional=False))
    weights = np.random.default_rng(seed).uniform(-0.5, 2, 4) * (1 if seed % 4 else 1000)
    grammar = dict(zip(model.constraints, weights.tolist(), strict=True))
    for word in model.words:
        outputs = stressdsl.tableau(model, word, grammar).to_json()["outputs"]
        assert outputs == pytest.approx(dict(brute.chances(word, weights)), abs=1e-10)
        assert sum(outputs.values()) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(12))
def test_the_likelihood_its_gradient_and_its_curvature(seed):
    brute = BruteForce(model := random_model(random.Random(seed), directional=False))
    draw, weights = random.Random(seed), np.random.default_rng(seed).uniform(0, 2, 4)
    observed = [
        (word, form, draw.randint(1, 9))
        for word in model.words
        for forms in [sorted(brute.chances(word, weights, brute.heard))]
        for form in draw.sample(forms, min(2, len(forms)))
    ]

    def exact(at):
        return sum(n * np.log(brute.chances(word, at, brute.heard)[form]) for word, form, n in observed)

    def slopes(function):
        return np.array(
            [(function(weights + step) - function(weights - step)) / 2e-5 for step in 1e-5 * np.eye(4)]
        )

    space = model.space
    data = [
        Datum(space.numbers[word], space.encode(space.numbers[word], form), n) for word, form, n in observed
    ]
    likelihood = likelihood_of(space, data)
    value, gradient = likelihood.with_gradient(weights)
    assert value == pytest.approx(exact(weights))
    assert gradient == pytest.approx(slopes(exact), abs=1e-6)
    curvature = slopes(lambda at: likelihood.with_gradient(at)[1])
    assert likelihood.information(weights) == pytest.approx(-curvature, abs=1e-5)


ONE_STEP_OR_TWO = """
gen { serial = yes; feet = none; primary = none; stresses = 0.. }
words { list = { LL: 1000 } }
constraint Stress = *[unstressed]
"""


def test_fit_finds_the_weight_of_a_closed_form():
    # With x = exp(-w), the bare word stays with the chance x / (x + 2), and one stress with x / (x + 1).
    # So at x = 1/2 the chances of 00, 10, 01 and 11 are 3, 2, 2 and 8 in 15. In parallel they are 1, 2, 2, 4.
    text = ONE_STEP_OR_TWO + 'pattern P { forms { LL: {"00": 3, "10": 2, "01": 2, "11": 8} } }'
    fit = stressdsl.fit(stressdsl.loads(text))["P"]
    assert fit.weights["Stress"] == pytest.approx(np.log(2), abs=1e-4)
    assert fit.deviance == pytest.approx(0, abs=1e-5)
    assert fit.standard_errors["Stress"] == pytest.approx(
        (1000 * (0.2 * 0.8 + 0.8 * 2 / 9)) ** -0.5, rel=1e-3
    )
    assert (fit.diverging, fit.likeliest) == ((), {"LL": "11"})


def test_fit_reports_only_the_weight_that_has_no_finite_optimum():
    text = (
        ONE_STEP_OR_TWO + 'constraint Final = *[stressed #]\npattern P { forms { LL: {"00": 1, "10": 2} } }'
    )
    fit = stressdsl.fit(stressdsl.loads(text))["P"]
    assert fit.diverging == ("Final",)
    assert fit.weights["Stress"] == pytest.approx(np.log(2), abs=1e-3)


def test_fit_learns_a_pattern_and_tests_validates_and_predicts(tmp_path):
    text = MAIN_STRESS + "pattern P { feet trochee from left; primary rightmost }"
    (new := tmp_path / "new.csv").write_text("word,stress\nLHLLL,20100\n")
    fit = stressdsl.fit(stressdsl.loads(text), tokens=100, tests=True, folds=2, restarts=1, predict=new)["P"]
    assert fit.learned
    assert fit.tests["Trochee"].p < 0.001 < fit.tests["MainLeft"].p
    assert fit.cross_validation.folds == 2
    (forms,) = fit.predictions.values()
    assert np.log(forms["20100"]) == pytest.approx(fit.predicted_log_likelihood, abs=1e-9)


def test_the_command_shows_each_step_in_every_format(tmp_path):
    (file := tmp_path / "serial.stress").write_text(MAIN_STRESS)
    line = f"tableau '{file}' LLLLL --grammar Creek --digits --top 3"
    for options in ("", "--comparative", "--format html", "--format latex"):
        shown = shell(f"{line} {options}").replace(r"\ensuremath{\rightarrow}", "→")
        assert re.findall(r"Step \d: [()\d]+", shown) == [
            "Step 1: 00000",
            "Step 2: (10)000",
            "Step 3: (20)(10)0",
        ]
        assert "00000 → (10)000 → (20)(10)0" in shown
    assert "outputs" not in json.loads(shell(f"{line} --json"))
    assert "loses at step 2. The grammar gives (20)(10)0." in shell(f"{line} --form 10200 --format html")
    assert "first step" in shell(f"tableau '{file}' LLL")
    assert "Summed over all derivations" in shell(f"tableau '{file}' LLL --weights Parse=2")
    assert "not a candidate at any step" in shell(
        f"tableau '{file}' LLL --grammar Creek --candidate '(1)(2)(2)'", 1
    )


@pytest.mark.parametrize(
    "setting",
    [
        "recursion = one",
        "stressless_feet = yes",
        "lengthening = yes",
        "shortening = yes",
        "hidden_weight = heavy",
        "underlying = heavy",
    ],
)
def test_a_setting_with_no_serial_meaning_is_refused(setting):
    with pytest.raises(StressError, match=f"`{setting.split()[0]}` cannot be used in a serial gen"):
        stressdsl.loads(f"gen {{ serial = yes; {setting} }}")


@pytest.mark.parametrize(
    ("settings", "call", "message"),
    [
        ({}, stressdsl.list_tableaux, "has one for each step"),
        ({}, lambda study: study.model.space.lattices, "has one for each step"),
        ({"update": "batch"}, stressdsl.simulate, "no `batch` update"),
        ({"syllables": "2..12"}, stressdsl.simulate, "learning is 300,000"),
        ({"syllables": "2..12"}, stressdsl.fit, "learning is 300,000"),
        ({}, lambda study: stressdsl.tableau(study, "L" * 12, "Parse=1"), "learning is 300,000"),
        ({"syllables": "2..9", "heavy": "0.."}, stressdsl.simulate, "forms in all"),
        ({"syllables": 32, "stresses": 1}, stressdsl.simulate, "the limit for a serial learner is 31"),
    ],
)
def test_what_a_serial_gen_cannot_do_is_refused(settings, call, message):
    with pytest.raises(StressError, match=message):
        call(stressdsl.loads(MAIN_STRESS + "pattern P { primary 1 from left }", settings))


def test_endless_ties_are_refused(monkeypatch):
    monkeypatch.setattr("stressdsl.limits.TIED_STAGES", 50)
    study = stressdsl.loads("gen { serial = yes }\nwords { syllables = 5 }\nconstraint Final = *[primary #]")
    for call in (stressdsl.typology, lambda study: stressdsl.tableau(study, "LLLLL", "Final")):
        with pytest.raises(StressError, match="the derivations of LLLLL pass through more than 50"):
            call(study)


def test_a_word_that_no_derivation_can_finish_is_refused():
    with pytest.raises(StressError, match="gen has no candidate for the word LLL"):
        stressdsl.review(
            stressdsl.loads("gen { serial = yes; foot_size = 2; stresses = 2 }; words { syllables = 3..4 }")
        )


@pytest.mark.parametrize(("primary", "longest"), [("one", 11), ("none", 12)])
def test_the_manual_s_limits_of_length(primary, longest):
    space = stressdsl.loads(
        MAIN_STRESS, {"syllables": f"{longest}..{longest + 1}", "primary": primary}
    ).model.space
    within, beyond = space.compile().candidate_counts
    assert within <= limits.STAGES < beyond


def test_a_serial_model_reads_back_as_itself():
    model = stressdsl.loads(MAIN_STRESS).model
    assert stressdsl.loads(str(model)).model == model


@pytest.mark.parametrize(("serial", "form"), [("yes", "1000"), ("no", "1111")])
def test_winners_of_follows_the_gen_and_the_directions(serial, form):
    # After the first stress, any second one violates Whole, so a derivation never gets as far as four.
    text = """gen { feet = none; primary = none }; words { syllables = 4 }
    constraint Whole = *[stressed stressed any* unstressed] + *[stressed unstressed any* stressed]
    constraint Stress = *[unstressed] from left
    pattern P { winners of Whole >> Stress }"""
    assert stressdsl.loads(text, {"serial": serial}).model.patterns[0].forms == {"LLLL": {form: 1}}
