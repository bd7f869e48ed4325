"""Which part of an LLM's reply is the translation, and which line of it is whose.

Thoughts, remarks and refusals are told by what they are: text before a mark that the source does
not have, text in another language, or text that the source has no place for.
"""

import html
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import accumulate, pairwise
from math import inf, log

from anaphor.core.languages import language_name
from anaphor.engines.translation import Fault, Translation
from anaphor.text.identification import is_rather_in
from anaphor.text.line_checks import expected_length
from anaphor.text.sentences import sentence_spans

# As </think>, [/THINK], ◁/think▷, <|message|> and <channel|>, but not the short tags of HTML.
# The last is what is left of gpt-oss's marks on a server that hides special tokens.
_CLOSING = re.compile(r"[<\[◁]/([\w:]{5,})[>\]▷]|<\|?\w+\|>|assistantfinal")
_OPENING = re.compile(r"(<\|?[\w:]{5,}>|\[[A-Z]{5,}\]|◁\w+▷)\s*")
_TAG_NAME = re.compile(r"[<\[]([\w:]+)")
_FENCE = re.compile(r"```\w*|[-*_=]{3,}")
# A remark in the target language is set off by a blank line, a colon or a bracket.
_PLAIN_BREAK = re.compile(r"(?<=[,，、])\s*\n\s*|(?<=[^\s:：*]) *\n(?!\s*\n|`|.*[:：(（])")
_LABEL = re.compile(r"[^:：]+[:：]\**(?=\s)")
_SOFT_BREAK = "\u2028"  # it ends a sentence, and no line
_WORD = re.compile(r"[#@]?\w+")
_NUMBER = re.compile(r"\d+")
_ASIDE = re.compile(r"""[:：(（]|,\s*["“„«']""")  # a comma before a quote may become a colon
_QUOTES = {*'"“”„«»'}

# What each of these costs an explanation of the reply. A translation that is 1.5 times as long as
# expected costs 0.7, and one that is twice as long 1.9.
_LEAVING_OUT_A_LINE = 1.0
_CUTTING_OR_JOINING_LINES = 0.4
_MERGING_SOURCES, _OMITTING_A_SOURCE = 1.5, 2.5
_FOREIGN_SENTENCE, _MISSING_SENTENCE, _EXTRA_ASIDE = 3.0, 0.3, 1.1
_BEAM = 20

_Path = tuple[float, tuple[int, ...]]


@dataclass(frozen=True)
class _Sentence:
    text: str  # with the space after it
    ends_line: bool
    is_foreign: bool


@dataclass(frozen=True)
class _Source:
    text: str
    length: float  # that is expected of its translation
    sentences: int


def read_reply(reply: Translation, sources: Sequence[str], src: str, tgt: str) -> list[Translation]:
    """Return a translation for each source. One that the reply lacks is empty, and has a fault."""
    whole = "\n".join(sources)
    text = _after_thoughts(reply.text, whole)
    if f"{whole}\n" in text and is_rather_in(whole, [src], tgt):  # it says the source first
        text = text.replace(f"{whole}\n", "\n\n", 1)
    if len(sources) == 1:
        text = _PLAIN_BREAK.sub(_SOFT_BREAK, text)
    sentences = [*_sentences(text, whole, src, tgt)]
    expected = expected_length(whole, src, tgt)
    # A long document shows by itself how much longer a translation is than we expect.
    written = sum(len(sentence.text) for sentence in sentences if not sentence.is_foreign)
    growth = (written + 500) / (expected + 500) if len(sources) > 1 and not reply.fault else 1
    wanted = [
        _Source(line, growth * expected_length(line, src, tgt), len(sentence_spans(line, src)))
        for line in sources
    ]
    groups = _aligned(sentences, wanted, is_cut_short=bool(reply.fault))
    lines = [*map(_as_line, groups, sources)]
    if not 0 < sum(map(len, lines)) <= _longest(expected):
        lack: Fault = "not a translation" if sentences else "empty"
        return [replace(reply, text="", fault=reply.fault or lack)] * len(sources)
    is_sure = len(sources) == 1 or all(
        line and (len(group) == source.sentences or _is_one_line(group))
        for line, group, source in zip(lines, groups, wanted, strict=True)
    )
    doubt: Fault | None = None if is_sure else "perhaps on the wrong line"
    first, *rest = (replace(reply, text=line, fault=reply.fault or doubt) for line in lines)
    used = {id(sentence) for group in groups for sentence in group}
    remark = _joined([sentence for sentence in sentences if id(sentence) not in used])
    return [replace(first, remark=remark), *rest]


