"""Translation memories. A file is one document, unless a property of the units names theirs."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from anaphor.core.documents import Document
from anaphor.core.languages import labels_of
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.columns import document_label
from anaphor.corpus.readers.markup import elements, one_line
from anaphor.corpus.readers.rows import Row, documents_of
from anaphor.corpus.readers.varieties import Varieties

_FORMATTING_CODES = {"bpt", "ept", "it", "ph", "ut", "x"}
# A code that parts words, by its type or as HTML or RTF writes it.
_SPACING = re.compile(
    r"^ ?(x-)?(lb|pb|cb|br|tab)\b|</?(br|p|li|div|td|tr|hr)\b|\\(line|par|tab|n|t)\b|&nbsp;", re.I
)


def read_tmx(reading: Reading) -> Iterator[Document]:
    """Read the units that have both languages, without their formatting codes."""
    varieties = Varieties(reading)
    for file in reading.files:
        yield from documents_of(_rows(file, reading, varieties), file)


def _rows(file: File, reading: Reading, varieties: Varieties) -> Iterator[Row | None]:
    def segment(unit: Element, language: str) -> str | None:
        versions = {v.get("xml:lang") or v.get("lang", ""): v for v in unit.iterfind("tuv")}
        for label in (labels := labels_of(language, versions)):
            varieties.note(label, file)
        found = versions[labels[0]].find("seg") if labels else None
        return None if found is None else _text(found)

    for name, units in groupby(elements(file, ("tu",)), key=_document):
        for unit in units:
            yield Row(name, segment(unit, reading.src), segment(unit, reading.tgt))
        yield None


def _document(unit: Element) -> str:
    for prop in unit.iterfind("prop"):
        # The EU's memories call it "Txt::Doc. No.".
        if document_label([prop.get("type", "").lower().removeprefix("x-").rpartition("::")[2]]):
            return (prop.text or "").strip()
    return ""


def _text(segment: Element) -> str:
    for code in [part for part in segment.iter() if part.tag in _FORMATTING_CODES]:
        is_space = _SPACING.search(f"{code.get('type', '')} {code.get('ctype', '')} {code.text}")
        code.text, code[:] = "\n" if is_space else None, []
    return one_line("".join(segment.itertext()))
