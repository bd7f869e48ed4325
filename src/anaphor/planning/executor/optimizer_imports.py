"""For the fork server: the first optimizer makes torch import its compiler, which is slow."""

import torch

torch.optim.AdamW([torch.zeros(1, requires_grad=True)])
