import random

import pytest
import torch

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.one_side import read_sources
from anaphor.evaluation.metric import Preparation, Segments
from anaphor.evaluation.pronouns.crc import CRC, RANKER
from anaphor.evaluation.pronouns.ranker import describe, load_encoder
from anaphor.evaluation.pronouns.sets import PRONOUNS
from anaphor.evaluation.pronouns.swaps import InContext, swap_pronouns
from tests.annotators.s2e.toys import VERBS, save_tiny_encoder, transformers
from tests.toys import DEVICES


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    config = transformers.BertConfig(
        hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
    )
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"), config).encoder


def about_her():
    """Synthetic documents in which "she" is always right, which a random encoder can learn."""
    chance = random.Random(0)
    lines = [
        f"then she {chance.choice(VERBS)} {chance.choice(['Ann', 'Beth', 'Carl', 'Dan'])} ."
        for _ in range(100)
    ]
    return [Document("1", lines, lines)]


@pytest.mark.parametrize("device", DEVICES)
def test_a_trained_ranker_gives_the_reference_50_and_a_wrong_pronoun_less(
    encoder, device, tmp_path
):
    CRC.prepare(Preparation("de", "en", about_her, encoder, str(device)), tmp_path)
    she, he, nobody = "then she left .", "then he left .", "then Ann left ."
    segments = Segments(
        hypotheses=[she, he, she, "", she],
        references=[she, she, he, she, nobody],
        lang="en",
        surroundings=[("then she saw Dan .", "")] * 5,
        device=str(device),
        prepared=tmp_path,
    )
    counted = CRC.count(segments)
    assert counted.counts.tolist() == [[0.5, 1], [0, 1], [1, 1], [0, 1], [0, 0]]
    assert CRC.value(counted) == 37.5
    assert counted.signature.startswith("re-implementation|")
    assert CRC.value(CRC.count(Segments([she], [she], "en", prepared=tmp_path))) == 50


def test_features_depend_on_the_context_but_not_on_the_batch(encoder):
    sentences = [
        InContext.of("Ann met him .", "she saw her", ""),
        InContext.of("", "she saw her", "then old Dan left " * 40),
    ]
    model = load_encoder(encoder, "cpu")
    together = describe(model, sentences)
    torch.testing.assert_close(together, torch.cat([describe(model, [s]) for s in sentences]))
    assert not torch.allclose(*together, atol=0.01)


def test_a_swap_changes_one_pronoun_of_the_sentence_to_another():
    references = [InContext.of("He is.", f"so {word} goes", "It is.") for word in PRONOUNS["en"]]
    for right, wrong in zip(references, swap_pronouns(references, 1), strict=True):
        assert (wrong.before, wrong.after, wrong.pronouns) == (right.before, right.after, [1])
        assert wrong.sentence[1] != right.sentence[1] and wrong.sentence[1].islower()


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("I go", "We You He She It They"),
        ("So I go", "we you he she it they"),
        ("So he goes", "I we you she it they"),
    ],
)
def test_capitals_do_not_give_a_swap_away(text, spellings):
    reference = InContext.of("", text, "")
    copies = swap_pronouns([reference] * 100, 1)
    assert {each.sentence[reference.pronouns[0]] for each in copies} == set(spellings.split())


def test_crc_says_why_it_cannot_be_had(encoder, tmp_path):
    assert CRC.why_not("en", "de") and not CRC.why_not("de", "en_US")
    for documents, model, cause in [
        (about_her, None, "no pretrained encoder"),
        (about_her, str(tmp_path), "cannot be loaded"),
        (lambda: [Document("1", ["Er."], ["He."])], encoder, "only 1 sentence"),
    ]:
        with pytest.raises(AnaphorError, match=cause):
            CRC.prepare(Preparation("de", "en", documents, model), tmp_path)


@pytest.mark.slow
def test_a_real_encoder_tells_most_held_out_references_from_their_copies(shared_data, tmp_path):
    films = read_sources(shared_data / "subtitles-en-de" / "dev" / "ost-small.tok.en", "en")
    documents = [Document(film.id, film.src, film.src) for film in films]
    model = "distilbert/distilbert-base-uncased"
    CRC.prepare(Preparation("de", "en", lambda: documents, model), tmp_path)
    accuracy = RANKER.read(tmp_path / "ranker.json")["accuracy"]
    print(f"held-out accuracy: {accuracy:.1f}")
    assert accuracy > 65
