import json

import pytest
import sacrebleu

from anaphor import AnaphorError, Document, Metric
from anaphor.evaluation import METRICS
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Segments

DOCUMENTS = [Document("1", "abc", "ABC", context=1), Document("2", "d", "D")]


def test_a_metric_is_told_where_documents_end_and_what_surrounds_a_sentence():
    segments = Segments.of(DOCUMENTS, ["x"] * 3, "de")
    assert (segments.sources, segments.references) == ([*"bcd"], [*"BCD"])
    assert segments.documents == [range(2), range(2, 3)]
    assert segments.surroundings == [("A", "C"), ("B", ""), ("", "")]


def test_counts_that_are_not_one_row_for_each_sentence_are_refused(monkeypatch):
    monkeypatch.setitem(METRICS._parts, "mine", Metric("Mine", sum, lambda _: [[1], [2]]))
    with pytest.raises(AnaphorError, match=r"shape \(2, 1\) for 3 sentences"):
        count_segments("mine", Segments.of(DOCUMENTS, ["x"] * 3, "de"))


def test_several_references_count_as_in_sacrebleu(anaphor, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    texts = {"hyp": "Sie ist sehr alt und grün.", "a": "Er ist alt.", "b": "Sie ist sehr alt."}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    files = ["--hyp", "hyp", "--ref", "a", "--ref", "b", "--lang", "de", "--json"]
    scores = json.loads(anaphor("score", *files, "--metrics", "bleu,chrf,pronoun-f1").out)
    given = [texts["hyp"]], [[texts["a"]], [texts["b"]]]
    assert scores["bleu"]["value"] == pytest.approx(sacrebleu.corpus_bleu(*given).score)
    assert scores["chrf"]["value"] == pytest.approx(sacrebleu.corpus_chrf(*given).score)
    assert caplog.messages == ["Pronoun F1 reads only the first reference"]
