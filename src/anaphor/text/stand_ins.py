"""Carrying text past a vocabulary that cannot read it.

The model gets a name in plain letters, or a short code in place of a sign. It copies those, and the
real text is then put back.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import regex
from anyascii import anyascii

from anaphor.text.missing_letters import UNWRITTEN

# Joiners have a meaning in emoji and in other scripts.
_INVISIBLE = regex.compile(
    r"(?V1)[\p{Cf}--[\u200c\u200d\U000e0020-\U000e007f]]|(?<=\p{Latin})[\u200c\u200d]"
)
_PICTURE = r"(?:(?=[\p{So}\p{Extended_Pictographic}])\X)+"
_TAG = r"</?\w[^<>]{0,100}>"
_NEEDS_NO_WORDS = regex.compile(f"{_PICTURE}|{_TAG}")
_LETTERS = r"\p{L}[\p{L}\p{M}]*"
# A number stays with its fraction or power, and a unit with its own.
_UNIT = regex.compile(
    rf"{_PICTURE}|{_TAG}|[$%]?\{{+[^{{}}\s]*\}}+|(?<!\S)\S*\\\S*\w|\w*\p{{No}}+|\d+(?:\^\d+)+|{_LETTERS}|\X"
)
_UNIT_WITHOUT_SPACES = regex.compile(rf"{_PICTURE}|{_TAG}|\p{{Latin}}+|\d*\p{{No}}+|\X")
_SHORTEST_INFLECTED = 3


@dataclass(frozen=True)
class _Swap:
    original: str
    stand_in: str
    is_code: bool
    joined: tuple[bool, bool] = (False, False)  # to the text before it, and after it


class StandIns:
    """`text` is a sentence as the model is to read it. `as_read` gives what its subwords leave of
    a character."""

    def __init__(self, sentence: str, as_read: Callable[[str], str], has_spaces: bool) -> None:
        self._as_read, self._has_spaces = as_read, has_spaces
        self._swaps: list[_Swap] = []
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", sentence)).strip()
        self._before, text, self._after = self._without_edges(text)
        self._codes = (code for n in count(1) if (code := f"X{n}") not in text)
        self.text = (_UNIT if has_spaces else _UNIT_WITHOUT_SPACES).sub(self._stand_in, text)

    def restore(self, translation: str) -> tuple[str, list[str]]:
        """Return the translation with the real text, and what found no place in it."""
        lost, text = [], translation if self.text else ""
        for swap in sorted(self._swaps, key=lambda swap: -len(swap.stand_in)):
            before, after = (" ?" if is_joined else "" for is_joined in swap.joined)
            start = rf"{before}(?<!\p{{Latin}}){regex.escape(swap.stand_in)}"
            # A name may have taken an ending, as in "Munozs".
            ends = [r"(?!\d)"] if swap.is_code else [r"(?!\p{Latin})", r"(?=(?:e?[sn]|e)\b)"]
            ends = ends if len(swap.stand_in) > _SHORTEST_INFLECTED else ends[:1]
            matches = (regex.search(start + end + after, text, regex.IGNORECASE) for end in ends)
            if found := next(filter(None, matches), None):
                original = swap.original
                if found[0].istitle() and original.islower() and not swap.is_code:
                    original = original.capitalize()
                text = text[: found.start()] + original + text[found.end() :]
            elif swap.is_code:
                text = f"{text} {swap.original}"
                lost.append(swap.original)
            elif not swap.original.islower() or not regex.search(r"\p{Latin}", swap.original):
                lost.append(swap.original)  # any other word is there to be translated
        if UNWRITTEN in text and UNWRITTEN not in self.text:
            lost.append(UNWRITTEN)
        return self._before + text + self._after, lost

    def _is_unreadable(self, text: str) -> bool:
        """A vocabulary may respell "…", but "10²" must not become "102"."""
        return any(
            UNWRITTEN in (read := self._as_read(character))
            or (read != character and (not read or unicodedata.category(character) in ("No", "So")))
            for character in text
            if not character.isspace()
        )

    def _without_edges(self, text: str) -> tuple[str, str, str]:
        """An emoji or a tag at either end can go round the model."""
        found = [sign for sign in _NEEDS_NO_WORDS.finditer(text) if self._is_unreadable(sign[0])]
        start, end = 0, len(text)
        for sign in found:
            if not text[start : sign.start()].strip():
                start = len(text) - len(text[sign.end() :].lstrip())
        for sign in reversed(found):
            if sign.start() >= start and not text[sign.end() : end].strip():
                end = len(text[: sign.start()].rstrip())
        return text[:start], text[start:end], text[end:]

    def _stand_in(self, unit: regex.Match[str]) -> str:
        if not self._is_unreadable(original := unit[0]):
            return original
        plain = anyascii(original)
        if self._has_spaces and regex.fullmatch(_LETTERS, original) and len(plain) > 1:
            plain = plain if original.isupper() or original.islower() else plain.capitalize()
            is_taken = regex.search(rf"(?i)\b{regex.escape(plain)}\b", unit.string)
            if not (is_taken or self._is_unreadable(plain)):
                self._swaps.append(_Swap(original, plain, is_code=False))
                return plain
        before, after = unit.string[unit.start() - 1 : unit.start()], unit.string[unit.end() :][:1]
        joined = before.isalnum(), after.isalnum() or self._is_unreadable(after)
        self._swaps.append(_Swap(original, code := next(self._codes), True, joined))
        return " " * joined[0] + code + " " * joined[1]
