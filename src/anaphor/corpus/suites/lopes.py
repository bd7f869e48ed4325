"""The English-French pronoun suite of Lopes et al. (2020), as its script extracts it.

Its text files are laid out as ContraPro's. Each right line is followed by one wrong one.
"""

from collections.abc import Sequence

from anaphor.core.documents import ContrastiveExample
from anaphor.corpus.files import File, one_of_each
from anaphor.corpus.readers.context_files import windows_in
from anaphor.corpus.suites.contrapro import grouped

_ENDINGS = (".current.src", ".current.trg", ".context.src", ".context.trg")


def is_lopes(file: File) -> bool:
    """Whether it is named as one of the suite's four files."""
    return file.basename.endswith(_ENDINGS)


def read_lopes(files: Sequence[File]) -> list[ContrastiveExample]:
    """Read the current sentences and their context, in both languages."""
    cure = "Name the two files of current sentences, and the two of one size of context"
    sources, targets, *contexts = one_of_each(files, [f"*{end}" for end in _ENDINGS], cure)
    rows = windows_in(sources, targets, *contexts)
    return grouped(rows, range(0, len(rows) + 1, 2), sources, targets, "lopes")
