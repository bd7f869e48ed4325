"""What the labels of a table's columns, or of a record's fields, mean."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from anaphor.core.languages import is_language, labels_of, language_tag
from anaphor.corpus.readers import Role

SOURCE_WORDS = frozenset({"src", "source"})
TARGET_WORDS = frozenset({"tgt", "trg", "target", "ref", "reference", "translation"})
_TEXT_WORDS = frozenset({"text", "sentence", "sentences", "segment"})
TALK_NAME = "talk_name"  # Qi et al.'s TED talks are known by this column
_OUTPUT_WORDS = ("hyp", "hypothesis", "output", "prediction", "mt")
_KNOWN_WORDS = {*_OUTPUT_WORDS, *_TEXT_WORDS, *SOURCE_WORDS, *TARGET_WORDS, "id", "speaker"}
_DOCUMENT = re.compile(
    "(doc|document|talk|conversation|dialog|dialogue|chat|article|file)"
    "(s?|id|idx|index|name|no|num|number)"
)
_SPEAKER = re.compile("([a-z]{2})?(speaker|sender|role|character)(s|id|name)?")
_LANGUAGE_COLUMN = re.compile("(?:(src|source)|(tgt|trg|target))lang(?:uage)?|lp|lang(?:uage)?pair")
_SHORT_LABEL = re.compile(r"(?i)(?!.*[-_]id\s*$)\s*\w+?(?:[-_][^\W_]{2,4})?\s*")
# What may follow a language and leave it the text itself: a region or a script.
_REGION = re.compile(r"(?!mt)[a-z]{2}|\d{3}|latn|cyrl|arab|deva|han[gst]|jpan")


class Columns(NamedTuple):
    src: str
    tgt: str
    document: str | None
    speaker: str | None
    # Columns such as `src_lang` or `lp`, each with the sides (0 is `src`) whose languages it gives.
    languages: dict[str, tuple[int, ...]]


@lru_cache(maxsize=256)
def find_columns(
    labels: tuple[str, ...], src: str, tgt: str, named: Sequence[str] = ()
) -> Columns | None:
    """Return the columns that `named` names, or else the ones that their labels give away.
    Return None unless there is exactly one of each."""
    if TALK_NAME in map(str.lower, labels):  # TED's bare "zh" is not its Mandarin column
        src, tgt = ("zh-cn" if language == "zh" else language for language in (src, tgt))
    found = [[label for label in labels if _words(label) == _words(name)] for name in named]
    found = found or [
        _side_labels(labels, src, SOURCE_WORDS),
        _side_labels(labels, tgt, TARGET_WORDS),
    ]
    if any(len(matches) != 1 for matches in found) or found[0] == found[1]:
        return None
    (first,), (second,), *third = found
    document = third[0][0] if third else document_label(labels)
    languages = _language_columns(labels, first, second)
    return Columns(first, second, document, speaker_label(labels), languages)


@lru_cache(maxsize=256)
def text_labels(labels: tuple[str, ...], lang: str, role: Role) -> list[str]:
    """Return the labels that may be the text's. Only one leaves no doubt."""

    def among(*names: str) -> list[str]:
        return [label for label in labels if label.lower() in names]

    texts = among("segments") or among(*_TEXT_WORDS)
    if role != "output":
        roles = SOURCE_WORDS if role == "source" else TARGET_WORDS
        return _side_labels(labels, lang, roles) or texts
    # Beside a source, these may be the reference, which would score 100.
    targets = among("target") or _side_labels(labels, lang, frozenset())
    has_source = among(*SOURCE_WORDS) or any(map(is_language, {*labels} - {*targets}))
    translation = among("translation_split") or among("translation")  # its lines, if it has both
    return among(*_OUTPUT_WORDS) or translation or texts or ([] if has_source else targets)


def count_labels(cells: Sequence[str], lang: str) -> int:
    """Count the cells that are known labels. Many short words are also codes of languages, as in
    "Ja, so", so those count only beside the language that is read."""
    known = {cell for cell in cells if cell.lower() in _KNOWN_WORDS or document_label([cell])}
    if not lang or labels_of(lang, cells):
        known.update(filter(is_language, cells), labels_of(lang or "und", cells))
    return len(known)


@lru_cache(maxsize=256)
def columns_by_role(labels: tuple[str, ...]) -> Columns:
    """Return the source and the target, whatever their languages. One that is missing is empty."""
    src, tgt = ([*_side_labels(labels, "", roles), ""][0] for roles in (SOURCE_WORDS, TARGET_WORDS))
    return Columns(src, tgt, None, None, _language_columns(labels, src or "source", tgt))


def _side_labels(labels: Sequence[str], language: str, roles: frozenset[str]) -> list[str]:
    """Try "en" or "English", then "en-GB", then "text_en" or "Source (English)", then "source".

    "en_tok" ranks with "source", since "en_len" and "de_mt" look the same.
    """
    tag, filler = language_tag(language or "und"), _TEXT_WORDS | SOURCE_WORDS | TARGET_WORDS
    short = labels_of(tag, filter(_SHORT_LABEL.fullmatch, labels))
    return (
        [label for label in labels if language_tag(label) == tag]
        or [label for label in short if all(map(_REGION.fullmatch, _words(label)[1:]))]
        or [label for label in labels if {*map(language_tag, {*_words(label)} - filler)} == {tag}]
        or [label for label in labels if label in short or _has_role(label, roles)]
    )


def _language_columns(labels: Sequence[str], first: str, second: str) -> dict[str, tuple[int, ...]]:
    """Return `Columns.languages`. `src_lang` is about the column labelled "source", which an
    experiment may name second."""
    spoken = [label for label in labels if _words(label) in (["lang"], ["language"])]
    if spoken and _words(first) == ["text"]:  # a turn of a dialogue, in its speaker's language
        return {spoken[0]: (0,)}
    source = 0 if _has_role(first, SOURCE_WORDS) else 1
    if source and not (_has_role(first, TARGET_WORDS) and _has_role(second, SOURCE_WORDS)):
        return {}
    return {
        label: (source,) if kind[1] else (1 - source,) if kind[2] else (source, 1 - source)
        for label in labels
        if (kind := _LANGUAGE_COLUMN.fullmatch("".join(_words(label))))
    }


def document_label(labels: Iterable[str]) -> str | None:
    """Return the label of the documents' ids. A file or an article may hold several documents."""
    found = (label for label in labels if _DOCUMENT.fullmatch("".join(_words(label))))
    return min(found, key=lambda label: "doc" not in label.lower(), default=None)


def speaker_label(labels: Iterable[str]) -> str | None:
    """Return the label of the speakers' names."""
    return next((label for label in labels if _SPEAKER.fullmatch("".join(_words(label)))), None)


def _has_role(label: str, roles: frozenset[str]) -> bool:
    """A bare "text" may be the source, and so makes "source" doubtful: it may name a publisher."""
    words = {"source"} if _words(label) == ["text"] else set(_words(label)) - _TEXT_WORDS
    return bool(words) and words <= roles


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label.lower())
