"""Which column of a table, or field of a record, holds the text in one language."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from anaphor.core.languages import base_language, is_language
from anaphor.corpus.files import File
from anaphor.corpus.readers.cells import Header, as_header, first_lines, table_lines
from anaphor.corpus.readers.columns import (
    SOURCE_WORDS,
    TARGET_WORDS,
    find_columns,
    is_document_label,
    side_labels,
)
from anaphor.corpus.readers.directions import differs, stated_languages

Role = Literal["source", "reference", "output"]

_OUTPUT_LABELS = ("hyp", "hypothesis", "output", "prediction", "mt")
_TEXT_LABELS = ("text", "sentence", "sentences", "segment")
_KNOWN_LABELS = {*_OUTPUT_LABELS, *_TEXT_LABELS, *SOURCE_WORDS, *TARGET_WORDS, "id", "speaker"}
_pair_of_columns = lru_cache(maxsize=256)(find_columns)


def table_header(file: File, lines: Iterable[str] | None = None) -> Header:
    """In a CSV or TSV file, known labels may stand under a title. `lines` are its first ones, if
    they are at hand."""
    name, start = file.basename.lower(), first_lines(lines or table_lines(file))
    separators = "\t,;|" if name.endswith(".tsv") else ",;|"
    first, *later = (
        as_header(number, line, "\t" if "\t" in line else separators)
        for number, line in (start if name.endswith((".csv", ".tsv")) else start[:1])
    )
    known = (each for each in later if known_labels(each.labels) > 1)
    return first if known_labels(first.labels) else next(known, first)


def known_labels(labels: Sequence[str]) -> int:
    return sum(
        each.lower() in _KNOWN_LABELS or is_document_label(each) or is_language(each)
        for each in labels
    )


@lru_cache(maxsize=256)
def text_labels(labels: tuple[str, ...], lang: str, role: Role) -> list[str]:
    """Return the labels that may be the text's. Only one leaves no doubt."""

    def among(*names: str) -> list[str]:
        return [label for label in labels if label.lower() in names]

    texts = among("segments") or among(*_TEXT_LABELS)
    if role != "output":
        roles = SOURCE_WORDS if role == "source" else TARGET_WORDS
        return side_labels(labels, lang or "und", roles) or texts
    # Beside a source, these may be the reference, which would score 100.
    own = among("target") or side_labels(labels, lang or "und", set())
    has_source = among(*SOURCE_WORDS) or any(is_language(e) for e in labels if e not in own)
    translation = among("translation_split") or among("translation")  # its lines, if it has both
    return among(*_OUTPUT_LABELS) or translation or texts or ([] if has_source else own)


def label_in_language(fields: Mapping[str, Any], label: str, lang: str) -> str:
    """In a chat whose rows go both ways, each row says which of its sides is in which language.
    Return "" if none is in this one, and `label` if the row does not say."""
    columns = _pair_of_columns(tuple(fields), "und", "und", ())
    if not (columns and lang and (stated := stated_languages(columns, fields))):
        return "" if lang and not columns and _is_foreign(fields, label, lang) else label
    labels, sides = (columns.src, columns.tgt), {found: side for _, side, found in stated}
    if base_language(lang) in sides:
        return labels[sides[base_language(lang)]]
    return labels[1 - stated[0][1]] if len(stated) == 1 else ""


def _is_foreign(fields: Mapping[str, Any], label: str, lang: str) -> bool:
    """Whether a row with just a source, or just a target, says that it is in another language."""
    for side, absent in enumerate(("target", "source")):
        columns = _pair_of_columns((*fields, absent), "und", "und", ())
        if columns and columns[side] == label:
            stated = (found for _, own, found in stated_languages(columns, fields) if own == side)
            return any(differs(found, base_language(lang)) for found in stated)
    return False
