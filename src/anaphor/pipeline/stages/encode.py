"""Learning subwords, and turning a corpus into the arrays of `WindowSet`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from anaphor.core.documents import Sentence
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import SubwordSettings
from anaphor.core.symbols import SEPARATOR
from anaphor.pipeline.layout import suite_split
from anaphor.pipeline.stages.tokenize import TokenizedDocument, in_chunks, read_tokens
from anaphor.text.pieces import Subwords
from anaphor.text.subwords import Vocabulary
from anaphor.training.arrays import Arrays, write_arrays

MAX_SENTENCE_SUBWORDS = 1024  # in a sentence that is to be translated


def learn_subwords(
    src_tokens: str, tgt_tokens: str, settings: SubwordSettings, output: str
) -> None:
    def sentences(path: str) -> Iterator[Sentence]:
        return (sentence for document in read_tokens(path) for sentence in document.sentences)

    sides = partial(sentences, src_tokens), partial(sentences, tgt_tokens)
    Vocabulary.learn(settings, *sides).save(output)


def encode_documents(
    vocabulary: Vocabulary,
    sources: Sequence[TokenizedDocument],
    targets: Sequence[TokenizedDocument] = (),
) -> Arrays:
    """Return the `text` of a `WindowSet`. With no targets, every translation is empty."""
    src = [sentence for document in sources for sentence in document.sentences]
    tgt = [sentence for document in targets for sentence in document.sentences]
    positions = np.concatenate([np.arange(len(document.sentences)) for document in sources])
    scored = [number in each.scored for each in sources for number in range(len(each.sentences))]
    return {
        **_encode_side("src", vocabulary.src, src),
        **_encode_side("tgt", vocabulary.tgt, tgt or [Sentence("", ())] * len(src)),
        "positions": positions,
        "scored": np.array(scored, np.int32),
    }


def check_translatable(
    text: Arrays, documents: Sequence[TokenizedDocument], targets_too: bool = False
) -> None:
    """`targets_too` is for translations that a model is to score."""
    lengths = np.maximum(text["src_lengths"], text["tgt_lengths"] * targets_too) - 1
    if lengths.max() > MAX_SENTENCE_SUBWORDS:
        first = int((lengths > MAX_SENTENCE_SUBWORDS).argmax())
        document = int((text["positions"][: first + 1] == 0).sum()) - 1
        raise AnaphorError(
            f"sentence {text['positions'][first] + 1} of document '{documents[document].id}' has "
            f"{lengths[first]:,} subwords, over the limit of {MAX_SENTENCE_SUBWORDS:,}",
            "Split it into shorter sentences",
        )


def encode_split(src_tokens: str, tgt_tokens: str, subwords: str, split: str, output: str) -> None:
    vocabulary, targets = Vocabulary.load(subwords), read_tokens(tgt_tokens)

    def chunks() -> Iterator[Arrays]:
        for sources in in_chunks(read_tokens(src_tokens)):
            text = encode_documents(vocabulary, sources, list(islice(targets, len(sources))))
            if split not in (
                "train",
                "extra_train",
            ):  # refused now, not once the models are trained
                check_translatable(text, sources, split.startswith(suite_split("")))
            yield text

    write_arrays(output, chunks())


def _encode_side(side: str, subwords: Subwords, sentences: Sequence[Sentence]) -> Arrays:
    ids, ends = [], [0]
    for sentence in sentences:
        ids += subwords.ids(sentence)
        ids.append(SEPARATOR)
        ends.append(len(ids))
    return {f"{side}_ids": np.array(ids), f"{side}_lengths": np.diff(ends)}
