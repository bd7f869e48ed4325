"""Finding CoNLL files: in folders, and by the sections of a splits file."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.lines import read_lines

Paths = str | Path | Iterable[str | Path]

logger = logging.getLogger(__name__)

# OntoNotes ends its names in `.v4_gold_conll`, and the reference scorer in `.key` and `.response`.
_ENDING = re.compile(r"\.(\w*conllu?|key|response)(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_LIST_ITEM = re.compile(r"\s*[-*+]\s+(\S+)")


def conll_files(paths: Paths) -> list[Path]:
    """Return the files named, with each folder replaced by the CoNLL files below it, by name."""
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if not path.is_dir():
            files.append(path)
            continue
        found = sorted(file for file in path.rglob("[!.]*") if _ENDING.search(file.name))
        if not found:
            raise AnaphorError(
                "this folder holds no CoNLL file",
                "End their names in .conll or .conllu, or name the files one by one",
                path,
            )
        files += found
    return files


def document_name(path: Path) -> str:
    """Return a file's name without its CoNLL ending."""
    return _ENDING.sub("", path.name)


def split_files(paths: Paths, splits: str | Path, section: str) -> list[Path]:
    """Return the files that a Markdown file lists under a heading, as GUM's `splits.md` does."""
    sections = _read_sections(splits)
    if section not in sections:
        cure = suggest(section, sections) if sections else "List names as `* NAME` under `## train`"
        raise AnaphorError(f"there is no split '{section}'", cure, splits)
    names = sections[section]
    files = [file for file in conll_files(paths) if document_name(file) in names]
    if not files:
        raise AnaphorError(
            f"none of the {len(names)} documents of '{section}' is among the CoNLL files",
            "Name each file after its document",
            splits,
        )
    if missing := names - {document_name(file) for file in files}:
        logger.warning(
            "%d of the %d documents of '%s' have no file, such as %s",
            *(len(missing), len(names), section, min(missing)),
        )
    return files


def _read_sections(splits: str | Path) -> dict[str, set[str]]:
    sections: dict[str, set[str]] = {}
    heading = ""
    for line in read_lines(splits):
        if line.startswith("#"):
            heading = line.strip("# \t")
        elif item := _LIST_ITEM.match(line):
            sections.setdefault(heading, set()).add(item[1])
    return sections
