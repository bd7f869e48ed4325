"""IWSLT's XML and `train.tags`, and WMT's SGML. Published copies often do not parse as XML."""

import re
from collections.abc import Iterator

from anaphor.core.documents import Document
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.markup import attributes, one_line, tags, unescape
from anaphor.corpus.readers.sides import Side, join_sides

_ABOUT_A_TALK = re.compile(
    r"<(/?doc|url|keywords|speaker|talkid|title|description|reviewer|translator)\b[^>]*>([^<]*)",
    re.IGNORECASE,
)


def read_sgml(reading: Reading) -> Iterator[Document]:
    """Read a file for each language, and pair their documents."""
    return join_sides(reading, _sides)


def read_sgml_side(reading: Reading) -> Iterator[Document]:
    """Read the documents of one file."""
    return (Document(side.id, side.sentences) for side in _sides(reading.files[0]))


def has_segments(file: File) -> bool:
    """Whether its sentences are in <seg> tags, and not on bare lines."""
    return bool(re.search(r"<seg[\s>]", file.opening(), re.IGNORECASE))


def _sides(file: File) -> Iterator[Side]:
    return _segments(file) if has_segments(file) else _talks(file)


def _segments(file: File) -> Iterator[Side]:
    side, open_since = Side("", 1), None
    for line, tag, inside, text in tags(file, ("doc", "seg", "/seg")):
        if (open_since is not None) != (tag == "/seg"):
            raise file.error(
                "<seg> and </seg> do not match here",
                "Repair the file, or fetch it again if it is cut short",
                open_since or line,
            )
        if tag == "/seg":
            side.sentences[-1], open_since = unescape(one_line(text)), None
        elif tag == "seg":
            side.sentences.append("")
            side.numbers.append(attributes(inside).get("id", ""))
            open_since = None if inside.endswith("/") else line
        else:
            if side.sentences:
                yield side
            side = Side(attributes(inside).get("docid", ""), line)


def _talks(file: File) -> Iterator[Side]:
    """In `train.tags` a talk is bare lines, after a few lines about it."""
    side = Side("", 1)
    for number, line in enumerate(map(str.strip, file.lines()), start=1):
        if line.startswith("<?xml"):
            raise file.error(
                "this is XML with no <seg> near its start",
                "Put each sentence in a <seg>, or save the text with a sentence on each line",
                number,
            )
        about = _ABOUT_A_TALK.match(line)
        if not about:
            side.sentences.append(unescape(line))
            continue
        if any(side.sentences):
            yield side
            side = Side("", number)
        side.sentences.clear()
        if about[1].lower() == "talkid":
            side.id = about[2].strip()
    if any(side.sentences):
        yield side
