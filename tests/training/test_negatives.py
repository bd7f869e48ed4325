import re

import numpy as np
import pytest
import torch

from anaphor.core.documents import Document, Sentence
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import SubwordSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.corpus.stored import write_documents
from anaphor.data.arrays import read_arrays
from anaphor.data.negatives import MOST_SUBWORDS, ContrastedWindows
from anaphor.stages.negatives import NegativeMaker
from anaphor.stages.phrases import write_phrases
from anaphor.stages.tokenize import tokenize_side
from anaphor.text.agreement import bundled_table, read_table
from anaphor.text.subwords import Vocabulary
from anaphor.training.aligned_head import Pairs
from tests.toys import toy_model, toy_windows, whole_batch


def sentence(text):
    return Sentence(text, [each.span() for each in re.finditer(r"\w+|[^\w\s]", text)])


def negatives_of(lang, src, tgt, linked=True, merges=40, with_unlinked=False):
    """The source's "it" or "they" is linked to a mention in the sentence before."""
    src, tgt = sentence(src), sentence(tgt)
    vocabulary = Vocabulary.learn(SubwordSettings(merges), lambda: [src] * 2, lambda: [tgt] * 2)
    start = re.search(r"\b([Ii]t|[Tt]hey)\b", src.text).start()
    own = np.flatnonzero(vocabulary.src.pieces(src).offsets[:, 0] == start)
    spans = np.array([[1, 0, 1, 0], [0, own[0], own[-1] + 1, 0 if linked else 1]])
    maker = NegativeMaker(read_table(bundled_table("en", lang)), vocabulary, with_unlinked)
    made = maker.arrays(src, tgt, spans)
    ids = vocabulary.tgt.ids(tgt)
    return [
        vocabulary.tgt.decode([*ids[:start], *words[words != PAD].tolist(), *ids[end:]])
        for (start, end, *_), words in zip(made["swaps"], made["words"], strict=True)
    ]


@pytest.mark.parametrize("merges", [3, 40])
@pytest.mark.parametrize(
    ("lang", "src", "tgt", "expected"),
    [
        ("de", "It is old.", "Er ist alt.", ["Es ist alt.", "Sie ist alt."]),
        ("de", "Do you see it?", "Sehen Sie ihn?", ["Sehen Sie es?", "Sehen Sie sie?"]),
        ("fr", "Are they old?", "Sont-ils vieux ?", ["Sont-elles vieux ?"]),
        ("fr", "I say it is.", "Je dis qu'elle est.", ["Je dis qu'il est."]),
        ("ru", "It is here.", "Она здесь.", ["Он здесь.", "Оно здесь."]),
        ("de", "It is what they want.", "Das wollen sie.", []),
        ("de", "It rains.", "Es regnet, sagt er.", []),
    ],
)
def test_a_linked_pronoun_gets_each_other_form(lang, src, tgt, expected, merges):
    assert negatives_of(lang, src, tgt, merges=merges) == expected


def test_a_pronoun_with_no_antecedent_has_negatives_only_if_asked():
    unlinked = "de", "It is late.", "Er ist spät.", False
    assert negatives_of(*unlinked) == []
    assert negatives_of(*unlinked, with_unlinked=True) == ["Es ist spät.", "Sie ist spät."]


@pytest.mark.parametrize("pair", [("en", "es"), ("fr", "de")])
def test_another_pair_is_refused_with_the_key_for_a_table(pair):
    with pytest.raises(AnaphorError, match=r"en-de, en-fr, en-ru.*negatives\.table"):
        bundled_table(*pair)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("anaphors: [it]\nforms: [[él]]", "no choice"),
        ("anaphors: [it]\nforms: [[Él, ella]]", "lower case"),
        ("anaphors: [it]\nform: [[él, ella]]", "unknown key"),
        ("", "is missing"),
    ],
)
def test_a_faulty_table_is_refused_with_its_file(text, cause, tmp_path):
    (path := tmp_path / "es.yaml").write_text(text, "utf-8")
    with pytest.raises(AnaphorError, match=cause) as error:
        read_table(path)
    assert error.value.path == path


def contrasted(rights, balanced=True):
    """Documents of two sentences. The second begins with the pronoun 4 or 5 that `rights` gives,
    and its negative has the other one, followed by a further subword."""
    documents = [[([6, 7], [8]), ([3, 9], [right, 10])] for right in rights]
    arrays = {
        "swaps": np.array([[0, 1, right, 9 - right] for right in rights]),
        "words": np.array([[9 - right, 11] + [PAD] * (MOST_SUBWORDS - 2) for right in rights]),
        "counts": np.tile([0, 1], len(rights)),
        "pronouns": np.array([3]),
    }
    return ContrastedWindows(toy_windows(documents, size=2), arrays, balanced)


