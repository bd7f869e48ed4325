"""Finding the cues of SubRip, WebVTT and ASS.

pysubs2 and its like write a file afresh, without its notes, settings, cue names or unknown tags.
So the text is found here in place, and the rest is never parsed.
"""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from anaphor.core.documents import Document

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-+ ?>\s*({_TIME})")
# A file's first lines may be its maker's credits.
START = (
    r"(?:\s*\S[^\n]*\n){0,4}?\s*"
    rf"(?:(?P<vtt>WEBVTT)|(?P<ass>(?i:\[script info]))|{_TIME} *-+ ?> *{_TIME})"
)
_TAG = rf"</?[A-Za-z][^<>]*>|<{_TIME}>|\{{\\[^{{}}]*\}}"
_VOICE = re.compile(r"<v(?:\.[^ >]*)? ([^>]*)>")  # WebVTT's name of a speaker
_ASS_FIELDS = "layer, start, end, style, name, marginl, marginr, marginv, effect, text"
# The readings above Japanese words, which are no words of their own.
RUBY = re.compile(r"<(r[tp])>.*?(?:</\1>|(?=</ruby>))|</?ruby>")


@dataclass(frozen=True)
class Syntax:
    tag: str  # a pattern
    unescape: Callable[[str], str] = str
    escape: Callable[[str], str] = str

    def pieces(self, line: str) -> list[str]:
        """Return the text between the tags."""
        return [*map(self.unescape, re.split(self.tag, RUBY.sub("", line)))]


_SUBRIP = Syntax(_TAG)
_WEBVTT = Syntax(_TAG, html.unescape, partial(html.escape, quote=False))
_ASS = Syntax(
    r"\{[^{}]*\}",
    lambda text: text.replace(r"\h", "\xa0"),
    lambda text: text.replace("{", "(").replace("}", ")"),
)


@dataclass(frozen=True)
class CueLine:
    """A line of a cue, which stands in line `number` of the file, after `column` characters."""

    number: int
    column: int
    text: str  # as it is written
    pause: float | None  # in seconds since the last cue, if it is the first of its own
    speaker: str = ""


def read_cues(lines: Sequence[str]) -> tuple[Syntax, list[CueLine]]:
    """Return the lines of cues that hold words."""
    start = re.match(START, "\n".join(lines[:20]))
    syntax = _WEBVTT if start and start["vtt"] else _ASS if start and start["ass"] else _SUBRIP
    return syntax, [*(_ass_lines(lines) if syntax is _ASS else _timed_lines(lines, syntax))]


def film_of(lines: Sequence[str]) -> Document:
    """Each cue is a sentence, without the dashes and notes around its lines."""
    syntax, found = read_cues(lines)
    cues: list[str] = []
    speakers: list[str] = []
    for line in found:
        text = re.sub(r"^(?:[\s♪♫]|[-–—](?!\d))+|[\s♪♫]+$", "", "".join(syntax.pieces(line.text)))
        cues.append(f"{cues.pop()} {text}" if line.pause is None else text)
        speakers += [] if line.pause is None else [line.speaker]
    return Document("", cues, speakers=speakers if any(speakers) else ())


def _timed_lines(lines: Sequence[str], syntax: Syntax) -> Iterator[CueLine]:
    speaker, in_cue, pause, last_end = "", False, None, 0.0
    for number, (line, following) in enumerate(pairwise([*lines, ""]), start=1):
        if timing := _TIMING.match(line):
            start, end = map(_seconds, timing.groups())
            speaker, in_cue, pause, last_end = "", True, start - last_end, end
        # Only WebVTT has other text between its cues.
        elif (syntax is _WEBVTT and not line) or (
            line.strip().isdigit() and _TIMING.match(following)
        ):
            in_cue = False
        elif in_cue and _has_words(line, syntax):
            speaker = "".join(_VOICE.findall(line)[:1]).strip() or speaker
            yield CueLine(number, 0, line, pause, speaker)
            pause = None


def _ass_lines(lines: Sequence[str]) -> Iterator[CueLine]:
    labels, last_end = _ASS_FIELDS, 0.0
    for number, line in enumerate(lines, start=1):
        key, _, value = line.partition(":")
        if key == "Format" and value.rstrip().endswith("Text"):
            labels = value.lower()
        values = value.split(",", labels.count(","))
        event = dict(zip(map(str.strip, labels.split(",")), values, strict=False))
        text = event.get("text", "")
        timing = _TIMING.match(f"{event.get('start')}-->{event.get('end')}")
        # After the tag \p1 come the commands of a drawing.
        if key != "Dialogue" or not timing or re.search(r"\{[^{}]*\\p[1-9]", text):
            continue
        start, end = map(_seconds, timing.groups())
        pause: float | None = start - last_end
        column, last_end = len(line) - len(text), end
        for part in re.split(r"\\[Nn]", text):
            if _has_words(part, _ASS):
                yield CueLine(number, column, part, pause, event.get("name", "").strip())
                pause = None
            column += len(part) + len(r"\N")


def _has_words(line: str, syntax: Syntax) -> bool:
    return bool(re.search(r"\w", "".join(syntax.pieces(line))))


def _seconds(time: str) -> float:
    parts = reversed(re.sub(r",|:(?=\d{3}$)", ".", time).split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts))
