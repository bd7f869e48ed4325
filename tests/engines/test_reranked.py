from pathlib import Path

import pytest

from anaphor import AnaphorError, Document, Engine, Translation, Translator

HEAD = Path(__file__).parent.parent / "stored/set7/model"
SOURCE = ["Laura bought a lamp.", "It is old."]
RIVALS = ["Er ist alt.", "Sie ist alt.", "Es ist alt."]
WINDOWS = [Document("", SOURCE, ["Laura kaufte eine Lampe.", each], 1) for each in RIVALS]


class Undecided(Engine):
    def nbest(self, documents):
        lists = dict(zip(SOURCE, (WINDOWS[0].tgt[:1], RIVALS), strict=True))
        return [
            [Translation(e, -1.0) for e in lists[d.src[n]]] for d in documents for n in d.scored
        ]


def test_a_head_that_reranks_its_own_translator_gives_eq_13():
    own = Translator(HEAD).score(WINDOWS, rerank=True)
    assert Translator(HEAD, reranker=HEAD).score(WINDOWS) == pytest.approx(own, abs=1e-4)
    assert own != pytest.approx(Translator(HEAD).score(WINDOWS), abs=1e-4)


def test_the_head_orders_translations_that_an_engine_cannot_tell_apart():
    terms = Translator(HEAD).score(WINDOWS, rerank=True) - Translator(HEAD).score(WINDOWS)
    engine = Translator(f"{__name__}:Undecided", reranker=HEAD).engine
    (found,) = engine.nbest([Document("", SOURCE, context=1)])
    assert [each.text for each in found] == [RIVALS[n] for n in terms.argsort()[::-1]] != RIVALS


@pytest.mark.parametrize("options", [{"context": 0}, {"reranker": HEAD}])
def test_an_engine_around_another_takes_a_long_document_in_pieces(options, monkeypatch):
    text = [SOURCE * 3]
    whole = [line.text for line in Translator(HEAD, **options).translate(text)[0]]
    monkeypatch.setattr("anaphor.engines.window_engine.PIECE_SENTENCES", 4)
    translator = Translator(HEAD, **options)
    assert translator.engine.piece_sentences == 4
    assert [line.text for line in translator.translate(text)[0]] == whole


def test_what_cannot_be_reranked_is_refused():
    with pytest.raises(AnaphorError, match="has not learned to rerank"):
        Translator(HEAD, reranker=HEAD.parent.parent / "set1/model")
    with pytest.raises(AnaphorError, match="into 'de', not 'fr'"):
        Translator(f"{__name__}:Undecided", tgt="fr", reranker=HEAD)
    with pytest.raises(AnaphorError, match="cannot give N-best lists"):
        Translator("tests.engines.genders:Blind", reranker=HEAD).translate([SOURCE])
