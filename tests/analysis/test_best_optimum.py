"""`fit` finds the best optimum, keeps to fixed rankings, and tests by true likelihood ratios."""

import math
import random

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import stressdsl
from stressdsl.analysis.fitting.climbing import climb
from stressdsl.analysis.fitting.likelihood import Datum, Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.starts import _surface
from tests.exact_models import candidates, listed_text, separable

# Heavy final syllables attract stress, with exceptions. Trochees and iambs each half explain it.
NOISY = """use tesar-smolensky
con tesar-smolensky
gen { heard = primary }
words { list = {LL: 60, LH: 60, HL: 60, HH: 60} }
pattern P { forms {
  LL: {"10": 56, "01": 4}, LH: {"10": 3, "01": 57}, HL: {"10": 57, "01": 3}, HH: {"10": 4, "01": 56}
} }
"""


def listed_log_likelihood(model):
    """From every candidate, written out."""
    listed, pattern = candidates(model), model.patterns[0]

    def log_likelihood(weights):
        total = 0.0
        for word, count in zip(model.words, model.frequencies, strict=True):
            forms, violations = listed[word]
            harmonies = -violations @ weights
            for form, share in pattern.forms[word].items():
                total += count * share * (logsumexp(harmonies[forms == form]) - logsumexp(harmonies))
        return total

    return log_likelihood


def variable_text(seed, **sizes):
    draw = random.Random(seed)
    tableaux = listed_text(seed, **sizes).partition("pattern")[0]
    forms = {f"w{word}": {"f0": draw.randint(1, 30), "f1": draw.randint(1, 30)} for word in range(4)}
    return f"{tableaux}words {{ list = {dict.fromkeys(forms, 50)} }}\npattern P {{ forms {forms} }}\n"


@pytest.mark.parametrize("seed", range(3))
def test_the_default_passes_the_local_optimum_that_one_start_finds(seed):
    study = stressdsl.loads(NOISY)
    alone, found = stressdsl.fit(study, restarts=0)["P"], stressdsl.fit(study, seed=seed)["P"]
    assert found.log_likelihood > alone.log_likelihood + 3
    assert found.log_likelihood == pytest.approx(found.ceiling, abs=1)
    assert found.log_likelihood == pytest.approx(
        listed_log_likelihood(study.model)(list(found.weights.values()))
    )
    assert 5 <= found.starts_agreeing < found.starts or found.is_global


@pytest.mark.parametrize("seed", range(6))
def test_no_start_of_a_plain_optimiser_beats_the_default(seed):
    model = stressdsl.loads(variable_text(seed, parses=4)).model
    value = listed_log_likelihood(model)
    starts = np.random.default_rng(seed).exponential(2, (6, 4))
    best = max(-minimize(lambda w: -value(w), start, bounds=[(0, 30)] * 4).fun for start in starts)
    assert stressdsl.fit(model)["P"].log_likelihood >= best - 0.01


def test_the_compiled_climb_measures_the_same_likelihood():
    model = stressdsl.loads(NOISY).model
    by_word = enumerate(model.encoded(model.patterns[0]))
    data = [Datum(word, form, 60 * share) for word, forms in by_word for form, share in forms]
    likelihood = Likelihood(model.space.lattices, data)
    weights, outcome = np.arange(12) / 4, np.zeros(2)
    climb(_surface(likelihood, Method()), weights, 1e-6, outcome)
    assert likelihood.ceiling - outcome[0] == pytest.approx(listed_log_likelihood(model)(weights))


def test_a_useless_constraint_is_not_significant_over_a_sweep_even_without_restarts():
    fits = stressdsl.fit(
        stressdsl.loads(NOISY + "sweep con in subsets of {FtBin, Parse}"), folds=0, restarts=1
    )
    assert len(fits.nested) == 4
    for nested in fits.nested:
        smaller, larger = (fits.runs[run - 1]["P"] for run in (nested.smaller, nested.larger))
        assert larger.log_likelihood >= smaller.log_likelihood - 0.01
        if larger.weights[nested.test.dropped[0]] == 0:
            assert nested.test.statistic < 0.02


TWINS = """constraints A, Twin
tableau x { a: {}, b: {A: 1, Twin: 1} }
words { list = {x: 80} }
pattern P { forms { x: {a: 72, b: 8} } }
"""


def test_a_prior_plays_no_part_in_a_test():
    assert stressdsl.fit(stressdsl.loads(TWINS), tests=True, sigma=0.5)["P"].tests["Twin"].statistic == 0
    swept = stressdsl.fit(stressdsl.loads(TWINS + "sweep con in subsets of {A, Twin}"), sigma=0.5, folds=0)
    exact = 2 * (72 * math.log(0.9) + 8 * math.log(0.1) - 80 * math.log(0.5))
    assert sorted(one.test.statistic for one in swept.nested) == pytest.approx([0, 0, exact, exact], abs=1e-3)


@pytest.mark.parametrize("negative", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_fit_keeps_to_fixed_rankings_and_is_the_best_that_does(seed, negative):
    model = stressdsl.loads(variable_text(seed, parses=1 + seed % 2) + "always C0 >> {C1, C2}").model
    found = stressdsl.fit(model, negative=negative, tests=True)["P"]
    assert found.weights["C0"] >= max(found.weights["C1"], found.weights["C2"])
    value, least = listed_log_likelihood(model), -30 if negative else 0

    def as_weights(free):
        return np.array([max(free[1], free[2]) + free[0], *free[1:]])

    bounds = [(0, 30), *[(least, 30)] * 3]
    rival = minimize(lambda free: -value(as_weights(free)), np.ones(4), method="Powell", bounds=bounds)
    assert found.log_likelihood >= -rival.fun - 0.01
    assert found.tests["C0"].dropped == (("C0",) if negative else ("C0", "C1", "C2"))


def test_weights_that_a_fixed_ranking_holds_level_share_one_standard_error():
    text = """constraints A, B
    tableau x { a: {}, b: {A: 1} }
    tableau y { a: {}, b: {B: 1} }
    always A >> B
    words { list = {x: 100, y: 100} }
    pattern P { forms { x: {a: 60, b: 40}, y: {a: 90, b: 10} } }"""
    found = stressdsl.fit(stressdsl.loads(text))["P"]
    assert list(found.weights.values()) == pytest.approx([math.log(3)] * 2, abs=1e-4)
    assert list(found.standard_errors.values()) == pytest.approx([(200 * 0.75 * 0.25) ** -0.5] * 2, abs=1e-4)
    assert found.held_level == (("A", "B"),)


@pytest.mark.parametrize("seed", range(25))
def test_check_and_the_dagger_keep_to_fixed_rankings(seed):
    model = stressdsl.loads(listed_text(seed, words=2, parses=1) + "always C0 >> C1 >> C2").model
    rows = [[1, -1, 0, 0], [0, 1, -1, 0]]
    for word, (forms, violations) in candidates(model).items():
        wins = forms == next(iter(model.patterns[0].forms[word]))
        rows += list(violations[~wins] - violations[wins])
    verdict = stressdsl.representability(model)["P"]
    assert verdict.representable == separable(np.array(rows, float))
    if verdict.representable:
        for weights in (list(verdict.weights.values()), verdict.separation.weights):
            assert weights[0] >= weights[1] - 1e-6 >= weights[2] - 2e-6
    if seed < 6:
        run = stressdsl.simulate(model, seed=1, trials=2, data=1).run
        assert run.representable["P"] == verdict.representable
