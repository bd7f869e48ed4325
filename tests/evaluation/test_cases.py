import random
from dataclasses import replace
from pathlib import Path

import pytest

from anaphor import AnaphorError, Document
from anaphor.analysis.cases import CorpusCases
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.discourse.case_metrics import (
    JUDGES,
    WITHOUT_REFERENCE,
    changes,
    judged_cases,
)
from anaphor.evaluation.metric import NotApplicableError, Segments
from tests.evaluation.real_outputs import chat

LAMP = "I bought a lamp.|It is very old.", "Ich habe eine Lampe gekauft.|Sie ist sehr alt."


def documents(sources, references):
    """A bar ends a line, and two a document."""
    pairs = zip(sources.split("||"), references.split("||"), strict=True)
    return [Document(f"d{n}", a.split("|"), b.split("|")) for n, (a, b) in enumerate(pairs)]


def found(sources, references, lang="de", kind="gender"):
    records = CorpusCases(documents(sources, references), "en", lang).records()
    keys = "cue_source", "cue_target", "source_word", "word"
    return [" ".join(record[key] for key in keys) for record in records if record["kind"] == kind]


def segments(sources, references, lang="de"):
    return replace(Segments.of(documents(sources, references), (), lang), src_lang="en")


def judged(metric, test_set, output):
    return JUDGES[metric](test_set, output.replace("||", "|").split("|"))


@pytest.mark.parametrize(
    ("lang", "sources", "references", "case"),
    [
        ("de", *LAMP, "lamp Lampe It Sie"),
        (
            "de",
            "The tree is tall.|I planted it.",
            "Der Baum ist hoch.|Ich pflanzte ihn.",
            "tree Baum it ihn",
        ),
        (
            "de",
            "The house is big.|It has a garden.",
            "Das Haus ist groß.|Es hat einen Garten.",
            "house Haus It Es",
        ),
        (
            "de",
            "The TV show ended.|It flopped.",
            "Die TV-Sendung endete.|Sie floppte.",
            "show Sendung It Sie",
        ),
        (
            "fr",
            "I bought a car.|It is red.",
            "J'ai acheté une voiture.|Elle est rouge.",
            "car voiture It Elle",
        ),
        (
            "fr",
            "The book is long.|It has ten chapters.",
            "Le livre est long.|Il a dix chapitres.",
            "book livre It Il",
        ),
        (
            "fr",
            "The houses are old.|Are they empty?",
            "Les maisons sont vieilles.|Sont-elles vides ?",
            "houses maisons they elles",
        ),
        ("ru", "I bought a book.|It is heavy.", "Я купил книгу.|Она тяжёлая.", "book книгу It Она"),
        ("ru", "The window is open.|Close it.", "Окно открыто.|Закрой его.", "window Окно it его"),
    ],
)
def test_a_pronoun_that_agrees_with_its_antecedent_is_a_case(lang, sources, references, case):
    assert found(sources, references, lang) == [case]


def test_the_references_pronoun_chooses_among_antecedents():
    sources, nouns = "The lamp touched the mirror.|It is broken.", "Die Lampe traf den Spiegel."
    assert found(sources, f"{nouns}|Sie ist kaputt.") == ["lamp Lampe It Sie"]
    assert found(sources, f"{nouns}|Er ist kaputt.") == ["mirror Spiegel It Er"]


@pytest.mark.parametrize(
    ("sources", "references"),
    [
        (LAMP[0], "Ich habe eine Lampe gekauft.|Er ist sehr alt."),  # no agreement
        (LAMP[0].replace("|", "||"), LAMP[1].replace("|", "||")),  # another document
        ("Look.|I like the lamp because it shines.", "Schau.|Ich mag die Lampe, weil sie glänzt."),
        ("The house is big.|It is raining.", "Das Haus ist groß.|Es regnet."),
        (
            "The house is big.|It is clear that we stay.",
            "Das Haus ist groß.|Es ist klar, dass wir bleiben.",
        ),
        (
            "The lamps are old.|They are broken.",
            "Die Lampen sind alt.|Sie sind kaputt.",
        ),  # no choice
        ("The lamp is old.|Do you like it?", "Die Lampe ist alt.|Mögen Sie das?"),
        ("The lamp is old.|She knows it.", "Die Lampe ist alt.|Sie weiß Bescheid."),
        ("The lamp is old.|It is broken.", "|"),
    ],
)
def test_what_is_no_case_of_gender(sources, references):
    assert found(sources, references) == []


