import numpy as np
import pytest

from anaphor.analysis.attention import pool_attention
from anaphor.experiment.marked_passage import GRANDMA, read_marks


def test_attention_is_averaged_over_heads_and_queries_and_summed_over_keys():
    weights = np.random.default_rng(0).random((2, 6, 6))
    spans = [(0, 2), (1, 2), (3, 6)]
    expected = [[weights[:, a:b, c:d].sum(-1).mean() for c, d in spans] for a, b in spans]
    assert pool_attention(weights, spans) == pytest.approx(np.array(expected))


def test_marks_give_the_papers_passage_and_clusters():
    sentences, mentions = read_marks(GRANDMA)
    assert sentences[3] == "Yes, William, I do."
    texts = [sentences[each.sentence][slice(*each.characters)] for each in mentions]
    assert texts == ["I", "you", "Grandma", "you", "her", "William", "I"]
    assert "".join(each.cluster for each in mentions) == "1232312"
