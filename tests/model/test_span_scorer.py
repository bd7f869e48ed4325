import random

import pytest
import torch

from anaphor.model.span_scorer import SpanScorer, cluster_log_prob

WIDTH, HIDDEN, MAX_SPAN = 6, 5, 3


def plain_log_prob(scorer, states, clusters):
    """Eq. 8-9 for one unpadded window, span by span, with the scores of Kirstain et al."""
    start, end = scorer.mention_start(states), scorer.mention_end(states)
    link = scorer.link_start(states), scorer.link_end(states)

    def mention(span):
        first, last = start[span[0]], end[span[1] - 1]
        terms = scorer.start_term(first) + scorer.end_term(last)
        return terms[0] + scorer.start_to_end(first) @ last

    def pair(span, antecedent):
        ours = link[0][span[0]], link[1][span[1] - 1]
        theirs = link[0][antecedent[0]], link[1][antecedent[1] - 1]
        weight = scorer.span_to_span.weight.view(2, HIDDEN, 2, HIDDEN)
        bias = scorer.span_to_span.bias.view(2, HIDDEN)
        bilinear = sum(theirs[a] @ weight[a, :, b] @ ours[b] for a in (0, 1) for b in (0, 1))
        linear = sum(theirs[a] @ bias[a] for a in (0, 1))
        return mention(span) + mention(antecedent) + bilinear + linear

    tokens = len(states)
    spans = [(s, e) for s in range(tokens) for e in range(s + 1, min(s + MAX_SPAN, tokens) + 1)]
    kept = sorted(sorted(spans, key=lambda span: -mention(span).item())[: tokens * 2 // 5])
    total, links = states.sum() * 0, 0
    for number, span in enumerate(kept):
        weights = {antecedent: pair(span, antecedent).exp() for antecedent in kept[:number]}
        gold = [
            w for a, w in weights.items() if span in clusters and clusters.get(a) == clusters[span]
        ]
        total = total + torch.log(
            (sum(gold) if gold else torch.tensor(1.0)) / (1 + sum(weights.values()))
        )
        links += len(gold)
    return total, links


@pytest.mark.parametrize("seed", range(4))
def test_vectorised_loss_and_gradient_equal_a_plain_loop(seed):
    torch.manual_seed(seed)
    draw = random.Random(seed)
    scorer = SpanScorer(WIDTH, HIDDEN, 0.0, MAX_SPAN, 0.4)
    for parameter in scorer.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    lengths = [23, 1, 9, 15, 2, 12]
    states = torch.randn(len(lengths), max(lengths), WIDTH, requires_grad=True)
    real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    # Some gold spans are too long to be scored, and the last window has no cluster.
    clusters = [
        {
            (s, e): draw.randrange(2)
            for s in range(length)
            for e in range(s + 1, min(s + MAX_SPAN + 2, length) + 1)
            if draw.random() < 0.6
        }
        for length in lengths[:-1]
    ] + [{}]
    mentions = torch.tensor(
        [
            (row, *span, number)
            for row, found in enumerate(clusters)
            for span, number in found.items()
        ]
    )

    fast = cluster_log_prob(scorer(states, real), mentions)
    plain, links = zip(
        *(plain_log_prob(scorer, states[row, :n], clusters[row]) for row, n in enumerate(lengths)),
        strict=True,
    )

    assert sum(links) > 0
    torch.testing.assert_close(fast, torch.stack(plain), atol=1e-4, rtol=1e-4)
    inputs = [states, *scorer.parameters()]
    for ours, theirs in zip(
        torch.autograd.grad(fast.sum(), inputs),
        torch.autograd.grad(sum(plain), inputs),
        strict=True,
    ):
        torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("tokens", [1, 2, 7])
def test_a_batch_with_no_cluster_has_a_finite_loss_and_gradient(tokens):
    scorer = SpanScorer(WIDTH, HIDDEN, 0.1, MAX_SPAN, 0.4)
    states = torch.randn(2, tokens, WIDTH, requires_grad=True)
    links = scorer(states, torch.ones(2, tokens, dtype=torch.bool))
    loss = -cluster_log_prob(links, torch.zeros(0, 4, dtype=torch.long)).sum()
    loss.backward()
    assert loss.isfinite() and states.grad.isfinite().all()
