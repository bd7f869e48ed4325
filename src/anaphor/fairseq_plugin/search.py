"""Translating windows with fairseq's SequenceGenerator, under our sentence constraint."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

import torch
from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import PAD, RESERVED, SEPARATOR
from anaphor.data.batch import Batch
from anaphor.data.batching import batches_by_length
from anaphor.data.windows import WindowSet
from anaphor.decoding.beam_search import Hypothesis
from anaphor.decoding.constraint import SentenceConstraint
from anaphor.decoding.inference import BATCH_TOKENS
from anaphor.decoding.nbest import Candidate
from anaphor.fairseq_plugin.network import INTO_FAIRSEQ, OUT_OF_FAIRSEQ, Network, turn_ids


class _ConstrainedSearch(BeamSearch):  # type: ignore[misc]
    def __init__(self, network: Network, constraint: SentenceConstraint) -> None:
        super().__init__(network.module.decoder.dictionary)
        self._constraint = constraint
        # A window may have fewer translations than beams, and fairseq would fail to find them.
        self.stop_on_max_len = True

    def step(
        self, step: int, log_probs: Tensor, scores: Tensor, prefixes: Tensor, windows: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """log_probs: [batch, beam, vocabulary]. prefixes: [batch * beam, 1 + step].
        windows: [batch] the rows of the first batch that are still being searched."""
        written = turn_ids(prefixes, OUT_OF_FAIRSEQ).unflatten(0, log_probs.shape[:2])
        reserved = log_probs[..., :RESERVED]
        reserved.copy_(reserved.roll(OUT_OF_FAIRSEQ, -1))
        _after(self._constraint, windows, written).forbid(log_probs)
        reserved.copy_(reserved.roll(INTO_FAIRSEQ, -1))
        return super().step(step, log_probs, scores)


@torch.inference_mode()
def translate(
    network: Network,
    windows: WindowSet,
    settings: DecodingSettings,
    detokenize: Callable[[Sequence[int]], str],
    explain: bool,
) -> list[list[Candidate]]:
    """Return the N-best list of each window, with log p(C | y, x) if `explain` is set."""
    lists: list[list[Candidate]] = [[] for _ in range(len(windows))]
    for chosen in batches_by_length(windows.lengths * settings.beam, BATCH_TOKENS):
        found = generate(network, windows.batch(chosen).to(network.device), settings)
        if not all(found):
            raise AnaphorError("the model's scores are not finite", "Train the model again")
        owners, flat = chosen.repeat([*map(len, found)]), [*chain(*found)]
        explained: Sequence[float | None] = [None] * len(flat)
        if explain:
            tgt = pad_sequence([torch.tensor(hypothesis.ids) for hypothesis in flat], True, PAD)
            batch = replace(windows.batch(owners), tgt=tgt).to(network.device)
            explained = network.coreference_log_prob(batch).tolist()
        for owner, hypothesis, coreference in zip(owners, flat, explained, strict=True):
            text = detokenize(hypothesis.sentence)
            lists[owner].append(Candidate(text, hypothesis.score, coreference, hypothesis.cut))
    return lists


def generate(network: Network, batch: Batch, settings: DecodingSettings) -> list[list[Hypothesis]]:
    """Return up to `beam` hypotheses for each window, best first."""
    constraint = SentenceConstraint.start(batch.translated_src, settings)
    longest = int((constraint.limits + 1).sum(1).max())
    generator = SequenceGenerator(
        [network.module],
        network.module.decoder.dictionary,
        beam_size=settings.beam,
        max_len_b=longest,
        max_len=longest + 1,
        min_len=0,
        len_penalty=settings.length_penalty,
        search_strategy=_ConstrainedSearch(network, constraint),
    )
    source = {"src_tokens": turn_ids(batch.src, INTO_FAIRSEQ), "src_lengths": batch.src_real.sum(1)}
    current = batch.current if batch.whole_target else 0
    limits = constraint.limits[:, current].tolist()

    def hypothesis(found: dict[str, Tensor], limit: int) -> Hypothesis:
        ids = turn_ids(found["tokens"], OUT_OF_FAIRSEQ).tolist()
        return Hypothesis.of(ids, float(found["score"]), current, limit)

    return [
        [hypothesis(found, limit) for found in finished]
        for finished, limit in zip(generator({"net_input": source}), limits, strict=True)
    ]


def _after(start: SentenceConstraint, windows: Tensor, written: Tensor) -> SentenceConstraint:
    """Return the constraint on hypotheses `written` [batch, beam, token], which open with EOS."""
    sentence_of_token = (written == SEPARATOR).cumsum(-1)
    sentence = sentence_of_token[..., -1]
    length = (sentence_of_token == sentence[..., None]).sum(-1) - 1
    # A beam with no hypothesis takes any token, and must not run out of the window.
    sentence = sentence.clamp(max=start.limits.size(1) - 1)
    return replace(start, limits=start.limits[windows], sentence=sentence, length=length)
