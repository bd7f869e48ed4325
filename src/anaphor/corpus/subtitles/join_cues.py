"""Which of a film's cues are joined into one sentence, and which of their parts are no words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from anaphor.corpus.subtitles.syntax import RUBY, CueLine, Syntax

# These patterns read a line in which each character of a tag is \0, and a voice starts with \1.
_AT_START = r"(?<=(?:^[\s\0\-–—]*|[.!?…。！？)\]][\"”\0]*\s|>>|[♪♫\x01]|\p{Lu}:\s)[\0\s]*)"
_AT_END = r"(?=[\0\s]*$)"
_SOUND = r"[(\[（【](?P<sound>[^()\[\]（）【】]*)[)\]）】]"
_MARK = regex.compile(
    rf"{_AT_START}(?:[-–—](?!\d)|{_SOUND}|\p{{Lu}}[\p{{Lu}}.'-]+(?: [\p{{Lu}}\d#]+)?:(?!\S))"
    rf"|{_AT_START}(?:#(?!\S)|\*(?P<sound>[^*]+)\*{_AT_END})"  # other ways to mark songs and sounds
    rf"|(?:{_SOUND}|(?<!\S)#){_AT_END}|>>+|(?:&gt;){{2,}}|[♪♫\x01]"
)
_WORDS = re.compile(r"[^\0\s](?:.*[^\0\s])?")
_NAMES_A_SPEAKER = re.compile(r"[^\W\d]+(?: [A-Z]\w*)?(?::\s|：)")
_STOPS = re.compile(r"""(?:(?<!\.)\.|[!?。！？])["'”’»」]*$""")
_NEEDS_A_NAME = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof)\.|\b(?i:the|an|of|and|or|but|from|my|your|our|their)| a)$"
)
_COMMAS = tuple(",，、،")
_LONGEST_PAUSE = 3.0  # seconds between two cues of one sentence
_NO_PAUSE = 0.05
_LONGEST_SENTENCE = 250  # characters; captions may have no stops at all


@dataclass(frozen=True)
class Words:
    """A stretch of a line with no mark in it. A mark is a dash, a note, a name or a bracket."""

    line: CueLine
    column: int  # in the line of the file
    written: str  # with the tags inside it
    pieces: list[str]  # between those
    pause: float | None
    follows_a_mark: bool
    is_echo: bool = False  # rolling captions show a line again in the next cue

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def join_cues(lines: Sequence[CueLine], syntax: Syntax) -> list[list[Words]]:
    """Group the words that run on into each other, within a cue or from one to the next."""
    runs: list[list[Words]] = []
    for words in _with_echoes([*_words(lines, syntax)]):
        if not (runs and (words.is_echo or _runs_on(runs[-1], words))):
            runs.append([])
        runs[-1].append(words)
    return runs


def _words(lines: Sequence[CueLine], syntax: Syntax) -> Iterator[Words]:
    """Yield the words between the marks and those of each sound."""
    is_marked = False
    for line in lines:
        masked = re.sub(syntax.tag, _masked, RUBY.sub(lambda ruby: "_" * len(ruby[0]), line.text))
        marks = [*_MARK.finditer(masked)]
        cuts = [
            cut
            for mark in marks
            for cut in (mark.start(), *(mark.span("sound") if mark["sound"] else ()), mark.end())
        ]
        edges, pause = [0, *cuts, len(masked)], line.pause
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            is_marked = is_marked or start > 0
            if (found := _WORDS.search(masked, start, end)) and re.search(r"\w", found[0]):
                column, written = line.column + found.start(), line.text[slice(*found.span())]
                yield Words(line, column, written, syntax.pieces(written), pause, is_marked)
                is_marked, pause = False, None


def _masked(tag: re.Match[str]) -> str:
    """WebVTT's voice is a mark too."""
    return ("\1" if re.match(r"<v[ .]", tag[0]) else "\0").ljust(len(tag[0]), "\0")


def _with_echoes(spoken: Sequence[Words]) -> Iterator[Words]:
    """A cue echoes the last lines of one that it follows without a pause."""
    starts = [number for number, words in enumerate(spoken) if words.pause is not None]
    shown: list[tuple[str, str]] = []
    for start, end in pairwise(sorted({0, *starts, len(spoken)})):
        cue = spoken[start:end]
        said, pause = [(words.line.speaker, words.text) for words in cue], cue[0].pause or 0.0
        sizes = range(1, len(said) + 1) if pause < _NO_PAUSE else ()
        echoes = max((size for size in sizes if said[:size] == shown[-size:]), default=0)
        for number, words in enumerate(cue):
            # What is new in the cue has to earn its place in a sentence, as its first line would.
            yield replace(words, is_echo=number < echoes, pause=pause if number <= echoes else None)
        shown = said


def _runs_on(run: Sequence[Words], words: Words) -> bool:
    """Inside a cue a line runs on unless something parts it, and into the next cue only plainly."""
    said = [earlier for earlier in run if not earlier.is_echo]
    last, text = said[-1].text, words.text
    is_a_title = any(" " in line and line.isupper() for line in (last, text))
    if is_a_title and last.isupper() != text.isupper():
        return False
    if words.follows_a_mark or _NAMES_A_SPEAKER.match(text):
        return False
    # A sound in the middle of a sentence would move if the translation were shared among cues.
    spans_cues = any(later.pause is not None for later in (*said[1:], words))
    if spans_cues and any(re.search(r"[\[(]", part.text) for part in (*said, words)):
        return False
    if words.pause is None:
        return True
    if (
        words.line.speaker != said[-1].line.speaker
        or not -_NO_PAUSE < words.pause <= _LONGEST_PAUSE
        or sum(len(earlier.text) for earlier in said) > _LONGEST_SENTENCE
    ):
        return False
    first = text.lstrip(".… ")[:1]
    if last.endswith(_COMMAS):  # a capital may start a caption, or another's speech
        return text.isupper() or not first.isupper() or bool(re.match(r"I\b", text))
    goes_on = first.islower() or (first.isdigit() and last.rpartition(" ")[2].islower())
    return bool(_NEEDS_A_NAME.search(last)) or (goes_on and not _STOPS.search(last))
