"""TSV and CSV, as programs write them and as spreadsheets save them."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from functools import partial

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.cells import Header, find_header, first_lines, rows_of, table_lines
from anaphor.corpus.readers.columns import (
    Row,
    find_columns,
    group_rows,
    make_row,
    no_columns,
    report_columns,
)
from anaphor.corpus.readers.directions import Directions
from anaphor.corpus.readers.interleaved import gathered

logger = logging.getLogger(__name__)


def read_table(reading: Reading) -> Iterator[Document]:
    directions = Directions(reading)
    for file in reading.files:
        yield from gathered(group_rows(_rows(file, reading, directions), file), file)
    directions.finish()


def _header(file: File, reading: Reading) -> Header:
    """WMT's training files have no header, and their names give the order of the languages."""
    fits = partial(find_columns, src=reading.src, tgt=reading.tgt, named=reading.columns)
    start = first_lines(table_lines(file))
    header, (number, first) = find_header(start, fits), start[0]
    # A row such as "English, German" that follows other rows may be a pair of sentences.
    is_late = header.line > number and reading.src not in map(str.lower, header.labels)
    is_text = (is_late and "\t" in first.strip()) or not fits(header.labels)
    if is_text and "\t" in first and not reading.columns:
        for pair in ([reading.src, reading.tgt], [reading.tgt, reading.src]):
            if file.basename.lower().endswith(f".{'-'.join(pair)}.tsv".lower()):
                if (count := first.rstrip().count("\t") + 1) > 2:
                    cause = f"it has {count} columns and no header to say which are the text"
                    cure = f"Add a row of labels, with '{pair[0]}' and '{pair[1]}' over the text"
                    raise AnaphorError(cause, cure, file.name, number)
                logger.warning("%s has no header; reading its columns as %s, %s", file.name, *pair)
                return Header(0, "\t", pair)
    # Under a trailing separator there is no column, and text there means a shifted row.
    while header.labels and not header.labels[-1]:
        header.labels.pop()
    return header


def _rows(file: File, reading: Reading, directions: Directions) -> Iterator[Row | None]:
    header = _header(file, reading)
    columns = find_columns(header.labels, reading.src, reading.tgt, reading.columns)
    if columns is None:
        raise no_columns(header.labels, reading, file, header.line)
    report_columns(columns, header.labels, file)
    is_first = header.line > 0
    for row in rows_of(file, header, (columns.src, columns.tgt, columns.document)):
        if row.is_blank and not columns.document:
            yield None
        if not row.fields:
            continue
        src, tgt = row.fields[columns.src], row.fields[columns.tgt]
        if is_first and find_columns([src, tgt], reading.src, reading.tgt, ()):
            cause = f"both this row and line {header.line} read as the header"
            cure = f"Keep one row of labels, with '{reading.src}' and '{reading.tgt}' over the text"
            raise AnaphorError(cause, cure, file.name, row.line)
        is_first = False
        if directions.is_opposite(columns, row.fields, file, row.line):
            src, tgt = tgt, src
        if src or tgt or columns.document:
            yield make_row(columns, row.fields, src, tgt if src or tgt else None)
