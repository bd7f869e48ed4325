"""Line-aligned text. Blank lines, `<d>` lines or a file of ids mark the documents."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise, zip_longest
from pathlib import Path

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.corpus.files import COMPRESSED, File, unpacked_name
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.interleaved import gathered
from anaphor.corpus.readers.sides import languages_in_name, pair_sides, pairs_by_name

logger = logging.getLogger(__name__)

_ID_SUFFIXES = (".ids", ".docids", ".docs")
_NTREX_IDS = "DOCUMENT_IDS.tsv"
_DOCUMENT_MARK = "<d>"


def read_aligned_lines(reading: Reading) -> Iterator[Document]:
    files = list(reading.files)
    id_files = {file.name: file for file in files if is_id_file(file)}
    if len(files) == 3 and not id_files and all(file.found_as is None for file in files):
        id_files = {file.name: file for file in _ids_among_three(reading)}
    sides = [file for file in files if file.name not in id_files]
    pairs = pair_sides(sides or files, reading.src, reading.tgt)
    for src, tgt in pairs:
        given = [file for file in id_files.values() if file.found_as is None]
        ids = given[0] if len(given) == len(pairs) == 1 else _ids_beside(src, id_files)
        if ids:
            yield from gathered(_runs_by_id(src, tgt, ids), ids)
        else:
            yield from _documents_by_mark(src, tgt)


def _ids_among_three(reading: Reading) -> list[File]:
    """Return the file that is not a side, unless it is named as a text in a third language."""
    sides = next(iter(pairs_by_name(reading.files, reading.src, reading.tgt)), reading.files[:2])
    own = {base_language(reading.src), base_language(reading.tgt)}
    return [f for f in reading.files if f not in sides and languages_in_name(f) <= own]


def is_id_file(file: File) -> bool:
    name = file.basename.lower()
    return name.endswith(_ID_SUFFIXES) or name == _NTREX_IDS.lower()


def aligned_lines(src: File, tgt: File) -> Iterator[tuple[int, str, str]]:
    """Yield (line number, source, target), and refuse sides of different length."""
    first_lone_blank, lone_blanks = None, 0
    pairs = zip_longest(_without_blank_end(src.lines()), _without_blank_end(tgt.lines()))
    for number, (source, target) in enumerate(pairs, start=1):
        if source is None or target is None:
            short, long = (src, tgt) if source is None else (tgt, src)
            hint = ", and this is the first that is blank on one side only" if lone_blanks else ""
            raise AnaphorError(
                f"it has {number + sum(1 for _ in pairs)} lines but {short.name} has "
                f"{number - 1}{hint}",
                "Give each sentence and each document mark the same line on both sides",
                long.name,
                first_lone_blank or number,
            )
        if bool(source.strip()) != bool(target.strip()):
            first_lone_blank, lone_blanks = first_lone_blank or number, lone_blanks + 1
        yield number, source, target
    if lone_blanks:
        logger.warning(
            "%s:%d: %d line(s) are blank on one side only, and are kept as empty sentences",
            src.name,
            first_lone_blank,
            lone_blanks,
        )


def _without_blank_end(lines: Iterable[str]) -> Iterator[str]:
    blanks = 0
    for line in lines:
        if not line.strip():
            blanks += 1
            continue
        if blanks:
            yield from ("" for _ in range(blanks))
            blanks = 0
        yield line


def _documents_by_mark(src: File, tgt: File) -> Iterator[Document]:
    sources: list[str] = []
    targets: list[str] = []
    has_marks = False
    for number, source, target in aligned_lines(src, tgt):
        is_mark = is_document_mark(source)
        if is_mark != is_document_mark(target):
            marked, other = (src, tgt) if is_mark else (tgt, src)
            raise AnaphorError(
                f"a document starts here, but not in {other.name}",
                f"Put each {_DOCUMENT_MARK} on the same line of both sides",
                marked.name,
                number,
            )
        has_marks = has_marks or is_mark
        if not is_mark and (source or target):
            sources.append(source)
            targets.append(target)
        elif sources and (is_mark or not has_marks):
            yield Document("", sources, targets)
            sources, targets = [], []
    if sources:
        yield Document("", sources, targets)


def is_document_mark(line: str) -> bool:
    # Files that were joined with `cat` keep their byte-order marks.
    return line.lstrip("\ufeff").strip() == _DOCUMENT_MARK


def _runs_by_id(src: File, tgt: File, ids: File) -> Iterator[Document]:
    for name, rows in groupby(_lines_with_ids(src, tgt, ids), key=lambda row: row[0]):
        _, sources, targets = map(list, zip(*rows, strict=True))
        yield Document(name, sources, targets)


def _lines_with_ids(src: File, tgt: File, ids: File) -> Iterator[tuple[str, str, str]]:
    column = _column_of_ids(ids)
    rows = zip_longest(_without_blank_end(ids.lines()), aligned_lines(src, tgt))
    for number, (id_line, pair) in enumerate(rows, start=1):
        if id_line == "" and pair and not (pair[1] or pair[2]):
            continue
        if not id_line or pair is None:
            raise AnaphorError(
                f"the document ids and the lines of {src.name} do not match from here on",
                "Give one id for each line, or move the id file away if it is another text's",
                ids.name,
                number,
            )
        yield id_line.strip().split("\t")[column], pair[1], pair[2]


def document_starts(path: str | Path) -> set[int]:
    """Return the lines of a text at which the ids beside it change, if it has any."""
    beside = Path(path).is_file() and next(filter(Path.is_file, id_paths(path)), None)
    if not beside:
        return set()
    ids, text = File.at(beside), File.at(Path(path))
    column = _column_of_ids(ids)
    names = [line.strip().split("\t")[column] for line in _without_blank_end(ids.lines())]
    if len(names) != sum(1 for _ in _without_blank_end(text.lines())):
        logger.warning("%s is left unused, since it has not one line for each of %s", beside, path)
        return set()
    logger.info("%s: its documents are those of %s", path, beside)
    return {number for number, (a, b) in enumerate(pairwise(names), start=2) if a != b}


def _column_of_ids(ids: File) -> int:
    """WMT puts a domain before each id. Others follow it with what numbers or names the line."""
    rows = pairwise(line.strip().split("\t") for line in ids.lines() if line.strip())
    return -1 if any(one == other and len(one) == 2 for one, other in rows) else 0


def id_paths(side: str | Path) -> list[Path]:
    """Return where a text's ids may lie, the first choice first."""
    path = Path(unpacked_name(str(side)))
    names = (*(path.stem + suffix for suffix in _ID_SUFFIXES), _NTREX_IDS)
    return [path.parent / (name + end) for name in names for end in ("", *COMPRESSED)]


def _ids_beside(src: File, id_files: Mapping[str, File]) -> File | None:
    for beside in id_paths(src.name):
        if str(beside) in id_files:
            return id_files[str(beside)]
        if beside.is_file():
            logger.info("%s: its documents are those of %s", src.name, beside)
            return File.at(beside)
    return None
