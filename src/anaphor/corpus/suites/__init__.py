"""Contrastive suites: the published ones, and a JSON Lines form for a user's own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File, open_files
from anaphor.corpus.suites.bawden import bawden_examples, is_bawden
from anaphor.corpus.suites.contrapro import is_contrapro, read_contrapro
from anaphor.corpus.suites.lopes import is_lopes, read_lopes
from anaphor.corpus.suites.own import own_examples, write_suite
from anaphor.corpus.suites.records import read_records
from anaphor.corpus.suites.voita import voita_example

__all__ = ["read_suite", "write_suite"]


def read_suite(paths: Sequence[str | Path]) -> list[ContrastiveExample]:
    """Return the examples in some files, a folder or an archive. The format is detected."""
    with open_files(paths) as files:
        if any(map(is_contrapro, files)):
            examples = read_contrapro(files)
        elif any(map(is_lopes, files)):
            examples = read_lopes(files)
        else:
            examples = [example for file in _json_files(files) for example in _read_json(file)]
    if not examples:
        raise AnaphorError(
            "the suite holds no example", "Check the path", paths[0] if paths else None
        )
    return examples


def _json_files(files: Sequence[File]) -> list[File]:
    """Files that are named are all read. A folder must leave no doubt which suite is meant."""
    named = [file for file in files if file.found_as is None]
    found = [file for file in files if file.found_as is not None]
    suites = [file for file in found if file.basename.lower().endswith((".json", ".jsonl"))]
    for file in named + (suites or found):
        if file.basename.endswith((".src", ".dst")):
            raise AnaphorError(
                "Voita et al.'s scoring data does not say which candidate is right",
                f"Give {Path(file.basename).stem}.json, which holds the same text and the answers",
                file.name,
            )
    if len(suites or found) > 1:
        names = ", ".join(file.name for file in (suites or found)[:10])
        raise AnaphorError(f"several files could be the suite: {names}", "Name the one to score")
    return named + (suites or found)


def _read_json(file: File) -> Iterator[ContrastiveExample]:
    records = read_records(file)
    if records and is_bawden(records[0]):
        return (example for record in records for example in bawden_examples(record))
    if records and "dst" in records[0].fields:
        return map(voita_example, records)
    return own_examples(records)
