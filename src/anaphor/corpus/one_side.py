"""Text in one language, from a file in any format that the corpus readers know."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS, Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.corpus.files import File, open_files
from anaphor.corpus.readers import READERS, Reading
from anaphor.corpus.readers.cells import SEPARATORS, cells_of, first_line, rows_of
from anaphor.corpus.readers.columns import (
    SOURCE_WORDS,
    TARGET_WORDS,
    Row,
    document_label,
    find_columns,
    group_rows,
    side_labels,
    speaker_label,
)
from anaphor.corpus.readers.detection import COLUMNS_WITHOUT_LABELS, OTHER_KINDS, kind_of
from anaphor.corpus.readers.directions import stated_languages
from anaphor.corpus.readers.json_records import NumberedRecord, json_records
from anaphor.corpus.readers.lines import is_document_mark
from anaphor.corpus.readers.markup import one_line
from anaphor.corpus.readers.records import are_sentences, flattened, parquet_records
from anaphor.corpus.readers.sgml import read_sgml_side

logger = logging.getLogger(__name__)

Role = Literal["source", "reference", "output"]
# A line, which may be blank, or a whole document where the format marks those. Its text is `src`.
Item = str | Document

PLAIN = ("lines", "groups", "an empty file", COLUMNS_WITHOUT_LABELS)
_OUTPUT_LABELS = ("hyp", "hypothesis", "output", "prediction", "mt", "translation", "target")
_TEXT_LABELS = ("segments", "text", "sentence", "sentences", "segment")


def read_side(
    path: str | Path, lang: str, role: Role, limit: int = MAX_SENTENCE_CHARACTERS
) -> Iterator[Item]:
    """`limit` is on the characters of a line of plain text."""
    with open_files([path]) as files:
        if len(files) > 1:
            raise AnaphorError(f"it holds {len(files)} files", "Name the one to read", path)
        file, kind = files[0], side_format(files[0])
        if kind in PLAIN:
            yield from _marks_as_blanks(file.lines(limit))
        elif kind == "sgml":
            yield from (Document(side.id, side.sentences) for side in read_sgml_side(file))
        elif kind in ("table", "jsonl", "parquet"):
            yield from _from_records(file, kind, lang, role)
        elif kind in ("tmx", "wmt-xml", "bcontrast") and role != "output" and lang:
            other = {"en": "de", "de": "en"}.get(base_language(lang), "en")
            tgt = other if kind == "bcontrast" else lang
            reading = Reading(files, lang, tgt, (), False, lambda _: True)
            yield from (replace(each, tgt=()) for each in READERS[kind](reading))
        elif kind in OTHER_KINDS:
            raise AnaphorError(f"this is {kind}", OTHER_KINDS[kind], file.name)
        else:
            raise AnaphorError(
                f"this is a parallel corpus in the format '{kind}', whose {role} is not known",
                "Give the language, or a file with just this text",
                file.name,
            )


def side_format(file: File) -> str:
    return kind_of(file, "source", "target", is_alone=False)


def as_lines(items: Iterable[Item]) -> Iterator[str]:
    """Put a blank line between each two documents."""
    for number, item in enumerate(items):
        yield from [item] if isinstance(item, str) else [*[""] * bool(number), *item.src]


def as_documents(items: Iterable[Item]) -> Iterator[Document]:
    """A blank line ends a document. One without a name gets its number."""

    def unnumbered() -> Iterator[Document]:
        for kind, run in groupby(items, lambda each: isinstance(each, str) and each.strip() != ""):
            if kind:
                yield Document("", [str(line).strip() for line in run])
            else:
                yield from (each for each in run if isinstance(each, Document))

    for number, document in enumerate(unnumbered(), start=1):
        yield replace(document, id=document.id or str(number))


def _marks_as_blanks(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        if not is_document_mark(line):
            yield line
        elif number:
            yield ""


def table_header(file: File) -> tuple[int, str, list[str]]:
    """Return the line, the separator and the labels of a table that starts with them."""
    number, line = first_line(file)
    is_tsv = file.basename.lower().endswith(".tsv")
    separator = max(SEPARATORS, key=line.count) if is_tsv else max(",\t;|", key=line.count)
    return number, separator, cells_of(line[:10_000], separator)


@lru_cache(maxsize=256)
def text_labels(labels: tuple[str, ...], lang: str, role: Role) -> list[str]:
    """Return the labels that may be the text's. Only one leaves no doubt."""

    def among(names: Sequence[str]) -> list[str]:
        return [label for label in labels if label.lower() in names]

    if role == "output":  # never the column of a reference, which would score 100
        own = among(_OUTPUT_LABELS[:5]) or among(_TEXT_LABELS) or among(_OUTPUT_LABELS)
        return own or (side_labels(labels, lang, set()) if lang else [])
    roles = SOURCE_WORDS if role == "source" else TARGET_WORDS
    return side_labels(labels, lang or role, roles) or among(_TEXT_LABELS)


