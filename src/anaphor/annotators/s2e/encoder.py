"""A Hugging Face encoder that gives one state for each word, however long the text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from anaphor.data.batching import batches_by_length

MAX_SEGMENT_SUBWORDS = 512
MAX_WORD_SUBWORDS = 16
BATCH_SUBWORDS = 2048

Subwords = list[int]


@dataclass(frozen=True)
class _Segment:
    """What the encoder reads at once: ids, and for each the index of its word, or -1."""

    ids: Subwords
    words: list[int]


class WordEncoder(nn.Module):
    """Wraps a model and a tokenizer of transformers."""

    def __init__(self, transformer: Any, tokenizer: Any) -> None:
        super().__init__()
        self.transformer, self.tokenizer = transformer, tokenizer
        self.width: int = transformer.config.hidden_size
        sample = tokenizer("a", return_special_tokens_mask=True)
        text = [i for i, special in enumerate(sample["special_tokens_mask"]) if not special]
        self._opening = sample["input_ids"][: text[0]]
        self._closing = sample["input_ids"][text[-1] + 1 :]
        # RoBERTa's family never uses the first two of its positions.
        positions = getattr(transformer.config, "max_position_embeddings", 2**20) - 2
        longest = min(MAX_SEGMENT_SUBWORDS, tokenizer.model_max_length, positions)
        self._room = longest - len(self._opening) - len(self._closing)

    def forward(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """Return [word, width] for each text: the mean state of each word's subwords."""
        subwords = self._subwords(set(chain.from_iterable(texts)))
        segments: list[_Segment] = []
        words = 0
        for text in texts:
            segments += self._cut([subwords[word] for word in text], words)
            words += len(text)

        device = self.transformer.device
        sums = torch.zeros(words, self.width, device=device)
        for batch in batches_by_length([len(segment.ids) for segment in segments], BATCH_SUBWORDS):
            ids = _padded([segments[i].ids for i in batch], -1).to(device)
            owners = _padded([segments[i].words for i in batch], -1).to(device)
            real = ids >= 0
            states = self.transformer(
                input_ids=ids.masked_fill(~real, self.tokenizer.pad_token_id or 0),
                attention_mask=real.long(),
            ).last_hidden_state
            sums.index_add_(0, owners[owners >= 0], states[owners >= 0].float())
        sizes = torch.tensor([len(subwords[word]) for text in texts for word in text])
        return list((sums / sizes.to(device)[:, None]).split([len(text) for text in texts]))

    def _subwords(self, distinct: set[str]) -> dict[str, Subwords]:
        words = list(distinct)
        # The space marks the start of a word. A `<s>` or `[SEP]` in the text is only text.
        spaced = [f" {word}" for word in words]
        found = self.tokenizer(
            spaced, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        most, unknown = min(MAX_WORD_SUBWORDS, self._room), [self.tokenizer.unk_token_id or 0]
        return {w: ids[:most] or unknown for w, ids in zip(words, found["input_ids"], strict=True)}

    def _cut(self, words: list[Subwords], first_word: int) -> Iterator[_Segment]:
        """Cut between words, into segments of about one size, so that none lacks context."""
        total = sum(map(len, words))
        size = min(self._room, total // (total // self._room + 1) + MAX_WORD_SUBWORDS)
        ids: Subwords = []
        owners: list[int] = []
        for index, word in enumerate(words, start=first_word):
            if len(ids) + len(word) > size:
                yield self._framed(ids, owners)
                ids, owners = [], []
            ids += word
            owners += [index] * len(word)
        yield self._framed(ids, owners)

    def _framed(self, ids: Subwords, owners: list[int]) -> _Segment:
        return _Segment(
            self._opening + ids + self._closing,
            [-1] * len(self._opening) + owners + [-1] * len(self._closing),
        )


def _padded(rows: list[list[int]], fill: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=fill)
