"""OPUS: a file of alignment links, and the XML documents that the links point into."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import labels_of
from anaphor.corpus.files import COMPRESSED, File, leaves_its_folder, unpacked_name, warn_left_out
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.detection import format_of
from anaphor.corpus.readers.markup import attributes, elements, one_line, tags

# Wong et al. keep English subtitles of under 50 minutes with "sentences in the hundreds".
_WONG_MINUTES = 50
_WONG_SENTENCES = range(100, 1000)
_TIME = re.compile(r"(\d+):(\d+):(\d+)")


class _LinkGroup(NamedTuple):
    """Two documents' paths, and for each link the ids of its sentences in both."""

    file: File
    line: int
    paths: tuple[str, str]
    links: list[list[list[str]]]

    def side_of(self, language: str, taken: int | None = None) -> int:
        """Return which path lies in a folder of this language. It must not be the `taken` one."""
        sides = [n for n in (0, 1) if labels_of(language, PurePosixPath(self.paths[n]).parts[:-1])]
        if sides and sides[0] != taken:
            return sides[0]
        cause = f"the links join {' and '.join(self.paths)}, which give no side in '{language}'"
        cure = "Use the languages that the folders in these paths are named after"
        raise self.file.error(cause, cure, self.line)


def read_opus(reading: Reading) -> Iterator[Document]:
    """Read each pair of linked documents. One that is missing or damaged is left out."""
    named = [file for file in reading.files if file.found_as is None]
    alignments = [file for file in named or reading.files if format_of(file) == "opus"]
    if not alignments:
        raise reading.files[0].error("there is no <cesAlign> file of links", "Give it first")
    by_basename: dict[str, list[File]] = {}
    for file in reading.files:
        by_basename.setdefault(file.basename, []).append(file)

    faults: list[AnaphorError] = []
    one_sided = filtered = kept = 0
    for group in (group for file in alignments for group in link_groups(file)):
        name = unpacked_name(group.paths[0]).removesuffix(".xml")
        if not reading.wants(name):
            continue
        try:
            sides = _linked_text(group, by_basename, reading)
        except AnaphorError as fault:
            faults.append(fault)
            continue
        if sides is None:
            filtered += 1
            continue
        kept += 1
        one_sided += len(group.links) - len(sides[0])
        yield Document(name, sides[0], sides[1])

    # One broken film among thousands should not cost the whole corpus.
    if faults and not kept:
        raise faults[0]
    if faults:
        warn_left_out(alignments, len(faults), f"document(s), the first for this: {faults[0]}")
    warn_left_out(alignments, filtered, "film(s) by Wong et al.'s filter")
    warn_left_out(alignments, one_sided, "link(s) with sentences on one side only")


def link_groups(file: File) -> Iterator[_LinkGroup]:
    """Yield each <linkGrp>. Published files have stray quotes, which no XML parser takes."""
    group = None
    for line, tag, inside, _ in tags(file, ("linkGrp", "/linkGrp", "link")):
        fields = attributes(inside)
        if tag == "link" and group and fields.get("xtargets", "").count(";") == 1:
            group.links.append([ids.split() for ids in fields["xtargets"].split(";")])
        elif tag == "linkgrp" and not group and {"fromdoc", "todoc"} <= fields.keys():
            if not inside.endswith("/"):
                group = _LinkGroup(file, line, (fields["fromdoc"], fields["todoc"]), [])
        elif tag == "/linkgrp" and group:
            yield group
            group = None
        elif tag or group:
            raise file.error(
                "the links are incomplete here",
                "Each <linkGrp> needs fromDoc, toDoc and an end tag, and each <link> xtargets",
                line,
            )


def _linked_text(
    group: _LinkGroup, by_basename: dict[str, list[File]], reading: Reading
) -> list[list[str]] | None:
    """Return the sources and the targets, or None for a film that the filter drops."""
    src = group.side_of(reading.src)
    tgt = group.side_of(reading.tgt, taken=src)
    read = cache(lambda side: _read_text(_find(group, side, by_basename)))
    if reading.wong_filter:
        english, minutes = read(group.side_of("en"))
        if minutes >= _WONG_MINUTES or len(english) not in _WONG_SENTENCES:
            return None
    texts = {side: read(side)[0] for side in (src, tgt)}
    try:
        return [
            [" ".join(sentences[n] for n in link[side]) for link in group.links if all(link)]
            for side, sentences in texts.items()
        ]
    except KeyError as error:
        cause = f"a link names sentence {error}, which {' or '.join(group.paths)} lacks"
        cure = "Use links and documents of the same release"
        raise group.file.error(cause, cure, group.line) from error


def unpacked_folders(links: Path) -> list[Path]:
    """OPUS's archives unpack to CORPUS/raw/LANGUAGE or CORPUS/xml/LANGUAGE."""
    folder = links.absolute().parent
    return [folder, *folder.parents, *sorted(folder.glob("*/raw")), *sorted(folder.glob("*/xml"))]


def _find(group: _LinkGroup, side: int, by_basename: dict[str, list[File]]) -> File:
    """Look among the files that were given, then in the folders above and beside the links."""
    path = unpacked_name(group.paths[side])
    for file in by_basename.get(PurePosixPath(path).name, []):
        if f"/{unpacked_name(file.name)}".endswith(f"/{path}"):
            return file
    folders = [] if leaves_its_folder(path) else unpacked_folders(Path(group.file.name))
    for candidate in (folder / (path + end) for folder in folders for end in ("", *COMPRESSED)):
        if candidate.is_file():
            return File.at(candidate)
    raise group.file.error(
        f"the links point into {path}, which was not found",
        "Give each language's archive or folder too, or unpack them beside or above this file",
        group.line,
    )


def _read_text(file: File) -> tuple[dict[str, str], float]:
    """Return the sentences by id, and the minute of the last time stamp."""
    sentences, minutes = {}, 0.0
    for sentence in elements(file, ("s",)):
        words = [(word.text or "").strip() for word in sentence.iter("w")]
        sentences[sentence.get("id", "")] = one_line(
            " ".join(words) or "".join(sentence.itertext())
        )
        for stamp in sentence.iter("time"):
            if time := _TIME.match(stamp.get("value", "")):
                minutes = max(minutes, int(time[1]) * 60 + int(time[2]) + int(time[3]) / 60)
    return sentences, minutes
