import numpy as np
import pytest
from numba import njit

from stressdsl.engine.kernels.across_lanes import bits_of, least_of, lowest_bit, running_sums, sum_of
from stressdsl.engine.kernels.compiling import entry
from stressdsl.engine.kernels.exponential import LARGEST, at_least_exp, exp_of_minus
from stressdsl.engine.kernels.lanes import LANES, in_lanes


@entry
def exponentials(numbers, falling, bounds):
    for row in range(numbers.shape[0]):
        in_lanes(falling, 0)[row] = exp_of_minus(in_lanes(numbers, 0)[row])
        for lane in range(LANES):
            bounds[row, lane] = at_least_exp(numbers[row, lane])


@njit
def across(numbers, sums):
    lanes = in_lanes(numbers, 0)[0]
    in_lanes(sums, 0)[0] = running_sums(lanes)
    return sum_of(lanes), least_of(lanes), bits_of(lanes > 4.0), lowest_bit(bits_of(lanes > 4.0))


def test_the_exponential_has_13_digits_and_its_bound_is_close_above_it():
    numbers = np.append(0, np.geomspace(1e-9, LARGEST - 1, 7999)).reshape(-1, LANES)
    falling, bounds = np.zeros((2, *numbers.shape))
    exponentials(numbers, falling, bounds)
    assert falling == pytest.approx(np.exp(-numbers), rel=1e-13, abs=0)
    assert np.all(bounds >= np.exp(numbers) * (1 - 1e-12)) and np.all(bounds < 1.07 * np.exp(numbers))


def test_a_huge_cost_weighs_nothing():
    numbers = np.array([[LARGEST, 710, 746, 1500, 1e6, 1e15, 1e300, np.inf]])
    falling, bounds = np.ones((2, 1, LANES))
    exponentials(numbers, falling, bounds)
    assert not falling.any() and np.all(bounds > 1e300)


def test_lanes_are_combined_as_numpy_combines_them():
    numbers, sums = np.array([3.0, 1, 4, 1, 5, 9, -2, 6]), np.zeros(LANES)
    assert across(numbers, sums) == (27, -2, 0b10110000, 4)
    assert sums.tolist() == np.cumsum(numbers).tolist()
