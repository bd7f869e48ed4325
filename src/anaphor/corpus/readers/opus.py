"""OPUS: a file of alignment links, and the XML documents that the links point into."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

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


@dataclass(frozen=True)
class _LinkGroup:
    """Two documents' paths, and for each link the ids of its sentences in both."""

    file: File
    line: int
    paths: tuple[str, str]
    links: list[tuple[list[str], list[str]]]


def read_opus(reading: Reading) -> Iterator[Document]:
    """Read each pair of linked documents. One that is missing or damaged is left out."""
    named = [file for file in reading.files if file.found_as is None]
    alignments = [file for file in named or reading.files if format_of(file) == "opus"]
    if not alignments:
        raise AnaphorError(
            "there is no <cesAlign> file of links", "Give it first", reading.files[0].name
        )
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
            src = _side_of(reading.src, group)
            if _side_of(reading.tgt, group) == src:
                raise _unknown_language(reading.tgt, group)
            pairs = _pairs(group, by_basename, reading.wong_filter)
        except AnaphorError as fault:
            faults.append(fault)
            continue
        if pairs is None:
            filtered += 1
            continue
        kept += 1
        one_sided += len(group.links) - len(pairs)
        yield Document(name, [pair[src] for pair in pairs], [pair[1 - src] for pair in pairs])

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
            first, second = fields["xtargets"].split(";")
            group.links.append((first.split(), second.split()))
        elif tag == "linkgrp" and not group and {"fromdoc", "todoc"} <= fields.keys():
            if not inside.endswith("/"):
                group = _LinkGroup(file, line, (fields["fromdoc"], fields["todoc"]), [])
        elif tag == "/linkgrp" and group:
            yield group
            group = None
        elif tag or group:
            raise AnaphorError(
                "the links are incomplete here",
                "Each <linkGrp> needs fromDoc, toDoc and an end tag, and each <link> xtargets",
                file.name,
                line,
            )


def _side_of(language: str, group: _LinkGroup) -> int:
    for side, path in enumerate(group.paths):
        if labels_of(language, PurePosixPath(path).parent.parts):
            return side
    raise _unknown_language(language, group)


def _unknown_language(language: str, group: _LinkGroup) -> AnaphorError:
    return AnaphorError(
        f"the links join {' and '.join(group.paths)}, which give no side in '{language}'",
        "Use the languages that the folders in these paths are named after",
        group.file.name,
        group.line,
    )


def _pairs(
    group: _LinkGroup, by_basename: dict[str, list[File]], wong_filter: bool
) -> list[tuple[str, str]] | None:
    """Return the linked text, or None for a film that the filter drops."""

    def read(side: int) -> tuple[dict[str, str], float]:
        path = unpacked_name(group.paths[side])
        return _read_text(_find(path, by_basename.get(PurePosixPath(path).name, []), group))

    first = _side_of("en", group) if wong_filter else 0
    sentences, minutes = read(first)
    if wong_filter and not (minutes < _WONG_MINUTES and len(sentences) in _WONG_SENTENCES):
        return None
    left, right = (read(0)[0], sentences) if first else (sentences, read(1)[0])
    try:
        return [
            (" ".join(left[n] for n in a), " ".join(right[n] for n in b))
            for a, b in group.links
            if a and b
        ]
    except KeyError as error:
        raise AnaphorError(
            f"a link names sentence {error}, which {' or '.join(group.paths)} lacks",
            "Use links and documents of the same release",
            group.file.name,
            group.line,
        ) from error


def unpacked_folders(links: Path) -> list[Path]:
    """OPUS's archives unpack to CORPUS/raw/LANGUAGE or CORPUS/xml/LANGUAGE."""
    folder = links.absolute().parent
    return [folder, *folder.parents, *sorted(folder.glob("*/raw")), *sorted(folder.glob("*/xml"))]


def _find(path: str, namesakes: Sequence[File], group: _LinkGroup) -> File:
    """Look among the files that were given, then in the folders above and beside the links."""
    for file in namesakes:
        if f"/{unpacked_name(file.name)}".endswith(f"/{path}"):
            return file
    folders = [] if leaves_its_folder(path) else unpacked_folders(Path(group.file.name))
    for candidate in (folder / (path + end) for folder in folders for end in ("", *COMPRESSED)):
        if candidate.is_file():
            return File.at(candidate)
    raise AnaphorError(
        f"the links point into {path}, which was not found",
        "Give each language's archive or folder too, or unpack them beside or above this file",
        group.file.name,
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
