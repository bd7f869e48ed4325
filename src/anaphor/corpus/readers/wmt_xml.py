"""WMT's test sets since 2021: one XML file with the source and its references."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import labels_of
from anaphor.corpus.files import File, name_files, warn_left_out
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.markup import elements, one_line
from anaphor.corpus.readers.varieties import Varieties

logger = logging.getLogger(__name__)


def read_wmt_xml(reading: Reading) -> Iterator[Document]:
    """Read the segments that have both languages, but for those of test suites."""
    untranslated = suites = 0
    translators = _Translators(Varieties(reading))
    for file in reading.files:
        for document in elements(file, ("doc",)):
            if "testsuite" in document.attrib:
                suites += 1
                continue
            sources, targets = (
                _segments(translators.version(document, lang, file), document, file)
                for lang in (reading.src, reading.tgt)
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
    translators.report(reading.files)


class _Translators:
    """Keeps to the first translator of each language. Systems' outputs are never read."""

    def __init__(self, varieties: Varieties) -> None:
        self._varieties = varieties
        self._first: dict[str, str] = {}
        self._unused: set[str] = set()
        self._by_others = 0

    def version(self, document: Element, language: str, file: File) -> Element | None:
        versions = {}
        for side in reversed(document):
            if side.tag in ("src", "ref") and labels_of(language, [label := side.get("lang", "")]):
                self._varieties.note(label, file)
                versions[side.get("translator", "")] = side
        if not versions or "" in versions:
            return versions.get("")
        *_, own_first = versions
        chosen = self._first.setdefault(language, own_first)
        if chosen not in versions:
            chosen, self._by_others = own_first, self._by_others + 1
        self._unused |= versions.keys() - {chosen}
        return versions[chosen]

    def report(self, files: Sequence[File]) -> None:
        name, first = name_files(files), ", ".join(self._first.values())
        if self._unused:
            unused = ", ".join(sorted(self._unused))
            logger.warning("%s: read translator %s; left unused %s", name, first, unused)
        if self._by_others:
            cause = "%s: %d document(s) lack translator %s, and have another's reference"
            logger.warning(cause, name, self._by_others, first)


def _segments(version: Element | None, document: Element, file: File) -> dict[str, str]:
    segments = [] if version is None else list(version.iter("seg"))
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
