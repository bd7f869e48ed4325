"""The records of a JSON file: its objects, the turns of its dialogues, or WMT25's documents."""

from collections.abc import Callable, Iterator
from typing import Any

from anaphor.core.documents import Document
from anaphor.core.languages import labels_of
from anaphor.corpus.files import File
from anaphor.corpus.json_files import json_objects
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.columns import (
    SOURCE_WORDS,
    TARGET_WORDS,
    document_label,
    find_columns,
    text_labels,
)
from anaphor.corpus.readers.records import (
    PARAGRAPH_BREAK,
    Records,
    cell_text,
    flattened,
    read_pairs,
    read_texts,
)

_Fields = dict[str, Any]
_HasText = Callable[[tuple[str, ...]], object]  # judges by a record's labels

_MAX_NESTING = 10  # lists within lists that are searched for turns
_DIALOGUE_ID = "dialogue_id"
_TURNS = ("turns", "conversation", "dialog", "dialogue", "utterances", "messages")
_SPLITS = {"train", "dev", "valid", "validation", "test"}
_NOT_INHERITED = {*SOURCE_WORDS, *TARGET_WORDS, "text"}


def read_json(reading: Reading) -> Iterator[Document]:
    """Read both languages of each record."""
    src, tgt = reading.src, reading.tgt

    def records_of(file: File, _: Reading) -> Records:
        records = _records(file, lambda labels: find_columns(labels, src, tgt, reading.columns))
        return _from_wmt25(records, file, src, tgt)

    return read_pairs(reading, records_of)


def read_json_side(reading: Reading) -> Iterator[str | Document]:
    """Read one field of each record."""
    file, lang, role = reading.files[0], reading.src, reading.role
    records = _records(file, lambda labels: text_labels(labels, lang, role))
    src, tgt = (lang if role == side else None for side in ("source", "reference"))
    return read_texts(reading, _from_wmt25(records, file, src, tgt))


def _records(file: File, has_text: _HasText) -> Records:
    for number, record in json_objects(file):
        splits = [key for key in record if key in _SPLITS and _are_objects(record[key])]
        if len(splits) > 1:
            cure = f"Give each a file of its own, as `jq .{splits[0]}` does"
            raise file.error(f"it holds the splits {', '.join(splits)}", cure, number)
        yield from ((number, turn) for turn in _turns(record, {}, has_text, _MAX_NESTING))


def _turns(
    record: _Fields, inherited: _Fields, has_text: _HasText, depth: int
) -> Iterator[_Fields | None]:
    """A record that holds a list of turns is a dialogue. A turn inherits the fields of its
    dialogue, such as its languages."""
    lists = {key: value for key, value in record.items() if _holds_text(value, has_text, depth)}
    if lists and has_text(tuple(flattened(record))):  # such as a `source` that names a website
        lists = {key: value for key, value in lists.items() if key.lower() in _TURNS}
    if not lists:
        yield inherited | record
        return
    shared = {
        key: value
        for key, value in record.items()
        if not isinstance(value, list | dict) and key.lower() not in _NOT_INHERITED
    }
    for key, turns in lists.items():
        fields = {k: v for k, v in inherited.items() if k != _DIALOGUE_ID} | shared
        if not document_label(shared):
            # With no field of its own, a dialogue goes by its key.
            fields[_DIALOGUE_ID] = fields.pop("id", None if shared else key)
        yield None
        for turn in turns:
            yield from _turns(turn, fields, has_text, depth - 1)
        yield None


def _holds_text(value: Any, has_text: _HasText, depth: int) -> bool:
    return bool(depth and _are_objects(value)) and any(
        has_text(tuple(flattened(record)))
        or any(_holds_text(inner, has_text, depth - 1) for inner in record.values())
        for record in value
    )


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(e, dict) for e in value)


def _from_wmt25(records: Records, file: File, src: str | None, tgt: str | None) -> Records:
    """WMT25's test set has all pairs of languages in one file, and references for some.

    Yield its documents in these languages as lists of paragraphs, and any other record as it is.
    The side of a language that is None is left out, and a `src` of "" is any language.
    """
    pairs: set[str] = set()
    for number, record in records:
        match record:
            case {"src_lang": str(of), "tgt_lang": str(into), "src_text": str(text), "refs": refs}:
                if src and not labels_of(src, [of]):
                    continue
                sides = {} if src is None else {"source": text.split(PARAGRAPH_BREAK)}
                if tgt is not None:
                    if not (refs and labels_of(tgt, [into])):
                        continue
                    pairs.add(f"{of}-{into}")
                    sides["reference"] = _reference(refs, file, number)
                if sides:
                    yield number, {"doc_id": cell_text(record or {}, "doc_id"), **sides}
            case _:
                yield number, record
    if len(pairs) > 1:
        cure = """Keep just one, as `jq -c 'select(.doc_id | startswith("{}"))'` does"""
        cause = f"it has references for {' and '.join(sorted(pairs))}"
        raise file.error(cause, cure.format(min(pairs)))


def _reference(refs: object, file: File, line: int | None) -> list[str]:
    match refs:
        case {"refA": {"ref": str(text)}}:
            return text.split(PARAGRAPH_BREAK)
    cure = 'Write it as WMT25 does: {"refA": {"ref": "…"}}'
    raise file.error("'refs' holds no reference", cure, line)
