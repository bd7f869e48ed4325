"""Every kind of file that anaphor knows: how it starts, and what reads it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from anaphor.core.documents import Document
from anaphor.core.registry import Registry
from anaphor.corpus.readers import Reading
from anaphor.corpus.subtitles import syntax as subtitles


class Kind(NamedTuple):
    start: str = ""  # a pattern, which is matched after any prolog of XML
    pairs: str = ""  # the reader of parallel text, as `module:function` of this package
    side: str = ""  # the reader of one language
    cure: str = "Give the language, or a file with just this text"  # where there is no reader


_ROOT = r"(?i)\s*<(\w+:)?({})[\s/>]".format
_JSON = r'\s*(\[\s*)?\{\s*"'
_SUITE = rf'(?={_JSON})(.*"true_ind"|(?=.*"trg").*"incorrect")'
_CHATS = r'(?=.*"source")\s*\{\s*"[^"]*"\s*:\s*\[\s*\{[^{}]*"speaker"\s*:\s*"(?i:agent|customer)"'
_SGML = _ROOT("mteval|srcset|refset|tstset|doc|url|talkid")
_PLAIN = "lines:read_plain_side"
NO_HEADER = "a table with no header, since each line has a tab"
UNKNOWN_XML = "XML of an unknown kind"

# The first whose start matches counts.
FORMATS = {
    "lines": Kind("", "lines:read_aligned_lines", _PLAIN),
    "groups": Kind("", "lines:read_groups", _PLAIN),
    "context-files": Kind("", "context_files:read_context_files"),
    "table": Kind("", "table:read_table", "table:read_table_side"),
    "parquet": Kind(r"PAR1.*\0", "parquet:read_parquet", "parquet:read_parquet_side"),
    "a contrastive suite": Kind(_SUITE, cure="Give it to `anaphor contrast`"),
    "bcontrast": Kind(_CHATS, "bcontrast:read_bcontrast", "bcontrast:read_bcontrast"),
    "jsonl": Kind(_JSON, "json_records:read_json", "json_records:read_json_side"),
    "sgml": Kind(_SGML, "sgml:read_sgml", "sgml:read_sgml_side"),
    "wmt-xml": Kind(_ROOT("dataset"), "wmt_xml:read_wmt_xml", "wmt_xml:read_wmt_xml"),
    "tmx": Kind(_ROOT("tmx"), "tmx:read_tmx", "tmx:read_tmx"),
    "opus": Kind(_ROOT("cesAlign"), "opus:read_opus"),
    "europarl": Kind(_ROOT("chapter|speaker"), "europarl:read_europarl", _PLAIN),
    "concodisco": Kind(_ROOT("document") + ".*ParallelChunk", "europarl:read_concodisco"),
    "subtitles": Kind(subtitles.START, "", "lines:read_cues_side", "Align their sentences first"),
    NO_HEADER: Kind("", "", _PLAIN, "Label its columns by language, or name the format 'lines'"),
    "an empty file": Kind(r"\Z", "", _PLAIN, "Check that the file was written in full"),
    "a Git LFS pointer": Kind(r"version https://git-lfs\.", cure="Run `git lfs pull`"),
    "an HTML page": Kind(_ROOT("html"), cure="Fetch the file itself"),
    "a binary file, UTF-32 or unmarked UTF-16": Kind(r".{0,3}\0", cure="Save it as UTF-8"),
    UNKNOWN_XML: Kind(_ROOT("document"), cure="For OPUS give the links; else name the format"),
}
PLAIN_TEXT = [name for name, kind in FORMATS.items() if kind.side == _PLAIN]
READERS: Registry[Callable[[Reading], Iterator[Document]]] = Registry(
    "format", {name: f"{__package__}.{kind.pairs}" for name, kind in FORMATS.items() if kind.pairs}
)
