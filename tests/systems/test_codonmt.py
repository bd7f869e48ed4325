from dataclasses import replace

import pytest
import torch

from anaphor.core.symbols import PAD
from anaphor.systems.codonmt import cohesion_ties
from tests.systems.baseline_toys import one_window, stirred_model
from tests.toys import toy_model, toy_windows, whole_batch

# Sentences at 0-2, 3-5 and 6-9. Token 6 is in two chains, and one chain stays in its sentence.
CHAINS = [[(0, 2), (6, 7)], [(4, 5), (6, 7)], [(7, 8), (8, 9)], [(0, 1), (3, 4)]]


def window(chains=CHAINS, sources=([3, 4], [5, 6], [7, 8, 9])):
    rows = [(0, *span, number) for number, chain in enumerate(chains) for span in chain]
    return replace(one_window(sources), mentions=torch.tensor(rows, dtype=torch.long).view(-1, 4))


@pytest.mark.parametrize(
    ("current", "ties"),
    [(2, [[6, 0], [6, 1], [6, 4]]), (1, [[3, 0], [4, 6]])],
)
def test_ties_lead_from_the_translated_sentence_to_its_context(current, ties):
    assert cohesion_ties(replace(window(), current=current))[0].nonzero().tolist() == ties


def test_a_device_attends_to_its_sentence_and_its_ties_and_other_words_to_everything():
    attends = stirred_model("codonmt").encoder_attention(window())[0].sum(0) > 0
    assert attends[6].nonzero().flatten().tolist() == [0, 1, 4, 6, 7, 8, 9]
    assert attends[:6].all() and attends[7:].all()


def test_half_of_the_layers_focus():
    def focusing(model):
        return [not mask.all() for mask in model.encoder_masks(window())]

    model = toy_model("codonmt", encoder_layers=4)
    assert focusing(model) == [False, True, False, True]
    draws = torch.tensor([focusing(model.train()) for _ in range(200)])
    assert draws.float().mean(0).tolist() == pytest.approx([0.5] * 4, abs=0.12)


def test_a_hidden_device_is_predicted_without_being_seen():
    model = stirred_model("codonmt")
    losses = [
        model.losses(window(sources=([3, 4], [5, 6], [device, 8, 9])), 0.0).terms["cohesion"]
        for device in range(3, 12)
    ]
    masked = window()
    masked.src[0, 6] = PAD
    embedded = model.embed_source(masked)
    model.embed_source = lambda _: embedded
    states = model.encode(window())
    log_probs = (model.src_embedding.weight @ states[0, 6]).log_softmax(0)
    torch.testing.assert_close(torch.stack(losses), -log_probs[3:])


def test_training_hides_some_devices_and_nothing_else():
    model, batch = toy_model("codonmt").train(), whole_batch(toy_windows())
    seen = []
    model.src_embedding.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    for _ in range(20):
        model.losses(batch, 0.1)
    hidden, devices = torch.stack(seen) != batch.src, cohesion_ties(batch).any(2)
    assert not hidden[:, ~devices].any()
    assert hidden[:, devices].float().mean() == pytest.approx(0.15, abs=0.05)


def test_validation_translates_the_whole_source():
    model, batch = stirred_model("codonmt"), window()
    losses = model.losses(batch, 0.0)
    torch.testing.assert_close(losses.terms["translation"], -model.translation_log_prob(batch)[0])
    expected = losses.terms["translation"] + 0.2 * losses.terms["cohesion"]
    torch.testing.assert_close(losses.objective, expected)


def test_with_no_chain_it_is_base_doc():
    batch = window(chains=[])
    ours, plain = (toy_model(each, dropout=0).train() for each in ("codonmt", "base-doc"))
    torch.testing.assert_close(
        ours.losses(batch, 0.1).objective, plain.losses(batch, 0.1).objective
    )
