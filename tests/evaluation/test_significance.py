from itertools import product

import numpy as np
import pytest

from anaphor.evaluation.significance import Bootstrap, Randomisation


def accuracy(counts):
    return 100 * counts[..., 0] / counts[..., 1]


def approximate_randomisation(*given):
    return Randomisation(*given).p_value


def coin_flips(random, rate, sentences=500):
    return np.stack([random.random(sentences) < rate, np.ones(sentences, int)], axis=1)


def test_randomisation_finds_no_difference_from_itself_and_reaches_below_half_a_percent():
    random = np.random.default_rng(0)
    good, bad = coin_flips(random, 0.8), coin_flips(random, 0.4)
    assert approximate_randomisation(good, good, accuracy) == 1
    assert approximate_randomisation(good, bad, accuracy) < 0.0005
    assert approximate_randomisation(bad, good, accuracy) < 0.0005


@pytest.mark.parametrize("seed", range(3))
def test_randomisation_agrees_with_trying_every_swap(seed):
    system, baseline = np.random.default_rng(seed).integers(1, 9, size=(2, 9, 2))

    def gap(swaps):
        swapped = np.array(swaps)[:, None]
        ours, theirs = np.where(swapped, baseline, system), np.where(swapped, system, baseline)
        return abs(accuracy(ours.sum(0)) - accuracy(theirs.sum(0)))

    gaps = np.array([gap(swaps) for swaps in product([False, True], repeat=9)])
    exact = (gaps >= gaps[0] - 1e-9).mean()
    assert approximate_randomisation(system, baseline, accuracy) == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize("test", [Bootstrap, Randomisation])
def test_the_interval_of_a_difference_in_means_is_the_normal_one(test):
    random = np.random.default_rng(0)
    good, bad = coin_flips(random, 0.8), coin_flips(random, 0.4)
    gaps = 100 * (good[:, 0] - bad[:, 0])
    margin = 1.96 * gaps.std() / np.sqrt(len(gaps))
    expected = (gaps.mean() - margin, gaps.mean() + margin)
    assert test(good, bad, accuracy).interval(0.05) == pytest.approx(expected, abs=0.6)
    assert test(good, good, accuracy).interval(0.05) == (0, 0)


@pytest.mark.parametrize("test", [Bootstrap, Randomisation])
def test_an_interval_holds_zero_unless_the_difference_is_significant(test):
    random, significant = np.random.default_rng(0), []
    for _ in range(40):
        sizes = random.integers(1, 30, 15)
        pair = (np.column_stack([random.binomial(sizes, rate), sizes]) for rate in (0.6, 0.5))
        found = test(*pair, accuracy)
        low, high = found.interval(0.05)
        significant.append(found.p_value < 0.05)
        assert significant[-1] == (low > 0 or high < 0)
    assert 10 < sum(significant) < 30


def test_a_p_value_beyond_the_trials_is_estimated_without_overstating_it():
    """Each of 20 documents favours one system, which chance does in 2 of 2^20 swaps."""
    found = Randomisation(np.ones((20, 2)), np.tile([0, 1], (20, 1)), accuracy)
    assert 2 / 2**20 < found.fine_p_value < found.p_value / 5
