import pytest

from anaphor import AnaphorError, Document, Engine, Translation, Translator
from anaphor.engines.opening import ENGINES

TEXTS = [["a", "b"], ["c"]]


class Upper(Engine):
    def translate(self, documents):
        return [each.src[n].upper() for each in documents for n in each.scored]


class Ranking(Engine):
    def nbest(self, documents):
        for sentence in (each.src[n] for each in documents for n in each.scored):
            yield [Translation(f"{self.tgt}\n{sentence}", -1.0), Translation("worse", -2.0)]

    def score(self, documents):
        return [0.0]


def translator(monkeypatch, engine):
    monkeypatch.setitem(ENGINES._parts, "mine:Engine", engine)
    return Translator("mine:Engine", tgt="de")


def test_an_engine_gives_a_line_for_each_sentence_and_a_score_if_it_has_one(monkeypatch):
    assert translator(monkeypatch, Upper).translate(TEXTS)[1] == [Translation("C", None)]
    assert translator(monkeypatch, Ranking).translate(TEXTS)[1] == [Translation("de c", -1.0)]


@pytest.mark.parametrize(
    ("lines", "message"), [("ab", "fewer results"), ("abcd", "more results"), ([1, 2, 3], "gave 1")]
)
def test_results_that_would_shift_lines_are_refused(monkeypatch, lines, message):
    class Wrong(Engine):
        def translate(self, documents):
            return lines

    with pytest.raises(AnaphorError, match=message):
        translator(monkeypatch, Wrong).translate(TEXTS)


def test_what_an_engine_lacks_is_refused(monkeypatch):
    documents = [Document("1", ["a", "b"], ["A", "B"])]
    with pytest.raises(AnaphorError, match="Upper cannot score"):
        translator(monkeypatch, Upper).score(documents)
    with pytest.raises(AnaphorError, match="cannot take the option 'beam'"):
        translator(monkeypatch, Upper).translate(TEXTS, beam=2)
    with pytest.raises(AnaphorError, match="fewer results"):
        translator(monkeypatch, Ranking).score(documents)
