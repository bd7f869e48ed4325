"""Translation memories. A file is one document, unless a property of the units names theirs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from anaphor.core.documents import Document
from anaphor.core.languages import labels_of
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading, warn_left_out
from anaphor.corpus.readers.columns import is_document_label
from anaphor.corpus.readers.interleaved import gathered
from anaphor.corpus.readers.markup import elements, one_line
from anaphor.corpus.readers.varieties import Varieties

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING_CODES = {"bpt", "ept", "it", "ph", "ut", "x"}
# A code that parts words, by its type or as HTML or RTF writes it.
_SPACING = re.compile(
    r"^ ?(x-)?(lb|pb|cb|br|tab)\b|</?(br|p|li|div|td|tr|hr)\b|\\(line|par|tab|n|t)\b|&nbsp;", re.I
)


def read_tmx(reading: Reading) -> Iterator[Document]:
    varieties = Varieties(reading)
    for file in reading.files:
        yield from gathered(_runs(file, reading, varieties), file)


def _runs(file: File, reading: Reading, varieties: Varieties) -> Iterator[Document]:
    def segment(unit: Element, language: str) -> str | None:
        versions = {v.get(_XML_LANG) or v.get("lang", ""): v for v in unit.iterfind("tuv")}
        for label in (labels := labels_of(language, versions)):
            varieties.note(label, file)
        return _text(versions[labels[0]].find("seg")) if labels else None

    untranslated = 0
    for name, units in groupby(elements(file, ("tu",)), key=_document):
        sides = [(segment(unit, reading.src), segment(unit, reading.tgt)) for unit in units]
        pairs = [(a, b) for a, b in sides if a is not None and b is not None]
        untranslated += len(sides) - len(pairs)
        if pairs:
            yield Document(name, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
    warn_left_out([file], untranslated, "unit(s) that lack one of the languages")


def _document(unit: Element) -> str:
    for prop in unit.iterfind("prop"):
        # The EU's memories call it "Txt::Doc. No.".
        if is_document_label(prop.get("type", "").lower().removeprefix("x-").rpartition("::")[2]):
            return (prop.text or "").strip()
    return ""


def _text(segment: Element | None) -> str | None:
    if segment is None:
        return None
    for code in [part for part in segment.iter() if part.tag in _FORMATTING_CODES]:
        is_space = _SPACING.search(f"{code.get('type', '')} {code.get('ctype', '')} {code.text}")
        code.text, code[:] = "\n" if is_space else None, []
    return one_line("".join(segment.itertext()))
