import pytest
import sacrebleu

from anaphor.core.documents import Document
from anaphor.evaluation.bleu import TOKENIZED_BLEU
from anaphor.evaluation.metric import Preparation, Segments

HYPOTHESIS, REFERENCE = "The lamp isn't Anna's, <b> & Co.", "Anna said: the lamp isn't hers, <b> &"


def test_text_is_tokenised_and_truecased_as_the_training_set_spells_it(tmp_path):
    training = [Document("1", ["?"], ["Now the lamp is with Anna."])]
    TOKENIZED_BLEU.prepare(Preparation("de", "en", lambda: training), tmp_path)
    counted = TOKENIZED_BLEU.count(Segments([HYPOTHESIS], [REFERENCE], "en", prepared=tmp_path))
    expected = sacrebleu.corpus_bleu(
        ["the lamp isn 't Anna 's , < b > & Co ."],
        [["Anna said : the lamp isn 't hers , < b > &"]],
        tokenize="none",
    )
    assert TOKENIZED_BLEU.value(counted) == pytest.approx(expected.score)
    assert counted.signature.startswith("words:moses|casing:truecase|")


def test_a_lowercased_corpus_is_scored_in_lower_case():
    counted = TOKENIZED_BLEU.count(Segments([REFERENCE.lower()], [REFERENCE], "en", lowercase=True))
    assert TOKENIZED_BLEU.value(counted) == pytest.approx(100)


def test_japanese_is_segmented():
    pytest.importorskip("MeCab")
    counted = TOKENIZED_BLEU.count(Segments(["灯です"], ["灯です"], "ja", lowercase=True))
    assert counted.counts[0, 0] == 2 and "words:mecab" in counted.signature
