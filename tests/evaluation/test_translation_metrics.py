import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from anaphor.evaluation import METRICS
from anaphor.evaluation.contrastive import count_contrastive
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Counted, Segments, percent_from_counts
from anaphor.evaluation.significance import Bootstrap

sentences = st.lists(st.sampled_from(["a", "b", "Haus", "ist", "."]), max_size=9).map(" ".join)


@pytest.mark.parametrize(
    ("name", "theirs"), [("bleu", sacrebleu.BLEU()), ("chrf", sacrebleu.CHRF())]
)
@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=4))
def test_scores_and_signatures_equal_sacrebleus_also_for_empty_sentences(name, theirs, pairs):
    hypotheses, references = map(list, zip(*pairs, strict=True))
    counted = count_segments(name, Segments(hypotheses, references, "de"))
    expected = theirs.corpus_score(hypotheses, [references]).score
    assert METRICS[name].value(counted) == pytest.approx(expected)
    assert counted.signature == theirs.get_signature().format()


@pytest.mark.parametrize(
    ("lang", "part"), [("zh-CN", "tok:zh"), ("ja", "tok:ja-mecab"), ("ru", "tok:13a")]
)
def test_the_language_chooses_bleus_tokenizer(lang, part):
    assert part in count_segments("bleu", Segments(["灯"], ["灯"], lang)).signature


def test_japanese_under_a_wrong_code_is_warned_of(caplog):
    count_segments("bleu", Segments(["灯です"], ["灯です"], "jp"))
    assert "a script without spaces" in caplog.text


def test_counts_survive_their_file(tmp_path):
    counted = count_segments("bleu", Segments(["das Haus"], ["Das Haus"], "de", lowercase=True))
    counted.save(tmp_path / "counts")
    loaded = Counted.load(tmp_path / "counts")
    assert (
        loaded.counts.tolist() == [[2, 2, 2, 1, 0, 0, 2, 1, 0, 0]] and "case:lc" in loaded.signature
    )


def test_the_true_translation_must_score_strictly_best():
    scores = np.array([1, 0, 0, 5, 5, 0, 2, np.nan, 1])
    counted = count_contrastive(scores, [3, 2, 2, 2], [0, 0, 1, 1])
    assert counted.counts.tolist() == [[1, 1], [0, 1], [1, 1], [0, 1]]
    assert "chance:45.8" in counted.signature


def coin_flips(random, rate):
    return np.stack([random.random(200) < rate, np.ones(200)], axis=1)


def test_a_system_does_not_differ_from_itself_but_does_from_a_far_worse_one():
    random = np.random.default_rng(0)
    good, bad = coin_flips(random, 0.8), coin_flips(random, 0.4)
    assert Bootstrap(good, good, percent_from_counts).p_value == 1
    assert Bootstrap(good, bad, percent_from_counts).p_value < 0.01
    assert Bootstrap(bad, good, percent_from_counts).p_value < 0.01


def test_equally_good_systems_are_called_different_at_about_the_stated_rate():
    random = np.random.default_rng(0)
    pairs = [(coin_flips(random, 0.5), coin_flips(random, 0.5)) for _ in range(100)]
    p_values = np.array([Bootstrap(*pair, percent_from_counts).p_value for pair in pairs])
    assert (p_values < 0.05).mean() <= 0.1 and 0.35 < (p_values < 0.5).mean() < 0.65
