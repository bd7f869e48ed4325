import numpy as np
import pytest

from anaphor.evaluation.neural import mean_from_counts
from anaphor.evaluation.significance import (
    against_best,
    approximate_randomisation,
    by_document,
    paired_bootstrap,
    tied_with_best,
)


def test_holms_correction_counts_all_ten_pairs_of_five_systems():
    assert against_best([0.011, 0.001, 0.01, 0.5]) == pytest.approx([0.09, 0.01, 0.09, 1])
    assert against_best([]) == []


def test_a_tie_with_the_best_counts_the_other_comparisons():
    best = np.ones((12, 2))
    close = np.column_stack([np.arange(12) >= 6, np.ones(12)])  # alone, p = 2 / 2^6
    assert tied_with_best([best, close], mean_from_counts, 0.05) == [True, False]
    assert tied_with_best([best, close, close], mean_from_counts, 0.05) == [True, True, True]


def test_among_many_equal_systems_one_is_seldom_called_worse_than_the_best():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        systems = [np.column_stack([random.normal(size=20), np.ones(20)]) for _ in range(12)]
        ranked = sorted(systems, key=lambda each: -each[:, 0].sum())
        alarms += not all(tied_with_best(ranked, mean_from_counts, 0.05))
    assert alarms <= 8  # correcting for only the 11 tests gives about 15


@pytest.mark.parametrize("studies", [150, pytest.param(1000, marks=pytest.mark.slow)])
def test_equal_systems_whose_errors_cluster_differ_as_often_as_the_level_says(studies):
    """Each system has its own chance of an error in each of 40 documents, of 2 to 30 sentences."""
    random, alarms = np.random.default_rng(0), []
    for _ in range(studies):
        sizes = random.integers(2, 31, 40)
        documents = [*map(range, sizes.cumsum() - sizes, sizes.cumsum())]
        chances = random.beta(3, 3, (2, len(sizes))).repeat(sizes, 1)
        pair = [np.column_stack([random.random(len(e)) < e, np.ones(len(e))]) for e in chances]
        sums = [by_document(each, documents) for each in pair]
        p_values = [approximate_randomisation(*sums, mean_from_counts)]
        alarms.append(np.less([*p_values, paired_bootstrap(*pair, mean_from_counts)], 0.05))
    of_documents, of_sentences = np.mean(alarms, 0)
    print(f"false positives: documents {of_documents:.1%}, sentences {of_sentences:.1%}")
    assert of_documents == pytest.approx(0.05, abs=0.6 / studies**0.5)
    assert of_sentences > 0.15
