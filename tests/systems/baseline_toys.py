"""Toys for the baselines of Vu et al."""

import numpy as np
import torch

from tests.toys import toy_model, toy_windows


def stirred_model(system, **changes):
    """New parts start at zero, where a fault in them would not show."""
    model = toy_model(system, **changes)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.2 * torch.randn_like(parameter)
    return model


def one_window(sources, targets=None):
    document = list(zip(sources, targets or sources, strict=True))
    return toy_windows([document], size=len(document)).batch(np.array([len(document) - 1]))


def decoded(model, sources, targets=None):
    """Return the decoder's states, [step, width]."""
    batch = one_window(sources, targets)
    return model.decode(batch, model.encode(batch))[0]


def differ(one, other):
    return not torch.allclose(one, other, atol=1e-5)
