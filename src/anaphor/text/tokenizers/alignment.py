"""Offsets for word segmenters that return only the words."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from anaphor.core.documents import Sentence, Span
from anaphor.core.errors import AnaphorError

# Segmenters slow down or fail on very long input, so it is cut, at a space if there is one.
_PIECE = re.compile(r"\S.{0,999}(?= |$)|\S{1000}")


class Segmenter(ABC):
    """A tokenizer that finds each word in the raw line by counting its letters.

    Counting, unlike searching, still works when a tool respells a word, as VnCoreNLP does when it
    moves the tone mark of "hòa" to give "hoà".
    """

    name: str

    @abstractmethod
    def segment(self, text: str) -> Iterable[str]:
        """Return the words of a text that is in NFC and has no white space but U+0020."""

    def tokenize(self, lines: Sequence[str]) -> list[Sentence]:
        return [Sentence(line, self._offsets(line)) for line in lines]

    def _offsets(self, line: str) -> list[Span]:
        plain, letters = _simplify(line)
        words = (word for piece in _PIECE.findall(plain) for word in self.segment(piece))
        sizes = [size for word in words if (size := len(word) - word.count(" "))]
        if sum(sizes) != len(letters):
            raise AnaphorError(
                f"the tokenizer '{self.name}' added or lost characters in {line[:60]!r}",
                "Correct that line, or choose another tokenizer",
            )
        offsets, done = [], 0
        for size in sizes:
            offsets.append((letters[done][0], letters[done + size - 1][1]))
            done += size
        return offsets


def _simplify(line: str) -> tuple[str, list[Span]]:
    """Return the line with one safe character for each letter, and where each letter was.

    A letter is any character but white space, together with the accents that follow it.
    """
    plain: list[str] = []
    letters: list[Span] = []
    for index, character in enumerate(line):
        category = unicodedata.category(character)
        if character.isspace():
            plain.append(" ")
        elif (category[0] == "M" or _continues_hangul(character)) and plain and plain[-1] != " ":
            plain[-1] = unicodedata.normalize("NFC", plain[-1] + character)[0]
            letters[-1] = letters[-1][0], index + 1
        else:
            # A control character would end a C string, or be trimmed as white space by Java.
            unsafe = category in ("Cc", "Cs")
            plain.append("\ufffd" if unsafe else unicodedata.normalize("NFC", character)[0])
            letters.append((index, index + 1))
    return "".join(plain), letters


def _continues_hangul(character: str) -> bool:
    return "\u1161" <= character <= "\u11c2"
