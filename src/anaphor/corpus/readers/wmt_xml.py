"""WMT's test sets since 2021: one XML file with the source and its references."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from anaphor.core.documents import Document
from anaphor.core.languages import labels_of
from anaphor.corpus.files import File, warn_left_out, warn_of_all
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.markup import elements, one_line
from anaphor.corpus.readers.varieties import Varieties


def read_wmt_xml(reading: Reading) -> Iterator[Document]:
    """Read the segments that have both languages, but for those of test suites."""
    untranslated = suites = 0
    translators = _Translators(reading)
    for file in reading.files:
        for document in elements(file, ("doc",)):
            if "testsuite" in document.attrib:
                suites += 1
                continue
            name = document.get("id", "")
            src = _by_id(translators.segments(document, reading.src, file), name, file)
            tgt = _by_id(translators.segments(document, reading.tgt, file), name, file)
            untranslated += len(src.keys() ^ tgt.keys())
            if shared := [number for number in src if number in tgt]:
                yield Document(name, [src[n] for n in shared], [tgt[n] for n in shared])
    warn_left_out(reading.files, suites, "document(s) of test suites")
    warn_left_out(reading.files, untranslated, "segment(s) with no translation")
    translators.report()


class _Translators:
    """Keeps to the first translator of each language. Systems' outputs are never read."""

    def __init__(self, reading: Reading) -> None:
        self._files, self._varieties = reading.files, Varieties(reading)
        self._first: dict[str, str] = {}
        self._unused: set[str] = set()
        self._by_others = 0

    def segments(self, document: Element, language: str, file: File) -> list[Element]:
        versions: dict[str, list[Element]] = {}  # by translator; a source has none
        for side in document:
            if side.tag in ("src", "ref") and labels_of(language, [label := side.get("lang", "")]):
                self._varieties.note(label, file)
                versions.setdefault(side.get("translator", ""), [*side.iter("seg")])
        if not versions or "" in versions:
            return versions.get("", [])
        chosen = self._first.setdefault(language, next(iter(versions)))
        if chosen not in versions:
            chosen, self._by_others = next(iter(versions)), self._by_others + 1
        self._unused |= versions.keys() - {chosen}
        return versions[chosen]

    def report(self) -> None:
        first, unused = ", ".join(self._first.values()), ", ".join(sorted(self._unused))
        if unused:
            warn_of_all(self._files, f"read translator {first}; left unused {unused}")
        if self._by_others:
            lacking = f"{self._by_others} document(s) lack translator {first}"
            warn_of_all(self._files, f"{lacking}, and have another's reference")


def _by_id(segments: list[Element], document: str, file: File) -> dict[str, str]:
    by_id = {
        segment.get("id", str(number)): one_line("".join(segment.itertext()))
        for number, segment in enumerate(segments, start=1)
    }
    if len(by_id) < len(segments):
        cause = f"two segments of document '{document}' have the same id"
        raise file.error(cause, "Number the segments through the whole document")
    return by_id