def _is_one_line(sentences: Sequence[_Sentence]) -> bool:
    return sentences[-1].ends_line and not any(sentence.ends_line for sentence in sentences[:-1])


def _longest(expected: float) -> float:
    """More characters than these are no translation."""
    return 3 * expected + 40


def _after_thoughts(reply: str, source: str) -> str:
    """Return the last text between marks. A tag that the source opens is no mark, however often
    it is closed. Nor are as many last ones as the source closes, since tags may be translated."""
    markup, found = {*_TAG_NAME.findall(html.unescape(source))}, [*_CLOSING.finditer(reply)]
    marks = [mark for mark in found if mark[1] not in markup]
    marks = marks[: max(0, len(found) - len(_CLOSING.findall(source)))]
    edges = [0, *(edge for mark in marks for edge in mark.span()), len(reply)]
    *closed, last = (reply[a:b].strip() for a, b in zip(edges[::2], edges[1::2], strict=True))
    text = last or next(filter(None, reversed(closed)), "")
    if not (opening := _OPENING.match(text)):
        return text
    if not last:  # it is a wrapper
        return text[opening.end() :]
    # Thoughts that never end start as a translated tag, key or sound does.
    return text if re.search(r"[<\[(（【]|&lt;", source) else ""


def _sentences(text: str, source: str, src: str, tgt: str) -> Iterator[_Sentence]:
    """Names and quotations are rightly copied, so they show no language."""
    words = _WORD.findall(source.lower())
    names = {word.lower() for word in _WORD.findall(source) if not word.islower()}
    pairs = {*pairwise(["", *words, ""])}
    asked = {"translation", language_name(src).lower(), language_name(tgt).lower()}

    def own_words(sentence: str) -> Iterator[str]:
        found = ["", *_WORD.findall(sentence), ""]
        for before, word, after in zip(found, found[1:], found[2:], strict=False):
            around = (before.lower(), word.lower()), (word.lower(), after.lower())
            if pairs.isdisjoint(around) and (word.islower() or word.lower() not in names):
                yield word

    def is_foreign(sentence: str) -> bool:
        """Models think and talk in English, in Chinese, or in the language that they are given."""
        uncopied = " ".join(own_words(sentence))
        if sentence.istitle() and {*uncopied.lower().split()} <= asked:  # as in "German:"
            return bool(uncopied) and sentence.rstrip("* ").endswith(":") and ":" not in source
        is_a_title = sentence.istitle() and " " in uncopied  # as "Happy Birthday" is borrowed
        return not is_a_title and is_rather_in(uncopied, ("en", "zh", src), tgt)

    for line in text.splitlines(keepends=True):
        if _FENCE.fullmatch(line.strip()) and line.strip() not in source:
            continue
        label = _LABEL.match(line)
        ends = [label.end()] if label and is_foreign(label[0]) else []
        starts = [start for start, _ in sentence_spans(line, tgt, ends)]
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            sentence = f"{line} "[start:end]
            ends_line = end is None and not line.endswith(_SOFT_BREAK)
            yield _Sentence(sentence, ends_line, is_foreign(sentence))


