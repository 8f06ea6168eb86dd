import math

import pytest

from stressdsl.analysis.statistics import fit_word_lengths, length_counts
from stressdsl.errors import StressError


@pytest.mark.parametrize("k", [-1, 0, math.log(2), 4])
def test_an_exact_curve_is_recovered(k):
    fit = fit_word_lengths({n: math.exp(-k * n) for n in range(1, 9)})
    assert (fit.k, fit.misfit) == pytest.approx((k, 0), abs=1e-8)


def test_two_lengths_have_a_closed_form_and_the_rest_is_left_out():
    fit = fit_word_lengths(length_counts([(1, 4), (2, 2), (2, 1), (3, 1)]), 2, 3)
    assert (fit.base, fit.left_out) == pytest.approx((3, 0.5))


def test_a_peak_shows_as_misfit():
    fit = fit_word_lengths({2: 10}, 1, 3)
    assert (fit.k, fit.misfit) == pytest.approx((0, 2 / 3), abs=1e-8)


@pytest.mark.parametrize(
    ("counts", "lengths", "message"),
    [
        ({1: 5}, (1, 8), "has the same length, 1,"),
        ({9: 5}, (1, 8), "no word has 1 to 8"),
        ({1: 5}, (3, 3), "two or more"),
    ],
)
def test_what_cannot_be_fitted_is_named(counts, lengths, message):
    with pytest.raises(StressError, match=message):
        fit_word_lengths(counts, *lengths)
