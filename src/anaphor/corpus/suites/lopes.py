"""The English-French pronoun suite of Lopes et al. (2020), as its script extracts it.

Its text files are laid out as ContraPro's. Each right line is followed by one wrong one.
"""

from __future__ import annotations

from collections.abc import Sequence

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File
from anaphor.corpus.suites.contrapro import extracted_rows, grouped

_ENDINGS = (".current.src", ".current.trg", ".context.src", ".context.trg")


def is_lopes(file: File) -> bool:
    """Whether it is named as one of the suite's four files."""
    return file.basename.endswith(_ENDINGS)


def read_lopes(files: Sequence[File]) -> list[ContrastiveExample]:
    """Read the current sentences and their context, in both languages."""
    found = {end: [file for file in files if file.basename.endswith(end)] for end in _ENDINGS}
    for ending, own in found.items():
        if len(own) != 1:
            raise AnaphorError(
                f"Lopes et al.'s suite needs one file that ends in {ending}, and has {len(own)}",
                "Name the two files of current sentences, and the two of one size of context",
                next(filter(is_lopes, files)).name,
            )
    sources, targets, *contexts = (own[0] for own in found.values())
    rows = extracted_rows(sources, targets, *contexts)
    return grouped(rows, range(0, len(rows) + 1, 2), sources, targets, "lopes")
