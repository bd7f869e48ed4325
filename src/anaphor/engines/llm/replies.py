"""Which part of an LLM's reply is the translation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from anaphor.text.sentences import sentence_spans

# A chat template may open the thoughts itself.
_ASIDES = re.compile(r"\A.*?</think>|<think>.*|^```\w*$", re.DOTALL | re.MULTILINE)
_BLANK_LINE = re.compile(r"\n\s*\n")
_OF_TRANSLATING = re.compile(r"\btranslat|^(sure|certainly|of course|okay)\b", re.IGNORECASE)
_QUOTES = {*'"“”„«»'}


def as_one_line(reply: str, source: str) -> str:
    """Drop thoughts, code fences, an announcement such as "Here it is:", all after the first
    paragraph, and quotes round it all that the source does not have."""
    text = _ASIDES.sub("", reply).strip()
    first, _, rest = text.partition("\n")
    if rest.strip() and _announces(first, source, stands_apart=not rest.partition("\n")[0].strip()):
        text = rest.strip()
    line = " ".join(_BLANK_LINE.split(text)[0].split())
    is_quoted = len(line) > 1 and {line[0], line[-1]} <= _QUOTES and not {*line[1:-1]} & _QUOTES
    return line[1:-1] if is_quoted and not {*source} & _QUOTES else line


def as_lines(
    reply: str, sources: Sequence[str], src: str, tgt: str, is_cut_short: bool
) -> tuple[list[str], bool]:
    """Return a line for each source, and whether the reply left no doubt which is whose."""
    if len(sources) == 1:
        return [as_one_line(reply, sources[0])], True
    text = _ASIDES.sub("", reply).strip()
    blocks = [[e.strip() for e in block.splitlines()] for block in _BLANK_LINE.split(text)]
    lines = [line for block in blocks for line in block]
    if len(whole := [block for block in blocks if len(block) == len(sources)]) == 1:
        return whole[0], True
    is_spare = len(lines) > 1 and (len(lines) != len(sources) or _OF_TRANSLATING.search(lines[0]))
    if is_spare and _announces(lines[0], sources[0], stands_apart=len(blocks[0]) == 1):
        lines = lines[1:]
    if len(lines) == len(sources) or not lines:
        return lines or [""] * len(sources), len(blocks) in (1, len(lines), len(lines) + 1)
    if is_cut_short and 1 < len(lines) < len(sources):
        return [*lines, *[""] * (len(sources) - len(lines))], True
    return _by_sentences(" ".join(lines), sources, src, tgt, is_cut_short)


def _announces(line: str, source: str, stands_apart: bool) -> bool:
    if stands_apart and _OF_TRANSLATING.search(line) and not _OF_TRANSLATING.search(source):
        return True
    return line.rstrip("* ").endswith((":", "：")) and not source.endswith(":")


def _by_sentences(
    text: str, sources: Sequence[str], src: str, tgt: str, is_cut_short: bool
) -> tuple[list[str], bool]:
    """Give each line as many sentences as its source has. If they do not add up, end it at the
    sentence that is nearest to its share of the text."""
    ends = [0, *(end for _, end in sentence_spans(text, tgt))]
    counts = [*accumulate(len(sentence_spans(each, src)) for each in sources)]
    is_sure = counts[-1] == len(ends) - 1
    if is_sure or (is_cut_short and counts[-1] >= len(ends)):
        cuts = [ends[min(count, len(ends) - 1)] for count in counts]
    else:
        sizes = [*accumulate(map(len, sources))]
        places = (len(text) * size / max(sizes[-1], 1) for size in sizes)
        cuts = [min(ends, key=lambda end: abs(end - place)) for place in places]
    return [text[start:end].strip() for start, end in pairwise([0, *cuts])], is_sure
