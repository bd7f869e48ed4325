"""TSV and CSV, as programs write them and as spreadsheets save them."""

from __future__ import annotations

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.columns import (
    Columns,
    Row,
    find_columns,
    group_rows,
    make_row,
    no_columns,
)
from anaphor.corpus.readers.directions import Directions

logger = logging.getLogger(__name__)

_SEPARATORS = "\t,;|"
_HEADER_WITHIN_LINES = 30
_QUOTED_CELL = re.compile(r'(?<![^\t])"([^"]*(?:""[^"]*)*)"(?![^\t])')
# `csv` ends a row at a lone CR. Decoded text never holds a surrogate, so one can stand in.
_HIDDEN_CR = "\ud800"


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
            number, first = _first_line(file)
            labels = _cells(first[:1000], max(_SEPARATORS, key=first.count))
            raise no_columns(labels, reading.src, reading.tgt, reading.columns, file, number)
        yield from group_rows(_rows(file, header, reading, directions), file)
    directions.finish()


def find_header(file: File, src: str, tgt: str, named: Sequence[str] = ()) -> Header | None:
    """Find the row of labels, which may stand under a title, and the separator with it."""
    for number, line in enumerate(islice(_lines(file), _HEADER_WITHIN_LINES), start=1):
        if header := as_header(line, number, src, tgt, named):
            return header
    return None


def as_header(
    line: str, number: int, src: str, tgt: str, named: Sequence[str] = ()
) -> Header | None:
    if len(line) < csv.field_size_limit():
        for separator in _SEPARATORS:
            labels = _cells(line, separator)
            if columns := find_columns(labels, src, tgt, named):
                return Header(number, separator, labels, columns)
    return None


def _first_line(file: File) -> tuple[int, str]:
    return next(((n, line) for n, line in enumerate(_lines(file), 1) if line.strip()), (1, ""))


def _may_be_text(header: Header, file: File, src: str) -> bool:
    """A row such as "English, German" that follows other rows may be a pair of sentences."""
    number, first = _first_line(file)
    return number < header.line and "\t" in first.strip() and header.columns.src.lower() != src


def _header_from_name(file: File, reading: Reading) -> Header | None:
    """WMT's training files have no header, and their names give the order of the languages."""
    src, tgt = reading.src, reading.tgt
    _, first = _first_line(file)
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
    for number, cells in _records(file, header):
        if not any(cells):
            if document is None:
                yield None
            continue
        if _folded(cells[:1]) == repeated[:1] and _folded(cells) == repeated:
            continue
        if len(cells) < needed or any(cells[width:]):
            raise AnaphorError(
                f"the row has {len(cells)} cell(s), and the table has {width} columns",
                f"Give it a cell for each column, and quote a cell that holds {header.separator!r}",
                file.name,
                number,
            )
        if is_first and find_columns([cells[src], cells[tgt]], reading.src, reading.tgt, ()):
            raise AnaphorError(
                f"both this row and line {header.line} read as the header",
                f"Keep one row of labels, with '{reading.src}' and '{reading.tgt}' over the text",
                file.name,
                number,
            )
        is_first = False
        if columns.languages:
            fields = dict(zip(labels, cells, strict=False))
            if directions.is_opposite(columns, fields, file, number):
                cells[src], cells[tgt] = cells[tgt], cells[src]
        if cells[src] or cells[tgt] or document is not None:
            name = "" if document is None else cells[document]
            has_text = cells[src] or cells[tgt]
            yield make_row(columns, name, cells[src], cells[tgt] if has_text else None)


def _folded(cells: Sequence[str]) -> list[str]:
    return [cell.strip('\ufeff"').lower() for cell in cells]


def _records(file: File, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows under the header, each with the line that it starts on."""
    lines = islice(_lines(file), header.line, None)
    if header.separator == "\t" and not _uses_quotes(_lines(file), header.line):
        for number, line in enumerate(lines, start=header.line + 1):
            yield number, [cell.strip() for cell in line.split("\t")]
        return
    hidden = (line.replace("\r", _HIDDEN_CR) + "\n" for line in lines)
    reader = csv.reader(hidden, delimiter=header.separator, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            yield number, [cell.replace(_HIDDEN_CR, "\r").strip() for cell in cells]
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        raise AnaphorError(
            f"the row cannot be split into cells ({error})",
            'Put one sentence in a cell, close its quotes, and write a quote inside it as ""',
            file.name,
            number,
        ) from error


def _uses_quotes(lines: Iterable[str], header_line: int) -> bool:
    """Tell a spreadsheet's TSV, which quotes some cells, from one whose quotes are all text."""
    record, needs_quotes, only_commas = "", False, None
    for number, line in enumerate(lines, start=1):
        if number < header_line:
            continue
        if not (record or '"' in line):
            only_commas = False if "," in line else only_commas
            continue
        if number == header_line:
            return True
        record += line + "\n"
        if record.count('"') % 2:
            if len(record) > csv.field_size_limit():
                return False
            continue
        cells = _QUOTED_CELL.findall(record[:-1])
        if '"' in _QUOTED_CELL.sub("", record[:-1]) or any("\t" in c and "\n" in c for c in cells):
            return False
        needs_quotes = needs_quotes or any(re.search('["\t\n]', cell) for cell in cells)
        # Excel also quotes every cell with a comma.
        only_commas = only_commas is not False and all("," in cell for cell in cells)
        record = ""
    return not record and (needs_quotes or bool(only_commas))


def _cells(line: str, separator: str) -> list[str]:
    text = line.replace("\r", " ").replace("\0", " ")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _lines(file: File) -> Iterator[str]:
    return file.lines(MAX_RECORD_CHARACTERS)
