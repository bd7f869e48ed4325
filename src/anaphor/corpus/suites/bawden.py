"""Bawden et al.'s (2018) sets: numbered blocks of pairs, each with one sentence of context."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphor.core.documents import ContrastiveExample
from anaphor.corpus.suites.records import Record


def is_bawden(record: Record) -> bool:
    blocks = record.fields.values()
    return bool(blocks) and all(isinstance(block, dict) for block in blocks)


def bawden_examples(record: Record) -> Iterator[ContrastiveExample]:
    stem = record.name.rpartition("-")[0]
    for number in record.fields:
        for block in replace(record, name=f"{stem}-{number}", line=None).parts(number):
            # The pairs of an anaphora block share its source; in lexical choice each has its own.
            for group in block.parts("examples") if "examples" in block.fields else [block]:
                for pair in group.parts("trg"):
                    # "semi-correct" agrees with a context that is itself a loose translation.
                    good = "semi-correct" if "semi-correct" in pair.fields else "correct"
                    candidates = [pair.texts(good), pair.texts("incorrect")]
                    yield pair.example(group.texts("src"), candidates, correct=0)
