"""Sweeps whose values each bundle several settings."""

import pytest

import stressdsl
from stressdsl.errors import StressError

THEORIES = """
constraint Left = align primary left; constraint Parse = *[unfooted]
sweep theory in { Grid: { feet: none, con: Left }, Feet: { con: {Left, Parse}, rate: 1 } }
sweep data in {1, 2}
"""


def test_a_sweep_can_pair_values():
    runs = stressdsl.loads(THEORIES).runs
    found = [
        (run.params["theory"], run.space.gen.feet, run.constraints, run.learner.rates[0]) for run in runs
    ]
    assert found == [("Grid", False, ("Left",), 0.1)] * 2 + [("Feet", True, ("Left", "Parse"), 1)] * 2
    picked = stressdsl.loads(THEORIES, {"rate": 5, "theory": "Feet"}).runs
    assert [(run.constraints, run.learner.rates[0]) for run in picked] == [(("Left", "Parse"), 5)] * 2


@pytest.mark.parametrize(
    ("more", "settings", "message"),
    [
        ("", {"theory": "Other"}, "can be Grid, Feet"),
        ("", {"rate": 5}, "cannot also be given a single value"),
        ("sweep rate in {1, 2}", {}, "set by two sweeps"),
        ("sweep loop in { A: { loop: A } }", {}, "can be given only once"),
    ],
)
def test_a_paired_sweep_s_conflicts_are_named(more, settings, message):
    with pytest.raises(StressError, match=message):
        stressdsl.loads(THEORIES + more, settings)
