"""The test over sentences and seeds, against its two limits and on simulated studies."""

import numpy as np
import pytest
from scipy import stats

from anaphor.evaluation import significance
from anaphor.evaluation.significance import SeededDifference

SEEDS, SENTENCES, RESAMPLES = 3, 200, 100


def mean(counts):
    return counts[..., 0] / counts[..., 1]


def counted(scores):
    """Turn scores [seed, sentence] into counts for each seed."""
    return list(np.stack([scores, np.ones_like(scores)], axis=-1))


def difference(ours, theirs):
    return SeededDifference.of(counted(ours), counted(theirs), mean)


def study(random, of_runs, of_sentences, gain=0.0):
    """Return two systems' percentages [seed, sentence], of sentences that are right or wrong.

    In logits: a sentence has its difficulty and a seed its warm start, for both systems alike.
    Each run has its own luck, and each system its own strength on each sentence.
    """
    shared = random.normal(0, 1, SENTENCES) + random.normal(0, 0.5, (SEEDS, 1))
    own = random.normal(0, of_runs, (2, SEEDS, 1))
    own = own + random.normal(0, of_sentences, (2, 1, SENTENCES))
    own[0] += gain
    return 100.0 * (random.logistic(size=own.shape) < shared + own)


def bootstrap_rejects(random, gaps, resample_seeds):
    """With `resample_seeds`, this is the paired Multi-Bootstrap."""
    seeds = random.multinomial(SEEDS, [1 / SEEDS] * SEEDS, RESAMPLES) if resample_seeds else 1
    sentences = random.integers(SENTENCES, size=(RESAMPLES, SENTENCES))
    resampled = (gaps[:, sentences].mean(2).T * seeds).mean(1)
    return abs(gaps.mean()) > 1.96 * resampled.std()


@pytest.fixture
def fewer_resamples(monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", RESAMPLES)


@pytest.mark.parametrize(
    ("of_runs", "of_sentences", "least", "others_fail"),
    [
        (0.8, 0, 0.03, True),
        pytest.param(0.2, 0, 0.01, False, marks=pytest.mark.slow),
        pytest.param(0, 4, 0.01, False, marks=pytest.mark.slow),
    ],
)
def test_equally_good_systems_differ_about_as_often_as_the_level_says(
    of_runs, of_sentences, least, others_fail, fewer_resamples
):
    random, rejected = np.random.default_rng(0), []
    for _ in range(500):
        ours, theirs = study(random, of_runs, of_sentences)
        others = (bootstrap_rejects(random, ours - theirs, seeds) for seeds in (True, False))
        rejected.append([difference(ours, theirs).p_value < 0.05, *others])
    own, multi, plain = np.mean(rejected, axis=0)
    print(f"ours {own:.1%}, Multi-Bootstrap {multi:.1%}, sentences only {plain:.1%}")
    assert least <= own <= 0.07  # two standard errors above the level
    assert (multi > 0.12 and plain > 0.4) == others_fail


def test_a_real_gain_is_found_though_warm_starts_differ_by_half_as_much(fewer_resamples):
    random = np.random.default_rng(0)
    found = [difference(*study(random, 0.05, 0, gain=1)) for _ in range(100)]
    assert np.mean([each.p_value < 0.05 and each.value > 0 for each in found]) > 0.8


def test_a_system_does_not_differ_from_itself():
    ours, _ = study(np.random.default_rng(0), 0.5, 0)
    found = difference(ours, ours)
    assert (found.p_value, found.interval(0.05)) == (1, (0, 0))


@pytest.mark.parametrize("gains", [[1, 3], [1, 2, 4], [3, 3.1, 3.2], [-1, 0.5, -2, -3, 1]])
def test_where_only_seeds_vary_it_is_the_paired_t_test(gains):
    theirs = np.random.default_rng(0).normal(size=(len(gains), 20))
    ours = theirs + np.array(gains)[:, None]
    found, expected = difference(ours, theirs), stats.ttest_rel(ours.mean(1), theirs.mean(1))
    assert found.p_value == pytest.approx(expected.pvalue, rel=0.01)
    assert found.interval(0.05) == pytest.approx(tuple(expected.confidence_interval()), rel=0.01)


def test_where_seeds_agree_only_the_sentences_count_and_just_once():
    gaps = np.random.default_rng(0).normal(0.1, 1, SENTENCES)
    found = difference(np.tile(gaps, (SEEDS, 1)), np.zeros((SEEDS, SENTENCES)))
    margin = 1.96 * stats.sem(gaps)
    assert found.interval(0.05) == pytest.approx(
        (gaps.mean() - margin, gaps.mean() + margin), abs=0.01
    )


def test_where_seeds_agree_on_few_documents_it_is_their_paired_t_test():
    gaps = np.random.default_rng(0).normal(0.7, 1, 10)
    found = difference(np.tile(gaps, (SEEDS, 1)), np.zeros((SEEDS, 10)))
    assert found.p_value == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue, rel=0.2)


def test_seeds_that_each_win_one_other_sentence_prove_nothing():
    assert difference(np.eye(SEEDS, 50), np.zeros((SEEDS, 50))).p_value > 0.05


def test_one_run_stands_against_each_run_of_the_other_side():
    ours, theirs = study(np.random.default_rng(0), 0.5, 0)
    assert difference(ours[:1], theirs) == difference(ours[[0, 0, 0]], theirs)


def test_an_undefined_score_is_no_evidence():
    found = difference(np.full((SEEDS, 5), np.nan), np.zeros((SEEDS, 5)))
    assert found.p_value == 1
    assert np.isnan(found.interval(0.05)).all()
