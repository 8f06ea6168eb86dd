"""Tableau files whose constraints both penalise and reward, against brute force over the same numbers."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import log_softmax, softmax

import stressdsl
from stressdsl.formats.tableau_files import read_tableaux, write_tableaux

CONSTRAINTS, INPUTS, FORMS = ["A", "B", "C"], ["u", "v", "w"], ["x", "y", "z"]
SEEDS = range(8)


def violations_for(seed):
    """By input, candidate and constraint. No two candidates tie, and every constraint has both signs."""
    random = np.random.default_rng(seed)
    while True:
        found = random.integers(-3, 3, (3, 3, 3))
        is_mixed = (found.min(axis=(0, 1)) < 0).all() and (found.max(axis=(0, 1)) > 0).all()
        if is_mixed and all(len(np.unique(tableau, axis=0)) == 3 for tableau in found):
            return found


def winners_only(winners):
    return np.eye(3, dtype=int)[list(winners)]


@pytest.fixture
def file(tmp_path):
    def file(violations, counts):
        lines = ["input,output,freq," + ",".join(CONSTRAINTS)]
        for i, j in product(range(3), repeat=2):
            lines.append(",".join(map(str, [INPUTS[i], FORMS[j], counts[i][j], *violations[i][j]])))
        (tmp_path / "data.csv").write_text("\n".join(lines))
        return tmp_path / "data.csv"

    return file


def ot_winners(violations, order):
    return tuple(min(range(3), key=lambda j: tuple(tableau[j, list(order)])) for tableau in violations)


def wins_in_hg(violations, winners):
    rows = [t[won] - t[j] for t, won in zip(violations, winners, strict=True) for j in range(3) if j != won]
    return linprog(np.zeros(3), A_ub=rows, b_ub=[-1] * len(rows)).status == 0


def languages_of(typology):
    return {tuple(FORMS.index(one.forms[word][0]) for word in INPUTS) for one in typology.languages}


@pytest.mark.parametrize("seed", SEEDS)
def test_typology_check_and_rank(file, seed):
    violations = violations_for(seed)
    in_ot = {ot_winners(violations, order) for order in permutations(range(3))}
    in_hg = {winners for winners in product(range(3), repeat=3) if wins_in_hg(violations, winners)}
    for winners in product(range(3), repeat=3):
        study = stressdsl.load(file(violations, winners_only(winners)))
        assert stressdsl.representability(study)["data"].representable == (winners in in_hg)
        ranking = stressdsl.rank(study)["data"]
        assert ranking.rankable == (winners in in_ot)
        if ranking.rankable:
            order = [CONSTRAINTS.index(name) for stratum in ranking.strata for name in stratum]
            assert ot_winners(violations, order) == winners
    assert languages_of(stressdsl.typology(study, "ot")) == in_ot
    assert languages_of(stressdsl.typology(study, "hg")) == in_hg


@pytest.mark.parametrize("seed", SEEDS)
def test_fit(file, seed):
    violations, counts = violations_for(seed), np.random.default_rng(seed).integers(1, 30, (3, 3))

    def loss(weights):
        return -(counts * log_softmax(-violations @ weights, axis=1)).sum()

    best = minimize(loss, np.ones(3), bounds=[(0, None)] * 3, tol=1e-13)
    found = stressdsl.fit(file(violations, counts))["data"]
    assert found.log_likelihood == pytest.approx(-best.fun, abs=1e-5)
    assert list(found.weights.values()) == pytest.approx(best.x, abs=1e-3)


def test_a_batch_learner_takes_the_exact_steps(file):
    violations, counts = violations_for(1), winners_only([0, 2, 1])
    weights = np.ones(3)
    for _ in range(20):
        surplus = softmax(-violations @ weights, axis=1) - counts
        weights = np.maximum(weights + 0.1 * np.einsum("ij,ijk->k", surplus, violations) / 3, 0)
    study = stressdsl.load(file(violations, counts), {"update": "batch", "start": 1, "data": 20})
    learned = stressdsl.simulate(study, seed=1, trials=2).run.weights["data"]
    assert [learned[name].value for name in CONSTRAINTS] == pytest.approx(weights)


@pytest.mark.parametrize("grammar", ["maxent", "noisy_hg", "stochastic_ot"])
def test_a_sampling_learner_s_first_step_has_the_exact_mean(file, grammar):
    violations, counts = violations_for(1), winners_only([0, 2, 1])
    # With equal weights, every ranking is as likely as any other; noisy weights are sampled plainly.
    if grammar == "maxent":
        chances = softmax(-violations @ np.ones(3), axis=1)
    elif grammar == "noisy_hg":
        noisy = np.maximum(np.random.default_rng(0).normal(1, 0.2, (3, 100_000)), 0)
        chances = np.eye(3)[(violations @ noisy).argmin(axis=1)].mean(axis=1)
    else:
        chances = np.mean([winners_only(ot_winners(violations, o)) for o in permutations(range(3))], axis=0)
    expected = 1 + 0.1 * np.einsum("ij,ijk->k", chances - counts, violations) / 3
    settings = {"grammar": grammar, "update": "sga", "start": 1, "data": 1}
    settings |= {} if grammar == "maxent" else {"noise": 0.2}
    learned = stressdsl.simulate(stressdsl.load(file(violations, counts), settings), seed=1, trials=20_000)
    weights = learned.run.weights["data"]
    assert [weights[name].value for name in CONSTRAINTS] == pytest.approx(expected, abs=0.006)


def test_on_paper_a_loss_to_a_reward_is_marked_after_the_count(file):
    path = file([[[-2, 0, 0], [0, 1, 0], [1, 0, 1]]] * 3, winners_only([0, 0, 0]))
    text = stressdsl.typeset(stressdsl.tableau(path, "u", "A >> B >> C"), "latex")
    assert "y & 0! &" in text and "z & 1! &" in text


@pytest.mark.parametrize("format", ["otsoft", "othelp", "maxent", "hgr", "prickett", "praat"])
def test_every_format_carries_both_signs(file, tmp_path, format):
    violations = violations_for(0)
    tableaux = stressdsl.list_tableaux(file(violations, winners_only([0, 1, 2])))
    (tmp_path / "written").write_text(write_tableaux(tableaux, format), encoding="utf-8", newline="")
    read = read_tableaux(tmp_path / "written").tableaux
    assert [[list(one.violations) for one in tableau.candidates] for tableau in read] == violations.tolist()


@pytest.mark.parametrize(
    ("written", "negate", "meant"),
    [([-1, 0, -2], None, [1, 0, 2]), ([-1, 0, -2], "no", [-1, 0, -2]), ([-1, 0, 2], "yes", [1, 0, -2])],
)
def test_a_table_with_no_positive_violation_is_negated_unless_told(file, written, negate, meant):
    path = file([[written] * 3] * 3, winners_only([0, 0, 0]))
    study = stressdsl.load(path, {"table.negate": negate} if negate else None)
    assert list(stressdsl.list_tableaux(study).tableaux[0].candidates[0].violations) == meant
