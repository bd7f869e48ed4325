from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from anaphor.core.settings import PAPER_HEAD, ModelSettings
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.span_scorer import cluster_log_prob
from anaphor.model.transformer import Blueprint
from tests.decoding.plain import plain_coreference
from tests.toys import DEVICES, MAX_SPAN, VOCABULARY, toy_model, toy_windows, whole_batch


def model_with(mention_weight):
    torch.manual_seed(0)
    head = replace(PAPER_HEAD, alpha=2, hidden=8, dropout=0, mention_weight=mention_weight)
    shape = ModelSettings(1, 1, width=16, heads=2, feed_forward=24, dropout=0)
    return CoreferenceTransformer(Blueprint(VOCABULARY, VOCABULARY, shape, head, MAX_SPAN), True)


def links_of(model, batch):
    encoded = model.encode(batch)
    return model.links(batch, encoded, model.decode(batch, encoded))


def test_without_our_additions_the_loss_is_the_papers():
    model, batch = model_with(0), whole_batch(toy_windows())
    losses = model.losses(batch, 0.0)
    explained = cluster_log_prob(links_of(model, batch), batch.mentions)
    expected = model.translation_log_prob(batch) + 2 * explained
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
    model.head.scorer.mention_scores = lambda *_: band

    model.losses(batch, 0.0).objective.backward()

    assert (band.grad[0, start, 0] < 0) == comes_back


def kept_spans(model, score):
    """Return the spans of each row that the scorer keeps while `score` runs."""
    seen = []
    hook = model.head.scorer.register_forward_hook(lambda *call: seen.append(call[-1]))
    score()
    hook.remove()
    (links,) = seen
    rows = torch.stack([links.starts, links.ends], -1)
    return [{*map(tuple, row[real].tolist())} for row, real in zip(rows, links.real, strict=True)]


def one_window(translation):
    batch = toy_windows([[([4, 5, 6, 7, 8, 9, 10, 11, 4], translation)]], size=1).batch(
        np.array([0])
    )
    return replace(batch, mentions=torch.tensor([[0, 0, 1, 0], [0, 8, 9, 0]]))


def test_all_translations_are_scored_over_one_set_of_spans_that_holds_the_mentions():
    model, batches = toy_model(), [one_window([word] * 3) for word in range(3, VOCABULARY)]
    pruned = [kept_spans(model, partial(model.losses, each, 0))[0] for each in batches]
    scored = [kept_spans(model, partial(plain_coreference, model, each))[0] for each in batches]
    assert any(each != pruned[0] for each in pruned)
    assert all(each == scored[0] for each in scored) and scored[0] >= {(0, 1), (8, 9)}


def test_keep_gold_saves_the_mentions_from_pruning_in_training():
    model, batch = toy_model(), one_window([5])
    assert not kept_spans(model, partial(model.losses, batch, 0))[0] >= {(0, 1), (8, 9)}
    model.head.keep_gold = True
    assert kept_spans(model, partial(model.losses, batch, 0))[0] >= {(0, 1), (8, 9)}
