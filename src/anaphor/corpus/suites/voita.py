"""Voita et al.'s (2019) consistency sets: four sentences, joined by `_eos`."""

from __future__ import annotations

from anaphor.core.documents import ContrastiveExample
from anaphor.corpus.readers.groups import SEPARATOR
from anaphor.corpus.suites.records import Record


def voita_example(record: Record) -> ContrastiveExample:
    return record.example(
        SEPARATOR.split(record.text("src")),
        [SEPARATOR.split(candidate) for candidate in record.texts("dst")],
        record.number("true_ind"),
        record.optional_number("ctx_dist"),
    )
