import weakref
from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import (
    CoreferenceSettings,
    DecodingSettings,
    ModelSettings,
    WindowSettings,
)
from anaphor.core.symbols import EOS, RESERVED
from anaphor.data.batch import Batch
from anaphor.data.windows import WindowSet
from anaphor.decoding import han_encoder as neighbours
from anaphor.decoding.beam_search import beam_search
from anaphor.decoding.inference import translate_windows
from anaphor.decoding.scoring import score_references
from anaphor.model.han import HierarchicalAttention
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.weights import copy_weights, set_weights
from anaphor.systems.datasets import windows_of
from anaphor.systems.registry import SYSTEMS
from tests.stages.toy_runs import toy_recipe
from tests.toys import (
    DEVICES,
    MAX_SPAN,
    VOCABULARY,
    text_arrays,
    toy_documents,
    toy_model,
    toy_windows,
    whole_batch,
)

SHORT = DecodingSettings(beam=2, max_length_ratio=1, max_length_extra=1)
BOTH = SYSTEMS["han-both"].offsets
DOCUMENTS = [*toy_documents(count=3), [([4], [4]), ([], []), ([5, 6], [6, 5])], [([7], [7])]]


def blueprint(offsets, norm="pre"):
    settings = ModelSettings(2, 2, 16, 2, 24, dropout=0, norm=norm, tie_embeddings="none")
    return Blueprint(VOCABULARY, VOCABULARY, settings, CoreferenceSettings(), MAX_SPAN, offsets)


def han(offsets, norm="pre"):
    torch.manual_seed(0)
    model = SYSTEMS["han-next"].build(blueprint(offsets, norm)).eval()
    for parameter in model.context_layer.gate.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return model


def han_windows(documents, trained, read=None, context=0, max_tokens=512):
    back, ahead = -min(0, *trained), max(0, *trained)
    settings = WindowSettings(back + 1 + ahead, ahead=ahead, max_tokens=max_tokens)
    text, read = text_arrays(documents, context), trained if read is None else read
    return WindowSet(text, None, settings, whole_target=False, offsets=read)


def sentence_model(model, norm="pre"):
    plain = Transformer(blueprint((), norm)).eval().to(model.device)
    weights = copy_weights(model)
    set_weights(plain, {name: weights[name] for name, _ in plain.named_parameters()})
    return plain


def one_sentence(model, src, tgt=()):
    src, tgt = (torch.tensor([[*ids, EOS]], device=model.device) for ids in (src, tgt))
    return Batch(src, tgt, src.new_zeros(0, 4))


def plain_attention(attention, query, memory):
    """Return what one state [width] reads of memory [key, width], and the weights [head, key]."""
    keys, values = attention.keys_values(memory).chunk(2, dim=1)
    heads = (each.chunk(attention.heads, -1) for each in (attention.queries(query), keys, values))
    weights, read = [], []
    for query, keys, values in zip(*heads, strict=True):
        weights.append((keys @ query / len(query) ** 0.5).softmax(0))
        read.append(weights[-1] @ values)
    return attention.output(torch.cat(read)), torch.stack(weights)


def plain_han(layer, state, context):
    if not context:
        return state
    read = [plain_attention(layer.word_attention, state, each)[0] for each in context]
    summaries = layer.word_norm(torch.stack(read))
    if layer.sentence_attention is None:
        (summary,) = summaries
    else:
        summary, _ = plain_attention(layer.sentence_attention, state, summaries)
    around = layer.around_feed_forward
    summary = around.leave(summary, layer.feed_forward(around.enter(summary)))
    kept = layer.gate.share(torch.cat([state, summary])).sigmoid()
    return kept * state + (1 - kept) * summary


@torch.no_grad()
def plain_scores(model, documents, offsets, norm="pre", context=0):
    """One sentence, one token and one head at a time, on Base Sent's encoder and decoder."""
    base, scores = sentence_model(model, norm), []
    for document in documents:
        alone = [base.encode(one_sentence(base, src))[0] for src, _ in document]
        for own in range(context, len(document)):
            others = (own + offset for offset in offsets)
            read = [alone[n] for n in others if 0 <= n < len(document) and document[n][0]]
            states = [plain_han(model.context_layer, state, read) for state in alone[own]]
            batch = one_sentence(base, *document[own])
            log_probs = base.logits(base.decode(batch, torch.stack(states)[None])).log_softmax(-1)
            scores.append(log_probs.gather(2, batch.tgt[..., None]).sum().item())
    return scores


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("offsets", "norm"), [((1,), "pre"), ((-1,), "post"), (BOTH, "pre"), ((-3, 2), "post")]
)
def test_training_and_decoding_both_equal_the_plain_model(offsets, norm, device):
    model, windows = han(offsets, norm).to(device), han_windows(DOCUMENTS, offsets)
    expected = pytest.approx(plain_scores(model, DOCUMENTS, offsets, norm), abs=1e-4)
    assert model.translation_log_prob(whole_batch(windows).to(device)).tolist() == expected
    assert score_references(model, windows, None).tolist() == expected


