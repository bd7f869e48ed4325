"""JSON and Parquet. A record is a sentence pair, or a document as two lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeGuard

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.columns import (
    Row,
    cell_text,
    find_columns,
    group_rows,
    implied_labels,
    make_row,
    no_columns,
    report_columns,
)
from anaphor.corpus.readers.directions import Directions
from anaphor.corpus.readers.interleaved import gathered
from anaphor.corpus.readers.json_records import NumberedRecord, json_records
from anaphor.corpus.readers.wmt25 import from_wmt25

_PARQUET_BATCH_ROWS = 512
_find_columns = lru_cache(maxsize=256)(find_columns)


def read_json_lines(reading: Reading) -> Iterator[Document]:
    def has_text(record: dict[str, Any]) -> bool:
        labels = tuple(flattened(record))
        return bool(_find_columns(labels, reading.src, reading.tgt, tuple(reading.columns)))

    directions = Directions(reading)
    for file in reading.files:
        records = from_wmt25(json_records(file, has_text), file, reading.src, reading.tgt)
        yield from gathered(group_rows(_rows(records, file, reading, directions), file), file)
    directions.finish()


def read_parquet(reading: Reading) -> Iterator[Document]:
    directions = Directions(reading)
    # The files are shards of one table, so a document may go on in the next one.
    rows = (
        row
        for file in reading.files
        for row in _rows(parquet_records(file), file, reading, directions)
    )
    yield from gathered(group_rows(rows, reading.files[0]), reading.files[0])
    directions.finish()


def parquet_records(file: File) -> Iterator[NumberedRecord]:
    cure = install_extra("parquet")
    arrow, parquet = require("pyarrow", cure), require("pyarrow.parquet", cure)
    try:
        with file.open() as stream:
            batches = parquet.ParquetFile(stream).iter_batches(
                _PARQUET_BATCH_ROWS, use_threads=False
            )
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), start=1)
    except (arrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise AnaphorError(
            f"this is not a whole Parquet file ({error})", "Fetch it again", file.name
        ) from error


def _rows(
    records: Iterable[NumberedRecord], file: File, reading: Reading, directions: Directions
) -> Iterator[Row | Document | None]:
    src, tgt, named = reading.src, reading.tgt, tuple(reading.columns)
    has_reported = False
    for number, record in records:
        if record is None:
            yield None
            continue
        fields = flattened(record)
        columns = _find_columns(tuple(fields), src, tgt, named)
        if columns is None:
            if fields.keys() == record.keys():
                raise no_columns(fields, reading, file, number)
            yield Row("", None, None)  # a many-language record lists only the languages it has
            continue
        source, target = fields[columns.src], fields[columns.tgt]
        if directions.is_opposite(columns, fields, file, number):
            source, target = target, source
        if isinstance(source, list) and not columns.document and "id" in fields:
            columns = columns._replace(document="id")
        if not has_reported:
            has_reported = True
            report_columns(columns, fields, file)
        if all(side is None or isinstance(side, str) for side in (source, target)):
            yield make_row(columns, fields, source, target)
        elif are_sentences(source) and are_sentences(target) and len(source) == len(target):
            known = speakers_of(source, fields, columns.speaker)
            yield Document(cell_text(fields, columns.document), source, target, speakers=known)
        else:
            raise AnaphorError(
                f"'{columns.src}' and '{columns.tgt}' do not match",
                "Give two strings, or two lists of strings of the same length",
                file.name,
                number,
            )


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """Lift the languages out of the two nested layouts of Hugging Face's translation data."""
    fields: dict[str, Any] = {}
    for key, value in record.items():
        if key.lower() not in ("translation", "translations") or not isinstance(value, dict):
            fields[key] = value
        elif are_sentences(value.get("language")) and isinstance(value.get("translation"), list):
            fields.update(dict.fromkeys(implied_labels(record)))
            fields.update(zip(value["language"], value["translation"], strict=False))
        else:
            fields.update(value)
    return fields


def speakers_of(sentences: list[str], fields: dict[str, Any], label: str | None) -> Sequence[str]:
    speakers = fields.get(label or "")
    if are_sentences(speakers) and len(speakers) == len(sentences):
        return [*map(str.strip, speakers)]
    return ()


def are_sentences(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
