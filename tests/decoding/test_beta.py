import numpy as np
import pytest

from anaphor.decoding.beta import BETA_GRID, choose_beta, counts_along_grid
from anaphor.evaluation.bleu import bleu_from_counts


def random_lists(seed, decimals, sentences=25, n=6):
    random = np.random.default_rng(seed)
    translation = -np.sort(random.random((sentences, n)).round(decimals))
    coreference = -random.exponential(1, (sentences, n)).round(decimals)
    translation[0, 1:] = translation[1, 3:] = -np.inf  # short lists
    coreference[2] = -1  # parallel lines
    length = random.integers(4, 20, (sentences, n, 1))
    total = length - np.arange(4)
    counts = np.concatenate(
        [length, np.full_like(length, 12), random.integers(total + 1), total], -1
    )
    return translation, coreference, counts


@pytest.mark.parametrize("decimals", [1, 8])  # with one, lines cross exactly on grid points
@pytest.mark.parametrize("seed", range(3))
def test_the_sweep_equals_brute_force_at_all_40001_points(seed, decimals):
    translation, coreference, counts = random_lists(seed, decimals)
    winners = (translation + BETA_GRID[:, None, None] * coreference).argmax(2)
    brute = counts[np.arange(len(counts)), winners].sum(1)
    scores = bleu_from_counts(brute)
    best = min(BETA_GRID[scores == scores.max()], key=abs)

    assert len(BETA_GRID) == 40_001 and len(np.unique(scores)) > 10
    assert (counts_along_grid(translation, coreference, counts, BETA_GRID) == brute).all()
    assert choose_beta(translation, coreference, counts, bleu_from_counts) == (best, scores.max())


def test_beta_is_zero_when_it_makes_no_difference():
    translation, coreference, counts = random_lists(0, 8)
    same = np.repeat(counts[:, :1], counts.shape[1], axis=1)
    assert choose_beta(translation, coreference, same, bleu_from_counts)[0] == 0
