"""The letters that a pretrained model cannot write. T5 has no Ö, and writes "<unk>sterreich"."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from anaphor.core.languages import base_language

UNWRITTEN = "\ufffd"

_LETTERS = [
    letter for code in range(0xC0, 0x21C) if (letter := chr(code)).isalpha() and letter != "ſ"
]
_SHORTEST_START, _RAREST_SHORT_WORD, _RAREST_LETTER = 4, 2e-6, 1e-3
_WORD_WITH_A_GAP = re.compile(rf"(?<![\w{UNWRITTEN}])([^\W\d]*){UNWRITTEN}([^\W\d]*)")


def restore_letters(text: str, lang: str, is_missing: Callable[[str], bool]) -> str:
    """Fill each gap with the missing letter that makes the most frequent word of the language.
    A word that no list has, such as a long compound, is judged by its start."""
    frequencies = _frequencies(base_language(lang))
    missing = [*filter(is_missing, _LETTERS)]

    def filled(word: re.Match[str]) -> str:
        before, after = word.groups()
        if after.istitle() and len(after) > 1:  # the gap is a sign before a word
            return word[0]
        is_capital = (before + after).isupper() if before else word.start() == 0
        # Of two cases that are both missing, the first wins.
        letters = sorted(missing, key=lambda letter: letter.isupper() != is_capital)
        letters = [letter for letter in letters if letter.isupper() == is_capital or not before]
        for size in range(len(after), min(len(after), _SHORTEST_START) - 1, -1):
            known = {
                letter: frequencies.get(f"{before}{letter}{after[:size]}".casefold(), 0)
                for letter in letters
            }
            best = max(known, key=known.__getitem__, default="")
            # Lists hold many short strings by chance. "Öl" and the French "À" are common.
            least = {0: _RAREST_LETTER, 1: _RAREST_SHORT_WORD}.get(len(before) + size, 0)
            if known.get(best, 0) > least:
                return before + best + after
        return word[0]

    return _WORD_WITH_A_GAP.sub(filled, text)


@cache
def _frequencies(lang: str) -> Mapping[str, float]:
    """Without a list the gaps stay, and are reported."""
    try:
        import wordfreq
    except ImportError:
        return {}
    return wordfreq.get_frequency_dict(lang) if lang in wordfreq.available_languages() else {}