def test_a_batch_has_its_negatives_and_the_common_pronoun_weighs_less():
    negatives = whole_batch(contrasted([4, 4, 4, 5])).negatives
    assert negatives.rows.tolist() == [1, 3, 5, 7]
    assert negatives.tgt[0].tolist() == [8, SEPARATOR, 5, 11, 10, EOS]
    assert negatives.positions[0].tolist() == [0, 1, 2, 2, 3, 4]
    assert negatives.first.tolist() == [2] * 4
    assert negatives.weights.tolist() == pytest.approx([1 / 3, 1 / 3, 1 / 3, 1])


@pytest.mark.parametrize(("balanced", "rare"), [(True, 0.5), (False, 0.1)])
def test_an_enriched_set_has_its_share_of_negatives_and_of_each_pronoun(balanced, rare):
    windows = contrasted([4] * 9 + [5], balanced)
    enriched = windows.enriched(np.zeros(1500, int), 0.25, seed=1)
    batch = whole_batch(enriched)
    assert len(enriched) == 2000 and len(batch.negatives.rows) == 500
    assert (batch.tgt[batch.negatives.rows, 2] == 5).float().mean() == pytest.approx(rare, abs=0.07)


def test_a_text_with_one_pronoun_only_is_refused():
    with pytest.raises(AnaphorError, match="too few references"):
        contrasted([4, 4]).with_negatives()


@pytest.mark.parametrize("system", ["base-doc-negatives", "trans-coref-aligned"])
def test_the_contrast_is_part_of_the_objective_only_where_there_are_negatives(system):
    model, windows = toy_model(system), contrasted([4, 5])
    with_some, without = (model.losses(windows.batch(np.array(e)), 0) for e in ([1, 3], [0, 2]))
    assert without.objective == without.terms["translation"] and without.terms["contrast"] == 0
    assert with_some.terms["contrast"] > 0
    least = with_some.terms["translation"] + 5 * with_some.terms["contrast"]
    assert with_some.objective >= least - 1e-4


def test_the_translators_contrast_is_its_margin_at_the_pronoun():
    model, batch = toy_model("base-doc-negatives"), contrasted([4, 5]).batch(np.array([1]))
    logits = model.logits(model.decode(batch, model.encode(batch)))[0, 2]
    expected = torch.nn.functional.softplus(logits[5] - logits[4])
    torch.testing.assert_close(model.losses(batch, 0).terms["contrast"], expected)


@pytest.mark.parametrize(
    ("lang", "text", "phrases"),
    [
        (
            "de",
            "Eine sehr alte Lampe, das Haus.",
            {"Eine sehr alte Lampe": {"sie"}, "das Haus": {"es"}},
        ),
        ("fr", "Il voit la lampe et le.", {"la lampe": {"elle"}}),
        ("ru", "Это лампа.", {}),
    ],
)
def test_a_determiner_tells_which_pronoun_can_stand_for_its_phrase(lang, text, phrases):
    found = read_table(bundled_table("en", lang)).phrases(text)
    assert {text[a:b]: {right for right, _ in choices} for a, _, b, choices in found} == phrases


def test_phrases_become_pairs_of_an_antecedent_and_two_pronouns(tmp_path):
    texts = ["Er sieht eine Lampe und sie das Haus.", "Es ist er und es ist ihn."]
    write_documents(tmp_path / "documents", [Document("d", texts, texts)])
    tokenize_side(tmp_path / "documents", "tgt", "de", "spacy", tmp_path / "tokens")
    sentences = [*map(sentence, texts)] * 2
    vocabulary = Vocabulary.learn(SubwordSettings(60), lambda: sentences, lambda: sentences)
    vocabulary.save(tmp_path / "subwords")
    files = [tmp_path / "tokens"], tmp_path / "subwords", bundled_table("en", "de")
    write_phrases(*files, tmp_path / "phrases")

    pairs = Pairs.of_phrases(read_arrays(tmp_path / "phrases"), [7])
    right, wrong = (
        [[vocabulary.tgt.decode(ids[ids != PAD].tolist()) for ids in row] for row in each.words]
        for each in (pairs.right, pairs.wrong)
    )
    assert [(noun.split()[-1], it.lower()) for noun, it in right] == [
        ("Lampe", "sie"),
        ("Haus", "es"),
    ]
    assert all(a[0] == b[0] and a[1] != b[1] for a, b in zip(right, wrong, strict=True))
    assert pairs.right.src[:, 1, -1].tolist() == [7, 7]
