"""BConTrasT's chats. Each turn's `source` is in the language that its speaker wrote."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.json_records import whole_json

_LANGUAGE_OF = {"agent": "en", "customer": "de"}


def read_bcontrast(reading: Reading) -> Iterator[Document]:
    src, tgt = base_language(reading.src), base_language(reading.tgt)
    for file in reading.files:
        if {src, tgt} != set(_LANGUAGE_OF.values()):
            raise AnaphorError(
                f"BConTrasT has English and German, not {src} and {tgt}",
                "Use the languages en and de",
                file.name,
            )
        for name, turns in _conversations(file).items():
            pairs = [_pair(turn, src, file, name) for turn in turns]
            sources, targets = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
            speakers = [turn["speaker"].strip().lower() for turn in turns]
            yield Document(name, sources, targets, speakers=speakers)


def _conversations(file: File) -> dict[str, list[Any]]:
    chats = whole_json(file)
    if not isinstance(chats, dict) or not all(isinstance(chat, list) for chat in chats.values()):
        raise AnaphorError(
            "this is not an object that maps each conversation to a list of turns",
            "Check the file and its format",
            file.name,
        )
    return chats


def _pair(turn: Any, src: str, file: File, conversation: str) -> tuple[str, str]:
    fields = turn if isinstance(turn, dict) else {}
    language = _LANGUAGE_OF.get(str(fields.get("speaker")).strip().lower())
    written, translated = fields.get("source"), fields.get("target")
    if language is None or not isinstance(written, str) or not isinstance(translated, str):
        raise AnaphorError(
            f"a turn of '{conversation}' is incomplete: {str(turn)[:200]}",
            "Give each turn a `speaker` (agent or customer), a `source` and a `target`",
            file.name,
        )
    return (written, translated) if language == src else (translated, written)
