import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from anaphor.evaluation.metric import Segments
from anaphor.evaluation.ter import count_ter, ter_from_counts

LINES = st.lists(st.sampled_from([*"abcdeA.", "猫犬", "x-1"]), max_size=8).map(" ".join)


@pytest.mark.parametrize("lang", ["de", "zh"])
@given(st.lists(st.tuples(LINES, LINES, LINES), min_size=1, max_size=3))
def test_the_score_is_sacrebleus_and_a_blank_further_reference_is_none(lang, sentences):
    lines, first, second = zip(*sentences, strict=True)
    ours = count_ter(Segments(lines, first, lang, other_references=[second]))
    theirs = sacrebleu.TER(normalized=lang == "zh", asian_support=lang == "zh")
    expected = theirs.corpus_score(lines, [first, [line or None for line in second]])
    assert ter_from_counts(ours.counts.sum(0)) == pytest.approx(expected.score)
    if any(second):
        assert ours.signature == theirs.get_signature().format()
