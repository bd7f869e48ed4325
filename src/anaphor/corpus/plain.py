"""One side of plain text: a line is a sentence, and a blank line ends a document."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from anaphor.core.documents import Document
from anaphor.core.lines import read_lines


def read_plain_documents(path: str | Path) -> Iterator[Document]:
    runs = groupby(read_lines(path), key=lambda line: bool(line.strip()))
    texts = (list(lines) for is_text, lines in runs if is_text)
    for number, sentences in enumerate(texts, start=1):
        yield Document(str(number), sentences)
