"""Records with labelled fields, as tables, JSON and Parquet all hold them. The text of a record
is one sentence, or a document as a list of sentences."""

import json
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeGuard

from anaphor.core.documents import Document, check_sentences
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.columns import (
    TALK_NAME,
    Columns,
    document_label,
    find_columns,
    speaker_label,
    text_labels,
)
from anaphor.corpus.readers.directions import Directions, label_in_language
from anaphor.corpus.readers.markup import one_line, unescape
from anaphor.corpus.readers.rows import Row, documents_of, runs_of

# Each with its line or row number, where it has one. None ends a document.
Records = Iterator[tuple[int | None, dict[str, Any] | None]]

PARAGRAPH_BREAK = "\n\n"  # in WMT25 a document is one text, with this between its lines
_TED_VARIETIES = ("fr", "fr-ca", "pt", "pt-br", "zh", "zh-cn", "zh-tw")
_TED_MISSING = re.compile("__NULL__|_ _ NULL _ _")


def read_pairs(
    reading: Reading, records_of: Callable[[File, Reading], Records], are_shards: bool = False
) -> Iterator[Document]:
    """Read both languages. In the shards of one table, a document may go on in the next file."""
    directions = Directions(reading)
    for files in [reading.files] if are_shards else ([file] for file in reading.files):
        rows = (
            row
            for file in files
            for row in _pairs(records_of(file, reading), file, reading, directions)
        )
        yield from documents_of(rows, files[0])
    directions.finish()


def _pairs(
    records: Records, file: File, reading: Reading, directions: Directions
) -> Iterator[Row | Document | None]:
    has_reported = False
    for number, record in records:
        if record is None:
            yield None
            continue
        fields = flattened(record)
        columns = find_columns(tuple(fields), reading.src, reading.tgt, reading.columns)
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
            _report_columns(columns, fields, file)
        if not (row := _row(source, target, fields, columns)):
            cause = f"'{columns.src}' and '{columns.tgt}' do not match"
            raise file.error(cause, "Give two strings, or two lists of as many strings", number)
        yield row


def _row(
    source: Any, target: Any, fields: dict[str, Any], columns: Columns
) -> Row | Document | None:
    """Return two sentences as a row, two lists of them as a document, and else None."""
    name = cell_text(fields, columns.document)
    if _are_sentences(source) and _are_sentences(target) and len(source) == len(target):
        return Document(name, source, target, speakers=_speakers(source, fields, columns.speaker))
    if not (isinstance(source, str | None) and isinstance(target, str | None)):
        return None
    if (columns.document or "").lower() == TALK_NAME:  # Moses's tokenizer escaped its text
        if not (source and target) or _TED_MISSING.search(source + target):
            return Row(name, None, None)
        source, target = unescape(source), unescape(target)
    return Row(name, source, target, cell_text(fields, columns.speaker).strip())


