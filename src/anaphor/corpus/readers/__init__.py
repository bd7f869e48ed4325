"""One reader for each corpus format. A reader turns a `Reading` into documents."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from anaphor.core.documents import Document
from anaphor.core.registry import Registry
from anaphor.corpus.files import File

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    """The files to read, the two languages, and the options of the source."""

    files: Sequence[File]
    src: str
    tgt: str
    columns: Sequence[str]
    wong_filter: bool
    # Whether the document with this id is needed. A reader may ask, to save itself the work.
    wants: Callable[[str], bool]


# A document that its file does not name has the id "", and `read_source` numbers it.
Reader = Callable[[Reading], Iterator[Document]]

READERS: Registry[Reader] = Registry(
    "format",
    {
        "lines": f"{__name__}.lines:read_aligned_lines",
        "groups": f"{__name__}.groups:read_groups",
        "table": f"{__name__}.table:read_table",
        "jsonl": f"{__name__}.records:read_json_lines",
        "parquet": f"{__name__}.records:read_parquet",
        "bcontrast": f"{__name__}.bcontrast:read_bcontrast",
        "sgml": f"{__name__}.sgml:read_sgml",
        "wmt-xml": f"{__name__}.wmt_xml:read_wmt_xml",
        "tmx": f"{__name__}.tmx:read_tmx",
        "opus": f"{__name__}.opus:read_opus",
        "europarl": f"{__name__}.europarl:read_europarl",
        "concodisco": f"{__name__}.europarl:read_concodisco",
    },
)


def name_files(files: Sequence[File]) -> str:
    return files[0].name + (f" and {len(files) - 1} more" if len(files) > 1 else "")


def warn_left_out(files: Sequence[File], count: int, what: str) -> None:
    if count:
        logger.warning("%s: left out %s %s", name_files(files), f"{count:,}", what)