def _aligned(
    sentences: Sequence[_Sentence], sources: Sequence[_Source], is_cut_short: bool
) -> list[Sequence[_Sentence]]:
    """Give each source its sentences, in order and by length (Gale and Church 1993).

    Remarks may stand before and after them all. Of two sources that were merged, the first gets
    the text.
    """
    total, is_document = len(sentences), len(sources) > 1
    is_inside = [False, *(not sentence.ends_line for sentence in sentences)]  # of a line
    offsets = [0, *accumulate(len(sentence.text) for sentence in sentences)]
    anchors = _anchors(sentences, sources)

    def leaving_out(start: int, end: int) -> float:
        """A line is left out whole, but for its sentences in another language. One that alone has
        a number of the source is hardly a remark."""
        in_target = [number for number in range(start, end) if not sentences[number].is_foreign]
        if (is_inside[start] and start in in_target) or (is_inside[end] and end - 1 in in_target):
            return inf
        lines = sum(sentences[number].ends_line for number in in_target)
        return _LEAVING_OUT_A_LINE * (lines + bool(anchors.intersection(in_target)))

    def giving(start: int, end: int, group: Sequence[_Source]) -> float:
        if start == end:
            is_lost = is_cut_short and end == total
            return (0 if is_lost else _OMITTING_A_SOURCE * len(group)) if is_document else 99
        changes = is_inside[end] + is_inside[start + 1 : end].count(False)
        return (
            _misfit(sentences[start:end], group)
            + _CUTTING_OR_JOINING_LINES * changes * is_document
            + _MERGING_SOURCES * (len(group) - 1)
        )

    # After so many sources: for each place in the reply, the least cost and the cuts that have it.
    starts = [0, *(number for number in range(total) if not sentences[number].is_foreign)]
    paths: list[dict[int, _Path]] = [{start: (leaving_out(0, start), (start,)) for start in starts}]
    for done in range(1, len(sources) + 1):
        best: dict[int, _Path] = {}
        for first in range(max(0, done - 2), done):
            group = sources[first:done]
            most = _longest(sum(source.length for source in group))
            for cost, cuts in nsmallest(_BEAM, paths[first].values()):
                last = bisect(offsets, offsets[cuts[-1]] + most)
                for end in range(cuts[-1], min(last, total) + 1):
                    path = cost + giving(cuts[-1], end, group), cuts + (end,) * len(group)
                    best[end] = min(best.get(end, path), path)
        paths.append(best)
    _, cuts = min((cost + leaving_out(cuts[-1], total), cuts) for cost, cuts in paths[-1].values())
    return [sentences[start:end] for start, end in pairwise(cuts)]


def _anchors(sentences: Sequence[_Sentence], sources: Sequence[_Source]) -> set[int]:
    """Return the places of the sentences that alone have one of the sources' numbers."""
    numbers = {*_NUMBER.findall(" ".join(source.text for source in sources))}
    holders = ([n for n, s in enumerate(sentences) if number in s.text] for number in numbers)
    return {places[0] for places in holders if len(places) == 1}


def _misfit(sentences: Sequence[_Sentence], sources: Sequence[_Source]) -> float:
    text, original = _joined(sentences), " ".join(source.text for source in sources)
    # The constant keeps a word more or less from mattering in a short line.
    growth = (len(text) + 10) / (sum(source.length for source in sources) + 10)
    return (
        4 * len(sources) * log(growth) ** 2
        + _EXTRA_ASIDE * (len(_ASIDE.findall(text)) > len(_ASIDE.findall(original)))
        + _MISSING_SENTENCE * max(0, sum(source.sentences for source in sources) - len(sentences))
        + _FOREIGN_SENTENCE * sum(sentence.is_foreign for sentence in sentences)
    )


def _joined(sentences: Sequence[_Sentence]) -> str:
    return " ".join("".join(sentence.text for sentence in sentences).split())


def _as_line(sentences: Sequence[_Sentence], source: str) -> str:
    """Return nothing if most is in another language. Drop quotes that the source lacks."""
    line = _joined(sentences)
    foreign = sum(len(sentence.text) for sentence in sentences if sentence.is_foreign)
    if 2 * foreign > len(line):
        return ""
    is_quoted = len(line) > 2 and {line[0], line[-1]} <= _QUOTES and not {*line[1:-1]} & _QUOTES
    return line[1:-1] if is_quoted and not {*source} & _QUOTES else line
