"""Agents with no teacher, and how stable a pattern is."""

import numpy as np
import pytest
from scipy import stats

import stressdsl

COIN = (
    "constraints A, B\ntableau x { a: {A: 1}, b: {B: 1} }\npattern Pa { forms { x: a } }\npattern Pb "
    "{ forms { x: b } }\n"
)


def weights_in(folder, table):
    rows = np.genfromtxt(folder / f"{table}.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")
    return rows, np.column_stack([rows["weight_A"], rows["weight_B"]])


def test_agents_with_no_teacher_start_alike_and_uniformly(tmp_path):
    text = COIN + (
        "teachers none\nlearner { start = uniform(2, 6); data = 30 }\nstudy { trials = 2; chains "
        "= 500; generations = 2; interaction = mutual }"
    )
    study = stressdsl.loads(text)
    assert stressdsl.loads(str(study.model)).model == study.model
    run = stressdsl.simulate(study, seed=1, out=tmp_path).run
    rows, weights = weights_in(tmp_path, "chain_learners")
    first, second = (
        weights[(rows["generation"] == 1) & (rows["agent"] == agent)] for agent in np.unique(rows["agent"])
    )
    assert np.array_equal(first, second)
    assert stats.kstest(first.ravel(), stats.uniform(2, 4).cdf).pvalue > 0.001
    assert run.chain_history.error["none"][0].value == pytest.approx(0)
    assert run.chain_history.error["none"][1].value > 0.001


def test_stability_is_the_share_above_the_threshold():
    """The form has p >= 0.75 if B outweighs A by log 3."""
    text = COIN + (
        "learner { start = uniform(0, 4); data = 0 }\nstudy { trials = 4000; chains = 4000; "
        "generations = 2; stability = 0.75 }"
    )
    run = stressdsl.simulate(stressdsl.loads(text), seed=1).run
    for stable in (run.stable, run.chain_stable):
        assert stable["Pa"].value == pytest.approx((4 - np.log(3)) ** 2 / 32, abs=0.02)
