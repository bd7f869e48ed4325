import numpy as np
import pytest

from anaphor.report.flaws import why_unlinked


@pytest.mark.parametrize(
    ("predicted", "expected", "idle"),
    [(0, 1, True), (4, 100, True), (5, 100, False), (0, 0, False)],
)
def test_a_head_is_idle_only_where_there_is_something_to_link(predicted, expected, idle):
    assert bool(why_unlinked(np.array([[0, predicted, 0], [0, 0, expected]]))) == idle
