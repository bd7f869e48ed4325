import torch

from anaphor.model.sentence_wise import HIDDEN
from tests.systems.baseline_toys import decoded, differ, one_window, stirred_model

SENTENCES = [[3, 4], [5, 6], [7, 8]]
LAST = slice(6, None)


def local_model(**changes):
    model = stirred_model("hybrid-context", **changes)
    torch.nn.init.constant_(model.gate.share.bias, 1e4)
    return model


def test_only_the_global_layer_reads_another_source_sentence():
    def reads(model):
        one, other = (model.encode(one_window([first, [5, 6]])) for first in ([3, 4], [9]))
        return differ(one[:, -3:], other[:, -3:])

    assert reads(stirred_model("hybrid-context"))
    assert not reads(local_model())  # nor its length, as positions restart


def test_the_decoder_reads_the_current_source_sentence_only():
    model = local_model(decoder_layers=1)
    states = decoded(model, SENTENCES)[LAST]
    assert not differ(states, decoded(model, [[3, 4], [9, 9], [7, 8]], SENTENCES)[LAST])
    assert differ(states, decoded(model, [[3, 4], [5, 6], [9, 9]], SENTENCES)[LAST])


def test_each_decoder_layer_remembers_one_more_sentence():
    def remembers(layers, targets):
        model = stirred_model("hybrid-context", decoder_layers=layers)
        return differ(decoded(model, SENTENCES)[LAST], decoded(model, SENTENCES, targets)[LAST])

    assert remembers(1, [[3, 4], [9, 9], [7, 8]])
    assert not remembers(1, [[9, 9], [5, 6], [7, 8]])
    assert remembers(2, [[9, 9], [5, 6], [7, 8]])


def test_no_gradient_flows_into_the_remembered_sentence():
    model = stirred_model("hybrid-context")
    decoded(model, SENTENCES)[LAST].square().sum().backward()
    moved = model.tgt_embedding.weight.grad.any(1)
    assert moved[7] and not moved[3:7].any()


def test_segment_relative_attention_equals_its_formula():
    attention, states = stirred_model("hybrid-context").across, torch.randn(1, 5, 16)
    sentences = [0, 0, 1, 2, 30]
    distances = torch.tensor([[query - key for key in sentences] for query in sentences])
    distances[:, 1] = HIDDEN
    queries, keys, values = attention.queries_keys_values(states[0]).view(5, 3, 2, 8).unbind(1)
    relative = attention.distance_keys[..., distances.clamp(-19, 19) + 19]
    scores = torch.einsum("qhd,khd->hqk", queries, keys)
    scores = (scores + torch.einsum("qhd,hdqk->hqk", queries, relative)) / 8**0.5
    scores[..., 1] = -torch.inf
    mixed = torch.einsum("hqk,khd->qhd", scores.softmax(-1), values).flatten(1)
    torch.testing.assert_close(attention(states, distances[None, None])[0], attention.output(mixed))


def test_a_window_may_have_more_sentences_than_there_are_segment_embeddings():
    assert decoded(stirred_model("hybrid-context"), [[3]] * 25).isfinite().all()
