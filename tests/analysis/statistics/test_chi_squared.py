import pytest
from scipy import stats

from stressdsl.analysis.statistics import contingency_table, goodness_of_fit, independence_test
from stressdsl.errors import StressError

# Staubs (2014), Table 1.3, from Heinz (2007).
HEINZ = {
    f"Fixed({edge},{k})": count
    for edge, counts in {"left": (69, 12, 0), "right": (74, 60, 8)}.items()
    for k, count in enumerate(counts, 1)
}


def test_tables_1_3_and_1_4():
    result = independence_test(contingency_table(HEINZ), seed=1)
    assert (round(result.statistic, 2), result.df, result.small_cells) == (25.39, 2, 1)
    assert [[round(cell) for cell in row.values()] for row in result.expected.values()] == [
        [52, 26, 3],
        [91, 46, 5],
    ]
    assert result.p == pytest.approx(stats.chi2_contingency([[69, 12, 0], [74, 60, 8]]).pvalue)


def test_simulated_p_is_the_exact_one_for_a_small_table():
    result = independence_test({"a": {"x": 3, "y": 1}, "b": {"x": 1, "y": 3}}, seed=1, resamples=40_000)
    assert result.statistic == 2
    assert result.simulated_p == pytest.approx(34 / 70, abs=0.01)


def test_empty_columns_are_left_out_and_fractions_are_not_simulated():
    result = independence_test({"a": {"x": 3.5, "y": 1, "z": 0}, "b": {"x": 1, "y": 3, "z": 0}})
    assert (result.df, result.left_out, result.simulated_p) == (1, ("z",), None)


def test_further_parameters_are_summed():
    counts = {
        "F(t,l,no)": 33,
        "F(t,l,yes)": 22,
        "F(t,r,no)": 34,
        "F(i,l,no)": 13,
        "F(i,r,yes)": 3,
        "Other": 9,
    }
    assert contingency_table(counts, rows=3, columns=1) == {
        "no": {"t": 67, "i": 13},
        "yes": {"t": 22, "i": 3},
    }


def test_goodness_of_fit():
    result = goodness_of_fit({"a": 8, "b": 2}, seed=1, resamples=40_000)
    assert (result.statistic, result.df) == (pytest.approx(3.6), 1)
    assert result.simulated_p == pytest.approx(stats.binomtest(8, 10).pvalue, abs=0.01)
    assert goodness_of_fit({"a": 8, "b": 2}, {"a": 4, "b": 1}).statistic == pytest.approx(0)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"A": 1, "B": 2}, "family with two parameters"),
        ({**HEINZ, "Window(left,2)": 3}, "Choose one of: Fixed, Window"),
        ({"W(_,2)": 1, "W(_,3)": 2}, "covers several cells"),
        ({"W(l,2)": 1, "W(l,3)": 2, "W(r,2)": 4}, r"cell \(r, 3\) has no count"),
        ({"W(l,2)": 1, "W(l,3)": 2}, "two rows and two columns"),
    ],
)
def test_bad_tables_are_named(counts, message):
    with pytest.raises(StressError, match=message):
        independence_test(contingency_table(counts))
