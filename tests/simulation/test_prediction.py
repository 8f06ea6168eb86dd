from dataclasses import replace

import numpy as np
import pytest

import stressdsl
from stressdsl.estimates import Estimate
from stressdsl.model import Observation
from stressdsl.simulation.prediction.adaptive import allocate, survey_of, variances
from stressdsl.simulation.prediction.courses import MatrixCourse
from stressdsl.simulation.prediction.iterated import (
    GENERATIONS_SHOWN,
    after,
    long_course,
    stationary,
    trajectories,
)
from stressdsl.simulation.prediction.shares import chance_of, fit_p, prediction_of, starting_shares
from stressdsl.simulation.prediction.surveys import Survey
from stressdsl.simulation.prediction.transitions import TransitionCounts

# Staubs (2014), Table 1.2.
TABLE = np.array([[0.9, 0.05, 0.05], [1 / 3, 1 / 3, 1 / 3], [0.1, 0.45, 0.45]])
SQUARED = [[0.832, 0.084, 0.084], [0.444, 0.278, 0.278], [0.285, 0.358, 0.358]]
LIMIT = [0.684, 0.158, 0.158]


def model_of(names, counts, groups=None):
    """Patterns named by single letters. A key of `counts` lists the patterns that it pools."""
    model = stressdsl.loads("constraint C = *[stressed]\npattern P { primary 1 from left }").runs[0]
    observed = tuple(Observation(group, tuple(group), count) for group, count in counts.items())
    patterns = tuple(replace(model.patterns[0], name=name) for name in names)
    return replace(model, patterns=patterns, groups=groups or {}, plan=replace(model.plan, observed=observed))


def course(counts):
    return MatrixCourse(
        np.full(len(counts), 1 / len(counts)), TransitionCounts.counted(np.array(counts, float))
    )


def predicted(transitions, counts, groups=None):
    model = model_of("abcde"[: len(transitions)], counts, groups)
    return prediction_of(course(transitions), model, np.sum(transitions), np.random.default_rng(1))


def test_table_1_2():
    for start, squared in zip(np.eye(3), SQUARED, strict=True):
        assert after(start, TABLE[None], [2, 1000])[0] == pytest.approx(np.array([squared, LIMIT]), abs=0.001)
        assert stationary(start, TABLE[None])[0] == pytest.approx(LIMIT, abs=0.001)


def test_stationary_shares_of_patterns_that_never_mix_or_that_cycle():
    matrix = np.array([[1, 0, 0, 0], [0.5, 0, 0.5, 0], [0, 0, 0, 1], [0, 0, 1, 0]])
    assert stationary(np.full(4, 0.25), matrix[None])[0] == pytest.approx([0.375, 0, 0.3125, 0.3125])


def test_observed_starting_shares_split_a_group():
    observed = [Observation("ab", ("a", "b"), 6), Observation("c", ("c",), 2)]
    assert starting_shares(list("abcd"), observed) == pytest.approx([0.375, 0.375, 0.25, 0])


@pytest.mark.parametrize("seed", range(6))
def test_the_fitted_generation_is_that_of_a_plain_search(seed):
    random = np.random.default_rng(seed)
    matrix = np.eye(5) + random.random((5, 5)) ** 4 * 10.0 ** -(seed % 4)
    matrix /= matrix.sum(axis=1, keepdims=True)
    counts = {"a": 30, "bc": 50, "d": 5}
    shares, errors = np.full(5, 0.2), []
    for _ in range(10_000):
        shares = shares @ matrix
        grouped = np.array([shares[0], shares[1] + shares[2], shares[3]])
        errors.append((((grouped / grouped.sum() * 85) - [30, 50, 5]) ** 2).sum())
    fit = predicted(matrix * 1e12, counts)
    assert fit.sse == pytest.approx(min(errors), abs=1e-6)
    assert fit.generations.value == np.argmax(errors <= min(errors) + 1e-12 * 85**2) + 1
    assert fit.baseline_sse == pytest.approx(8.75**2 + 7.5**2 + 16.25**2)
    assert fit.status == "determined"
    assert fit.generations.high - fit.generations.low <= 0.01 * fit.generations.value


def test_a_gap_s_probability_is_binomial_and_a_fit_at_its_bound_says_so():
    counts = np.array([[1, 0], [1e-4, 1 - 1e-4]]) * 1e12
    fit = predicted(counts, {"a": 10, "b": 0})
    left = 0.5 * (1 - 1e-4) ** 10_000
    assert (fit.generations.value, fit.at_bound) == (10_000, True)
    assert fit.gaps["b"].value == pytest.approx((1 - left) ** 10)


def test_a_fit_that_rests_on_one_learner_is_undetermined():
    fit = predicted([[1000, 0], [1, 999]], {"a": 80, "b": 20})
    assert fit.sse < 0.01
    assert fit.status == "undetermined"
    assert fit.counts["a"].low < 55


def test_a_group_s_interval_allows_for_its_members_trading_languages():
    groups = {"all": "abc", "first": "a"}
    fit = predicted([[995, 5, 0], [5, 995, 0], [0, 0, 1000]], {"a": 50, "b": 10, "c": 30}, groups)
    assert fit.counts["a"].high - fit.counts["a"].low > 5
    assert fit.group_counts["first"] == fit.counts["a"]
    assert (fit.group_counts["all"].low, fit.group_counts["all"].high) == pytest.approx((90, 90))


