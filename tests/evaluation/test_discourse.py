from dataclasses import replace

import pytest

from anaphor import AnaphorError, Document, compare
from anaphor.evaluation import METRICS
from anaphor.evaluation.comet import with_context
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Segments
from tests.evaluation.real_outputs import chat, json_lines


def counted(metric, hypotheses, references, lang="de", sources=None, **more):
    """A bar ends a line, and two a document."""
    sides = [text.split("||") for text in (sources or references, references)]
    documents = [Document("", a.split("|"), b.split("|")) for a, b in zip(*sides, strict=True)]
    segments = Segments.of(documents, hypotheses.replace("||", "|").split("|"), lang)
    found = count_segments(metric, replace(segments, src_lang="en", **more))
    return found.missing or found.counts.tolist()


@pytest.mark.parametrize(
    ("lang", "polite", "familiar", "neither"),
    [
        ("de", "Ich danke Ihnen.", "Ich danke euch.", "Ich danke ihnen, sagt sie."),
        ("fr", "Je vous remercie.", "Merci à toi.", "Je le remercie."),
        ("es", "Gracias a usted.", "Gracias a ti.", "Gracias a él."),
        ("ru", "Спасибо вам.", "Спасибо тебе.", "Спасибо ему."),
        ("zh", "谢谢您。", "我喜欢你。", "我喜欢他。"),
        ("ja", "これは本です。", "これは本だ。", "本。"),
    ],
)
def test_formality_is_agreement_with_the_references_register(lang, polite, familiar, neither):
    ours = "|".join([polite, familiar, neither, familiar, polite])
    theirs = "|".join([polite, polite, polite, familiar, neither])
    assert counted("formality", ours, theirs, lang) == [[1, 1], [0, 1], [0, 1], [1, 1], [0, 0]]


def test_a_capital_at_the_start_is_polite_only_if_the_source_addresses_someone():
    text = "Sie sind da.|Sie sind da."
    found = counted("formality", text, text, sources="You are here.|They are here.")
    assert found == [[1, 1], [0, 0]]


@pytest.mark.parametrize(
    ("lang", "ours", "reference", "counts"),
    [
        ("de", "Sie können mir helfen?", "Können Sie mir helfen?", [1, 1]),
        ("de", "Habt ihr Zeit?", "Hast du Zeit?", [1, 1]),
        ("fr", "Je t'aime, a-t-il dit.", "Toi, tu as un rendez-vous.", [1, 1]),
        ("fr", "Va-t-il au rendez-vous ?", "Tu y vas ?", [0, 1]),
        ("zh", "您的迷你车", "您好", [1, 1]),
        ("ja", "読んだ人が来ました", "来ました", [1, 1]),
    ],
)
def test_what_only_looks_like_address_and_what_hides_it(lang, ours, reference, counts):
    assert counted("formality", ours, reference, lang) == [counts]


def test_a_switch_counts_inside_a_document_and_not_where_the_reference_has_it():
    du, sie = "Kommst du?", "Kommen Sie?"
    ours, theirs = f"{du}|Ja.|{sie}|{du}||{sie}|{sie}", f"{du}|Ja.|{du}|{sie}||{sie}|{sie}"
    found = counted("formality-switches", ours, theirs)
    assert found == [[0, 0], [0, 0], [1, 1], [0, 0], [0, 0], [0, 1]]


def test_a_term_must_keep_its_first_translation_within_its_document():
    sources = "the lamp|the lamp|the lamp||the lamp"
    ours = "die Lampe|die Leuchte|die Lampen||die Leuchte"
    assert counted("term-consistency", ours, ours, sources=sources) == [
        [0, 0],
        [0, 1],
        [1, 1],
        [0, 0],
    ]


def test_cohesion_starts_at_the_fourth_mention_and_pronouns_need_no_antecedent():
    sources, references = "|".join(["the lamp"] * 5), "|".join(["die Lampe"] * 5)
    ours = "|".join(["die Lampe"] * 4 + ["die Leuchte"])
    found = counted("muda-cohesion", ours, references, sources=sources)
    assert found == [[0, 0, 0]] * 3 + [[1, 1, 1], [0, 0, 1]]
    sources = "It shines|The lamp is here and it shines"
    references = "Sie glänzt|Die Lampe ist hier und sie glänzt"
    found = counted("muda-pronouns", references.replace("Sie", "Es"), references, sources=sources)
    assert found == [[0, 1, 1], [0, 0, 0]]


def test_verb_forms_are_read_from_a_spacy_model(tmp_path):
    import spacy

    tagger = spacy.blank("fr")
    tagger.add_pipe("attribute_ruler").add(
        [[{"LOWER": "allait"}]], {"POS": "VERB", "MORPH": "Tense=Imp"}
    )
    tagger.to_disk(tmp_path / "model")
    (words := tmp_path / "fr.yaml").write_text(f"muda_tenses: Imp\ntagger: {tmp_path}/model")
    given = "il allait|il allait|il va", "il allait|il allait|il allait", "fr"
    assert counted("muda-verb-form", *given, word_list=str(words)) == [[0] * 3, [1] * 3, [0, 0, 1]]
    words.write_text("muda_tenses: Imp\ntagger: fr_no_such_model")
    assert "is not installed" in counted("muda-verb-form", *given, word_list=str(words))


def test_a_language_is_added_by_a_file(tmp_path):
    assert "word list of 'nl' has no" in counted("formality", "Dank je.", "Dank u.", "nl")
    (words := tmp_path / "nl.yaml").write_text("familiar: je jij\npolite: u")
    assert counted("formality", "Dank je.", "Dank u.", "nl", word_list=str(words)) == [[0, 1]]
    words.write_text("familiar: je\npolit: u")
    with pytest.raises(AnaphorError, match=r"nl.yaml.*2.*polite"):
        counted("formality", "Dank je.", "Dank u.", "nl", word_list=str(words))


def test_a_text_without_cases_has_no_score():
    assert counted("formality", "Ja.", "Ja.") == "the text has no case for Formality"
    assert counted("pronoun-f1-sie", "sie und es", "Sie und sie") == [[1, 1, 2]]
    assert METRICS["pronoun-f1-sie"].label == "F1 of “sie”"


def test_doc_comet_gives_a_hypothesis_the_references_context():
    sides = with_context(["abcd", "hijk", "ABCD"], [range(3), range(3, 4)], 1, "/")
    assert sides[0] == ["a", "a / b", "b / c", "d"]
    assert sides[1] == ["h", "A / i", "B / j", "k"]


def test_muda_formality_is_the_published_one(shared_data):
    """With -s, this prints the other tags beside theirs."""
    _, documents, outputs = chat(shared_data)
    tags = {"formality": "formality", "pronouns": "pronouns", "cohesion": "lexical_cohesion"}
    metrics = [f"muda-{tag}" for tag in tags]
    found = compare(outputs, documents, metrics=metrics, lang="de", src_lang="en")

    def published(row):
        file = shared_data / f"wmt24-chat/muda_accuracy_results/de.{row.system}.stats.json"
        tag = tags[row.metric.removeprefix("muda-")]
        return next(100 * each["f1"] for each in json_lines(file) if each["tag"] == tag)

    found["published"] = found.apply(published, axis=1)
    print(found[["system", "metric", "value", "published", "cases"]].round(2))
    formality = found[found.metric == "muda-formality"]
    assert len(formality) == 7
    assert [*formality.value] == pytest.approx([*formality.published], abs=0.01)
