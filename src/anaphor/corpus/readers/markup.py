"""Streaming through XML, and through the tagged text that only looks like it."""

import html
import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File

_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ESCAPE = re.compile(r"<!\[CDATA\[(.*?)\]\]>|&#?\w+;", re.DOTALL)


def elements(file: File, names: Collection[str]) -> Iterator[Element]:
    """Yield each element with one of `names` as it ends, and then forget it. Tags lose the
    prefixes of their namespaces."""
    builder, ended = TreeBuilder(), list[Element]()
    ancestors = [builder.start("", {})]

    def start(tag: str, attributes: dict[str, str]) -> None:
        ancestors.append(builder.start(tag.rpartition(":")[2], attributes))

    def end(_: str) -> None:
        element = builder.end(ancestors.pop().tag)
        if element.tag in names:
            ancestors[-1].remove(element)
            ended.append(element)

    def refuse_entity(name: str, *_: object) -> NoReturn:
        cause = f"it declares entities such as '{name}', which can be huge"
        cure = "Expand them first, for example with `xmllint --noent --dropdtd`"
        raise file.error(cause, cure, parser.CurrentLineNumber)

    parser, texts = expat.ParserCreate(), file.texts()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    # The skipped ones are those of an outside DTD, which is never read.
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        for text in chain([next(texts, "").lstrip()], texts, [None]):
            parser.Parse(text or "", text is None)
            yield from ended
            ended.clear()
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML ({expat.ErrorString(error.code)})"
        raise file.error(cause, "Repair the file or fetch it again", error.lineno) from error


def tags(file: File, names: Collection[str]) -> Iterator[tuple[int, str, str, str]]:
    """Yield (line, name, attributes, the text before it) for the tags with one of `names`.

    An end tag's name starts with a slash. The file need not be well-formed, and ends with a tag
    whose name is empty.
    """
    pattern = re.compile(rf"<!--.*?-->|<({'|'.join(names)})(?=[\s/>])([^<>]*)>", re.I | re.S)
    rest, before, line = "", "", 1
    for text in chain(file.texts(), [None]):
        rest += text or ""
        # A comment that is still open may hide the tags in it.
        comment = rest.rfind("<!--")
        is_open = text is not None and comment > rest.rfind("-->")
        done = 0
        for match in pattern.finditer(rest, 0, comment if is_open else len(rest)):
            before += rest[done : match.start()]
            line += rest.count("\n", done, match.end())
            done = match.end()
            if match[1]:
                yield line, match[1].lower(), match[2], before
                before = ""
        rest = rest[done:]
        if len(rest) > MAX_RECORD_CHARACTERS:
            raise file.error(
                f"no tag follows for over {MAX_RECORD_CHARACTERS:,} characters",
                "Check the file and its format",
                line,
            )
    yield line, "", "", before + rest


def attributes(text: str) -> dict[str, str]:
    """Return a tag's attributes, with their names in lower case."""
    return {name.lower(): unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(text)}


def unescape(text: str) -> str:
    """Undo escapes once. A bare "&", which tagged text often has, stays."""
    return _ESCAPE.sub(lambda m: html.unescape(m[0]) if m[1] is None else m[1], text)


def one_line(text: str) -> str:
    """Drop the line breaks and indentation that lay a file out."""
    return " ".join(filter(None, (line.strip() for line in text.split("\n"))))
