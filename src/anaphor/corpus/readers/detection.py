"""Telling a file's format from its start, and a corpus's format from its files."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File, warn_left_out
from anaphor.corpus.readers.cells import possible_headers, side_header
from anaphor.corpus.readers.columns import count_labels, find_columns
from anaphor.corpus.readers.file_pairs import pairs_by_name
from anaphor.corpus.readers.formats import FORMATS, NO_HEADER, READERS, UNKNOWN_XML
from anaphor.corpus.readers.lines import GROUP_SEPARATOR, is_id_file

_PROLOG = re.compile(r"(\s*(<\?.*?\?>|<!--.*?-->|<!DOCTYPE([^>\[]|\[.*?\])*>))*", re.I | re.S)
_ONE_LANGUAGE_A_FILE = ("lines", "groups", "sgml", "europarl")


def format_of(file: File, src: str = "", tgt: str = "", is_whole_corpus: bool = False) -> str:
    """Return a key of `FORMATS`. The languages tell a table's header from a line of text."""
    opening = file.opening()
    body = _PROLOG.sub("", opening, count=1)
    for name, kind in FORMATS.items():
        if kind.start and re.match(kind.start, body, re.S):
            return name
    if opening.lstrip().startswith("<?xml"):
        return UNKNOWN_XML
    if file.suffix in (".json", ".jsonl"):
        return "jsonl"
    if _is_table(file, src, tgt, is_whole_corpus):
        return "table"
    lines = [*filter(None, map(str.strip, re.split("[\r\n]+", opening)[:20]))]
    if len(lines) > 1 and all("\t" in line for line in lines):
        return NO_HEADER
    # `_eos` is ordinary text, unless each line has three, or five lines have equally many.
    counts = {len(GROUP_SEPARATOR.findall(line)) for line in lines}
    has_groups = counts == {3} or (len(counts) == 1 and counts != {0} and len(lines) >= 5)
    return "groups" if has_groups else "lines"


def _is_table(file: File, src: str, tgt: str, is_whole_corpus: bool) -> bool:
    """A file that may be plain text in one language is judged by its first line alone."""
    labels = side_header(file, src).labels
    if file.suffix in (".csv", ".tsv"):
        return is_whole_corpus or len(labels) > 1 or count_labels(labels, src) > 0
    headers = possible_headers(file)[: None if is_whole_corpus else 1]
    return count_labels(labels, src) > 1 or any(find_columns(h.labels, src, tgt) for h in headers)


def choose_format(
    files: Sequence[File], stated: str | None, src: str, tgt: str
) -> tuple[str, Sequence[File]]:
    """Return a corpus's format, and the files to read. Those that are named one by one must all be
    read, but a folder or an archive may hold others too."""
    named = [file for file in files if file.found_as is None]
    if stated == "opus" or (not stated and "opus" in map(format_of, named)):
        return "opus", files  # the others are the texts that it links
    if len(named) == len(files) or (stated and stated not in READERS):
        return stated or _format_of_all(named, src, tgt), files
    if not (found := _by_format(files, src, tgt)):
        return stated or "lines", files
    name = stated or _only_format(_corpora(found, src, tgt))
    if name == "opus" or name not in found:
        return name, files
    chosen = found.pop(name)
    others = [] if stated else [file for other in found.values() for file in other]
    warn_left_out(others, len(others), f"file(s) that are not in the format '{name}'")
    return name, chosen + [file for file in files if name == "lines" and is_id_file(file)]


def _by_format(files: Sequence[File], src: str, tgt: str) -> dict[str, list[File]]:
    found: dict[str, list[File]] = {}
    for file in filterfalse(is_id_file, files):
        found.setdefault(format_of(file, src, tgt, len(files) == 1), []).append(file)
    return found


def _format_of_all(files: list[File], src: str, tgt: str) -> str:
    """A third file after two of plain text holds their ids, whatever it looks like."""
    found = _by_format(files, src, tgt)
    has_ids = len(files) == 3 and found.get("lines") == files[:2]
    is_plain = not found or has_ids or found.keys() == {"lines", "groups"}
    return "lines" if is_plain else _only_format(found)


def _corpora(found: dict[str, list[File]], src: str, tgt: str) -> dict[str, list[File]]:
    """Return the formats that hold both languages, or else the commonest, to be refused as that."""
    return {
        name: files
        for name, files in found.items()
        if name in READERS and (name not in _ONE_LANGUAGE_A_FILE or pairs_by_name(files, src, tgt))
    } or dict([max(found.items(), key=lambda entry: len(entry[1]))])


def _only_format(found: dict[str, list[File]]) -> str:
    for name, files in found.items():
        if name not in READERS:
            raise files[0].error(f"this is {name}", FORMATS[name].cure)
    if len(found) > 1:
        examples = ", ".join(f"{files[0].name} is {name}" for name, files in found.items())
        cure = "Give the files of one, or name the format"
        raise AnaphorError(f"the files are of several formats: {examples}", cure)
    return next(iter(found))
