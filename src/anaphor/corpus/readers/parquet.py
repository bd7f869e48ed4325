"""Parquet, as Hugging Face stores its data sets."""

from collections.abc import Iterator

from anaphor.core.documents import Document
from anaphor.core.errors import install_extra, require
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.records import Records, read_pairs, read_texts

_BATCH_ROWS = 512


def read_parquet(reading: Reading) -> Iterator[Document]:
    """Read the files as the shards of one table."""
    return read_pairs(reading, lambda file, _: _records(file), are_shards=True)


def read_parquet_side(reading: Reading) -> Iterator[str | Document]:
    """Read one column."""
    return read_texts(reading, _records(reading.files[0]))


def _records(file: File) -> Records:
    cure = install_extra("parquet")
    arrow, parquet = require("pyarrow", cure), require("pyarrow.parquet", cure)
    try:
        with file.open() as stream:
            batches = parquet.ParquetFile(stream).iter_batches(_BATCH_ROWS, use_threads=False)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), start=1)
    except (arrow.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = f"this is not a whole Parquet file ({error})"
        raise file.error(cause, "Fetch it again") from error