def test_more_learners_go_to_the_rows_that_move_the_prediction():
    counts = np.array([[900.0, 100, 0], [200, 800, 0], [500, 500, 0]])
    survey, rows = survey_of(model_of("abc", {"a": 90, "b": 10})), [(row, range(3)) for row in range(3)]
    extra = allocate(
        counts.sum(axis=1), variances(course(counts), survey, rows, np.random.default_rng(1)), 10_000
    )
    assert extra.sum() == 10_000
    assert extra[2] < 1000 < min(extra[:2])


def test_the_log_likelihood_is_the_multinomial_s():
    from scipy.stats import multinomial

    fit = predicted([[9e9, 1e9, 0], [1e9, 8e9, 1e9], [2e9, 0, 8e9]], {"a": 50, "b": 30, "c": 20})
    shares = [count.value / 100 for count in fit.counts.values()]
    assert fit.log_likelihood == pytest.approx(multinomial.logpmf([50, 30, 20], 100, shares))


@pytest.mark.parametrize("count", [0, 1, 3])
def test_the_chance_of_a_count_is_binomial(count):
    from scipy.stats import binom

    chance = chance_of(count, Estimate(1.6, 0.5, 2.5), 160)
    assert chance.value == pytest.approx(binom.pmf(count, 160, 0.01))
    chances = binom.pmf(count, 160, np.linspace(0.5, 2.5, 201) / 160)
    assert (chance.low, chance.high) == pytest.approx((chances.min(), chances.max()))


DRIFT = np.array(
    [[0.98, 0.01, 0.005, 0.005], [0.05, 0.92, 0.02, 0.01], [0.01, 0.02, 0.96, 0.01], [0.03, 0.03, 0.04, 0.9]]
)


def p_values(shares, learners, surveys, random):
    """Of surveys drawn from these shares, each against its own sample of the drifting model's learners."""
    found = []
    for _ in range(surveys):
        counts = dict(zip("abcd", random.multinomial(200, shares).tolist(), strict=True))
        survey = Survey("abcd", [Observation(name, (name,), count) for name, count in counts.items()])
        found.append(fit_p(course(random.multinomial(learners, DRIFT)), survey, 4 * learners, random))
    return np.array(found)


@pytest.mark.parametrize("learners", [1_000, 1_000_000])
def test_the_test_of_fit_rejects_a_true_model_as_often_as_it_says(learners):
    shares = np.full(4, 0.25) @ np.linalg.matrix_power(DRIFT, 10)
    found = p_values(shares, learners, 300, np.random.default_rng(1))
    assert 0.02 <= (found < 0.05).mean() <= 0.085
    assert 0.42 <= (found < 0.5).mean() <= 0.58


def test_the_test_of_fit_rejects_a_false_model():
    assert (p_values([0.2, 0.4, 0.2, 0.2], 10_000, 20, np.random.default_rng(1)) < 0.05).mean() >= 0.9


def test_a_large_matrix_s_rows_are_dirichlet_draws():
    from scipy import stats

    counts = np.eye(70) * 3
    counts[0, 1] = 0.5
    rows = np.concatenate(
        [
            stack[:, 0]
            for stack in TransitionCounts.counted(counts).draw_matrices(1500, np.random.default_rng(1))
        ]
    )
    for cells, shape in ((slice(0, 1), 3 + 1 / 70), (slice(1, 2), 0.5 + 1 / 70), (slice(2, 37), 0.5)):
        assert stats.kstest(rows[:, cells].sum(axis=1), stats.beta(shape, 4.5 - shape).cdf).pvalue > 0.001


def test_shares_that_settle_early_are_those_of_the_matrix_s_powers():
    random = np.random.default_rng(1)
    counts, names = (
        TransitionCounts.counted(random.integers(5, size=(80, 80)) * 1.0),
        list(map(str, range(80))),
    )
    found = trajectories(counts, np.eye(80)[0], names, {"few": names[:3]}, random)
    powers = np.array([np.linalg.matrix_power(counts.matrix, n)[0] for n in found.generations])
    assert [share.value for share in found.group_shares["few"]] == pytest.approx(powers[:, :3].sum(axis=1))
    assert [share.value for share in found.stationary.values()] == pytest.approx(powers[-1])


def ring(size, stay):
    """Learners keep their pattern, or move to the next."""
    return stay * np.eye(size) + (1 - stay) * np.roll(np.eye(size), 1, axis=1)


@pytest.mark.parametrize(
    ("matrix", "limit"),
    [
        (0.99 * ring(48, 0.9) + 0.01 / 48, np.full(48, 1 / 48)),  # settles after some squarings
        (ring(48, 0.999), np.full(48, 1 / 48)),  # does not settle in time
        (np.kron(np.eye(12), ring(4, 0)), np.repeat(np.eye(12)[0], 4) / 4),  # its fourth power stands still
    ],
)
def test_a_long_course_is_that_of_the_matrix_s_powers_however_it_settles(matrix, limit):
    found = long_course(np.eye(48)[0], matrix[None])[0]
    powers = [np.linalg.matrix_power(matrix, n)[0] for n in GENERATIONS_SHOWN]
    assert found == pytest.approx(np.array([*powers, limit]), abs=1e-11)
