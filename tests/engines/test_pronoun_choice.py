import pytest

from anaphor import Document, Engine, Translation
from anaphor.engines.pronoun_choice import PronounChoice, RerankedPronouns
from anaphor.text.agreement import table_of_choices
from tests.engines.genders import NOUNS, german

GERMAN = table_of_choices("en", "de")


class Scores(Engine):
    """Alone it prefers "Es" by 2 nats. In a joined text it prefers, by `conviction`, the pronoun
    that agrees with the translation before it."""

    conviction = 4.0

    def nbest(self, documents):
        return [[Translation(german(document.src[0], ""), 0.0)] for document in documents]

    def score(self, documents):
        for document in documents:
            before, _, last = document.tgt[0].rpartition(". ")
            fitting = next((p for noun, p in NOUNS.values() if noun in before or p in before), "Es")
            yield -(self.conviction if before else 2.0) * (not last.startswith(fitting))


def translated(sentences, conviction=Scores.conviction):
    inner = Scores("en", "de", "cpu")
    inner.conviction = conviction
    return [*PronounChoice(inner, 1, GERMAN).translate([Document("", sentences)])]


@pytest.mark.parametrize(("noun", "pronoun"), [("Lamp", "Sie"), ("Dog", "Er"), ("House", "Es")])
def test_only_the_pronoun_changes_and_it_carries_on(noun, pronoun):
    _, *found = translated([f"I bought a {noun}.", "It is old.", "It is green."])
    assert found == [f"{pronoun} ist old.", f"{pronoun} ist green."]


def test_an_it_that_stands_for_nothing_keeps_its_translation():
    sentences = ["I bought a Lamp.", "It is hard to tell why."]
    assert translated(sentences, conviction=100)[1] == "Es ist hard to tell why."


def test_a_suite_is_scored_by_the_rule_that_translates():
    engine = PronounChoice(Scores("en", "de", "cpu"), 1, GERMAN)

    def best(noun, sentence):
        texts = GERMAN.variants(german(sentence, ""))
        src = [f"I bought a {noun}.", sentence]
        scores = engine.score([Document("", src, [german(src[0], ""), t], 1) for t in texts])
        return texts[scores.index(max(scores))]

    for sentence in ("It is old.", "It is hard to tell why."):
        assert best("Dog", sentence) == translated(["I bought a Dog.", sentence])[1]


def test_the_handicap_counts_as_far_as_the_context_does():
    engine = PronounChoice(Scores("en", "de", "cpu"), 1, GERMAN)

    def handicap(*src):
        tgt = ["Ein Haus.", "Es ist so."][-len(src) :]
        return -engine.score([Document("", src, tgt, len(src) - 1)])[0]

    of_thing = handicap("I bought a house.", "It is old.")
    assert of_thing > handicap("I bought a house.", "It is a bargain.") >= 0
    assert of_thing > handicap("It is old.") == 0


class Reranker(Engine):
    """It reads a window, and prefers by 3 nats the pronoun that agrees with its first line."""

    reach = (1, 0)

    def score(self, documents):
        for before, last in (document.tgt for document in documents):
            fitting = next(p for noun, p in NOUNS.values() if noun in before or p in before)
            yield -3.0 * (not last.startswith(fitting))


def test_a_reranker_judges_every_it_and_its_choice_carries_on():
    engine = RerankedPronouns(Scores("en", "de", "cpu"), Reranker("en", "de", "cpu"), GERMAN)
    sentences = ["I bought a Lamp.", "It is hard to tell why.", "It is green."]
    _, *found = engine.translate([Document("", sentences)])
    assert found == ["Sie ist hard to tell why.", "Sie ist green."]
    rivals = [Document("", sentences[:2], ["Eine Lampe.", f"{p} ist."], 1) for p in ("Es", "Sie")]
    assert engine.score(rivals) == [-3 / 2, -2 / 2]


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_reranker_asks_again_for_a_faulty_line_only_if_the_model_alone_would(is_mended):
    asked = []

    class Forgetful(Scores):
        def nbest(self, documents):
            asked.extend(documents)
            return [[Translation("Schreiben Sie an uns.", 0.0)] for _ in documents]

    inner = Forgetful("en", "de", "cpu")
    inner.is_mended = is_mended
    engine = RerankedPronouns(inner, Reranker("en", "de", "cpu"), GERMAN)
    assert [*engine.translate([Document("", ["Write to us at lamps@example.org."])])]
    assert (len(asked) > 1) == is_mended


def test_variants_change_one_pronoun_or_all_alike_and_never_the_polite_one():
    first, *others = GERMAN.variants("Sehen Sie? Er ist alt, und er ist grün.")
    assert first == "Sehen Sie? Er ist alt, und er ist grün."
    assert {text.removeprefix("Sehen Sie? ") for text in others} == {
        f"{one.capitalize()} ist alt, und {two} ist grün."
        for form in ("es", "sie")
        for one, two in ((form, "er"), ("er", form), (form, form))
    }


@pytest.mark.parametrize(("src", "tgt"), [("en", "fr"), ("en", "ro"), ("fr", "de")])
def test_other_languages_have_no_table_to_choose_by(src, tgt):
    assert table_of_choices(src, tgt) is None
