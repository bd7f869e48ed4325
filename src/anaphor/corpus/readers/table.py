"""TSV and CSV, as programs write them and as spreadsheets save them."""

from __future__ import annotations

import csv
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.cells import (
    HEADER_WITHIN_LINES,
    SEPARATORS,
    cells_of,
    first_line,
    misfit,
    rows_of,
    table_lines,
)
from anaphor.corpus.readers.columns import (
    Columns,
    Row,
    find_columns,
    group_rows,
    make_row,
    no_columns,
    report_columns,
)
from anaphor.corpus.readers.directions import Directions

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Header:
    line: int  # 0 if the file has none
    separator: str
    labels: list[str]
    columns: Columns


def read_table(reading: Reading) -> Iterator[Document]:
    directions = Directions(reading)
    for file in reading.files:
        header = find_header(file, reading.src, reading.tgt, reading.columns)
        if header is None or _may_be_text(header, file, reading.src):
            header = _header_from_name(file, reading) or header
        if header is None:
            number, first = first_line(file)
            labels = cells_of(first[:1000], max(SEPARATORS, key=first.count))
            raise no_columns(labels, reading.src, reading.tgt, reading.columns, file, number)
        report_columns(header.columns, header.labels, file)
        yield from group_rows(_rows(file, header, reading, directions), file)
    directions.finish()


def find_header(file: File, src: str, tgt: str, named: Sequence[str] = ()) -> Header | None:
    """Find the row of labels, which may stand under a title, and the separator with it."""
    for number, line in enumerate(islice(table_lines(file), HEADER_WITHIN_LINES), start=1):
        if header := as_header(line, number, src, tgt, named):
            return header
    return None


def as_header(
    line: str, number: int, src: str, tgt: str, named: Sequence[str] = ()
) -> Header | None:
    if len(line) < csv.field_size_limit():
        for separator in SEPARATORS:
            labels = cells_of(line, separator)
            if columns := find_columns(labels, src, tgt, named):
                return Header(number, separator, labels, columns)
    return None


def _may_be_text(header: Header, file: File, src: str) -> bool:
    """A row such as "English, German" that follows other rows may be a pair of sentences."""
    number, first = first_line(file)
    return number < header.line and "\t" in first.strip() and header.columns.src.lower() != src


def _header_from_name(file: File, reading: Reading) -> Header | None:
    """WMT's training files have no header, and their names give the order of the languages."""
    src, tgt = reading.src, reading.tgt
    _, first = first_line(file)
    if reading.columns or "\t" not in first:
        return None
    for pair in ([src, tgt], [tgt, src]):
        if file.basename.endswith(f".{'-'.join(pair)}.tsv"):
            logger.warning("%s has no header; reading its columns as %s, %s", file.name, *pair)
            return Header(0, "\t", pair + [""] * (first.count("\t") - 1), Columns(src, tgt, None))
    return None


def _rows(
    file: File, header: Header, reading: Reading, directions: Directions
) -> Iterator[Row | None]:
    labels, columns = header.labels, header.columns
    src, tgt = labels.index(columns.src), labels.index(columns.tgt)
    document = None if columns.document is None else labels.index(columns.document)
    needed = max(src, tgt, document or 0) + 1
    # Under a trailing separator there is no column, and text there means a shifted row.
    width = max(n for n, label in enumerate(labels, start=1) if label or not header.line)
    repeated = _folded(labels)  # as in files that were joined with `cat`
    is_first = header.line > 0
    for row in rows_of(file, header.line, header.separator):
        number, cells, _ = row
        if not any(cells):
            if document is None:
                yield None
            continue
        if _folded(cells[:1]) == repeated[:1] and _folded(cells) == repeated:
            continue
        if len(cells) < needed or any(cells[width:]):
            raise misfit(row, width, header.separator, file)
        if is_first and find_columns([cells[src], cells[tgt]], reading.src, reading.tgt, ()):
            raise AnaphorError(
                f"both this row and line {header.line} read as the header",
                f"Keep one row of labels, with '{reading.src}' and '{reading.tgt}' over the text",
                file.name,
                number,
            )
        is_first = False
        fields = dict(zip(labels, cells, strict=False))
        if directions.is_opposite(columns, fields, file, number):
            cells[src], cells[tgt] = cells[tgt], cells[src]
        if (has_text := cells[src] or cells[tgt]) or document is not None:
            yield make_row(columns, fields, cells[src], cells[tgt] if has_text else None)


def _folded(cells: Sequence[str]) -> list[str]:
    return [cell.strip('\ufeff"').lower() for cell in cells]