def label_in_language(fields: Mapping[str, Any], lang: str) -> str | None:
    """In a chat whose rows go both ways, each row says which of its sides is in which language."""
    columns = _pair_of_columns(tuple(fields), "source", "target", ())
    if not (columns and lang):
        return None
    for _, side, found in stated_languages(columns, fields):
        is_ours = found == base_language(lang)
        return (columns.src, columns.tgt)[side if is_ours else 1 - side]
    return None


_pair_of_columns = lru_cache(maxsize=256)(find_columns)


def _records(file: File, kind: str, lang: str, role: Role) -> Iterator[NumberedRecord]:
    if kind == "jsonl":
        return json_records(file, lambda e: bool(text_labels(tuple(flattened(e)), lang, role)))
    if kind == "parquet":
        return parquet_records(file)
    line, separator, labels = table_header(file)
    return (
        (row.line, dict(zip(labels, [*row.texts, *[""] * len(labels)], strict=False)))
        if any(row.texts)
        else (row.line, None)
        for row in rows_of(file, line, separator)
    )


def _from_records(file: File, kind: str, lang: str, role: Role) -> Iterator[Item]:
    rows: list[Row | Document | None] = []
    unused: dict[str, None] = {}
    read: dict[str, None] = {}
    for number, record in _records(file, kind, lang, role):
        if record is None:
            rows.append(None)
            continue
        fields = flattened(record)
        found = text_labels(tuple(fields), lang, role)
        label = (role != "output" and label_in_language(fields, lang)) or next(iter(found), "")
        text = fields.get(label)
        if len(found) != 1 or not (isinstance(text, str) or are_sentences(text)):
            raise AnaphorError(
                f"there is not exactly one field with the {role}'s text among: "
                f"{', '.join(fields):.300}",
                f"Label it '{'text' if role == 'output' else lang or role}', and give a string or "
                "a list of strings",
                file.name,
                number,
            )
        about = document_label(fields), speaker_label(fields)
        name, speaker = ("" if fields.get(e or "") is None else str(fields[e or ""]) for e in about)
        read[label] = None
        unused |= dict.fromkeys(each for each in fields if each not in (*about, "score"))
        if isinstance(text, str):
            rows.append(Row(name, one_line(text), "", speaker))
        else:
            rows.append(Document(name or str(fields.get("id", "")), [*map(one_line, text)]))
    if others := [f"'{label}'" for label in unused if label and label not in read]:
        chosen = " and ".join(f"'{label}'" for label in read)
        cause = "%s: read %s as the %s; left unused %.300s"
        logger.warning(cause, file.name, chosen, role, ", ".join(others))
    is_marked = (e is None or (isinstance(e, Row) and e.document + e.speaker) for e in rows)
    if not any(is_marked):  # so an empty text may be a blank line, and a text a whole document
        return (str(row.src) if isinstance(row, Row) else row for row in rows if row)
    return (replace(each, tgt=()) for each in group_rows(rows, file))
