"""A corpus holds one variety of each language: `zh` finds zh-CN or zh-TW, but never both."""

from __future__ import annotations

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language, labels_of
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading


class Varieties:
    def __init__(self, reading: Reading) -> None:
        src, tgt = base_language(reading.src), base_language(reading.tgt)
        self._languages = {src, tgt} if src != tgt else set()  # else they are the two sides
        self._seen: list[str] = []

    def note(self, label: str, file: File, line: int | None = None) -> None:
        """Take the language that some text is labelled with, and refuse a second variety."""
        if label in self._seen:
            return
        if (language := base_language(label)) in self._languages:
            for other in self._seen:
                if base_language(other) == language and not labels_of(label, [other]):
                    cause = f"there is text in both {other} and {label}, which would be mixed"
                    cure = "Give the language with its region, or keep just one of them in the file"
                    raise AnaphorError(cause, cure, file.name, line)
        self._seen.append(label)
