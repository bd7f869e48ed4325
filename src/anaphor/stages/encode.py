"""Learning subwords, and turning a corpus into the arrays of `WindowSet`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from anaphor.core.documents import Sentence
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import SubwordSettings
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, open_files
from anaphor.data.arrays import Arrays, write_arrays
from anaphor.data.encoding import TooLongError, check_translatable, encode_documents
from anaphor.experiment.schema import suite_split
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import in_chunks, read_tokens


def learn_subwords(
    src_tokens: str, tgt_tokens: str, settings: SubwordSettings, output: str
) -> None:
    """Learn the vocabulary of both sides, reading their tokens as a stream."""

    def sentences(path: str) -> Iterator[Sentence]:
        return (sentence for document in read_tokens(path) for sentence in document.sentences)

    sides = partial(sentences, src_tokens), partial(sentences, tgt_tokens)
    Vocabulary.learn(settings, *sides).save(output)


def encode_split(
    src_tokens: str,
    tgt_tokens: str,
    subwords: str,
    split: str,
    output: str,
    files: Sequence[str] = (),
) -> None:
    """`files` are those that the split was read from, for a message to name."""
    vocabulary, targets = Vocabulary.load(subwords), read_tokens(tgt_tokens)

    def chunks() -> Iterator[Arrays]:
        for sources in in_chunks(read_tokens(src_tokens)):
            text = encode_documents(vocabulary, sources, list(islice(targets, len(sources))))
            if split not in ("train", "extra_train"):
                check_translatable(text, sources, split.startswith(suite_split("")))
            yield text

    try:
        write_arrays(output, chunks())
    except TooLongError as error:
        raise AnaphorError(error.cause, error.cure, *_place_of(error.source, files)) from None


def _place_of(sentence: str, paths: Sequence[str]) -> tuple[str | None, int | None]:
    """Return the first line that holds the sentence's letters, in whatever format."""

    def letters(text: str) -> str:
        return re.sub(r"&\w+;|\W", "", text)

    start = letters(sentence)[:200]
    with suppress(AnaphorError), open_files(paths) as files:
        for file in files:
            for number, line in enumerate(file.lines(MAX_RECORD_CHARACTERS), start=1):
                if len(line) >= len(start) and start in letters(line):
                    return file.name, number
    return next(iter(paths), None), None
