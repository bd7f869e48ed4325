"""Text in one language, from a file in any format that the corpus readers know."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, zip_longest
from pathlib import Path

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS, Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.core.lines import split_lines
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File, open_files
from anaphor.corpus.layouts.cues import are_subtitles, film_of
from anaphor.corpus.readers import READERS, Reading
from anaphor.corpus.readers.cells import rows_of
from anaphor.corpus.readers.columns import (
    Row,
    cell_text,
    document_label,
    group_rows,
    speaker_label,
    warn_of_unused,
)
from anaphor.corpus.readers.detection import COLUMNS_WITHOUT_LABELS, OTHER_KINDS, kind_of, opening
from anaphor.corpus.readers.json_records import NumberedRecord, json_records, refuse_half_characters
from anaphor.corpus.readers.lines import document_starts, is_document_mark
from anaphor.corpus.readers.markup import one_line
from anaphor.corpus.readers.records import are_sentences, flattened, parquet_records, speakers_of
from anaphor.corpus.readers.sgml import read_sgml_side
from anaphor.corpus.readers.text_column import (
    Role,
    known_labels,
    label_in_language,
    table_header,
    text_labels,
)
from anaphor.corpus.readers.wmt25 import PARAGRAPH_BREAK, from_wmt25

# A line, which may be blank, or a whole document where the format marks those. Its text is `src`.
Item = str | Document

_READ_AS_LINES = ("groups", "europarl", "an empty file", COLUMNS_WITHOUT_LABELS)


def read_side(
    path: str | Path, lang: str, role: Role, limit: int = MAX_SENTENCE_CHARACTERS
) -> Iterator[Item]:
    """`limit` is on the characters of a line of plain text."""
    with open_files([path]) as files:
        if len(files) > 1:
            raise AnaphorError(f"it holds {len(files)} files", "Name the one to read", path)
        yield from read_file_side(files[0], lang, role, limit)


def read_file_side(
    file: File, lang: str, role: Role, limit: int = MAX_SENTENCE_CHARACTERS
) -> Iterator[Item]:
    kind = side_format(file)
    if kind == "lines":
        yield from _marks_as_blanks(file.lines(limit))
    elif kind == "subtitles":
        yield film_of([*file.lines()])
    elif kind == "sgml":
        yield from (Document(side.id, side.sentences) for side in read_sgml_side(file))
    elif kind in ("table", "jsonl", "parquet"):
        yield from _from_records(file, kind, lang, role)
    elif kind in ("tmx", "wmt-xml", "bcontrast") and role != "output" and lang:
        other = {"en": "de", "de": "en"}.get(base_language(lang), "en")
        tgt = other if kind == "bcontrast" else lang
        reading = Reading([file], lang, tgt, (), False, lambda _: True)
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
    """Return "lines", "subtitles", a format of parallel text, or what else it is."""
    kind = kind_of(file, "und", "und", is_alone=False)
    lines = [*split_lines([opening(file)], file.name, MAX_RECORD_CHARACTERS)]
    if are_subtitles(lines):
        return "subtitles"
    if kind not in ("lines", "table", *_READ_AS_LINES):
        return kind
    labels = table_header(file, lines).labels
    if kind == "table":
        return "table" if len(labels) > 1 or known_labels(labels) else "lines"
    return "table" if known_labels(labels) > 1 else "lines"


def as_turns(items: Iterable[Item]) -> Iterator[tuple[str, str]]:
    """Yield each line with its speaker or "", and a blank line between each two documents."""
    for number, item in enumerate(items):
        if isinstance(item, str):
            yield item, ""
        else:
            yield from [("", "")] * bool(number)
            yield from zip_longest(item.src, item.speakers, fillvalue="")


def read_sources(path: str | Path, lang: str) -> Iterator[Document]:
    """A blank line or a new id beside the file ends a document. One without a name gets its
    number."""
    starts = document_starts(path)
    numbered = enumerate(read_side(path, lang, "source"), start=1)
    items = (each for number, item in numbered for each in (*[""] * (number in starts), item))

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


def _records(file: File, kind: str, lang: str, role: Role) -> Iterator[NumberedRecord]:
    if kind == "jsonl":
        records = json_records(file, lambda e: bool(text_labels(tuple(flattened(e)), lang, role)))
        src, tgt = (lang if role == side else None for side in ("source", "reference"))
        return from_wmt25(records, file, src, tgt)
    if kind == "parquet":
        return parquet_records(file)
    header = table_header(file)
    found = text_labels(tuple(header.labels), lang, role)
    if len(found) > 1:  # a record would hide one of two
        raise _no_field(header.labels, lang, role, file, header.line)
    has_ids = document_label(header.labels)
    rows = (e for e in rows_of(file, header, found) if e.fields or (e.is_blank and not has_ids))
    return ((row.line, row.fields or None) for row in rows)


def _from_records(file: File, kind: str, lang: str, role: Role) -> Iterator[Item]:
    rows: list[Row | Document | None] = []
    labels: dict[str, None] = {}
    read: dict[str, None] = {}
    for number, record in _records(file, kind, lang, role):
        if record is None:
            rows.append(None)
            continue
        fields = flattened(record)
        found = text_labels(tuple(fields), lang, role)
        if len(found) != 1:
            raise _no_field(fields, lang, role, file, number)
        label = found[0] if role == "output" else label_in_language(fields, found[0], lang)
        if not label:
            cause = f"the row says that it has no text in {lang}"
            raise AnaphorError(
                cause, "Keep just the rows of one pair of languages", file.name, number
            )
        text = fields[label]
        if not (isinstance(text, str) or are_sentences(text)):
            cause = f"'{label}' is {json.dumps(text, default=str):.60}, which is not text"
            raise AnaphorError(cause, "Give a string or a list of strings", file.name, number)
        refuse_half_characters(text, "the text", file.name, number)
        document, speaker = document_label(fields), speaker_label(fields)
        read[label] = None
        labels |= dict.fromkeys(each for each in fields if each not in (document, speaker, "score"))
        name = cell_text(fields, document)
        if isinstance(text, str):
            keeps_breaks = role == "output" and label == "hypothesis"
            parts = text.split(PARAGRAPH_BREAK) if keeps_breaks else [text]
            text = PARAGRAPH_BREAK.join(map(one_line, parts))
            rows.append(Row(name, text, "", cell_text(fields, speaker).strip()))
        else:
            name, speakers = name or cell_text(fields, "id"), speakers_of(text, fields, speaker)
            rows.append(Document(name, [*map(one_line, text)], speakers=speakers))
    chosen = " and ".join(f"'{label}'" for label in read)
    warn_of_unused(file, f"{chosen} as the {role}", labels, read)
    is_marked = (e is None or (isinstance(e, Row) and e.document + e.speaker) for e in rows)
    if not any(is_marked):  # so an empty text may be a blank line, and a text a whole document
        return (str(row.src) if isinstance(row, Row) else row for row in rows if row)
    return (replace(each, tgt=()) for each in group_rows(rows, file))


def _no_field(
    labels: Iterable[str], lang: str, role: Role, file: File, line: int | None
) -> AnaphorError:
    return AnaphorError(
        f"there is not exactly one field with the {role}'s text among: {', '.join(labels):.300}",
        f"Label it '{'hyp' if role == 'output' else lang or role}'",
        file.name,
        line,
    )
