"""One column of a CSV or TSV file. All other cells stay as they are written."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from anaphor.core.errors import AnaphorError, suggest
from anaphor.corpus.files import File
from anaphor.corpus.layouts import Block
from anaphor.corpus.readers.cells import Cells, is_quoted, misfit, rows_of, table_lines
from anaphor.corpus.readers.columns import document_label
from anaphor.corpus.readers.text_column import label_in_language, table_header, text_labels

logger = logging.getLogger(__name__)

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def table_blocks(file: File, column: str | None, lang: str) -> Iterator[Block]:
    """A new value in the column of documents starts one, or without that column a blank row."""
    header_line, separator, labels = table_header(file)
    label, document = _label(labels, column, lang, file), document_label(labels)
    index, quotes = labels.index(label), is_quoted(file, header_line, separator)
    if column is None:
        logger.info("%s: translating the column '%s'", file.name, label)
    yield Block.as_it_is(1, "".join(f"{e}\n" for e in islice(table_lines(file), header_line)))
    name, foreign = "", 0
    for row in rows_of(file, header_line, separator):
        fields, unchanged = dict(zip(labels, row.texts, strict=False)), _row(row.written, separator)
        if not any(row.texts):
            yield Block.as_it_is(row.line, unchanged, ends_document=not document)
            continue
        if len(row.texts) <= index or any(row.texts[len(labels) :]):
            raise misfit(row, len(labels), separator, file)
        if fields.get(document or "") not in (None, "", name):
            name = fields[document or ""]
            yield Block.as_it_is(row.line, "", ends_document=True)
        if label_in_language(fields, lang) not in (None, label):
            foreign += 1
            yield Block.as_it_is(row.line, unchanged)
        else:
            lines = [line.strip() for line in row.texts[index].split("\n")]
            write = partial(_with_cell, row, index, separator, quotes, lines)
            yield Block(row.line, lines, write)
    if foreign:
        cause = "%s: left %d row(s) as they are, since they say that '%s' is not in %s there"
        logger.warning(cause, file.name, foreign, label, lang)


def _label(labels: list[str], column: str | None, lang: str, file: File) -> str:
    if column is not None:
        found = [e for e in labels if e == column] or [
            e for e in labels if e.lower() == column.lower()
        ]
    else:
        found = text_labels(tuple(labels), lang, "source")
    if len(found) != 1:
        cause = f"there is not exactly one column for '{column or lang}'"
        raise AnaphorError(cause, f"Give --column. {suggest(column or lang, labels)}", file.name)
    return found[0]


def _with_cell(
    row: Cells, index: int, separator: str, quotes: bool, lines: list[str], texts: Sequence[str]
) -> str:
    cells, text = [*row.written], "\n".join(texts)
    if [*texts] != lines:
        # A spreadsheet must not run what a model wrote.
        if text.startswith(_STARTS_A_FORMULA) and text[0] != row.texts[index][:1]:
            text = f"'{text}"
        needs_quotes = cells[index].lstrip().startswith('"') or {*text} & {separator, '"', "\n"}
        if quotes and needs_quotes:
            text = '"' + text.replace('"', '""') + '"'
        cells[index] = text if quotes else text.replace("\t", " ")
    return _row(cells, separator)


def _row(cells: Sequence[str], separator: str) -> str:
    return separator.join(cells) + "\n"