@pytest.mark.parametrize("read", [(), (1,), (1, 2), (-2, 1)])
def test_scoring_with_less_context_equals_the_plain_model(read):
    model, windows = han(BOTH), han_windows(DOCUMENTS, BOTH, read, context=1)
    expected = plain_scores(model, DOCUMENTS, read, context=1)
    assert score_references(model, windows, None) == pytest.approx(expected, abs=1e-4)


def assert_same_lists(one, other):
    assert [[each.text for each in found] for found in one] == [
        [each.text for each in found] for found in other
    ]
    scores = ([each.translation for found in lists for each in found] for lists in (one, other))
    assert next(scores) == pytest.approx(next(scores), abs=1e-4)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("read", "batch_tokens"), [(None, 1), (None, 40), ((-2, 1), 10_000)])
def test_translating_equals_search_on_each_whole_window(read, batch_tokens, device):
    model, windows = han(BOTH).to(device), han_windows(DOCUMENTS, BOTH, read)
    lists = translate_windows(model, windows, SHORT, list, explain=False, batch_tokens=batch_tokens)
    for number, found in enumerate(lists):
        (plain,) = beam_search(model, windows.batch(np.array([number])).to(device), SHORT)
        assert [each.text for each in found] == [each.sentence for each in plain]
        assert [each.translation for each in found] == pytest.approx(
            [each.score for each in plain], abs=1e-4
        )


def test_with_no_context_it_translates_as_the_sentence_model_in_it():
    model, sentences = han(BOTH), toy_windows(DOCUMENTS, size=1)
    assert_same_lists(
        translate_windows(model, han_windows(DOCUMENTS, BOTH, ()), SHORT, list, explain=False),
        translate_windows(sentence_model(model), sentences, SHORT, list, explain=False),
    )


def test_decoding_reads_the_offsets_that_it_is_given_and_refuses_untrained_ones():
    recipe, text = toy_recipe("han-both"), text_arrays(DOCUMENTS)
    assert windows_of(recipe, text, None, decoding=replace(SHORT, offsets=(1,))).offsets == (1,)
    with pytest.raises(AnaphorError, match=r"cannot decode with \[-3, 1\]"):
        windows_of(recipe, text, None, decoding=replace(SHORT, offsets=(-3, 1)))


def test_a_batch_that_runs_out_of_memory_still_reads_its_context():
    model, windows = han(BOTH), han_windows(DOCUMENTS, BOTH)
    expected = translate_windows(model, windows, SHORT, list, explain=False)

    def cramped(_layer, _inputs, states):
        if len(states) > 2:
            raise MemoryError

    model.decoder_norm.register_forward_hook(cramped)
    assert_same_lists(translate_windows(model, windows, SHORT, list, explain=False), expected)


@pytest.mark.parametrize("batch_tokens", [1, 30, 10_000])
@pytest.mark.parametrize("offsets", [BOTH, (-3, 2)])
def test_each_sentence_is_encoded_once(offsets, batch_tokens):
    model, rows = han(offsets), []
    model.encoder_norm.register_forward_hook(lambda layer, inputs, output: rows.append(len(output)))
    documents = [[pair for document in DOCUMENTS for pair in document], *DOCUMENTS[:1]]
    windows = han_windows(documents, offsets)
    translate_windows(model, windows, SHORT, list, explain=False, batch_tokens=batch_tokens)
    assert sum(rows) == len(windows)
    score_references(model, windows, None)
    assert sum(rows) == 2 * len(windows)


def test_the_states_in_memory_do_not_grow_with_the_document(monkeypatch):
    encode, made, held = neighbours._encode_alone, [], []

    def watched(*arguments):
        for number, states in encode(*arguments):
            made.append(weakref.ref(states))
            held.append(sum(each() is not None for each in made))
            yield number, states

    monkeypatch.setattr(neighbours, "_encode_alone", watched)
    windows = han_windows([[([4], [4])] * 100], BOTH)
    translate_windows(han(BOTH), windows, SHORT, list, explain=False, batch_tokens=80)
    assert len(made) == 100
    assert max(held) <= 10 + len(BOTH)


def test_context_gets_no_gradient_and_every_parameter_gets_one_even_under_autocast():
    model = han(BOTH).train()
    batch = han_windows([[([3, 4], [4]), ([5, 6], [6]), ([7], [7])]], BOTH).batch(np.array([1]))
    with torch.autocast("cpu", torch.bfloat16):
        model.losses(batch, 0.0).objective.backward()
    assert all(each.grad is not None and each.grad.isfinite().all() for each in model.parameters())
    touched = model.src_embedding.weight.grad.abs().sum(1).nonzero().flatten()
    assert touched.tolist() == [EOS, 5, 6]


def test_a_batch_with_no_context_at_all_has_a_finite_gradient():
    model = han(BOTH).train()
    model.losses(whole_batch(han_windows([[([3], [3])]], BOTH)), 0.0).objective.backward()
    assert all(each.grad.isfinite().all() for each in model.parameters())


