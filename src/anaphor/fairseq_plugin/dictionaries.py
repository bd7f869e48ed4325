"""fairseq's dictionaries: writing our subwords as one, and finding them in somebody else's."""

import html
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from tokenizers.pre_tokenizers import ByteLevel

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.core.symbols import EOS, PAD, RESERVED, SEPARATOR
from anaphor.text.pieces import Subwords

# Every dictionary starts with these rows, which its file leaves out.
SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")
_BOS_ROW, _PAD_ROW, _EOS_ROW, _UNKNOWN_ROW = range(len(SPECIALS))
_SEPARATOR_SYMBOL = "⟨sep⟩"  # no subword is spelled with these brackets
# We have no <s> or <unk>, and a new row would take probability from the others. So the bytes FE
# and FF, which UTF-8 never uses, give up theirs.
_UNUSED_BYTES = {"þ": _BOS_ROW, "ÿ": _UNKNOWN_ROW}
_OVERWRITE = " #fairseq:overwrite"
_ENTRY = re.compile(rf"(.+) -?\d+(?:{_OVERWRITE})?\s*")
_SPACE = "Ġ"  # as byte-level subwords spell it
_BYTES = ByteLevel(add_prefix_space=False, use_regex=False)


def read_dictionary(path: str | Path) -> list[str]:
    """Return the symbol of each row of the embeddings."""
    symbols = list(SPECIALS)
    for number, line in enumerate(read_lines(path), start=1):
        if entry := _ENTRY.fullmatch(line):
            symbols.append(entry[1])
        elif line.strip():
            raise AnaphorError(
                "this is not a symbol, a space and a count",
                "Give the dict.LANG.txt that fairseq-preprocess wrote",
                path,
                number,
            )
    return symbols


def as_dictionary(subwords: Subwords) -> tuple[str, list[int]]:
    """Return the text of a dictionary file, and our id of each of its rows."""
    ids = _ids(subwords)
    bos, unknown = (ids.pop(byte) for byte in _UNUSED_BYTES)
    ids = {_SEPARATOR_SYMBOL: SEPARATOR} | ids
    text = "".join(f"{symbol} 1{_OVERWRITE * (symbol in SPECIALS)}\n" for symbol in ids)
    return text, [bos, PAD, EOS, unknown, *ids.values()]


def matching_rows(subwords: Subwords, symbols: Sequence[str]) -> tuple[list[list[int]], float]:
    """Return the rows of a dictionary that stand for each of our ids, and the share of our subwords
    that it has whole. The others are spelled with the longest symbols that are there."""
    known, ours = _spellings(symbols), _ids(subwords)
    separator = symbols.index(_SEPARATOR_SYMBOL) if _SEPARATOR_SYMBOL in symbols else _EOS_ROW
    reserved = {PAD: _PAD_ROW, EOS: _EOS_ROW, SEPARATOR: separator}
    rows = [[reserved[number]] for number in range(RESERVED)]
    rows += [_spell(subword, known) for subword in ours]
    return rows, sum(subword in known for subword in ours) / len(ours)


def _ids(subwords: Subwords) -> dict[str, int]:
    """Return each subword's byte-level spelling and id, in the order of the ids."""
    numbers = subwords.to_record()["bpe"]["model"]["vocab"]
    return {symbol: RESERVED + numbers[symbol] for symbol in sorted(numbers, key=numbers.get)}


def _spellings(symbols: Sequence[str]) -> dict[str, int]:
    """Return the row of each symbol, spelled as our subwords are. The more frequent one wins."""
    respell = _convention(symbols)
    known = dict(_UNUSED_BYTES)
    for row, symbol in enumerate(symbols[len(SPECIALS) :], start=len(SPECIALS)):
        for spelling in respell(symbol):
            known.setdefault(spelling, row)
    return known


def _convention(symbols: Sequence[str]) -> Callable[[str], list[str]]:
    """Tell how a dictionary marks words, by its commonest mark. Whole words have none."""
    marks = {
        _from_subword_nmt: sum(symbol.endswith("@@") for symbol in symbols),
        _from_sentencepiece: sum(symbol.startswith("▁") for symbol in symbols),
        _from_byte_level: sum(symbol.startswith(_SPACE) for symbol in symbols),
    }
    return max(marks, key=marks.__getitem__)


def _from_subword_nmt(symbol: str) -> list[str]:
    """It marks where words go on, not where they start, and its text has Moses's escapes."""
    spelling = _as_bytes(html.unescape(symbol.removesuffix("@@")).replace("@-@", "-"))
    return [_SPACE + spelling, spelling] if spelling else []


def _from_sentencepiece(symbol: str) -> list[str]:
    return [_as_bytes(symbol.replace("▁", " "))]


def _from_byte_level(symbol: str) -> list[str]:
    return [symbol]


def _as_bytes(text: str) -> str:
    return "".join(spelling for spelling, _ in _BYTES.pre_tokenize_str(text))


def _spell(subword: str, known: dict[str, int]) -> list[int]:
    rows, start = [], 0
    while start < len(subword):
        ends = range(len(subword), start, -1)
        end = next((end for end in ends if subword[start:end] in known), None)
        if end:
            rows.append(known[subword[start:end]])
        start = end or start + 1
    return rows or [_UNKNOWN_ROW]
