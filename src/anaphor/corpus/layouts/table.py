"""One column of a CSV or TSV file. All other cells stay as they are written."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from anaphor.core.errors import suggest
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File
from anaphor.corpus.layouts.blocks import Block
from anaphor.corpus.readers.cells import Cells, Header, in_quotes, is_quoted, rows_of, side_header
from anaphor.corpus.readers.columns import document_label, speaker_label, text_labels
from anaphor.corpus.readers.directions import label_in_language
from anaphor.corpus.readers.records import cell_text

logger = logging.getLogger(__name__)

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def table_blocks(file: File, column: str | None, lang: str) -> Iterator[Block]:
    """A new value in the column of documents starts one, or without that column a blank row."""
    header = side_header(file, lang)
    label, quotes = _label(header.labels, column, lang, file), is_quoted(file, header)
    document, speaker = document_label(header.labels), speaker_label(header.labels)
    if column is None:
        logger.info("%s: translating the column '%s'", file.name, label)
    above = islice(file.lines(MAX_RECORD_CHARACTERS), header.line)
    yield Block.as_it_is(1, "".join(f"{line}\n" for line in above))
    name, foreign = "", 0
    for row in rows_of(file, header, [label]):
        if not row.fields:
            yield Block.as_it_is(row.line, f"{row.written}\n", row.is_blank and not document)
            continue
        if cell_text(row.fields, document) not in ("", name):
            name = cell_text(row.fields, document)
            yield Block.as_it_is(row.line, "", ends_document=True)
        if label_in_language(row.fields, label, lang) != label:
            foreign += 1
            yield Block.as_it_is(row.line, f"{row.written}\n")
        else:
            write = partial(_with_cell, row, header, label, quotes)
            yield Block(row.line, _lines(row, label), write, speaker=cell_text(row.fields, speaker))
    if foreign:
        reason = f"they say that '{label}' is not in {lang} there"
        file.warn(f"left {foreign} row(s) as they are, since {reason}")


def _label(labels: tuple[str, ...], column: str | None, lang: str, file: File) -> str:
    if column is not None:
        alike = [label for label in labels if label.lower() == column.lower()]
        found = [label for label in alike if label == column] or alike
    else:
        found = text_labels(labels, lang, "source")
    if len(found) != 1:
        cause = f"there is not exactly one column for '{column or lang}'"
        raise file.error(cause, f"Give --column. {suggest(column or lang, labels)}")
    return found[0]


def _lines(row: Cells, label: str) -> list[str]:
    return [line.strip() for line in row.fields[label].split("\n")]


def _with_cell(row: Cells, header: Header, label: str, quotes: bool, texts: Sequence[str]) -> str:
    if [*texts] == _lines(row, label):
        return f"{row.written}\n"
    separator, index, text = header.separator, header.labels.index(label), "\n".join(texts)
    mark, quoted = re.escape(separator), r' *"[^"]*(?:""[^"]*)*"|' if quotes else ""
    cells = re.findall(f"{mark}({quoted}[^{mark}]*)", separator + row.written)
    # A spreadsheet must not run what a model wrote.
    if text.startswith(_STARTS_A_FORMULA) and text[0] != row.fields[label][:1]:
        text = f"'{text}"
    if quotes and (cells[index].lstrip().startswith('"') or {*text} & {separator, '"', "\n"}):
        text = in_quotes(text)
    cells[index] = text if quotes else text.replace("\t", " ")
    return separator.join(cells) + "\n"
