"""Where a model attends, pooled from its subwords to mentions or words."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.core.documents import Sentence, Span
from anaphor.core.settings import WindowSettings
from anaphor.core.symbols import EOS
from anaphor.data.encoding import encode_documents
from anaphor.data.windows import WindowSet
from anaphor.engines.native.engine import NativeEngine
from anaphor.engines.options import Options
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.han import HanTransformer
from anaphor.text.pieces import covering_pieces
from anaphor.text.tokenized import TokenizedDocument


def pool_attention(weights: NDArray[Any], spans: Sequence[Sequence[int]]) -> NDArray[Any]:
    """Pool weights [head, query, key] to [mention, mention]: the share of a mention's attention,
    averaged over heads and over its subwords, that falls on all the subwords of another."""
    tokens = np.arange(weights.shape[-1])
    member = np.array([(start <= tokens) & (tokens < end) for start, end in spans], dtype=float)
    return (member / member.sum(1, keepdims=True)) @ weights.mean(0) @ member.T


@torch.inference_mode()
def mention_attention(
    options: Options, sentences: Sequence[str], mentions: Sequence[tuple[int, Span]], in_head: bool
) -> NDArray[Any]:
    """Return [mention, mention], in the last encoder layer or else in the coreference head.
    A mention is given as the number of its sentence and its characters."""
    engine = NativeEngine(options)
    # A passage longer than the model's windows is still read as one.
    size = max(len(sentences), engine.card.recipe.window.size)
    passage = TokenizedDocument(
        "passage", engine.preprocessor.tokenizer.tokenize(sentences), len(sentences) - 1
    )
    text = encode_documents(engine.vocabulary, [passage])
    whole = WindowSettings(size, max_tokens=len(text["src_ids"]) + size)
    batch = WindowSet(text, None, whole).batch(np.array([0]))

    starts = size - len(sentences) + np.cumsum([0, *text["src_lengths"]])
    pieces = [engine.vocabulary.src.pieces(sentence).offsets for sentence in passage.sentences]
    spans = [
        starts[sentence] + covering_pieces(pieces[sentence], np.array([characters]))[0]
        for sentence, characters in mentions
    ]
    model = cast(CoreferenceTransformer, engine.model)
    weights = model.head_attention(batch) if in_head else model.encoder_attention(batch)
    return pool_attention(weights[0].numpy(), spans)


def pool_to_words(
    weights: NDArray[Any], query_words: Sequence[int], key_words: Sequence[int]
) -> NDArray[Any]:
    """Pool weights [head, query, key] to [word, word], given each subword's word: the mean over
    heads and over the attending word's subwords, of the sum over the other's."""
    queries, keys = (np.unique(words)[:, None] == words for words in (query_words, key_words))
    return (queries / queries.sum(1, keepdims=True)) @ weights.mean(0) @ keys.T


@torch.inference_mode()
def context_attention(
    options: Options, texts: Sequence[str]
) -> tuple[list[Sentence], NDArray[Any]]:
    """Return two sentences as words, and HAN's attention [word, word] from the first to the
    second. The end of each counts as one more word."""
    engine = NativeEngine(options)
    pair = engine.preprocessor.tokenizer.tokenize(texts)
    ids, words = [], []
    for sentence in pair:
        pieces = engine.vocabulary.src.pieces(sentence)
        ids.append(torch.tensor([*pieces.ids, EOS]))
        words.append([*pieces.offsets[:, 0], len(sentence.text)])  # a word is known by its start
    weights = cast(HanTransformer, engine.model).context_attention(*ids)
    return pair, pool_to_words(weights.numpy(), *words)
