import numpy as np
import pytest
from scipy import stats

from stressdsl.analysis.statistics import edge_shares, edge_statistics, length_distributions
from stressdsl.errors import StressError

WORDS = ["L" * n for n in range(2, 9)]


def fixed(index):
    """Stress at a Python index, or as near as the word allows."""

    def form(n):
        place = min(index, n - 1) if index >= 0 else max(0, n + index)
        return "0" * place + "1" + "0" * (n - place - 1)

    return {word: {form(len(word)): 1.0} for word in WORDS}


PATTERNS = {"initial": fixed(0), "second": fixed(1), "penult": fixed(-2), "final": fixed(-1)}
COUNTS = {"initial": 69, "second": 12, "penult": 60, "final": 74}


def test_penultimate_stress_is_initial_only_in_disyllables():
    uniform, exponential = length_distributions({word: len(word) for word in WORDS}).values()
    assert edge_shares(fixed(-2), uniform)["#1"] == pytest.approx(1 / 7)
    assert edge_shares(fixed(-2), exponential)["#1"] == pytest.approx(64 / 127)
    assert edge_shares(fixed(-2), uniform)["10#"] == pytest.approx(1)


def test_words_of_one_length_share_its_weight():
    uniform = length_distributions({"LL": 2, "LH": 2, "LLL": 3})["uniform"]
    assert uniform == {"LL": 0.5, "LH": 0.5, "LLL": 1}


def test_secondary_stress_variation_and_monosyllables():
    shares = edge_shares({"L": {"1": 1}, "LLL": {"210": 3, "010": 1}}, {"L": 1, "LLL": 1})
    assert (shares["#1"], shares["1#"], shares["#11"], shares["10#"]) == (0.875, 0.5, 0.75, 1)


def test_the_interval_of_a_yes_or_no_feature_is_the_binomial_one():
    result = edge_statistics(PATTERNS, {"initial": 120, "final": 80}, seed=1, resamples=40_000)
    found = result.distributions["uniform"].against_chance["#1"]
    expected = stats.binom.ppf([0.025, 0.975], 200, 0.6) / 200 - 0.5
    assert found.difference.value == pytest.approx(0.1)
    assert [found.difference.low, found.difference.high] == pytest.approx(expected, abs=0.0051)
    assert found.p == pytest.approx(2 * stats.binom.cdf(100, 200, 0.6), abs=0.002)


def test_bonferroni_correction_decides_significance():
    counts = {"initial": 120, "final": 80}
    corrected = edge_statistics(PATTERNS, counts, seed=1)
    assert corrected.tests == 36
    assert "#1" not in corrected.tendencies
    assert edge_statistics(PATTERNS, counts, seed=1, tests=1).tendencies["#1"] == "favoured"
    assert corrected.tendencies["#11"] == "disfavoured"


def test_a_tendency_must_go_one_way_under_every_distribution():
    weights = {"short": {"LL": 1}, "long": {"LLLL": 1}}
    result = edge_statistics(PATTERNS, {"penult": 50}, weights, seed=1)
    assert [each.against_chance["#1"].direction for each in result.distributions.values()] == [1, -1]
    assert "#1" not in result.tendencies
    assert result.tendencies["0#"] == "favoured"
    assert result.distributions["short"].regression_over_languages is None


def test_a_mirror_symmetric_typology_has_no_asymmetry_between_mirror_images():
    counts = {"initial": 500, "final": 500, "second": 200, "penult": 200}
    result = edge_statistics(PATTERNS, counts, seed=1)
    assert {
        each.difference.value for each in result.distributions["uniform"].left_against_right.values()
    } == {0}
    assert result.asymmetries == {}
    same = edge_statistics(PATTERNS, {"initial": 50}, seed=1, pairing="same")
    assert (same.pairs["#10"], same.asymmetries["#10"], same.asymmetries["#0"]) == ("10#", "left", "right")


def test_regressions_agree_with_least_squares_on_the_listed_cases():
    found = edge_statistics(PATTERNS, COUNTS, seed=1).distributions["uniform"]
    forms = [
        [next(iter(PATTERNS[name][word])) for word in WORDS] for name in COUNTS for _ in range(COUNTS[name])
    ]
    x = np.array([[form[-1] == "0" for form in language] for language in forms], dtype=float)
    y = np.array([[form[0] == "1" for form in language] for language in forms], dtype=float)
    for ours, theirs in [
        (found.regression_over_languages, stats.linregress(x.mean(axis=1), y.mean(axis=1))),
        (found.regression_over_words, stats.linregress(x.ravel(), y.ravel())),
    ]:
        expected = (theirs.slope, theirs.intercept, theirs.rvalue**2)
        assert (ours.slope.value, ours.intercept, ours.r_squared) == pytest.approx(expected)
        assert ours.slope.low < theirs.slope < ours.slope.high


def test_a_drawn_seed_is_reported_and_repeats_the_result():
    first = edge_statistics(PATTERNS, COUNTS, resamples=2000)
    assert edge_statistics(PATTERNS, COUNTS, resamples=2000, seed=first.seed) == first


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ({"inital": 3}, {}, "Did you mean `initial`"),
        ({"initial": -1}, {}, "0 or more"),
        ({"initial": 0.6, "final": 0.4}, {}, "not proportions"),
        (COUNTS, {"resamples": 1000}, "more than 1,440 resamples"),
        (COUNTS, {"distributions": {"own": {"LH": 1}}}, "gives the word LH no form"),
    ],
)
def test_bad_input_is_named(counts, options, message):
    with pytest.raises(StressError, match=message):
        edge_statistics(PATTERNS, counts, **options)
