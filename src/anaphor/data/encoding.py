"""Tokenised documents as the arrays of a `WindowSet`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from anaphor.core.documents import Sentence
from anaphor.core.errors import AnaphorError
from anaphor.core.symbols import SEPARATOR
from anaphor.data.arrays import Arrays
from anaphor.text.pieces import Subwords
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import TokenizedDocument

MAX_SENTENCE_SUBWORDS = 1024  # in a sentence that is to be translated


class TooLongError(AnaphorError):
    source = ""  # the sentence, for a caller who knows its file

    def of(self, source: str) -> TooLongError:
        """Note the sentence, and return the error."""
        self.source = source
        return self


def encode_documents(
    vocabulary: Vocabulary,
    sources: Sequence[TokenizedDocument],
    targets: Sequence[TokenizedDocument] = (),
) -> Arrays:
    """Return the `text` of a `WindowSet`. With no targets, every translation is empty."""
    src = [sentence for document in sources for sentence in document.sentences]
    tgt = [sentence for document in targets for sentence in document.sentences]
    positions = np.concatenate([np.arange(len(document.sentences)) for document in sources])
    scored = [
        number in document.scored
        for document in sources
        for number in range(len(document.sentences))
    ]
    return {
        **_encode_side("src", vocabulary.src, src),
        **_encode_side("tgt", vocabulary.tgt, tgt or [Sentence("", ())] * len(src)),
        "positions": positions,
        "scored": np.array(scored, np.int32),
    }


def check_translatable(
    text: Arrays, documents: Sequence[TokenizedDocument], targets_too: bool = False
) -> None:
    """Refuse a sentence that is too long. `targets_too` is for translations to be scored."""
    lengths = np.maximum(text["src_lengths"], text["tgt_lengths"] * targets_too) - 1
    if lengths.max() > MAX_SENTENCE_SUBWORDS:
        first = int((lengths > MAX_SENTENCE_SUBWORDS).argmax())
        document = int((text["positions"][: first + 1] == 0).sum()) - 1
        raise TooLongError(
            f"sentence {text['positions'][first] + 1} of document '{documents[document].id}' has "
            f"{lengths[first]:,} subwords, over the limit of {MAX_SENTENCE_SUBWORDS:,}",
            "Split it into shorter sentences",
        ).of(documents[document].sentences[text["positions"][first]].text)


def _encode_side(side: str, subwords: Subwords, sentences: Sequence[Sentence]) -> Arrays:
    ids, ends = [], [0]
    for sentence in sentences:
        ids += subwords.ids(sentence)
        ids.append(SEPARATOR)
        ends.append(len(ids))
    return {f"{side}_ids": np.array(ids), f"{side}_lengths": np.diff(ends)}
