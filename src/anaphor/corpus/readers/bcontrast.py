"""BConTrasT's chats. Each turn's `source` is in the language that its speaker wrote."""

from collections.abc import Iterator
from typing import Any

from anaphor.core.documents import Document
from anaphor.core.languages import base_language
from anaphor.corpus.files import File
from anaphor.corpus.json_files import json_objects
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.rows import Row, runs_of

_LANGUAGE_OF = {"agent": "en", "customer": "de"}


def read_bcontrast(reading: Reading) -> Iterator[Document]:
    """Read each conversation whole, with every turn in the direction that is asked for."""
    languages = base_language(reading.src), base_language(reading.tgt)
    for file in reading.files:
        if not {*languages} <= {*_LANGUAGE_OF.values()}:
            cause = f"BConTrasT has English and German, not {' and '.join(languages)}"
            raise file.error(cause, "Use the languages en and de")
        for _, chats in json_objects(file):
            for name, turns in chats.items():
                listed = turns if isinstance(turns, list) else [turns]
                yield from runs_of((_row(turn, name, languages, file) for turn in listed), file)


def _row(turn: Any, conversation: str, languages: tuple[str, str], file: File) -> Row:
    match turn:
        case {"speaker": str(name), "source": str(written), "target": str(translated)}:
            if spoken := _LANGUAGE_OF.get(speaker := name.strip().lower()):
                src, tgt = (written if language == spoken else translated for language in languages)
                return Row(conversation, src, tgt, speaker)
    cause = f"a turn of '{conversation}' is incomplete: {turn!s:.200}"
    cure = "Give each turn a `speaker` (agent or customer), a `source` and a `target`"
    raise file.error(cause, cure)
