"""Negative weights and negative violations."""

import math

import numpy as np
import pytest

import stressdsl
from tests import oracles

REWARDS = """words { syllables = 2..4 }
constraint Left = align primary left
constraint Feet = *[unfooted] + -2 * *[stressed )]
pattern Initial { primary 1 from left }
"""


def test_a_constraint_can_reward_and_prints_back():
    model = stressdsl.loads(REWARDS).model
    found = {row.parse: row.violations[1] for row in stressdsl.tableau(model, "LLL").rows}
    assert (found["(01)0"], found["(10)0"], found["(1)(2)(2)"]) == (-1, 1, -6)
    assert stressdsl.loads(str(model)).model == model


def test_a_fitted_grammar_with_a_negative_weight_can_be_used(tmp_path):
    text = """constraints A, B
    tableau x { a: {A: 1}, b: {B: 1}, c: {} }
    words { list = {x: 10} }
    pattern P { forms { x: {a: 6, b: 1, c: 3} } }"""
    stressdsl.write_fits(stressdsl.fit(stressdsl.loads(text), negative=True), tmp_path)
    rows = stressdsl.tableau(tmp_path / "fitted.stress", "x", "Fitted").rows
    assert {row.parse: row.probability for row in rows} == pytest.approx(
        {"a": 0.6, "b": 0.1, "c": 0.3}, abs=1e-4
    )


@pytest.mark.parametrize("weights", [(-1.0, 0.5), (0.7, -0.4), (-900.0, 2.0), (800.0, -790.0)])
def test_a_teacher_with_negative_weights_is_measured_exactly(weights):
    teacher = f"grammar G = {{ Left: {weights[0]}, Feet: {weights[1]} }}; teachers G; learner {{ start = 1 }}"
    model = stressdsl.loads(REWARDS + teacher).model
    expected = 0.0
    for word in model.words:
        listed = oracles.listing(model, word)
        taught, own = (oracles.form_probabilities(listed, one) for one in (weights, (1, 1)))
        expected += sum((taught[form] - own[form]) ** 2 for form in own)
    run = stressdsl.simulate(model, seed=1, trials=9, data=0).run
    assert run.error["G"].value == pytest.approx(expected)


def test_learners_hear_what_a_negative_weight_prefers():
    text = """constraints A, B
    tableau x { a: {A: 1}, b: {B: 1} }
    grammar G = { A: -1 }
    pattern First { forms { x: a } }
    teachers G
    learner { start = 5; rate = 0.01; data = 4000 }"""
    run = stressdsl.simulate(stressdsl.loads(text), seed=1, trials=200).run
    learned = np.array([run.weights["G"][name].value for name in "AB"])
    assert 1 / (1 + math.exp(learned[0] - learned[1])) == pytest.approx(1 / (1 + math.exp(-1)), abs=0.01)


def test_a_learner_cannot_start_below_zero():
    with pytest.raises(stressdsl.StressError, match="cannot start below 0"):
        stressdsl.loads(REWARDS + "grammar G = { Left: -1 }; learner { start = G }")
