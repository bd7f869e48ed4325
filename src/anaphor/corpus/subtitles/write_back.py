"""Putting a film's translations where its words stood. Marks, tags and times stay in place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise

from anaphor.corpus.layouts.blocks import Block
from anaphor.corpus.subtitles.join_cues import Words, join_cues, words_in
from anaphor.corpus.subtitles.syntax import RUBY, Syntax, read_cues

# Finds in a translation the places that are like some in its source.
Placer = Callable[[str, Sequence[int], str], list[int]]

_FOR_NO_WORDS = "…"


def subtitle_blocks(lines: Iterable[str], place: Placer) -> Iterator[Block]:
    """A film is one document, and a block holds the words that run on into each other."""
    syntax, cue_lines = read_cues([*lines])
    *spoken, end = words_in(cue_lines, syntax)
    latest: dict[str, str] = {}  # translations, for the echoes in later blocks

    def write(run: Sequence[Words], translations: Sequence[str]) -> str:
        remaining, text = iter(translations), ""
        for words in run:
            if not words.is_echo:
                latest[words.text] = next(remaining)
            text += _written(words, latest[words.text], syntax, place)
        return text

    for run in join_cues(spoken):
        texts, first = [words.text for words in run if not words.is_echo], run[0].line
        yield Block(first.number, texts, partial(write, run), speaker=first.speaker)
    yield Block.as_it_is(end.line.number, end.before, ends_document=True)


def _written(words: Words, text: str, syntax: Syntax, place: Placer) -> str:
    if text == words.text:
        return words.before + words.written
    if not text and words.pause is None and not words.follows_a_mark:
        # A blank line would end the cue.
        return re.sub(r"\n|\\[Nn]", "", words.before, count=1) + "".join(_tags(words, syntax))
    text = text or _FOR_NO_WORDS
    cuts = place(words.text, [*accumulate(map(len, words.pieces[:-1]))], text)
    pieces = (syntax.escape(text[start:end]) for start, end in pairwise([0, *cuts, len(text)]))
    tagged = zip(pieces, [*_tags(words, syntax), ""], strict=True)
    return words.before + "".join(piece + tag for piece, tag in tagged)


def _tags(words: Words, syntax: Syntax) -> list[str]:
    return re.findall(syntax.tag, RUBY.sub("", words.written))
