"""Varieties of one language in a corpus: `zh` finds zh-CN or zh-TW, but never both."""

import re

from anaphor.core.languages import base_language, labels_of, language_tag
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading

_IMPLIES_SCRIPT = re.compile(r"^zh-|-[a-z]{4}\b")


class Varieties:
    """A system may read several varieties in one script, but is to write just one. Those of
    English differ too little for that to matter."""

    def __init__(self, reading: Reading) -> None:
        src, tgt = base_language(reading.src), base_language(reading.tgt)
        are_the_sides = src == tgt and reading.src != reading.tgt
        self._languages = set() if are_the_sides else {src, tgt}
        self._may_mix = ({src} - {tgt}) | {"en"}
        self._seen: list[str] = []

    def note(self, label: str, file: File, line: int | None = None) -> None:
        """Take the language that some text is labelled with, and object to a second variety."""
        if label in self._seen:
            return
        language = base_language(label)
        alike = (other for other in self._seen if base_language(other) == language)
        other = next((other for other in alike if not labels_of(label, [other])), None)
        self._seen.append(label)
        if not other or language not in self._languages:
            return
        cause = f"there is text in both {other} and {label}"
        if language not in self._may_mix or _IMPLIES_SCRIPT.search(language_tag(label)):
            cure = "Give the language with its region, or keep just one of them in the file"
            raise file.error(f"{cause}, which would be mixed", cure, line)
        file.warn(f"{cause}; read them as one language")
