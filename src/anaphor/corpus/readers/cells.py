"""Cutting the lines of a TSV or CSV file into labels and cells."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File
from anaphor.corpus.readers.columns import count_labels

_HEADER_WITHIN_LINES = 30
# `csv` ends a row at a lone CR. Decoded text never holds a surrogate, so one can stand in.
_HIDDEN_CR = "\ud800"
_QUOTED_BY_WRITERS = ('["\t\r\n]', '[,"\t\r\n]')  # the cells that pandas and Excel put in quotes


class Header(NamedTuple):
    line: int  # 0 if the file has none
    separator: str
    labels: tuple[str, ...]
    written: str = ""


class Cells(NamedTuple):
    line: int
    fields: dict[str, str]  # by label; none in a row that is blank or repeats the labels
    is_blank: bool
    written: str


def possible_headers(file: File) -> list[Header]:
    """Read each of the first lines as if it held the labels, which can stand under a title."""
    separators, headers = "\t,;|" if file.suffix == ".tsv" else ",;|", []
    filled = ((n, line) for n, line in enumerate(file.opening().split("\n"), 1) if line.strip())
    for number, line in [*islice(filled, _HEADER_WITHIN_LINES)] or [(1, "")]:
        separator = "\t" if "\t" in line else max(separators, key=line.count)
        rows = csv.reader([re.sub("[\r\0]", " ", line)], delimiter=separator, skipinitialspace=True)
        headers.append(Header(number, separator, tuple(map(str.strip, next(rows))), line))
    return headers


def side_header(file: File, lang: str) -> Header:
    """Return the first line, unless it is a title over known labels in a CSV or TSV file."""
    first, *later = possible_headers(file)
    if count_labels(first.labels, lang) or file.suffix not in (".csv", ".tsv"):
        return first
    return next((header for header in later if count_labels(header.labels, lang) > 1), first)


def rows_of(file: File, header: Header, needed: Collection[str | None] = ()) -> Iterator[Cells]:
    """Yield the rows under the header. Each must have a cell for the `needed` labels."""
    separator, labels, has_warned = header.separator, header.labels, False
    least = max((labels.index(label) + 1 for label in needed if label), default=0)
    repeated = [label.lower() for label in labels]  # as in files that were joined with `cat`
    for number, cells, lines in _split(file, header, is_quoted(file, header)):
        texts = [cell.strip() for cell in cells[: len(labels)]]
        if any(map(str.strip, cells[len(labels) :])) or (any(texts) and len(texts) < least):
            cause = f"the row has {len(cells)} cell(s), and the table has {len(labels)} columns"
            cure = f"Give it a cell for each column, and quote a cell that holds {separator!r}"
            raise file.error(cause, cure, number)
        are_rows = lines[1:] and all(line.count(separator) >= len(cells) - 1 > 0 for line in lines)
        if are_rows and not has_warned:
            has_warned = True
            file.warn(
                f"a quote joins {len(lines)} lines that each look like a row. "
                'If it is part of the text, quote its cell and write it as ""',
                number,
            )
        is_header = labels[1:] and [text.strip('"').lower() for text in texts] == repeated
        fields = {} if is_header or not any(texts) else zip_longest(labels, texts, fillvalue="")
        yield Cells(number, dict(fields), not any(texts), "\n".join(lines))


def is_quoted(file: File, header: Header) -> bool:
    """Most TSV files have no quoting, and their quotes are text. So they count as quoting only in
    a header, or if a spreadsheet would have written the whole file just as it is."""
    if header.separator != "\t" or '"' in header.written:
        return True
    writers, has_quotes = [*_QUOTED_BY_WRITERS, *([] if header.line else [""])], False
    with suppress(AnaphorError):
        for _, cells, lines in _split(file, header, quotes=True):
            written = "\n".join(lines)
            if any(cells):
                writers = [writer for writer in writers if _as_written(cells, writer) == written]
            if not writers or any("\t" in cell and "\n" in cell for cell in cells):
                return False
            has_quotes = has_quotes or '"' in written
        return has_quotes
    return False


def in_quotes(cell: str) -> str:
    """Quote a cell as `csv` does."""
    return '"' + cell.replace('"', '""') + '"'


def _as_written(cells: list[str], quoted: str) -> str:
    return "\t".join(in_quotes(cell) if re.search(quoted, cell) else cell for cell in cells)


def _split(file: File, header: Header, quotes: bool) -> Iterator[tuple[int, list[str], list[str]]]:
    """Yield the number of each row's first line, its cells, and its lines."""
    number, held = header.line + 1, []

    def lines() -> Iterator[str]:
        for line in islice(file.lines(MAX_RECORD_CHARACTERS), header.line, None):
            held.append(line)
            yield line.replace("\r", _HIDDEN_CR) + "\n"

    rows = csv.reader(
        lines(),
        delimiter=header.separator,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=header.separator != "\t",
        strict=True,
    )
    try:
        for cells in rows:
            yield number, [cell.replace(_HIDDEN_CR, "\r") for cell in cells], held
            number, held = number + len(held), []
    except csv.Error as error:
        cause = f"the row cannot be split into cells ({error})"
        cure = 'Put one sentence in a cell, close its quotes, and write a quote inside it as ""'
        raise file.error(cause, cure, number) from error
