"""TSV and CSV, as programs write them and as spreadsheets save them."""

from collections.abc import Iterator, Sequence

from anaphor.core.documents import Document
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.cells import Header, possible_headers, rows_of, side_header
from anaphor.corpus.readers.columns import document_label, find_columns, text_labels
from anaphor.corpus.readers.records import Records, no_columns, no_field, read_pairs, read_texts


def read_table(reading: Reading) -> Iterator[Document]:
    """Read a pair of sentences from each row."""
    return read_pairs(reading, _records)


def read_table_side(reading: Reading) -> Iterator[str | Document]:
    """Read one column."""
    file = reading.files[0]
    header = side_header(file, reading.src)
    found = text_labels(header.labels, reading.src, reading.role)
    if len(found) > 1:  # a record would hide one of two
        raise no_field(header.labels, reading, header.line)
    return read_texts(reading, _rows(file, header, found, document_label(header.labels)))


def _rows(file: File, header: Header, texts: Sequence[str], document: str | None) -> Records:
    """Without a column of documents, a blank row ends one."""
    for row in rows_of(file, header, [*texts, document]):
        if row.fields or (row.is_blank and not document):
            yield row.line, row.fields or None


def _records(file: File, reading: Reading) -> Records:
    header, src, tgt = _header(file, reading), reading.src, reading.tgt
    if not (columns := find_columns(header.labels, src, tgt, reading.columns)):
        next(file.lines(MAX_RECORD_CHARACTERS), None)  # lines that end in CR would be the cause
        raise no_columns(header.labels, reading, file, header.line)
    is_under_header = header.line > 0
    for line, fields in _rows(file, header, (columns.src, columns.tgt), columns.document):
        if fields:
            texts = fields[columns.src], fields[columns.tgt]
            if is_under_header and find_columns(texts, src, tgt):
                cause = f"both this row and line {header.line} read as the header"
                cure = f"Keep one row of labels, with '{src}' and '{tgt}' over the text"
                raise file.error(cause, cure, line)
            is_under_header = False
            if not any(texts):
                fields[columns.tgt] = None  # so it is left out as untranslated
        yield line, fields


def _header(file: File, reading: Reading) -> Header:
    """WMT's training files have no header, and their names give the order of the languages."""
    first, *_ = headers = possible_headers(file)
    src, tgt = reading.src, reading.tgt
    found = next((h for h in headers if find_columns(h.labels, src, tgt, reading.columns)), None)
    # A row such as "English, German" that follows other rows may be a pair of sentences.
    is_text = not found or (
        found != first and all(first.labels[:2]) and src not in map(str.lower, found.labels)
    )
    for pair in ((src, tgt), (tgt, src)):
        is_named = file.basename.lower().endswith(f".{'-'.join(pair)}.tsv".lower())
        if is_named and is_text and "\t" in first.written and not reading.columns:
            if (count := first.written.rstrip().count("\t") + 1) > 2:
                cause = f"it has {count} columns and no header to say which are the text"
                cure = f"Add a row of labels, with '{pair[0]}' and '{pair[1]}' over the text"
                raise file.error(cause, cure, first.line)
            file.warn(f"it has no header; reading its columns as {', '.join(pair)}")
            return Header(0, "\t", pair)
    header = found or first
    # Under a trailing separator there is no column, and text there means a shifted row.
    while header.labels and not header.labels[-1]:
        header = header._replace(labels=header.labels[:-1])
    return header
