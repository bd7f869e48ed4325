from pathlib import Path

import pytest

from anaphor import AnaphorError, Document, Translation
from anaphor.engines.engine import windows
from anaphor.engines.joined_context import JoinedContext
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from tests.engines.genders import NOUNS, Joins


def test_a_window_stops_at_its_documents_edges():
    found = windows([Document("", "abcd", "ABCD", context=1)], 2, 1)
    assert [(e.src, e.tgt[e.context], len(e.scored)) for e in found] == [
        ("abc", "B", 1),
        ("abcd", "C", 1),
        ("bcd", "D", 1),
    ]


def test_a_sentence_is_joined_to_its_context_only_where_a_pronoun_needs_it():
    inner, sentences = Joins("en", "de", "cpu"), ["We saw the Lamp.", "It is old.", "We left."]
    found = JoinedContext(inner, 1).translate([Document("", sentences)])
    assert [*found] == ["We saw the Lampe.", "Sie ist old.", "We left."]
    assert inner.texts == ["We saw the Lamp. It is old."]


def test_a_source_that_the_annotator_cannot_read_always_gets_its_context():
    inner = Joins("fr", "de", "cpu")
    assert [*JoinedContext(inner, 1).translate([Document("", ["Un.", "Deux."])])] == [
        "Un.",
        "Deux.",
    ]
    assert "Un. Deux." in inner.texts


def test_joined_context_says_in_a_users_words_why_it_has_no_cxmi():
    engine = JoinedContext(Joins("en", "de", "cpu"), 1)
    with pytest.raises(AnaphorError, match="reads its context as one text"):
        engine.mean_log_probs([Document("", ["It is old."], ["Sie ist alt."])])


def test_an_engine_tells_what_its_model_reads():
    documents = [Document("", ["We saw the Lamp.", "It is old.", "We left."])]

    def sizes(engine):
        return [len(window.src) for window in engine.windows(documents)]

    assert sizes(JoinedContext(Joins("en", "de", "cpu"), 2)) == [1, 2, 1]
    assert sizes(open_engine(Options("tests.engines.genders:Reads", context=1))) == [1, 2, 2]
    assert sizes(open_engine(Options(str(Path(__file__).parent.parent / "stored/set1/model")))) == [
        1,
        2,
        2,
    ]


class Follows(Joins):
    """It takes a pronoun's gender from the translation that it goes on from, as T5 does."""

    retells = "{rest}"

    def continuations(self, texts, starts):
        lists = []
        for text, start in zip(texts, starts, strict=True):
            pronoun = next((p for noun, p in NOUNS.values() if noun in start or p in start), "Es")
            rest = f"{pronoun} ist {text.rpartition('It is ')[2]}"
            lists.append([Translation(self.retells.format(rest=rest, start=start), 0.0)])
        return lists


@pytest.mark.parametrize("retells", ["{rest}", "{rest}{start}{rest}", "{start} {rest}"])
@pytest.mark.parametrize("context", [1, 2, 3])
@pytest.mark.parametrize(("noun", "pronoun"), [("Lamp", "Sie"), ("Dog", "Er")])
def test_a_pronoun_carries_on_in_one_sentence_a_line(noun, pronoun, context, retells):
    inner, qualities = Follows("en", "de", "cpu"), ["very old", "green", "broken"]
    inner.retells = retells
    sentences = [f"I bought a {noun}.", *(f"It is {quality}." for quality in qualities)]
    _, *found = JoinedContext(inner, context).translate([Document("", sentences)])
    assert found == [f"{pronoun} ist {quality}." for quality in qualities]


def test_a_continuation_starts_with_a_capital_if_the_sentence_alone_does():
    inner = Follows("en", "de", "cpu")
    inner.retells = "sie ist green."
    found = JoinedContext(inner, 1).translate([Document("", ["I bought a Lamp.", "It is green."])])
    assert [*found][1] == "Sie ist green."


def test_a_window_carries_on_from_its_own_start_and_no_further():
    sentences = ["I bought a Lamp.", "It is old.", "It is green."]
    engine = JoinedContext(Follows("en", "de", "cpu"), 1)
    given = [Document("", sentences, context=2), Document("", sentences[1:], context=1)]
    assert [*engine.translate(given)] == ["Sie ist green.", "Es ist green."]
