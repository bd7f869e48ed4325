"""WMT's test sets since 2021: one XML file with the source and its references."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import labels_of
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading, warn_left_out
from anaphor.corpus.readers.markup import elements, one_line


def read_wmt_xml(reading: Reading) -> Iterator[Document]:
    untranslated = suites = 0
    for file in reading.files:
        for document in elements(file, ("doc",)):
            if "testsuite" in document.attrib:
                suites += 1
                continue
            sources, targets = (
                _segments(document, lang, file) for lang in (reading.src, reading.tgt)
            )
            shared = [number for number in sources if number in targets]
            untranslated += len(sources.keys() ^ targets.keys())
            if shared:
                yield Document(
                    document.get("id", ""),
                    [sources[n] for n in shared],
                    [targets[n] for n in shared],
                )
    warn_left_out(reading.files, suites, "document(s) of test suites")
    warn_left_out(reading.files, untranslated, "segment(s) with no translation")


def _segments(document: Element, language: str, file: File) -> dict[str, str]:
    """Return the source or first reference in `language`. Systems' outputs are never read."""
    for version in document:
        if version.tag in ("src", "ref") and labels_of(language, [version.get("lang", "")]):
            segments = list(version.iter("seg"))
            by_id = {
                segment.get("id", str(number)): one_line("".join(segment.itertext()))
                for number, segment in enumerate(segments, start=1)
            }
            if len(by_id) < len(segments):
                raise AnaphorError(
                    f"two segments of document '{document.get('id', '')}' have the same id",
                    "Number the segments through the whole document",
                    file.name,
                )
            return by_id
    return {}
