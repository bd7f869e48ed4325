import pytest
import torch

from anaphor.core.settings import CoreferenceSettings, ModelSettings
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.transformer import Blueprint
from tests.toys import DEVICES, MAX_SPAN, VOCABULARY, toy_windows, whole_batch


def model_with(mention_weight):
    torch.manual_seed(0)
    head = CoreferenceSettings(alpha=2, hidden=8, dropout=0, mention_weight=mention_weight)
    shape = ModelSettings(1, 1, width=16, heads=2, feed_forward=24, dropout=0)
    return CoreferenceTransformer(Blueprint(VOCABULARY, VOCABULARY, shape, head, MAX_SPAN), True)


def links_of(model, batch):
    encoded = model.encode(batch)
    return model.links(batch, encoded, model.decode(batch, encoded))


def test_by_default_the_loss_is_the_papers():
    model, batch = model_with(0), whole_batch(toy_windows())
    losses = model.losses(batch, 0.0)
    expected = model.translation_log_prob(batch) + 2 * model.coreference_log_prob(batch)
    assert list(losses.terms) == ["translation", "coreference"]
    torch.testing.assert_close(losses.objective, -expected.sum())


@pytest.mark.parametrize("device", DEVICES)
def test_the_mention_loss_equals_a_plain_loop_over_all_spans(device):
    model, batch = model_with(0.5).to(device), whole_batch(toy_windows()).to(device)
    chances = links_of(model, batch).band.sigmoid()
    gold = {tuple(mention[:3]) for mention in batch.mentions.tolist()}
    plain = -sum(
        torch.log(chance if (row, start, end) in gold else 1 - chance)
        for row, tokens in enumerate(batch.src_real.sum(1).tolist())
        for start in range(tokens)
        for end, chance in enumerate(chances[row, start, : tokens - start], start + 1)
    )

    losses = model.losses(batch, 0.0)

    torch.testing.assert_close(losses.terms["mentions"], plain)
    own = losses.terms["coreference"] + 0.5 * plain
    torch.testing.assert_close(losses.objective, losses.terms["translation"] + 2 * own)


@pytest.mark.parametrize(("mention_weight", "comes_back"), [(0, False), (1, True)])
def test_only_the_mention_loss_brings_back_a_pruned_mention(mention_weight, comes_back):
    model, batch = model_with(mention_weight), whole_batch(toy_windows())
    links = links_of(model, batch)
    band = links.band.detach().requires_grad_()
    kept = set(zip(links.starts[0].tolist(), links.ends[0].tolist(), strict=True))
    start = next(s for row, s, e, _ in batch.mentions.tolist() if row == 0 and (s, e) not in kept)
    model.head.scorer._mention_scores = lambda *_: band

    model.losses(batch, 0.0).objective.backward()

    assert (band.grad[0, start, 0] < 0) == comes_back