def read_texts(reading: Reading, records: Records) -> Iterator[str | Document]:
    """Read one language: as documents if the records mark any, and else as lines."""
    file, lang, role = reading.files[0], reading.src, reading.role
    rows: list[Row | Document | None] = []
    labels: dict[str, None] = {}  # all that were seen, in order
    read: dict[str, None] = {}  # those that held the text
    for number, record in records:
        if record is None:
            rows.append(None)
            continue
        fields = flattened(record)
        if len(found := text_labels(tuple(fields), lang, role)) != 1:
            raise no_field(fields, reading, number)
        label = found[0] if role == "output" else label_in_language(fields, found[0], lang)
        if not label:
            cause = f"the row says that it has no text in {lang}"
            raise file.error(cause, "Keep just the rows of one pair", number)
        text, document, speaker = fields[label], document_label(fields), speaker_label(fields)
        name = cell_text(fields, document)
        if isinstance(text, str):
            keeps_breaks = role == "output" and label == "hypothesis"  # as WMT25's systems write
            parts = text.split(PARAGRAPH_BREAK) if keeps_breaks else [text]
            line = PARAGRAPH_BREAK.join(map(one_line, parts))
            rows.append(Row(name, line, "", cell_text(fields, speaker).strip()))
        elif _are_sentences(text):
            name, speakers = name or cell_text(fields, "id"), _speakers(text, fields, speaker)
            rows.append(Document(name, [*map(one_line, text)], speakers=speakers))
        else:
            cause = f"'{label}' is {json.dumps(text, default=str):.60}, which is not text"
            raise file.error(cause, "Give a string or a list of strings", number)
        check_sentences(text, "the text", file.name, number, limit=None)  # it may be a document
        read[label] = None
        labels |= dict.fromkeys(key for key in fields if key not in (document, speaker, "score"))
    _warn_of_unused(file, f"{' and '.join(map(repr, read))} as the {role}", labels, read)
    if any(row is None or (isinstance(row, Row) and row.document + row.speaker) for row in rows):
        return runs_of(rows, file)
    # So an empty text may be a blank line, and a text a whole document.
    return (str(row.src) if isinstance(row, Row) else row for row in rows if row)


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """Lift the languages out of the two nested layouts of Hugging Face's translation data."""
    fields: dict[str, Any] = {}
    for key, value in record.items():
        if not isinstance(value, dict) or key.lower() not in ("translation", "translations"):
            fields[key] = value
        elif _are_sentences(value.get("language")) and isinstance(value.get("translation"), list):
            # Otherwise a talk with no French would be read in Canadian French.
            fields.update(dict.fromkeys(_TED_VARIETIES if TALK_NAME in record else ()))
            fields.update(zip(value["language"], value["translation"], strict=False))
        else:
            fields.update(value)
    return fields


def cell_text(fields: Mapping[str, object], label: str | None) -> str:
    """Return a field as text, or "" if there is none."""
    return "" if label is None or fields.get(label) is None else str(fields[label])


def no_columns(labels: Iterable[str], asked: Reading, file: File, line: int | None) -> AnaphorError:
    """Return the error that asks which labels are those of the two languages."""
    wanted = " and ".join(f"'{name}'" for name in asked.columns or (asked.src, asked.tgt))
    return file.error(
        f"there is not exactly one column each for {wanted} among: {', '.join(labels)[:400]}",
        f"Label the columns '{asked.src}' and '{asked.tgt}', or 'source' and 'target', "
        "or name them under `columns` in the experiment, or with --columns",
        line,
    )


def no_field(labels: Iterable[str], asked: Reading, line: int | None) -> AnaphorError:
    """Return the error that asks which label is that of the one text."""
    among = f"{', '.join(labels):.300}"
    return asked.files[0].error(
        f"there is not exactly one field with the {asked.role}'s text among: {among}",
        f"Label it '{'hyp' if asked.role == 'output' else asked.src or asked.role}'",
        line,
    )


def _report_columns(columns: Columns, labels: Iterable[str], file: File) -> None:
    roles = zip(columns, ("the source", "the target", "documents", "speakers"), strict=False)
    read = ", ".join(f"'{label}' as {role}" for label, role in roles if label)
    cure = "" if columns.document else ". If one marks documents, name it third in `columns`"
    _warn_of_unused(file, read, labels, [*columns[:4], *columns.languages], cure)


def _warn_of_unused(
    file: File, read: str, labels: Iterable[str], used: Container[object], cure: str = ""
) -> None:
    """An unused column may be the one that marks documents, so none is passed over in silence."""
    if unused := ", ".join(f"'{label}'" for label in labels if label and label not in used):
        file.warn(f"read {read}; left unused {unused:.300}{cure}")


def _speakers(sentences: list[str], fields: dict[str, Any], label: str | None) -> Sequence[str]:
    speakers = fields.get(label or "")
    if _are_sentences(speakers) and len(speakers) == len(sentences):
        return [*map(str.strip, speakers)]
    return ()


def _are_sentences(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
