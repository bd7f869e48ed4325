"""Byte-pair encoding (Sennrich et al. 2016) inside the words that a tokenizer found.

A word carries the space before it, so decoding is concatenation and needs no detokenizer. The
alphabet is the 256 bytes, so no text is unknown.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from anaphor.core.documents import Sentence
from anaphor.core.formats import Format, Record
from anaphor.core.settings import SubwordSettings
from anaphor.core.symbols import RESERVED
from anaphor.text.casing import Caser
from anaphor.text.pieces import Pieces, Subwords
from anaphor.text.pretrained import PretrainedSubwords

# Version 1 holds only subwords that were learned here.
SUBWORDS = Format("subwords", 2)

_FULL_WIDTH_SPACE = "\u3000"
_OTHER_SPACES = re.compile(rf"[^\S{_FULL_WIDTH_SPACE}]+")
_LONGEST_LEARNED_WORD = 200  # longer ones teach nothing, and learning is quadratic in them
_CACHED_WORDS = 200_000


class LearnedSubwords(Subwords):
    """Subwords that were learned from the corpus. Their ids follow the reserved ones."""

    def __init__(self, bpe: Tokenizer, caser: Caser) -> None:
        self._bpe, self.caser = bpe, caser
        self._word_ids = lru_cache(_CACHED_WORDS)(self._split_word)

    def __len__(self) -> int:
        return RESERVED + self._bpe.get_vocab_size()

    def ids(self, sentence: Sentence) -> list[int]:
        return list(chain.from_iterable(map(self._word_ids, _words(sentence, self.caser))))

    def pieces(self, sentence: Sentence) -> Pieces:
        words = list(map(self._word_ids, _words(sentence, self.caser)))
        offsets = np.array(sentence.offsets, dtype=np.int64).reshape(-1, 2)
        return Pieces(list(chain.from_iterable(words)), offsets.repeat([*map(len, words)], axis=0))

    def decode(self, ids: Sequence[int]) -> str:
        text = self._bpe.decode([piece - RESERVED for piece in ids if piece >= RESERVED])
        return self.caser.restore(_OTHER_SPACES.sub(" ", text).strip())

    def to_record(self) -> Record:
        bpe = json.loads(self._bpe.to_str())
        return {"casing": self.caser.casing, "forms": self.caser.forms, "bpe": bpe}

    @classmethod
    def from_record(cls, record: Record) -> LearnedSubwords:
        """Undo `to_record`."""
        bpe = Tokenizer.from_str(json.dumps(record["bpe"]))
        return cls(bpe, Caser(record["casing"], record["forms"]))

    def _split_word(self, word: str) -> tuple[int, ...]:
        return tuple(RESERVED + piece for piece in self._bpe.encode(word).ids)


@dataclass(frozen=True)
class Vocabulary:
    """`backbone` describes the pretrained network that the subwords came with, if they did."""

    src: Subwords
    tgt: Subwords
    backbone: Record | None = None

    def __post_init__(self) -> None:
        if isinstance(self.tgt, PretrainedSubwords) and self.backbone:
            self.tgt.lang = self.backbone.get("tgt")

    @classmethod
    def learn(
        cls,
        settings: SubwordSettings,
        read_src: Callable[[], Iterable[Sentence]],
        read_tgt: Callable[[], Iterable[Sentence]],
    ) -> Vocabulary:
        """Learn from two sides that can be read more than once: truecasing needs its own pass."""
        src_caser = Caser.learn(settings.casing, (sentence.tokens for sentence in read_src()))
        tgt_caser = Caser.learn(settings.casing, (sentence.tokens for sentence in read_tgt()))
        src_words = (_words(sentence, src_caser) for sentence in read_src())
        tgt_words = (_words(sentence, tgt_caser) for sentence in read_tgt())
        if settings.joint:
            src_bpe = tgt_bpe = _learn_bpe(chain(src_words, tgt_words), settings.merges)
        else:
            src_bpe = _learn_bpe(src_words, settings.merges)
            tgt_bpe = _learn_bpe(tgt_words, settings.merges)
        return cls(LearnedSubwords(src_bpe, src_caser), LearnedSubwords(tgt_bpe, tgt_caser))

    def save(self, path: str | Path) -> None:
        """Write subwords.json. A side that serves both languages is stored once."""
        tgt = None if self.tgt is self.src else self.tgt.to_record()
        SUBWORDS.write(path, {"src": self.src.to_record(), "tgt": tgt, "backbone": self.backbone})

    @classmethod
    def load(cls, path: str | Path) -> Vocabulary:
        """Read subwords.json, of any version."""
        record = SUBWORDS.read(path)
        backbone = record.get("backbone")
        read = PretrainedSubwords.from_record if backbone else LearnedSubwords.from_record
        src = read(record["src"])
        return cls(src, read(record["tgt"]) if record["tgt"] else src, backbone)


def _words(sentence: Sentence, caser: Caser) -> list[str]:
    """Return the cased tokens, each with the one space that stands for the gap before it."""
    text, words, previous_end = sentence.text, [], -1
    for token, (start, end) in zip(caser.apply(sentence.tokens), sentence.offsets, strict=True):
        if start == previous_end:
            words.append(token)
        elif words and text[start - 1] == _FULL_WIDTH_SPACE:
            words.append(_FULL_WIDTH_SPACE + token)
        else:
            words.append(" " + token)
        previous_end = end
    return words


def _learn_bpe(sentences: Iterator[list[str]], merges: int) -> Tokenizer:
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    alphabet = to_bytes.alphabet()
    bpe = Tokenizer(models.BPE())
    # No word holds a line feed, so it can mark their edges: one call a sentence, not one a word.
    bpe.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Split("\n", "removed"), to_bytes])
    bpe.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=len(alphabet) + merges,
        min_frequency=2,
        initial_alphabet=alphabet,
        show_progress=False,
    )
    lines = (
        "\n".join(word for word in words if len(word) <= _LONGEST_LEARNED_WORD)
        for words in sentences
    )
    bpe.train_from_iterator(lines, trainer)
    return bpe
