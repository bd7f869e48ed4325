import pytest
import torch

from anaphor.model.sentence_wise import Gate
from anaphor.model.sentences import source_sentences
from anaphor.systems.g_transformer import CombinedSelfAttention
from tests.systems.baseline_toys import decoded, differ, one_window, stirred_model

SENTENCES = [[3, 4], [5, 6], [7, 8]]
MIDDLE = slice(3, 6)


def without_global_attention(model):
    for module in model.modules():
        if isinstance(module, Gate):
            torch.nn.init.constant_(module.share.bias, 1e4)
    return model


@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        ([[9, 9], [5, 6], [7, 8]], SENTENCES),
        ([[3, 4], [5, 6], [9, 9]], SENTENCES),
        (SENTENCES, [[9, 9], [5, 6], [7, 8]]),
    ],
)
def test_only_global_attention_sees_another_sentence(sources, targets):
    def sees(model):
        return differ(decoded(model, SENTENCES)[MIDDLE], decoded(model, sources, targets)[MIDDLE])

    model = stirred_model("g-transformer", encoder_layers=3, decoder_layers=3)
    assert sees(model)
    assert not sees(without_global_attention(model))


def test_global_attention_cannot_see_the_targets_future():
    model, other = stirred_model("g-transformer"), [[3, 4], [5, 9], [9, 9]]
    assert not differ(decoded(model, SENTENCES)[:5], decoded(model, SENTENCES, other)[:5])


def test_the_top_two_layers_are_combined():
    model = stirred_model("g-transformer", encoder_layers=3, decoder_layers=3)
    for layers in (model.encoder, model.decoder):
        combined = [isinstance(each.self_attention, CombinedSelfAttention) for each in layers]
        assert combined == [False, True, True]


def test_group_attention_has_weight_within_sentences_only():
    batch = one_window(SENTENCES)
    weights = stirred_model("g-transformer").encoder_attention(batch)
    (sentences,) = source_sentences(batch.src)
    assert torch.equal(weights[0].sum(0) > 0, sentences[:, None] == sentences)
