import numpy as np
import pytest
from scipy import stats

from stressdsl import loads, simulate
from stressdsl.engine.batches import batches, run_batch
from stressdsl.engine.settings import Start
from stressdsl.engine.splitting import weights_from
from stressdsl.simulation.experiment import setup_of
from stressdsl.simulation.prediction.rare import RareTally

COIN = """constraints A, B
tableau x { a: {A: 1}, b: {B: 1} }
pattern PA { forms { x: {a: 7, b: 3} } }; pattern PB { forms { x: {a: 3, b: 7} } }
"""


def split(text, seed, roots):
    model, tally = loads(text).model, RareTally([1])
    setup, teacher = setup_of(model), model.encoded(model.patterns[0])
    for numbers in (range(1), range(roots)):
        for batch in batches(setup, teacher, str(seed), numbers, tally.ladder):
            tally.add(run_batch(batch))
    return tally


def chance_of_leaning_wrong(data, rate):
    """The learner's lead for `a` is a walk in steps of twice the rate."""
    leads = np.arange(-data, data + 1)
    says_a = 1 / (1 + np.exp(-2 * rate * leads))
    up, down, chances = 0.7 * (1 - says_a), 0.3 * says_a, 1.0 * (leads == 0)
    for _ in range(data):
        chances = chances * (1 - up - down) + np.roll(chances * up, 1) + np.roll(chances * down, -1)
    return chances[leads < 0].sum() + chances[data] / 2


CASES = {
    "unlucky start": (
        "data = 0; start = { A: normal(20, 1), B: normal(26, 1) }",
        stats.norm.cdf(-6 / 2**0.5),
    ),
    "unlucky data": ("data = 200; rate = 0.01", chance_of_leaning_wrong(200, 0.01)),
}


@pytest.mark.parametrize("case", CASES)
def test_splitting_finds_the_exact_chance_with_far_fewer_learners(case):
    settings, exact = CASES[case]
    tallies = [split(COIN + f"learner {{ {settings} }}", seed, 1600) for seed in range(12)]
    values = [tally.shares[0] for tally in tallies]
    assert exact < 5e-5
    assert abs(np.mean(values) - exact) < 3.5 * stats.sem(values) < exact / 2
    assert sum(one.low <= exact <= one.high for tally in tallies for one in tally.estimates()) >= 10
    assert exact / np.var(values) > 5 * tallies[0].learners


def test_an_outcome_out_of_reach_gets_a_small_bound_that_counted_learners_can_overturn():
    tally = split(COIN + "learner { data = 0; start = { A: normal(20, 1), B: normal(40, 1) } }", 1, 800)
    (estimate,) = tally.estimates()
    assert estimate.value == 0 < estimate.high < 1e-5
    assert not tally.contradicts(np.array([5000.0, 0]))
    assert tally.contradicts(np.array([4998.0, 2]))


@pytest.mark.parametrize(
    ("start", "distribution"),
    [
        (Start(1, 2), stats.truncnorm(-0.5, np.inf, 1, 2)),
        (Start(1, 2, folded=True), stats.foldnorm(0.5, scale=2)),
    ],
)
def test_normal_numbers_give_the_starting_distribution(start, distribution):
    weights = weights_from(np.random.default_rng(1).normal(size=(5000, 2)), [start, Start(3)])
    assert stats.kstest(weights[:, 0], distribution.cdf).pvalue > 1e-3
    assert set(weights[:, 1]) == {3}


def test_splitting_settles_a_prediction_that_counting_leaves_open(tmp_path):
    # No learner ever changes pattern, but only many thousands of counted ones could show it.
    text = (
        COIN + "learner { data = 1000; rate = 0.01 }\nstudy { observed = { PA: 9, PB: 1 }; budget = 150000 }"
    )
    assert simulate(loads(text, {"splitting": "no"}), seed=1).run.prediction.status == "undetermined"
    results = simulate(loads(text), seed=1, jobs=3, out=tmp_path)
    prediction = results.run.prediction
    assert (prediction.status, prediction.counts["PA"].value) == ("determined", pytest.approx(5))
    assert {(one.teacher, one.pattern) for one in prediction.split} == {("PA", "PB"), ("PB", "PA")}
    header, *rows = (tmp_path / "split_transitions.csv").read_text().splitlines()
    assert (header, len(rows)) == ("run,teacher,pattern,share,share_low,share_high", 2)
    assert results.run.transition_counts.totals[0, 1] > 10 * results.run.trials["PA"]
    assert simulate(loads(text), seed=1, jobs=1) == results
