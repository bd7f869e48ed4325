"""Jieba, for Chinese."""

from anaphor.core.errors import install_extra, require
from anaphor.text.tokenizers.alignment import Segmenter


class JiebaTokenizer(Segmenter):
    name = "jieba"

    def __init__(self, lang: str) -> None:
        jieba = require("jieba", install_extra("zh")).Tokenizer()
        # Left to itself, Jieba would trust a cache file in the shared temporary folder.
        jieba.FREQ, jieba.total = jieba.gen_pfdict(jieba.get_dict_file())
        jieba.initialized = True
        self._jieba = jieba

    def segment(self, text: str) -> list[str]:
        return self._jieba.lcut(text)
