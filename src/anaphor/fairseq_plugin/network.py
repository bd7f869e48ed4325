"""fairseq's own Transformer with our coreference head on top. It takes and gives our ids."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Mapping
from types import SimpleNamespace

import torch
from fairseq.criterions.label_smoothed_cross_entropy import label_smoothed_nll_loss
from fairseq.data import Dictionary
from fairseq.models.transformer import TransformerModel
from torch import Tensor

from anaphor.core.symbols import RESERVED
from anaphor.data.batch import Batch
from anaphor.fairseq_plugin.conversion import EMBEDDINGS, architecture, from_fairseq, to_fairseq
from anaphor.model.coreference import CoreferenceHead
from anaphor.model.transformer import Blueprint, Losses
from anaphor.model.weights import Tensors
from anaphor.systems.recipe import Recipe

# fairseq pads with 1 and ends with 2. Turning PAD, EOS and SEPARATOR by one place gives it that,
# and leaves the subwords where they are.
INTO_FAIRSEQ, OUT_OF_FAIRSEQ = 1, -1


def turn_ids(ids: Tensor, direction: int) -> Tensor:
    """Renumber the reserved ids, `INTO_FAIRSEQ` or `OUT_OF_FAIRSEQ`."""
    return torch.where(ids < RESERVED, (ids + direction) % RESERVED, ids)


def turn_rows(table: Tensor, direction: int) -> Tensor:
    """Reorder [vocabulary, ...] as `turn_ids` renumbers."""
    return torch.cat([table[:RESERVED].roll(direction, 0), table[RESERVED:]])


def _numbered_dictionary(size: int) -> Dictionary:
    """Return a dictionary for text that is ids already."""
    dictionary = Dictionary()
    for number in range(len(dictionary), size):
        dictionary.add_symbol(str(number))
    return dictionary


class Network:
    """`module` is what fairseq trains, saves and searches with."""

    def __init__(self, blueprint: Blueprint, weights: Mapping[str, Tensor]) -> None:
        """`weights` have our names. They decide whether there is a head."""
        dictionaries = SimpleNamespace(
            source_dictionary=_numbered_dictionary(blueprint.src_vocabulary),
            target_dictionary=_numbered_dictionary(blueprint.tgt_vocabulary),
        )
        options = Namespace(**architecture(blueprint.model))
        self.module = TransformerModel.build_model(options, dictionaries)
        if any(name.startswith("head.") for name in weights):
            self.module.head = CoreferenceHead(blueprint, reads_translation=True)
        self.module.load_state_dict(to_fairseq(_turned(weights.items(), INTO_FAIRSEQ)))
        self._names = list(weights)

    @classmethod
    def of(cls, recipe: Recipe, weights: Mapping[str, Tensor]) -> Network:
        """Return the network of a run, whose weights tell the sizes of its vocabularies."""
        tgt = weights["tgt_embedding.weight"]
        sizes = len(weights.get("src_embedding.weight", tgt)), len(tgt)
        return cls(Blueprint(*sizes, recipe.model, recipe.coreference, recipe.max_span), weights)

    @property
    def device(self) -> torch.device:
        return self.module.decoder.embed_tokens.weight.device

    def weights(self) -> Tensors:
        """Return a copy of the weights, under our names."""
        return _turned(from_fairseq(self.module.state_dict(), self._names).items(), OUT_OF_FAIRSEQ)

    def losses(self, batch: Batch, label_smoothing: float) -> Losses:
        """Return L_MT, plus α L_COREF if there is a head (Vu et al., eq. 12)."""
        encoded, decoded = self._states(batch)
        log_probs = self.module.output_layer(decoded[batch.tgt_real]).float().log_softmax(-1)
        gold = turn_ids(batch.tgt[batch.tgt_real], INTO_FAIRSEQ)
        # We spread the smoothing over all subwords, and fairseq over the wrong ones.
        smoothing = label_smoothing * (1 - 1 / log_probs.size(1))
        translation, _ = label_smoothed_nll_loss(log_probs, gold, smoothing)
        if not hasattr(self.module, "head"):
            return Losses(translation, {"translation": translation})
        links = self.module.head(encoded, batch.src_real, decoded, batch.tgt_real, batch.mentions)
        return self.module.head.joint_losses(translation, links, batch.mentions)

    def coreference_log_prob(self, batch: Batch) -> Tensor:
        """Return log p(C | y, x) of each window, [batch] (eq. 11)."""
        head, (encoded, decoded) = self.module.head, self._states(batch)
        return head.log_prob(batch, *head.prepare(encoded, batch.src_real), decoded, batch.tgt_real)

    def _states(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the top states, [batch, src, width] and [batch, tgt, width]."""
        encoded = self.module.encoder(turn_ids(batch.src, INTO_FAIRSEQ))
        previous = turn_ids(batch.decoder_input, INTO_FAIRSEQ)
        decoded, _ = self.module.decoder(previous, encoded, features_only=True)
        return encoded["encoder_out"][0].transpose(0, 1), decoded


def _turned(weights: Iterable[tuple[str, Tensor]], direction: int) -> Tensors:
    return {
        name: turn_rows(value, direction) if name in EMBEDDINGS else value
        for name, value in weights
    }
