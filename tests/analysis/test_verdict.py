"""The judge, on simulated systems."""

from dataclasses import replace

import numpy as np
import pytest

from anaphor.analysis import prose
from anaphor.analysis.verdict import BOOTSTRAP, Judge, document_of_each
from anaphor.evaluation.metric import Metric, mean_from_counts
from anaphor.evaluation.significance import against_best

MEAN = Metric("Mean", mean_from_counts, None)


def run(scores):
    return [np.column_stack([scores, np.ones(len(scores))])]


def test_holms_correction_counts_all_ten_pairs_of_five_systems():
    assert against_best([0.011, 0.001, 0.01, 0.5]) == pytest.approx([0.09, 0.01, 0.09, 1])
    assert against_best([]) == []


def test_a_tie_with_the_best_counts_the_other_comparisons_but_yields_to_an_arrow():
    best, close = run(np.ones(12)), run(np.arange(12) >= 6)  # alone, p = 2 / 2^6

    def marks(systems, baselines=None):
        verdicts = Judge(MEAN, range(12)).verdicts(dict(enumerate(systems)), baselines)
        return ["!" * verdict.best + prose.mark(verdict) for verdict in verdicts.values()]

    assert marks([best, close]) == ["!", ""]
    assert marks([best, close, close]) == ["!", "≈", "≈"]
    assert marks([best, close, close], {1: 0}) == ["!", "↓", "≈"]
    assert marks([best, close, close], {0: 1}) == ["!↑", "", "≈"]


def test_each_system_can_have_its_own_baseline_and_lower_can_be_better():
    systems = {name: run(np.full(12, score)) for score, name in enumerate("abcd")}
    judge = Judge(replace(MEAN, higher_is_better=False), range(12))
    verdicts = judge.verdicts(systems, {"b": "a", "c": "d"})
    assert [verdict.change for verdict in verdicts.values()] == ["", "worse", "better", ""]
    assert verdicts["a"].best


def test_among_many_equal_systems_one_is_seldom_called_worse_than_the_best():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        verdicts = Judge(MEAN, range(20)).verdicts(
            {n: run(random.normal(size=20)) for n in range(12)}
        )
        alarms += not all(verdict.tied_with_best for verdict in verdicts.values())
    assert alarms <= 8  # correcting for only the 11 tests gives about 15


def test_among_200_systems_the_plainly_worse_are_not_tied():
    random = np.random.default_rng(0)
    systems = {n: run(random.normal(n < 100, 1, 170)) for n in range(200)}
    tied = [
        verdict.tied_with_best for verdict in Judge(MEAN, range(170)).verdicts(systems).values()
    ]
    assert tied == [True] * 100 + [False] * 100


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize("documents", [2, 7, 9])
def test_too_few_documents_give_no_verdict_however_many_their_sentences(documents, seeds):
    judge = Judge(MEAN, document_of_each([100] * documents))
    systems = {
        "good": run(np.ones(100 * documents)) * seeds,
        "bad": run(np.zeros(100 * documents)) * seeds,
    }
    good, bad = judge.verdicts(systems, {"bad": "good"}).values()
    assert good.too_few and (good.best, good.low, prose.mark(bad)) == (False, None, "")
    assert judge.difference(*systems.values()) is None


def test_a_note_on_too_few_cases_names_only_the_systems_that_have_too_few():
    judge = Judge(replace(MEAN, cases=lambda sums: sums[..., 1]), range(12))
    rare = [run(np.ones(12))[0] * (np.arange(12) < 9)[:, None]]
    verdicts = judge.verdicts({"rare": rare, "low": run(np.zeros(12)), "mid": run([0.5] * 12)})
    assert [verdict.best for verdict in verdicts.values()] == [False, False, True]
    assert " in Mean (rare): " in prose.too_few_note({"Mean": verdicts})[0]


@pytest.mark.parametrize(
    ("studies", "documents", "most_unmarked"),
    [
        (150, 10, 0.08),
        *(pytest.param(1000, documents, 0.06, marks=pytest.mark.slow) for documents in (40, 10)),
    ],
)
def test_equal_systems_whose_errors_cluster_differ_as_often_as_the_level_says(
    studies, documents, most_unmarked
):
    """Each system has its own chance of an error in each document, of 2 to 30 sentences."""
    random, alarms = np.random.default_rng(0), []
    for _ in range(studies):
        owners = document_of_each(random.integers(2, 31, documents))
        chances = random.beta(3, 3, (2, documents))[:, owners]
        pair = [run(random.random(len(owners)) < chance) for chance in chances]
        judges = Judge(MEAN, owners), Judge(MEAN, 0 * owners), Judge(MEAN, owners, BOOTSTRAP)
        alarms.append([judge.difference(*pair).p_value < 0.05 for judge in judges])
    marked, unmarked, of_sentences = np.mean(alarms, 0)
    print(f"false: documents {marked:.1%}, passages {unmarked:.1%}, sentences {of_sentences:.1%}")
    assert marked == pytest.approx(0.05, abs=0.6 / studies**0.5)
    assert unmarked < most_unmarked and of_sentences > 0.15


@pytest.mark.parametrize("seeds", [1, 3])
def test_an_unmarked_text_needs_a_difference_that_holds_all_over_it(seeds):
    judge, base = Judge(MEAN, [0] * 120), run(np.zeros(120)) * seeds
    in_half = judge.difference(run(np.arange(120) < 60) * seeds, base)
    low, high = in_half.interval(0.05)
    assert in_half.p_value > 0.05 and low < 0 < high
    all_over = judge.difference(run(np.arange(120) % 7 < 3) * seeds, base)
    assert all_over.p_value < 0.01 and all_over.interval(0.05)[0] > 0
