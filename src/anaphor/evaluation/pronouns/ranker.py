"""The pairwise ranker of Jwalapuram et al. (2019), on a frozen Hugging Face encoder.

Each pronoun's state attends over its sentence and the context, and a linear layer scores the sum
of the two. Only that layer learns, so every sentence is encoded once.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from anaphor.annotators.s2e.encoder import WordEncoder
from anaphor.annotators.s2e.model import S2EModel
from anaphor.annotators.s2e.settings import S2ESettings
from anaphor.evaluation.pronouns.swaps import InContext
from anaphor.model.hardware import choose_device

_SENTENCES_AT_ONCE = 256
_WEIGHT_DECAY = 0.01


def load_encoder(name: str, device: str) -> WordEncoder:
    """Load a Hugging Face encoder that gives one state for each word."""
    model = S2EModel.untrained(S2ESettings(encoder=name, encoder_layers=None))
    return model.encoder.to(choose_device(device)).eval()


@torch.no_grad()
def describe(encoder: WordEncoder, sentences: Sequence[InContext]) -> Tensor:
    """Return [sentence, width] on the CPU: the mean over its pronouns, which each must have."""
    features = torch.empty(len(sentences), encoder.width)
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        some = sentences[start : start + _SENTENCES_AT_ONCE]
        for number, states in enumerate(encoder([each.words for each in some])):
            pronouns = states[len(some[number].before) :][some[number].pronouns]
            attended = (pronouns @ states.T / encoder.width**0.5).softmax(-1) @ states
            mixed = functional.layer_norm(pronouns + attended, [encoder.width])
            features[start + number] = mixed.mean(0)
    return features


def fit(gaps: Tensor) -> Tensor:
    """Return the weights [width] that rank right sentences above wrong ones, by a logistic loss.

    gaps: [pair, width], the features of the right sentence minus those of the wrong one.
    """
    scale = gaps.square().mean(0).sqrt().clamp_min(1e-6)
    scaled, weights = gaps / scale, torch.zeros_like(scale, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        loss = functional.softplus(-scaled @ weights).mean()
        loss = loss + _WEIGHT_DECAY * weights.square().sum()
        loss.backward()
        return loss

    optimiser.step(step)
    return weights.detach() / scale
