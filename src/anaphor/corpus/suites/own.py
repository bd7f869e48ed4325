"""A user's own suite: JSON Lines with the fields of `ContrastiveExample`."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path

from anaphor.core.documents import ContrastiveExample
from anaphor.core.formats import Format
from anaphor.corpus.suites.records import Record

SUITE = Format("suite", 1)

log = logging.getLogger(__name__)


def write_suite(path: str | Path, examples: Iterable[ContrastiveExample]) -> None:
    SUITE.write_lines(path, map(asdict, examples))


def own_examples(records: Sequence[Record]) -> Iterator[ContrastiveExample]:
    if records and "format" in records[0].fields and "src" not in records[0].fields:
        header, *records = records  # `write_suite` writes one; a user need not
        SUITE.parse(json.dumps(header.fields), header.path)
    for record in map(_named, records):
        yield record.example(
            record.texts("src"),
            record.lists_of_texts("candidates"),
            record.number("correct"),
            record.optional_number("distance"),
            record.optional_number("lookahead") or 0,
        )
    known = {field.name for field in fields(ContrastiveExample)}
    if unknown := sorted({key for record in records for key in record.fields} - known):
        log.warning("%s: these fields are ignored: %s", records[0].path, ", ".join(unknown[:10]))


def _named(record: Record) -> Record:
    name = record.fields.get("id")
    return record if name is None else replace(record, name=str(name))
