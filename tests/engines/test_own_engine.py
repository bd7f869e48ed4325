from pathlib import Path

import pytest

from anaphor import AnaphorError, Document, Engine, Translation, Translator, read_corpus
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options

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
    monkeypatch.setitem(globals(), "Mine", engine)
    return Translator(f"{__name__}:Mine", tgt="de")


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


class Tells(Engine):
    """It has settings of its own, under names that the library also uses."""

    def __init__(self, src, tgt, device):
        super().__init__(src, tgt, device)
        self.options = "its own"

    def translate(self, documents):
        for each in documents:
            for n in each.scored:
                seen = each.id, each.speakers[n:][:1], each.src[: n + 1], [*each.tgt], self.options
                yield " ".join(map(str, seen))


def test_the_documents_of_a_corpus_are_translated_without_their_references(tmp_path):
    (tmp_path / "a.en").write_text("a\nb\n\nc\n")
    (tmp_path / "a.de").write_text("A\nB\n\nC\n")
    documents = read_corpus(tmp_path / "a.en", tmp_path / "a.de", src="en", tgt="de")
    upper = Translator(f"{__name__}:Upper")
    assert upper.translate(documents) == upper.translate(TEXTS) == upper.translate(iter(documents))
    assert Translator(f"{__name__}:Tells").translate(documents)[1][0].text.endswith("[] its own")


def test_a_document_keeps_its_id_speakers_and_sentences_that_are_only_context():
    documents = [
        Document("chat", ["a", "b", "c"], ["A", "B", "C"], speakers=["Ann", "Bo", "Ann"]),
        Document("empty", []),
        Document("group", ["d", "e", "f"], ["D", "E", "F"], context=1, lookahead=1),
    ]
    chat, empty, group = Translator(f"{__name__}:Tells", context=1).translate(documents)
    assert chat[2].text == "chat ['Ann'] ['b', 'c'] [] its own" and empty == []
    assert [each.text for each in group] == ["group () ['d', 'e'] [] its own"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"precision": "int8"}, "Upper cannot take the option 'precision'"),
        ({"clusters": "a.jsonl", "context": 1}, "Upper cannot take the option 'clusters'"),
        ({"precision": "fp8"}, "there is no precision 'fp8'"),
        ({"context": -1}, "context is -1"),
        ({"context": 1, "whole_documents": True}, "beside whole documents"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(options, message):
    with pytest.raises(AnaphorError, match=message):
        Translator(f"{__name__}:Upper", **options)


@pytest.mark.parametrize("option", [{"request": {"seed": 1}}, {"whole_documents": True}])
def test_a_model_folder_refuses_the_options_of_an_llm(option):
    with pytest.raises(AnaphorError, match=f"no LLM cannot take the option '{min(option)}'"):
        Translator(Path(__file__).parents[1] / "stored/set1/model", **option)


def test_an_engine_can_do_what_the_one_that_it_wraps_can():
    upper, ranking = (
        open_engine(Options(f"{__name__}:{e}", context=1)) for e in ("Upper", "Ranking")
    )
    assert not upper.can("score") and not upper.can("nbest") and ranking.can("score")
