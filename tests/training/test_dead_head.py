from contextlib import nullcontext

import pytest
from torch import nn

from anaphor.core.errors import AnaphorError
from anaphor.training.dead_head import GRACE_UPDATES, stop_if_dead
from tests.toys import toy_model, toy_windows
from tests.training.runs import QUICK


@pytest.mark.parametrize(
    ("mention_score", "updates", "stops"),
    [(-50, GRACE_UPDATES, True), (-50, GRACE_UPDATES - 1, False), (50, GRACE_UPDATES, False)],
)
def test_only_a_head_that_has_had_its_time_and_links_nothing_is_dead(mention_score, updates, stops):
    model = toy_model()
    nn.init.constant_(model.head.scorer.start_term.bias, mention_score)
    with pytest.raises(AnaphorError, match="makes 0 links") if stops else nullcontext():
        stop_if_dead(model, toy_windows(), QUICK, updates)
