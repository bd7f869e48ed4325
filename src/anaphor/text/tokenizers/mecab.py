"""MeCab, for Japanese."""

import shlex
from pathlib import Path

from anaphor.core.errors import install_extra, require
from anaphor.text.tokenizers.alignment import Segmenter

_CURE = install_extra("ja")


class MecabTokenizer(Segmenter):
    name = "mecab"

    def __init__(self, lang: str) -> None:
        # The dictionary is named, because MeCab's own choice depends on what else is installed.
        dictionary = Path(require("unidic_lite", _CURE).DICDIR)
        options = ["-Owakati", "-r", str(dictionary / "mecabrc"), "-d", str(dictionary)]
        self._tagger = require("MeCab", _CURE).Tagger(shlex.join(options))

    def segment(self, text: str) -> list[str]:
        return self._tagger.parse(text).split()
