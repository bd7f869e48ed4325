"""Learning subwords, and turning a corpus into the arrays of `WindowSet`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from anaphor.core.documents import Sentence
from anaphor.core.settings import SubwordSettings
from anaphor.data.arrays import Arrays, write_arrays
from anaphor.data.encoding import check_translatable, encode_documents
from anaphor.experiment.schema import suite_split
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import in_chunks, read_tokens


def learn_subwords(
    src_tokens: str, tgt_tokens: str, settings: SubwordSettings, output: str
) -> None:
    def sentences(path: str) -> Iterator[Sentence]:
        return (sentence for document in read_tokens(path) for sentence in document.sentences)

    sides = partial(sentences, src_tokens), partial(sentences, tgt_tokens)
    Vocabulary.learn(settings, *sides).save(output)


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
