"""Putting a film's translations where its words stood. Marks, tags and times stay in place."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise

from anaphor.corpus.layouts.blocks import Block
from anaphor.corpus.subtitles.join_cues import Words, join_cues
from anaphor.corpus.subtitles.syntax import RUBY, Syntax, read_cues

# Finds in a translation the places that are like some in its source.
Placer = Callable[[str, Sequence[int], str], list[int]]

_FOR_NO_WORDS = "…"


def subtitle_blocks(file_lines: Iterable[str], place: Placer) -> Iterator[Block]:
    """A film is one document, and a block holds the words that run on into each other. Each is
    written once and in order, with all of the file that stands before its words."""
    lines = [*file_lines]
    film = "".join(f"{line}\n" for line in lines)
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    syntax, cue_lines = read_cues(lines)
    latest: dict[str, str] = {}  # translations, for the echoes in later blocks
    done = 0  # characters of the film

    def write(run: Sequence[Words], translations: Sequence[str]) -> str:
        nonlocal done
        remaining, text = iter(translations), ""
        for words in run:
            if not words.is_echo:
                latest[words.text] = next(remaining)
            start = line_starts[words.line.number - 1] + words.column
            text += _written(film[done:start], words, latest[words.text], syntax, place)
            done = start + len(words.written)
        return text

    for run in join_cues(cue_lines, syntax):
        texts, first = [words.text for words in run if not words.is_echo], run[0].line
        yield Block(first.number, texts, partial(write, run), speaker=first.speaker)
    yield Block(len(lines), (), lambda _: film[done:], ends_document=True)


def _written(before: str, words: Words, text: str, syntax: Syntax, place: Placer) -> str:
    if text == words.text:
        return before + words.written
    if not text and words.pause is None and not words.follows_a_mark:
        # A blank line would end the cue.
        return re.sub(r"\n|\\[Nn]", "", before, count=1) + "".join(_tags(words, syntax))
    text = text or _FOR_NO_WORDS
    cuts = place(words.text, [*accumulate(map(len, words.pieces[:-1]))], text)
    pieces = (syntax.escape(text[start:end]) for start, end in pairwise([0, *cuts, len(text)]))
    tagged = zip(pieces, [*_tags(words, syntax), ""], strict=True)
    return before + "".join(piece + tag for piece, tag in tagged)


def _tags(words: Words, syntax: Syntax) -> list[str]:
    return re.findall(syntax.tag, RUBY.sub("", words.written))
