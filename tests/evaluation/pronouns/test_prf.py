import unicodedata

import pytest

from anaphor.evaluation.metric import Segments
from anaphor.evaluation.pronouns.prf import F1, PRECISION, RECALL, count_pronouns
from anaphor.evaluation.pronouns.sets import PRONOUNS
from anaphor.evaluation.words import lowercase_words


def test_counts_are_clipped_within_each_sentence():
    hypotheses, references = ["Sie sah sie und ihn.", "", "Er."], ["Er sah sie.", "Er.", "Ja."]
    counted = count_pronouns(Segments(hypotheses, references, "de"))
    assert counted.counts.tolist() == [[1, 3, 2], [0, 0, 1], [0, 1, 0]]
    scores = [metric.value(counted) for metric in (PRECISION, RECALL, F1)]
    assert scores == pytest.approx([100 / 4, 100 / 3, 200 / 7])


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "It’s late."),
        ("pt_BR", "Vi-o ontem."),
        ("pt", unicodedata.normalize("NFD", "Você vem?")),
        ("fr", "Vient-elle ?"),
    ],
)
def test_a_pronoun_is_found_however_it_is_attached_or_encoded(lang, text):
    assert count_pronouns(Segments([text], [text], lang)).counts.tolist() == [[1, 1, 1]]


def test_text_without_pronouns_scores_zero_and_a_language_without_a_set_nothing():
    counted = count_pronouns(Segments([""], [""], "ru"))
    assert [metric.value(counted) for metric in (PRECISION, RECALL, F1)] == [0, 0, 0]
    assert "model-written" in counted.signature
    assert F1.why_not("en", "ja") and not F1.why_not("ja", "en")


@pytest.mark.parametrize("lang", PRONOUNS)
def test_every_listed_pronoun_can_be_matched_and_is_listed_once(lang):
    words = list(PRONOUNS[lang])
    assert lowercase_words([" ".join(words)], lang) == [words] == [list(dict.fromkeys(words))]
