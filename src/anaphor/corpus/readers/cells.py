"""Cutting the lines of a TSV or CSV file into cells."""

from __future__ import annotations

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File

logger = logging.getLogger(__name__)

SEPARATORS = "\t,;|"
HEADER_WITHIN_LINES = 30
_QUOTED_CELL = re.compile(r'(?<![^\t])"([^"]*(?:""[^"]*)*)"(?![^\t])')
# `csv` ends a row at a lone CR. Decoded text never holds a surrogate, so one can stand in.
_HIDDEN_CR = "\ud800"


class Cells(NamedTuple):
    """A row of a table. `written` has its cells as the file does, with their quotes and spaces."""

    line: int
    texts: list[str]
    written: list[str]


def table_lines(file: File) -> Iterator[str]:
    return file.lines(MAX_RECORD_CHARACTERS)


def first_line(file: File) -> tuple[int, str]:
    lines = enumerate(table_lines(file), start=1)
    return next(((number, line) for number, line in lines if line.strip()), (1, ""))


def cells_of(line: str, separator: str) -> list[str]:
    text = line.replace("\r", " ").replace("\0", " ")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def is_quoted(file: File, header_line: int, separator: str) -> bool:
    return separator != "\t" or _uses_quotes(table_lines(file), header_line)


def rows_of(file: File, header_line: int, separator: str) -> Iterator[Cells]:
    """Yield the rows under the header, each with the line that it starts on."""
    lines = islice(table_lines(file), header_line, None)
    if not is_quoted(file, header_line, separator):
        for number, line in enumerate(lines, start=header_line + 1):
            cells = line.split("\t")
            yield Cells(number, [cell.strip() for cell in cells], cells)
        return
    held: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            held.append(line)
            yield line.replace("\r", _HIDDEN_CR) + "\n"

    mark = re.escape(separator)
    cell = re.compile(rf'{mark}( *"[^"]*(?:""[^"]*)*"|[^{mark}]*)')
    number, has_warned = header_line + 1, False
    try:
        for cells in csv.reader(noted(), delimiter=separator, skipinitialspace=True, strict=True):
            if not has_warned and _holds_rows(held, separator, len(cells)):
                has_warned = True
                logger.warning(
                    "%s:%d: a quote joins %d lines that each look like a row. If it is part of the "
                    'text, quote its cell and write it as ""',
                    *(file.name, number, len(held)),
                )
            texts = [each.replace(_HIDDEN_CR, "\r").strip() for each in cells]
            yield Cells(number, texts, cell.findall(separator + "\n".join(held)))
            number += len(held)
            held.clear()
    except csv.Error as error:
        raise AnaphorError(
            f"the row cannot be split into cells ({error})",
            'Put one sentence in a cell, close its quotes, and write a quote inside it as ""',
            file.name,
            number,
        ) from error


def misfit(row: Cells, width: int, separator: str, file: File) -> AnaphorError:
    return AnaphorError(
        f"the row has {len(row.texts)} cell(s), and the table has {width} columns",
        f"Give it a cell for each column, and quote a cell that holds {separator!r}",
        file.name,
        row.line,
    )


def _holds_rows(lines: list[str], separator: str, width: int) -> bool:
    return len(lines) > 1 < width and all(line.count(separator) >= width - 1 for line in lines)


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