@torch.no_grad()
def test_the_attention_map_holds_the_weights_that_the_model_uses():
    model = han((1,))
    own, other = (one_sentence(model, ids).src for ids in ([3, 4], [5, 6, 7]))
    memory, attention = model.encode_alone(other)[0], model.context_layer.word_attention
    plain = [plain_attention(attention, state, memory)[1] for state in model.encode_alone(own)[0]]
    assert model.context_attention(own[0], other[0]).allclose(torch.stack(plain, 1), atol=1e-6)


OWN = 4  # of a document of nine sentences
OVER_LONG = [9, 10] * 20


def offsets_that_matter(model, cut, replacement, beta=None):
    """Change each sentence of three documents in turn, and watch one in the middle document."""

    def output(documents):
        windows = cut(documents).select(np.array([len(documents[0]) + OWN]))
        (found,) = translate_windows(model, windows, SHORT, tuple, explain=beta is not None)
        return found, score_references(model, windows, beta).tolist()

    def documents(changed):
        pairs = [([3 + number % 6, 4], [4, 3 + number % 6]) for number in range(13)]
        if changed is not None:
            pairs[changed] = replacement, replacement
        return [pairs[:2], pairs[2:11], pairs[11:]]

    unchanged = output(documents(None))
    others = (number for number in range(13) if number != 2 + OWN)
    return [number - 2 - OWN for number in others if output(documents(number)) != unchanged]


@pytest.mark.parametrize("replacement", [[9, 10, 11], OVER_LONG])
@pytest.mark.parametrize(
    ("trained", "read", "expected"),
    [
        ((1,), None, [1]),
        ((-1,), None, [-1]),
        (BOTH, None, [-2, -1, 1, 2]),
        ((-3, 2), None, [-3, 2]),
        (BOTH, (2,), [2]),
        (BOTH, (), []),
        ((-6, -4, 5), None, [-4]),  # the other two lie in other documents
    ],
)
def test_only_the_sentences_at_its_offsets_change_hans_output(trained, read, expected, replacement):
    def cut(documents):
        return han_windows(documents, trained, read, max_tokens=30)

    assert offsets_that_matter(han(trained), cut, replacement) == expected


@pytest.mark.parametrize(
    ("system", "size", "ahead", "expected"),
    [
        ("base-doc", 3, 2, [1, 2]),
        ("trans-coref", 3, 1, [-1, 1]),
        ("base-doc", 7, 6, [1, 2, 3, 4]),  # the document ends there
    ],
)
def test_only_its_window_changes_the_output_of_a_model_that_looks_ahead(
    system, size, ahead, expected
):
    def cut(documents):
        return toy_windows(documents, size, ahead, max_tokens=30)

    beta = 0.5 if system == "trans-coref" else None
    assert offsets_that_matter(toy_model(system), cut, OVER_LONG, beta) == expected


def test_the_second_stage_learns_what_only_the_next_sentence_says():
    """Each sentence is one word, and its translation is the next sentence's word."""

    def windows(seed, offsets):
        words = np.random.default_rng(seed).integers(RESERVED, RESERVED + 3, (60, 3)).tolist()
        documents = [[([a], [b]), ([b], [c]), ([c], [c])] for a, b, c in words]
        return han_windows(documents, offsets).select(np.arange(1, 180, 3))

    def likelihood(offsets):
        model, batch = han(offsets).train(), whole_batch(windows(0, offsets))
        optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
        for _ in range(40):
            optimizer.zero_grad()
            model.losses(batch, 0.0).objective.backward()
            optimizer.step()
        return np.exp(score_references(model, windows(1, offsets), None)).mean()

    assert likelihood((1,)) > 0.9
    assert likelihood((-1,)) < 0.5


@pytest.mark.parametrize(("neighbours", "expected"), [(1, 3_677_184), (4, 4_727_808)])
def test_the_layer_has_the_documented_size(neighbours, expected):
    layer = HierarchicalAttention(ModelSettings(), neighbours)
    assert sum(each.numel() for each in layer.parameters()) == expected


def test_hidden_words_of_the_current_sentence_are_not_read():
    model = han(BOTH)

    def encoded(word):
        batch = whole_batch(han_windows([[([4], [4]), ([5, word], [5])]], BOTH).select([1]))
        return model.encode(replace(batch, src_hidden=batch.src == word)), model.encode(batch)

    (hidden, shown), (other_hidden, other_shown) = encoded(6), encoded(7)
    assert torch.equal(hidden, other_hidden) and not torch.equal(shown, other_shown)


def test_scores_do_not_depend_on_how_a_batch_is_split_into_trees(monkeypatch):
    model, windows = han(BOTH), han_windows(DOCUMENTS, BOTH)
    together = score_references(model, windows, None)
    monkeypatch.setattr("anaphor.decoding.scoring._NODES_AT_ONCE", 1)
    assert score_references(model, windows, None) == pytest.approx(together, abs=1e-4)