@pytest.mark.parametrize(
    ("output", "judgement"),
    [
        (LAMP[1], "sie sie right"),
        ("Ich habe eine Lampe gekauft.|Es ist sehr alt.", "sie es wrong"),
        ("Ich habe einen Leuchter gekauft.|Er ist sehr alt.", "er er right"),
        ("Ich habe einen Leuchter gekauft.|Sie ist sehr alt.", "er sie wrong"),
        ("Ich habe eine Lampe gekauft.|Die Lampe ist sehr alt.", "sie  neither"),
        ("|Er ist sehr alt.", "sie er neither"),
        ("|", "sie  neither"),
    ],
)
def test_a_pronoun_must_agree_with_the_systems_own_noun(output, judgement):
    (case,) = judged("gender", segments(*LAMP), output)
    assert f"{case.expected} {case.got} {case.verdict}" == judgement


@pytest.mark.parametrize(
    ("noun", "pronoun", "verdict"),
    [("Der Wagen", "ihn", "neither"), ("Der Wagen", "sie", "wrong"), ("Das Auto", "ihn", "wrong")],
)
def test_agreeing_with_ones_own_noun_is_not_wrong_if_the_link_is_unsure(noun, pronoun, verdict):
    sources = "The car is in the street.|It is red.|Do you want to drive it?"
    text = "{} steht auf der Straße.|Es ist rot.|Willst du {} fahren?"
    test_set = segments(sources, text.format("Das Auto", "es"))
    _, case = judged("pronoun-choice", test_set, text.format(noun, pronoun))
    assert (case.kind, case.verdict) == ("pronoun", verdict)


@pytest.mark.parametrize(
    ("lang", "source", "reference", "rivals"),
    [
        ("fr", "It is very old.", "Elle est très vieille.", ()),
        ("fr", "It was not sold.", "Elle n'a pas été vendue.", ()),
        ("fr", "It is in the garage.", "Elle est dans le garage.", ("il",)),
        ("fr", "It works well.", "Elle marche bien.", ("il",)),
        ("ru", "It is very old.", "Она очень старая.", ()),
        ("ru", "It fell.", "Она упала.", ()),
        ("ru", "It stands here.", "Она стоит здесь.", ("он", "оно")),
        ("ru", "I sold it.", "Я её продал.", ("его",)),
    ],
)
def test_no_rival_is_given_away_by_its_own_sentence(lang, source, reference, rivals):
    cue = {"fr": "J'ai acheté une lampe.", "ru": "Я купил лампу."}[lang]
    corpus = documents(f"I bought a lamp.|{source}", f"{cue}|{reference}")
    (case,) = CorpusCases(corpus, "en", lang).cases
    assert case.rivals == rivals


def test_an_object_is_expected_as_an_object():
    test_set = segments("The lamp is old.|I sell it.", "Die Lampe ist alt.|Ich verkaufe sie.")
    (case,) = judged("gender", test_set, "Der Leuchter ist alt.|Ich verkaufe es.")
    assert (case.expected, case.verdict) == ("ihn", "wrong")


def test_a_system_that_fixes_a_case_and_breaks_two_other_pronouns_loses():
    sources = f"{LAMP[0]}||Look.|It is raining.||Look.|It is snowing."
    references = f"{LAMP[1]}||Schau.|Es regnet.||Schau.|Es schneit."
    test_set = segments(sources, references)
    outputs = references.replace("Es ", "Sie "), references.replace("Sie ", "Es ")
    assert changes(*(judged("gender", test_set, output) for output in outputs)) == ["fixed"]
    found = changes(*(judged("pronoun-choice", test_set, output) for output in outputs))
    assert found == ["fixed", "broken", "broken"]


def test_a_paraphrase_breaks_nothing():
    outputs = LAMP[1].replace("Sie ist", "Die Lampe ist"), LAMP[1]
    assert changes(*(judged("gender", segments(*LAMP), output) for output in outputs)) == ["same"]


def test_a_french_singular_is_no_cue_for_a_plural():
    sources = "The children are here.|They are kind."
    assert found(sources, "Les enfants sont ici.|Ils sont gentils.", "fr")
    assert not found(sources, "Leur enfant est ici.|Ils sont gentils.", "fr")


