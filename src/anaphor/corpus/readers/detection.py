"""Telling a corpus's format from the start of its files."""

from __future__ import annotations

import re
from collections.abc import Sequence

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import decode
from anaphor.corpus.files import File
from anaphor.corpus.readers import READERS, warn_left_out
from anaphor.corpus.readers.groups import SEPARATOR
from anaphor.corpus.readers.lines import is_id_file
from anaphor.corpus.readers.sides import pairs_by_name
from anaphor.corpus.readers.table import as_header, find_header

_FORMAT_OF_ROOT = {
    **dict.fromkeys(("mteval", "srcset", "refset", "tstset", "doc", "url", "talkid"), "sgml"),
    **dict.fromkeys(("chapter", "speaker"), "europarl"),
    "dataset": "wmt-xml",
    "tmx": "tmx",
    "cesalign": "opus",
}
_PROLOG = re.compile(r"\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*>)", re.I | re.S)
_ROOT = re.compile(r"\s*<(?:\w+:)?(\w+)[\s/>]")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_BCONTRAST = re.compile(
    r'\s*\{\s*"[^"]*"\s*:\s*\[\s*\{[^{}]*"speaker"\s*:\s*"(agent|customer)"', re.I
)
_ONE_LANGUAGE_A_FILE = ("lines", "groups", "sgml", "europarl")
COLUMNS_WITHOUT_LABELS = "a table with no header, since each line has a tab"
# What a file can be instead of a corpus, with the cure.
OTHER_KINDS = {
    COLUMNS_WITHOUT_LABELS: "Put the languages over its columns, or name the format 'lines'",
    "an empty file": "Check the path, and that the file was written in full",
    "a contrastive suite": "Give parallel text; a suite is scored, not trained on",
    "a Git LFS pointer": "Fetch the file itself, with `git lfs pull`",
    "an HTML page": "Fetch the file itself",
    "XML of an unknown kind": "For OPUS give the alignment file; else name the format",
}


def choose_format(
    files: Sequence[File], stated: str | None, src: str, tgt: str
) -> tuple[str, Sequence[File]]:
    """Return the format, and the files to read: a folder or an archive may hold others too."""
    named = [file for file in files if file.found_as is None]
    if stated and (len(named) == len(files) or stated == "opus" or stated not in READERS):
        return stated, files
    if not stated and any(root_tag(file) == "cesalign" for file in named):
        return "opus", files
    ids = [file for file in files if is_id_file(file)]
    kinds: dict[str, list[File]] = {}
    for file in files:
        if not is_id_file(file):
            kinds.setdefault(kind_of(file, src, tgt, is_alone=len(files) == 1), []).append(file)

    if stated:
        name, chosen = stated, kinds.get(stated, files)
    elif len(named) == len(files) == 3 and kinds.get("lines") == named[:2]:
        name, chosen = "lines", files  # the third is a file of ids, whatever it is called
    elif len(named) == len(files):
        name, chosen = _agreed(kinds), files
    else:
        name = _only_corpus(kinds, src, tgt)
        chosen = files if name == "opus" else kinds.get(name, files)
        others = [f for kind, group in kinds.items() if kind != name for f in group]
        if name != "opus" and name not in OTHER_KINDS:
            warn_left_out(others, len(others), f"file(s) that are not in the format '{name}'")
    if name in OTHER_KINDS:
        raise AnaphorError(f"this is {name}", OTHER_KINDS[name], kinds[name][0].name)
    return name, [*chosen, *ids] if name == "lines" and chosen is not files else chosen


def _agreed(kinds: dict[str, list[File]]) -> str:
    """Files that are named one by one must all be read."""
    if kinds.keys() <= {"lines", "groups"}:
        return "groups" if list(kinds) == ["groups"] else "lines"
    unreadable = [kind for kind in kinds if kind in OTHER_KINDS]
    if len(kinds) > 1 and not unreadable:
        raise _several(kinds)
    return next(iter(unreadable or kinds))


def _only_corpus(kinds: dict[str, list[File]], src: str, tgt: str) -> str:
    corpora = {
        kind: files
        for kind, files in kinds.items()
        if kind in READERS and (kind not in _ONE_LANGUAGE_A_FILE or pairs_by_name(files, src, tgt))
    }
    if len(corpora) > 1:
        raise _several(corpora)
    return max(corpora or kinds, key=lambda kind: len(kinds[kind]), default="lines")


def _several(kinds: dict[str, list[File]]) -> AnaphorError:
    examples = ", ".join(f"{files[0].name} is {kind}" for kind, files in kinds.items())
    return AnaphorError(
        f"the files are of several formats: {examples}", "Give the files of one, or name the format"
    )


def kind_of(file: File, src: str, tgt: str, is_alone: bool) -> str:
    text = opening(file)
    if not text:
        return "an empty file"
    if text.startswith("version https://git-lfs."):
        return "a Git LFS pointer"
    if text.startswith("PAR1") and "\0" in text:
        return "parquet"
    root = _root_tag(text)
    if root in _FORMAT_OF_ROOT:
        return _FORMAT_OF_ROOT[root]
    if root == "document" and "ParallelChunk" in text:
        return "concodisco"
    if root == "html":
        return "an HTML page"
    if root == "document" or text.lstrip().startswith("<?xml"):
        return "XML of an unknown kind"
    if _JSON.match(text):
        if '"true_ind"' in text or ('"trg"' in text and '"incorrect"' in text):
            return "a contrastive suite"
        return "bcontrast" if _BCONTRAST.match(text) and '"source"' in text else "jsonl"
    if file.basename.lower().endswith((".jsonl", ".json")):
        return "jsonl"
    if file.basename.lower().endswith((".tsv", ".csv")):
        return "table"
    # Beside another file this is most likely one side of a text, so only its first line counts.
    if find_header(file, src, tgt) if is_alone else as_header(text.partition("\n")[0], 1, src, tgt):
        return "table"
    lines = [line.strip() for line in re.split("[\r\n]+", text, maxsplit=20)[:20] if line.strip()]
    if len(lines) > 1 and all("\t" in line for line in lines):
        return COLUMNS_WITHOUT_LABELS
    # `_eos` is ordinary text, unless each line has three, or five lines have equally many.
    counts = {len(SEPARATOR.findall(line)) for line in lines}
    has_groups = counts == {3} or (len(counts) == 1 and counts != {0} and len(lines) >= 5)
    return "groups" if has_groups else "lines"


def opening(file: File) -> str:
    """Return the start of a file as text. Bad bytes are for the reader to report."""
    return "".join(decode([file.head()], file.name, errors="replace"))


def root_tag(file: File) -> str | None:
    return _root_tag(opening(file))


def _root_tag(text: str) -> str | None:
    start = 0
    while prolog := _PROLOG.match(text, start):
        start = prolog.end()
    root = _ROOT.match(text, start)
    return root[1].lower() if root else None
