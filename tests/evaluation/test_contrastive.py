import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.corpus.suites.contrastive import read_suite
from anaphor.evaluation.contrastive import (
    PRONOUN_ACCURACY,
    chance,
    count_contrastive,
    examples_by,
)

SCORES = st.sampled_from([-np.inf, -200.0, -199.99, -1.0, -0.999, 0.0, np.nan])


@given(st.lists(st.tuples(st.lists(SCORES, min_size=2, max_size=4), st.integers(0, 1)), min_size=1))
def test_only_a_strictly_best_score_is_right(examples):
    rows, correct = zip(*examples, strict=True)
    counted = count_contrastive(np.concatenate(rows), list(map(len, rows)), correct)
    assert counted.counts.tolist() == [
        [all(row[true] > other for other in row[:true] + row[true + 1 :]), 1]
        for row, true in examples
    ]


@pytest.mark.parametrize("score", [-0.5, -30.0, -900.0])
def test_a_lead_that_rounding_can_give_is_a_tie(score):
    rounded = score + 4 * np.spacing(np.float32(score))
    assert rounded < score
    counted = count_contrastive(np.array([score, rounded, score, score - 0.002]), [2, 2], [0, 0])
    assert counted.counts[:, 0].tolist() == [0, 1]


def test_examples_are_grouped_by_their_stated_distance():
    assert list(examples_by([2, 2, 0, None]).items()) == [(0, [2]), (2, [0, 1])]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("voita-consistency/deixis_test.json", 50.0),
        ("voita-consistency/lex_cohesion_test.json", 45.9),
        ("voita-consistency/ellipsis_infl.json", 20.5),
        ("voita-consistency/ellipsis_vp.json", 9.7),
        ("contrapro", 33.3),
        ("discevalmt/anaphora.json", 50.0),
        ("discevalmt/lexical-choice.json", 50.0),
    ],
)
def test_a_constant_scorer_does_not_beat_chance(shared_data, name, expected):
    suite = read_suite([shared_data / name])
    sizes, correct = [len(each.candidates) for each in suite], [each.correct for each in suite]
    assert round(chance(sizes), 1) == expected
    constant = np.full(sum(sizes), -40.0)
    # Rounding that always favours the first candidate, which is mostly the true one.
    drifting = constant - 1e-5 * np.concatenate([np.arange(size) > 0 for size in sizes])
    for scores in (constant, drifting):
        assert PRONOUN_ACCURACY.value(count_contrastive(scores, sizes, correct)) == 0
