"""Text with a sentence on each line. Blank lines, `<d>` lines or a file of ids mark documents."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, repeat, zip_longest
from pathlib import Path

from anaphor.core.documents import Document
from anaphor.core.languages import base_language
from anaphor.corpus.files import COMPRESSED, File, unpacked_name
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.file_pairs import languages_in_name, pair_sides, pairs_by_name
from anaphor.corpus.readers.rows import Row, documents_of, runs_of
from anaphor.corpus.subtitles.syntax import film_of

logger = logging.getLogger(__name__)

DOCUMENT_MARK = "<d>"
GROUP_SEPARATOR = re.compile(r"(?<!\S)_eos(?!\S)")
_ID_SUFFIXES = (".ids", ".docids", ".docs")
_NTREX_IDS = "DOCUMENT_IDS.tsv"


def read_aligned_lines(reading: Reading) -> Iterator[Document]:
    """Read each pair of files, by the ids that are given with it or lie beside it, if any do."""
    files = reading.files
    id_files = {file.name: file for file in files if is_id_file(file)}
    if len(files) == 3 and not id_files and all(file.found_as is None for file in files):
        id_files = {file.name: file for file in _ids_among_three(reading)}
    sides = [file for file in files if file.name not in id_files]
    pairs = pair_sides(sides or files, reading.src, reading.tgt)
    given = [file for file in id_files.values() if file.found_as is None]
    for src, tgt in pairs:
        if ids := given[0] if len(given) == len(pairs) == 1 else _ids_beside(src, id_files):
            yield from documents_of(_rows_by_id(src, tgt, ids), ids)
        else:
            yield from runs_of(_rows_by_mark(src, tgt), src)


def read_groups(reading: Reading) -> Iterator[Document]:
    """Read ready-made windows, as Voita et al. publish them: sentences joined by `_eos`."""
    for src, tgt in pair_sides(reading.files, reading.src, reading.tgt):
        for number, *lines in aligned_lines(src, tgt):
            sources, targets = ([*map(str.strip, GROUP_SEPARATOR.split(line))] for line in lines)
            if len(sources) != len(targets):
                cause = f"the group has {len(sources)} sentences, but {len(targets)} in {tgt.name}"
                cure = "Repair the line, or name the format 'lines' if `_eos` is ordinary text here"
                raise src.error(cause, cure, number)
            if any(lines):
                yield Document("", sources, targets, context=len(sources) - 1)


def read_plain_side(reading: Reading) -> Iterator[str]:
    """Yield one file's lines, with a blank line for each mark between two documents."""
    for number, line in enumerate(reading.files[0].lines(reading.longest_line)):
        if line.strip() != DOCUMENT_MARK:
            yield line
        elif number:
            yield ""


def read_cues_side(reading: Reading) -> Iterator[Document]:
    """Yield a film's subtitles as one document, with a line for each cue."""
    yield film_of([*reading.files[0].lines()])


def aligned_lines(src: File, tgt: File) -> Iterator[tuple[int, str, str]]:
    """Yield (line number, source, target), and refuse sides of different length."""
    first_lone_blank, lone_blanks = None, 0
    pairs = zip_longest(without_blank_end(src.lines()), without_blank_end(tgt.lines()))
    for number, (source, target) in enumerate(pairs, start=1):
        if source is None or target is None:
            short, long = (src, tgt) if source is None else (tgt, src)
            hint = ", and this is the first that is blank on one side only" if lone_blanks else ""
            raise long.error(
                f"it has {number + sum(1 for _ in pairs)} lines but {short.name} has "
                f"{number - 1}{hint}",
                "Give each sentence and each document mark the same line on both sides",
                first_lone_blank or number,
            )
        if bool(source) != bool(target):
            first_lone_blank, lone_blanks = first_lone_blank or number, lone_blanks + 1
        yield number, source, target
    if lone_blanks:
        src.warn(
            f"{lone_blanks} line(s) are blank on one side only, and are kept as empty sentences",
            first_lone_blank,
        )


def without_blank_end(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines up to the last that has text. One of white space alone becomes ""."""
    blanks = 0
    for line in lines:
        if line.strip():
            yield from repeat("", blanks)
            yield line
        blanks = 0 if line.strip() else blanks + 1


def _rows_by_mark(src: File, tgt: File) -> Iterator[Row | None]:
    """Once there has been a mark, a blank line no longer ends a document."""
    has_marks = False
    for number, source, target in aligned_lines(src, tgt):
        is_mark = source.strip() == DOCUMENT_MARK
        if is_mark != (target.strip() == DOCUMENT_MARK):
            marked, other = (src, tgt) if is_mark else (tgt, src)
            cause = f"a document starts here, but not in {other.name}"
            cure = f"Put each {DOCUMENT_MARK} on the same line of both sides"
            raise marked.error(cause, cure, number)
        has_marks = has_marks or is_mark
        if not is_mark and (source or target):
            yield Row("", source, target)
        elif is_mark or not has_marks:
            yield None


def _rows_by_id(src: File, tgt: File, ids: File) -> Iterator[Row]:
    for number, (name, pair) in enumerate(zip_longest(_ids(ids), aligned_lines(src, tgt)), start=1):
        if name and pair:
            yield Row(name, pair[1], pair[2])
        elif name != "" or pair is None or pair[1] or pair[2]:
            cause = f"the document ids and the lines of {src.name} do not match from here on"
            cure = "Give one id for each line, or move the id file away if it is another text's"
            raise ids.error(cause, cure, number)


def document_starts(path: str | Path) -> set[int]:
    """Return the lines of a text at which the ids beside it change, if it has any."""
    text = File.at(Path(path))
    if not (Path(path).is_file() and (ids := _ids_beside(text, {}))):
        return set()
    names = [*_ids(ids)]
    if len(names) != sum(1 for _ in without_blank_end(text.lines())):
        ids.warn(f"it is left unused, since it has not one line for each of {path}")
        return set()
    return {number for number, (a, b) in enumerate(pairwise(names), start=2) if a != b}


def is_id_file(file: File) -> bool:
    """Whether its name says that it holds the documents' ids."""
    return file.suffix in _ID_SUFFIXES or file.basename.lower() == _NTREX_IDS.lower()


def id_paths(side: str | Path) -> list[Path]:
    """Return where a text's ids may lie, the first choice first."""
    path = Path(unpacked_name(str(side)))
    names = (*(path.stem + suffix for suffix in _ID_SUFFIXES), _NTREX_IDS)
    return [path.parent / (name + end) for name in names for end in ("", *COMPRESSED)]


def _ids(file: File) -> Iterator[str]:
    """WMT puts a domain before each id. Others follow it with what numbers or names the line."""
    rows = pairwise(line.strip().split("\t") for line in file.lines() if line.strip())
    column = -1 if any(one == other and len(one) == 2 for one, other in rows) else 0
    return (line.strip().split("\t")[column] for line in without_blank_end(file.lines()))


def _ids_among_three(reading: Reading) -> list[File]:
    """Return the file that is not a side, unless it is named as a text in a third language."""
    sides = next(iter(pairs_by_name(reading.files, reading.src, reading.tgt)), reading.files[:2])
    languages = {base_language(reading.src), base_language(reading.tgt)}
    return [f for f in reading.files if f not in sides and languages_in_name(f) <= languages]


def _ids_beside(src: File, id_files: Mapping[str, File]) -> File | None:
    for beside in id_paths(src.name):
        if str(beside) in id_files:
            return id_files[str(beside)]
        if beside.is_file():
            logger.info("%s: its documents are those of %s", src.name, beside)
            return File.at(beside)
    return None
