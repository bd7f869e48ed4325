"""A pretrained model's own subwords, under our ids. They are cut from the raw sentence."""

from __future__ import annotations

import base64
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from anaphor.core.documents import Sentence, Span
from anaphor.core.errors import install_extra, require
from anaphor.core.formats import Record
from anaphor.core.symbols import RESERVED, SEPARATOR
from anaphor.text.missing_letters import UNWRITTEN, restore_letters
from anaphor.text.pieces import Pieces, Subwords

_UNKNOWN = "<unk>"


@dataclass(frozen=True)
class Numbering:
    """The checkpoint's ids, with its padding and its end moved to ours. The rest keep their order.

    size: the rows of the checkpoint's embedding, which may be more than its tokenizer knows.
    """

    size: int
    pad: int
    eos: int

    @cached_property
    def theirs(self) -> NDArray[np.int64]:
        """The checkpoint's id for each of ours. The separator is new, and borrows the end's."""
        others = np.delete(np.arange(self.size), [self.pad, self.eos])
        return np.concatenate([[self.pad, self.eos, self.eos], others])

    @cached_property
    def ours(self) -> NDArray[np.int64]:
        """Our id for each of the checkpoint's."""
        ids = np.delete(np.arange(len(self.theirs)), SEPARATOR)
        return ids[self.theirs[ids].argsort()]


class PretrainedSubwords(Subwords):
    """Where a model writes its unknown piece, `decode` gives the letter that makes a word of
    `lang`, or else UNWRITTEN."""

    lang: str | None = None

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self.as_read = cache(self._as_read)

    def _as_read(self, character: str) -> str:
        """Return what is left of a character once it has been through the subwords."""
        return self._join(self._split(f"a{character}a")[0])[1:-1]

    def __len__(self) -> int:
        return len(self.numbering.theirs)

    def pieces(self, sentence: Sentence) -> Pieces:
        ids, offsets = self._split(sentence.text.strip())
        indent = len(sentence.text) - len(sentence.text.lstrip())
        spans = np.array(offsets, dtype=np.int64).reshape(-1, 2) + indent
        return Pieces(self.numbering.ours[ids].tolist(), spans)

    def decode(self, ids: Sequence[int]) -> str:
        written = self.numbering.theirs[[piece for piece in ids if piece >= RESERVED]]
        text = " ".join(self._join(written.tolist()).split())
        if UNWRITTEN not in text or not self.lang:
            return text
        return restore_letters(text, self.lang, lambda letter: self.as_read(letter) != letter)

    @staticmethod
    def from_record(record: Record) -> PretrainedSubwords:
        """Undo `to_record`, of either kind of tokenizer."""
        numbering = Numbering(**record["numbering"])
        if "tokenizer" in record:
            return FastSubwords(numbering, record["tokenizer"])
        model = base64.b64decode(record["sentencepiece"])
        return SentencePieceSubwords(numbering, model, record["ids"])

    @abstractmethod
    def _split(self, text: str) -> tuple[list[int], list[Span]]:
        """Return the checkpoint's ids, and the characters of each."""

    @abstractmethod
    def _join(self, ids: list[int]) -> str:
        """Return the text of the checkpoint's ids. Special ones have none."""


class FastSubwords(PretrainedSubwords):
    """`definition` is the text of a tokenizer.json."""

    def __init__(self, numbering: Numbering, definition: str) -> None:
        super().__init__(numbering)
        self._definition, self._tokenizer = definition, Tokenizer.from_str(definition)
        self._tokenizer.encode_special_tokens = True  # that is, as ordinary text
        added = self._tokenizer.get_added_tokens_decoder()
        self._special = {number for number, token in added.items() if token.special}
        self._unknown = next((n for n in self._special if added[n].content.strip() == _UNKNOWN), -1)

    def to_record(self) -> Record:
        return {"numbering": asdict(self.numbering), "tokenizer": self._definition}

    def _split(self, text: str) -> tuple[list[int], list[Span]]:
        found = self._tokenizer.encode(text, add_special_tokens=False)
        return found.ids, found.offsets

    def _join(self, ids: list[int]) -> str:
        if self._unknown not in ids or self._tokenizer.decoder is None:
            return self._tokenizer.decode(ids, skip_special_tokens=True)
        pieces = (
            UNWRITTEN if number == self._unknown else self._tokenizer.id_to_token(number)
            for number in ids
            if number == self._unknown or number not in self._special
        )
        return self._tokenizer.decoder.decode([*filter(None, pieces)])


class SentencePieceSubwords(PretrainedSubwords):
    """`ids` numbers the pieces that text can spell, and <unk>, in another way than `model` does."""

    def __init__(self, numbering: Numbering, model: bytes, ids: dict[str, int]) -> None:
        super().__init__(numbering)
        sentencepiece = require("sentencepiece", install_extra("pretrained"))
        self._model, self._ids = model, ids
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self._spellings = {number: piece for piece, number in ids.items()} | {
            ids[_UNKNOWN]: UNWRITTEN
        }

    def to_record(self) -> Record:
        model = base64.b64encode(self._model).decode()
        return {"numbering": asdict(self.numbering), "sentencepiece": model, "ids": self._ids}

    def _split(self, text: str) -> tuple[list[int], list[Span]]:
        found = self._processor.encode(text, return_type="offset_mapping")
        unknown = self._ids[_UNKNOWN]
        return [self._ids.get(piece, unknown) for piece in found["pieces"]], found["offsets"]

    def _join(self, ids: list[int]) -> str:
        pieces = [self._spellings[number] for number in ids if number in self._spellings]
        # A piece of the other language is not in this model, which leaves its mark of a space.
        return self._processor.decode(pieces).replace("▁", " ") if pieces else ""
