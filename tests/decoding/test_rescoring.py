from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.decoding.beam_search import beam_search, best_continuations
from tests.decoding.plain import SHORT, plain_search
from tests.toys import DEVICES, toy_documents, toy_model, toy_windows, whole_batch

WINDOWS = toy_windows(toy_documents(count=2, longest=5), 3)


@pytest.mark.parametrize("every", [None, 2])
def test_with_a_beta_of_zero_it_is_plain_beam_search(every):
    model, batch, settings = toy_model(), whole_batch(WINDOWS), replace(SHORT, rescore_every=every)
    plain = beam_search(model, batch, settings, explain=True)
    assert beam_search(model, batch, settings, beta=0.0) == plain


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("every", [None, 3])
def test_rescoring_equals_running_the_whole_model_on_each_live_hypothesis(every, device):
    model, settings = toy_model().to(device), replace(SHORT, beam=3, rescore_every=every)
    batch = whole_batch(WINDOWS).to(device)
    fast, without = (beam_search(model, batch, settings, beta=beta) for beta in (2.0, 0.0))
    assert [[each.ids for each in found] for found in fast] != [
        [each.ids for each in found] for found in without
    ]
    for number, found in enumerate(fast):
        plain = plain_search(
            model, WINDOWS.batch(np.array([number])).to(device), settings, beta=2.0
        )
        assert [each.ids for each in found] == [ids for _, ids in plain]
        assert [each.score for each in found] == pytest.approx([s for s, _ in plain], abs=1e-3)


@pytest.mark.parametrize(("vocabulary", "count"), [(1000, 10), (128, 6), (65, 4), (5, 200)])
def test_selecting_by_blocks_equals_selecting_among_all_tokens(vocabulary, count):
    torch.manual_seed(0)
    totals, log_probs = torch.randn(4, 3), torch.randn(4, 3, vocabulary)
    best, parents, tokens = best_continuations(totals, log_probs, count)
    expected, positions = (
        (totals[..., None] + log_probs).flatten(1).topk(min(count, 3 * vocabulary))
    )
    real = expected.size(1)
    assert torch.equal(best[:, :real], expected) and best[:, real:].isinf().all()
    assert torch.equal((parents * vocabulary + tokens)[:, :real], positions)
