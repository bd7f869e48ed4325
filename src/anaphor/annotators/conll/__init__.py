"""Coreference in CoNLL-2012, its shorter relatives and CoNLL-U. Only `metrics` needs numpy."""

from anaphor.annotators.conll.documents import ConllDocument, format_conll, read_conll
from anaphor.annotators.conll.files import conll_files, split_files

__all__ = ["ConllDocument", "conll_files", "format_conll", "read_conll", "split_files"]
