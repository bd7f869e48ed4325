"""Europarl's sitting days. A document is a speech, with the headings that lead up to it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from anaphor.core.documents import Document
from anaphor.core.languages import base_language
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.markup import elements
from anaphor.corpus.readers.rows import Row, runs_of
from anaphor.corpus.readers.sides import Side, join_sides

_TAG = re.compile(r"<(CHAPTER|SPEAKER|P)\b.*>", re.IGNORECASE)
_INDENT = re.compile(r"\A\n\s*\Z")
# Some speeches have "l' Union" and "Union' s", and others do not. A closing quote keeps its space.
_SPLIT_ELISION = {
    "en": re.compile(r"(\w') (?=s\b)"),
    "fr": re.compile(r"(\b(?:[cdjlmnst]|\w*qu|aujourd)') (?=\w)", re.IGNORECASE),
}


def read_europarl(reading: Reading) -> Iterator[Document]:
    """Read the source release, in which the tags are lines of their own and are never closed."""
    return join_sides(reading, _speeches)


def _speeches(file: File) -> Iterator[Side]:
    count, has_speaker = 1, False
    side = Side(f"{_day(file)}/{count}", 1)
    for number, line in enumerate(map(str.strip, file.lines()), start=1):
        tag = _TAG.fullmatch(line)
        if not tag:
            if line or number > side.line:
                side.sentences.append(line)
        elif tag[1].upper() != "P":
            if has_speaker:
                yield side
                count += 1
                side = Side(f"{_day(file)}/{count}", number)
            has_speaker = tag[1].upper() == "SPEAKER"
    if has_speaker or any(side.sentences):
        yield side


def read_concodisco(reading: Reading) -> Iterator[Document]:
    """Read Laali and Kosseim's sentence-aligned copy, without its discourse annotation."""
    for file in reading.files:
        yield from runs_of(
            _rows(file, base_language(reading.src), base_language(reading.tgt)), file
        )


def _rows(file: File, src: str, tgt: str) -> Iterator[Row]:
    day, count = _day(file), 1
    for element in elements(file, ("Speaker", "ParallelChunk")):
        if element.tag == "Speaker":  # it has ended
            count += 1
        else:
            yield Row(f"{day}/{count}", _text(element, src), _text(element, tgt))


def _text(chunk: Element, language: str) -> str | None:
    if (sentence := chunk.find(language)) is None:
        return None
    # The annotation's tags are indented even in mid-sentence, where there was no space.
    joined = "".join(_INDENT.sub("", text) for text in sentence.itertext())
    split = _SPLIT_ELISION.get(language)
    return split.sub(r"\1", joined) if split else joined


def _day(file: File) -> str:
    """Return the part of the file's name that both languages share."""
    day = re.search(r"ep(-\d+)+", file.basename)
    return day[0] if day else "speech"
