"""Which parts of a pretrained model learn. What training adds to it is merged away afterwards."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import nn

from anaphor.core.settings import BackboneSettings
from anaphor.core.symbols import SEPARATOR
from anaphor.model.lora import LowRankLinear
from anaphor.model.separator import Shift, input_tables, start_separator
from anaphor.model.transformer import Transformer

# The modules that a checkpoint fills. Any others are a system's own, and always learn.
_BACKBONE = re.compile(r"(src|tgt|output)_(embedding|positions|norm)\.|(en|de)coder(_norm)?\.")


@contextmanager
def tuned(model: Transformer, settings: BackboneSettings, separates: bool) -> Iterator[None]:
    """Prepare a sentence-level model for training. Afterwards it has its usual parameters again.

    `separates` says that it has to learn the separator as a token of its own.
    """
    start_separator(model, separates)
    if settings.tuning != "full":
        for name, parameter in model.named_parameters():
            if _BACKBONE.match(name):
                parameter.requires_grad_(False)
    with ExitStack() as added:
        if settings.tuning == "lora":
            added.enter_context(_low_rank(model, settings.rank))
        if separates and settings.tuning != "frozen":
            added.enter_context(_learning_separator(model))
        yield


@contextmanager
def _low_rank(model: Transformer, rank: int) -> Iterator[None]:
    adapted = [
        (parent, name, child, LowRankLinear(child, rank))
        for layer in (*model.encoder, *model.decoder)
        for parent in layer.modules()
        for name, child in parent.named_children()
        if isinstance(child, nn.Linear)
    ]
    for parent, name, _, layer in adapted:
        parent.register_module(name, layer)
    yield
    for parent, name, plain, layer in adapted:
        layer.merge()
        parent.register_module(name, plain)


@contextmanager
def _learning_separator(model: Transformer) -> Iterator[None]:
    read = {table: Shift(table) for table in input_tables(model)}
    hooks = [table.register_forward_hook(shift.as_input) for table, shift in read.items()]
    written = Shift(model.output_embedding)
    model.separator_shifts = nn.ModuleList([*read.values(), written])
    model.adapt_output = written.as_output
    yield
    del model.separator_shifts
    model.adapt_output = None
    with torch.no_grad():
        model.output_embedding.weight[SEPARATOR] += written()
        for (table, shift), hook in zip(read.items(), hooks, strict=True):
            hook.remove()
            table.get_parameter("separator").add_(shift())
