"""Telling a corpus's format from the start of its files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import filterfalse
from pathlib import Path

import webencodings

from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File
from anaphor.corpus.readers import READERS, warn_left_out
from anaphor.corpus.readers.cells import find_header, first_lines, table_lines
from anaphor.corpus.readers.columns import find_columns
from anaphor.corpus.readers.groups import SEPARATOR
from anaphor.corpus.readers.lines import is_id_file
from anaphor.corpus.readers.sides import pairs_by_name

_PROLOG = re.compile(r"(\s*(<\?.*?\?>|<!--.*?-->|<!DOCTYPE([^>\[]|\[.*?\])*>))*\s*", re.I | re.S)
_ROOT = r"(?i)<(\w+:)?({})[\s/>]".format
_JSON = r'(\[\s*)?\{\s*"'
_CHATS = r'(?=.*"source")\{\s*"[^"]*"\s*:\s*\[\s*\{'
# How each kind of file starts, after any prolog of XML. The first that matches counts.
_STARTS = {
    "a Git LFS pointer": r"version https://git-lfs\.",
    "parquet": r"PAR1.*\0",
    "a binary file, or text in UTF-32 or unmarked UTF-16": r".{0,3}\0",
    "sgml": _ROOT("mteval|srcset|refset|tstset|doc|url|talkid"),
    "europarl": _ROOT("chapter|speaker"),
    "wmt-xml": _ROOT("dataset"),
    "tmx": _ROOT("tmx"),
    "opus": _ROOT("cesAlign"),
    "concodisco": _ROOT("document") + ".*ParallelChunk",
    "an HTML page": _ROOT("html"),
    "XML of an unknown kind": _ROOT("document"),
    "a contrastive suite": rf'(?={_JSON})(.*"true_ind"|(?=.*"trg").*"incorrect")',
    "bcontrast": _CHATS + r'[^{}]*"speaker"\s*:\s*"(?i:agent|customer)"',
    "jsonl": _JSON,
}
_SUFFIXES = {".json": "jsonl", ".jsonl": "jsonl", ".csv": "table", ".tsv": "table"}
_ONE_LANGUAGE_A_FILE = ("lines", "groups", "sgml", "europarl")
COLUMNS_WITHOUT_LABELS = "a table with no header, since each line has a tab"
# What a file can be instead of a corpus, with the cure.
OTHER_KINDS = {
    COLUMNS_WITHOUT_LABELS: "Put the languages over its columns, or name the format 'lines'",
    "an empty file": "Check the path, and that the file was written in full",
    "a contrastive suite": "Give parallel text; a suite is scored, not trained on",
    "a Git LFS pointer": "Fetch the file itself, with `git lfs pull`",
    "a binary file, or text in UTF-32 or unmarked UTF-16": "Save it as UTF-8",
    "an HTML page": "Fetch the file itself",
    "XML of an unknown kind": "For OPUS give the alignment file; else name the format",
}


def choose_format(
    files: Sequence[File], stated: str | None, src: str, tgt: str
) -> tuple[str, Sequence[File]]:
    """Return the format, and the files to read. Those that are named one by one must all be read,
    but a folder or an archive may hold others too."""
    named = [file for file in files if file.found_as is None]
    are_named = len(named) == len(files)
    name = stated or ("opus" if any(map(is_alignment_file, named)) else None)
    if name and (are_named or name == "opus" or name not in READERS):
        return name, files
    kinds: dict[str, list[File]] = {}
    for file in filterfalse(is_id_file, files):
        kinds.setdefault(kind_of(file, src, tgt, is_alone=len(files) == 1), []).append(file)
    # The third is a file of ids, whatever it is called.
    has_ids = len(files) == 3 and kinds.get("lines") == named[:2]
    if not kinds or (are_named and (has_ids or kinds.keys() == {"lines", "groups"})):
        return name or "lines", files
    name = name or _only_kind(kinds if are_named else _corpora(kinds, src, tgt))
    if are_named or name == "opus" or name not in kinds:
        return name, files
    others = [] if stated else [f for kind, own in kinds.items() if kind != name for f in own]
    warn_left_out(others, len(others), f"file(s) that are not in the format '{name}'")
    return name, kinds[name] + [file for file in files if name == "lines" and is_id_file(file)]


def _corpora(kinds: dict[str, list[File]], src: str, tgt: str) -> dict[str, list[File]]:
    """Return the kinds that hold both languages, or else the commonest, to be refused as that."""
    return {
        kind: files
        for kind, files in kinds.items()
        if kind in READERS and (kind not in _ONE_LANGUAGE_A_FILE or pairs_by_name(files, src, tgt))
    } or dict([max(kinds.items(), key=lambda each: len(each[1]))])


def _only_kind(kinds: dict[str, list[File]]) -> str:
    for kind in filter(OTHER_KINDS.get, kinds):
        raise AnaphorError(f"this is {kind}", OTHER_KINDS[kind], kinds[kind][0].name)
    if len(kinds) > 1:
        examples = ", ".join(f"{files[0].name} is {kind}" for kind, files in kinds.items())
        cure = "Give the files of one, or name the format"
        raise AnaphorError(f"the files are of several formats: {examples}", cure)
    return next(iter(kinds))


def kind_of(file: File, src: str, tgt: str, is_alone: bool) -> str:
    if kind := _kind_by_start(opening(file)) or _SUFFIXES.get(Path(file.basename).suffix.lower()):
        return kind
    start = re.split("[\r\n]+", opening(file), maxsplit=20)[:20]
    fits = partial(find_columns, src=src, tgt=tgt, named=())
    # Beside another file this is most likely one side of a text, so only its first line counts.
    if fits(find_header(first_lines(table_lines(file) if is_alone else start[:1]), fits).labels):
        return "table"
    lines = [*filter(None, map(str.strip, start))]
    if len(lines) > 1 and all("\t" in line for line in lines):
        return COLUMNS_WITHOUT_LABELS
    # `_eos` is ordinary text, unless each line has three, or five lines have equally many.
    counts = {len(SEPARATOR.findall(line)) for line in lines}
    has_groups = counts == {3} or (len(counts) == 1 and counts != {0} and len(lines) >= 5)
    return "groups" if has_groups else "lines"


def _kind_by_start(text: str) -> str | None:
    if not text:
        return "an empty file"
    body = _PROLOG.sub("", text, count=1)
    found = (kind for kind, start in _STARTS.items() if re.match(start, body, re.S))
    return next(found, "XML of an unknown kind" if text.lstrip().startswith("<?xml") else None)


def is_alignment_file(file: File) -> bool:
    return _kind_by_start(opening(file)) == "opus"


@lru_cache(maxsize=2)
def opening(file: File) -> str:
    """Return the start of a file as text. Bad bytes are for the reader to report."""
    return webencodings.decode(file.head(), "utf-8")[0]
