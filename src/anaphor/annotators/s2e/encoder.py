"""A Hugging Face encoder that gives one state for each word, however long the text."""

from collections.abc import Iterator, Sequence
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
Segment = list[tuple[int, int]]  # read at once: ids, each with the index of its word, or -1


class WordEncoder(nn.Module):
    """Wraps a model and a tokenizer of transformers."""

    def __init__(self, transformer: Any, tokenizer: Any) -> None:
        super().__init__()
        self.transformer, self.tokenizer = transformer, tokenizer
        self.width: int = transformer.config.hidden_size
        sample = tokenizer("a", return_special_tokens_mask=True)
        text = [i for i, special in enumerate(sample["special_tokens_mask"]) if not special]
        self._opening = [(subword, -1) for subword in sample["input_ids"][: text[0]]]
        self._closing = [(subword, -1) for subword in sample["input_ids"][text[-1] + 1 :]]
        # RoBERTa's family never uses the first two of its positions.
        positions = getattr(transformer.config, "max_position_embeddings", 2**20) - 2
        longest = min(MAX_SEGMENT_SUBWORDS, tokenizer.model_max_length, positions)
        self._room = longest - len(self._opening) - len(self._closing)

    def forward(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """Return [word, width] for each text: the mean state of each word's subwords."""
        subwords = self._subwords(set(chain.from_iterable(texts)))
        segments: list[Segment] = []
        words = 0
        for text in texts:
            segments += self._cut([subwords[word] for word in text], words)
            words += len(text)

        device = self.transformer.device
        sums = torch.zeros(words, self.width, device=device)
        for batch in batches_by_length([*map(len, segments)], BATCH_SUBWORDS):
            rows = [torch.tensor(segments[i], device=device) for i in batch]
            ids, owners = pad_sequence(rows, batch_first=True, padding_value=-1).unbind(-1)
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

    def _cut(self, words: list[Subwords], first_word: int) -> Iterator[Segment]:
        """Cut between words, into segments of about one size, so that none lacks context."""
        total = sum(map(len, words))
        size = min(self._room, total // (total // self._room + 1) + MAX_WORD_SUBWORDS)
        held: Segment = []
        for index, word in enumerate(words, start=first_word):
            if len(held) + len(word) > size:
                yield self._opening + held + self._closing
                held = []
            held += [(subword, index) for subword in word]
        yield self._opening + held + self._closing