def test_a_form_of_address_is_a_case_after_one_of_its_register():
    sources = "Can you come?|Good.|I thank you.||I thank you."
    references = "Können Sie kommen?|Gut.|Ich danke Ihnen.||Ich danke dir."
    assert found(sources, references, kind="register") == ["you Sie you Ihnen"]
    (example,) = CorpusCases(documents(sources, references), "en", "de").examples()
    assert [candidate[-1] for candidate in example.candidates] == [
        "Ich danke Ihnen.",
        "Ich danke dir.",
    ]


def test_a_term_is_a_case_only_if_the_corpus_has_another_translation():
    sources, references = "the lamp|the lamp", "die Lampe|die Lampe"
    assert found(sources, references, kind="term") == []
    both = f"{sources}||{sources}", f"{references}||die Leuchte|die Leuchte"
    assert found(*both, kind="term") == ["lamp Lampe lamp Lampe", "lamp Leuchte lamp Leuchte"]


def test_switches_and_drifting_terms_need_no_reference():
    output = "Kennst du die Lampe?|Kennen Sie die Leuchte?"
    test_set = replace(segments("Do you know the lamp?|Do you know the lamp?", "|"), references=())
    listed = [case[3:6] for name in WITHOUT_REFERENCE for case in judged(name, test_set, output)]
    assert listed == [("familiar", "polite", "wrong"), ("Lampe", "Leuchte", "wrong")]


def test_gender_needs_an_english_source_and_a_language_with_genders():
    with pytest.raises(NotApplicableError, match="English source"):
        judged("gender", replace(segments(*LAMP), src_lang="fr"), LAMP[1])
    with pytest.raises(NotApplicableError, match="has no `genders`"):
        judged("gender", segments(*LAMP, "nl"), LAMP[1])


def test_a_cue_may_be_in_a_sentence_that_is_only_context():
    (document,) = documents(*LAMP)
    assert len(CorpusCases([replace(document, context=1)], "en", "de").cases) == 1
    assert not CorpusCases([replace(document, lookahead=1)], "en", "de").cases


def check_lists(test_set, lines):
    for metric in JUDGES:
        cases = judged_cases(metric, test_set, lines)
        counted = count_segments(metric, replace(test_set, hypotheses=lines))
        verdict = "wrong" if metric == "formality-switches" else "right"
        sums = [sum(case.verdict == verdict for case in cases), len(cases)]
        assert counted.counts.sum(0).tolist() == sums
        for place in (place for case in cases for place in (case.word, case.cue) if place):
            for word, side in ((place.source, test_set.sources), (place.target, lines)):
                assert not word or side[place.line][word.start : word.end] == word.text


def test_each_metric_sums_a_list_whose_spans_hold_their_words(shared_data):
    _, chats, outputs = chat(shared_data)
    check_lists(replace(Segments.of(chats, (), "de"), src_lang="en"), next(iter(outputs.values())))


@pytest.mark.parametrize("lang", ["de", "fr", "ru"])
def test_any_jumble_of_words_can_be_judged(lang):
    draw = random.Random(0)
    english = "it It they you the a lamp lamps tree is , . - 's don't"
    others = "Sie sie es er du die Lampe Baum - . il elles la table vous она её книга ты 1"

    def lines(words):
        return [" ".join(draw.choices(words.split(), k=draw.randrange(7))) + " " for _ in range(3)]

    for _ in range(25):
        test_set = segments("|".join(lines(english)), "|".join(lines(others)), lang)
        check_lists(test_set, lines(others))


def test_a_long_document_is_read_in_parts_and_loses_no_case(monkeypatch):
    monkeypatch.setattr("anaphor.evaluation.discourse.antecedents._MOST_LINES", 3)
    monkeypatch.setattr("anaphor.evaluation.discourse.word_alignment._BLOCK", 7)
    assert found(*("|".join([side] * 6) for side in LAMP)) == ["lamp Lampe It Sie"] * 6


def test_the_manuals_language_file_finds_spanish_cases(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/cases.md").read_text(encoding="utf-8")
    words = tmp_path / "es.yaml"
    words.write_text(manual.split("```yaml")[1].split("```")[0], encoding="utf-8")
    corpus = documents(
        "The house is big.|It has a garden.", "La casa es grande.|Ella tiene jardín."
    )
    (case,) = CorpusCases(corpus, "en", "es", str(words)).cases
    assert (case.cue.target.text, case.got, case.rivals) == ("casa", "ella", ("él",))
    words.write_text("genders: {m: {singular: él lo, plural: ellos}}", encoding="utf-8")
    with pytest.raises(AnaphorError, match="unlike numbers of pronouns"):
        CorpusCases(corpus, "en", "es", str(words))
