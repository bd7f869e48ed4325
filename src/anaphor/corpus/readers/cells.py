"""Cutting the lines of a TSV or CSV file into labels and cells."""

from __future__ import annotations

import csv
import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from operator import eq
from typing import NamedTuple

from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File

logger = logging.getLogger(__name__)

_SEPARATORS = "\t,;|"
_HEADER_WITHIN_LINES = 30
_QUOTED_CELL = re.compile(r'(?<![^\t])"([^"]*(?:""[^"]*)*)"(?![^\t])')
# `csv` ends a row at a lone CR. Decoded text never holds a surrogate, so one can stand in.
_HIDDEN_CR = "\ud800"


class Header(NamedTuple):
    line: int  # 0 if the file has none
    separator: str
    labels: list[str]


class Cells(NamedTuple):
    line: int
    fields: dict[str, str]  # by label; none in a row that is blank or repeats the labels
    is_blank: bool
    written: str


def table_lines(file: File) -> Iterator[str]:
    return file.lines(MAX_RECORD_CHARACTERS)


def first_lines(lines: Iterable[str]) -> list[tuple[int, str]]:
    """Return the numbered lines that may hold the labels, which can stand under a title."""
    filled = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    return [*islice(filled, _HEADER_WITHIN_LINES)] or [(1, "")]


def find_header(start: Sequence[tuple[int, str]], fits: Callable[[list[str]], object]) -> Header:
    """Return the first line that `fits` under some separator, or else the very first."""
    headers = (as_header(*each, separator) for each in start for separator in _SEPARATORS)
    return next((each for each in headers if fits(each.labels)), as_header(*start[0]))


def as_header(number: int, line: str, separators: str = _SEPARATORS) -> Header:
    separator = max(separators, key=line.count)
    text = re.sub("[\r\0]", " ", line[: csv.field_size_limit()])
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return Header(number, separator, [cell.strip() for cell in cells])


def rows_of(file: File, header: Header, needed: Collection[str | None] = ()) -> Iterator[Cells]:
    """Yield the rows under the header. Each must have a cell for the `needed` labels."""
    _, separator, labels = header
    least = max((labels.index(label) + 1 for label in needed if label), default=0)
    for number, cells, written in _split(file, header):
        texts = [cell.strip() for cell in cells[: len(labels)]]
        if any(map(str.strip, cells[len(labels) :])) or (any(texts) and len(texts) < least):
            cause = f"the row has {len(cells)} cell(s), and the table has {len(labels)} columns"
            cure = f"Give it a cell for each column, and quote a cell that holds {separator!r}"
            raise AnaphorError(cause, cure, file.name, number)
        fields = dict(zip_longest(labels, texts, fillvalue=""))
        # Files that were joined with `cat` repeat their header.
        is_header = labels[1:] and all(map(eq, map(_folded, fields.values()), map(_folded, fields)))
        yield Cells(number, {} if is_header or not any(texts) else fields, not any(texts), written)


def _folded(cell: str) -> str:
    return cell.strip('\ufeff"').lower()


def _split(file: File, header: Header) -> Iterator[tuple[int, list[str], str]]:
    """Yield the line that each row starts on, its cells, and its text."""
    lines, number = islice(table_lines(file), header.line, None), header.line + 1
    if not is_quoted(file, header):
        yield from ((n, line.split("\t"), line) for n, line in enumerate(lines, start=number))
        return
    held: list[str] = []

    def noted(line: str) -> str:
        held.append(line)
        return line.replace("\r", _HIDDEN_CR) + "\n"

    separator, has_warned = header.separator, False
    rows = csv.reader(map(noted, lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            are_rows = held[1:] and all(e.count(separator) >= len(cells) - 1 > 0 for e in held)
            if are_rows and not has_warned:
                has_warned = True
                logger.warning(
                    f"{file.name}:{number}: a quote joins {len(held)} lines that each look like a "
                    'row. If it is part of the text, quote its cell and write it as ""'
                )
            yield number, [cell.replace(_HIDDEN_CR, "\r") for cell in cells], "\n".join(held)
            number += len(held)
            held.clear()
    except csv.Error as error:
        cause = f"the row cannot be split into cells ({error})"
        cure = 'Put one sentence in a cell, close its quotes, and write a quote inside it as ""'
        raise AnaphorError(cause, cure, file.name, number) from error


def is_quoted(file: File, header: Header) -> bool:
    """Tell a spreadsheet's TSV, which quotes some cells, from one whose quotes are all text."""
    lines = islice(table_lines(file), max(0, header.line - 1), None)
    if header.separator != "\t" or (header.line and '"' in next(lines)):
        return True
    record, needs_quotes, only_commas = "", False, None
    quotes_all = not header.line  # as csv.QUOTE_ALL writes; a header would have shown it
    for line in lines:
        quotes_all = quotes_all and not _QUOTED_CELL.sub("", line).strip()
        if not (record or '"' in line):
            only_commas = False if "," in line else only_commas
            continue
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
    return not record and (needs_quotes or quotes_all or bool(only_commas))
