import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import lib_ter

from anaphor.evaluation.metric import Segments
from anaphor.evaluation.ter import count_ter

LINES = st.lists(st.sampled_from([*"abcdeA.", "猫犬", "x-1"]), max_size=20).map(" ".join)


@pytest.mark.parametrize(("lang", "beam"), [("de", 25), ("de", 2), ("zh", 25)])
@given(LINES, st.lists(LINES, min_size=1, max_size=2))
def test_the_counts_are_sacrebleus_also_where_its_beam_misses_the_best_path(
    lang, beam, line, wanted
):
    first, *others = [[each] for each in wanted]
    theirs = sacrebleu.TER(normalized=lang == "zh", asian_support=lang == "zh")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lib_ter, "_BEAM_WIDTH", beam)
        ours = count_ter(Segments([line], first, lang, other_references=others))
        given = [first, *(other for other in others if other[0].strip())]
        assert ours.counts.tolist() == theirs._extract_corpus_statistics([line], given)
