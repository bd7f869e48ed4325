"""Coreference in CoNLL-2012, its shorter relatives and CoNLL-U. Only `metrics` needs numpy."""

from anaphor.annotators.conll.files import split_files

__all__ = ["split_files"]  # the manual imports it from here
