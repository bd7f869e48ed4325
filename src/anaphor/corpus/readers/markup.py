"""Streaming through XML, and through the tagged text that only looks like it."""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from defusedxml import EntitiesForbidden
from defusedxml.ElementTree import DefusedXMLParser

from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File

_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ESCAPE = re.compile(r"<!\[CDATA\[(.*?)\]\]>|&#?\w+;", re.DOTALL)


def elements(file: File, tags: Collection[str]) -> Iterator[Element]:
    """Yield each outermost element with one of `tags`, and then forget it."""
    ancestors: list[Element] = []
    wanted = None
    for event, element in _events(file):
        if wanted is not None and element is not wanted:
            continue
        if event == "start":
            if _local_name(element) in tags:
                wanted = element
            else:
                ancestors.append(element)
            continue
        if wanted is None:
            ancestors.pop()
        else:
            if "}" in wanted.tag:
                for part in wanted.iter():
                    part.tag = _local_name(part)
            yield wanted
            wanted = None
        if ancestors:
            ancestors[-1].remove(element)


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _events(file: File) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    # The guard is written in Python, so it reads only up to the root, where declarations end.
    guard: DefusedXMLParser | None = DefusedXMLParser()
    texts = file.texts()
    try:
        for text in chain([next(texts, "").lstrip()], texts):
            if guard:
                guard.feed(text)
            parser.feed(text)
            for event in parser.read_events():
                guard = None
                yield cast(tuple[str, Element], event)
        if guard:
            guard.close()
        parser.close()
        yield from cast(Iterator[tuple[str, Element]], parser.read_events())
    except EntitiesForbidden as error:
        cure = "Expand them first, for example with `xmllint --noent --dropdtd`"
        raise AnaphorError("it declares entities, which can be huge", cure, file.name) from error
    except ParseError as error:
        raise AnaphorError(
            f"this is not well-formed XML ({str(error).partition(':')[0]})",
            "Repair the file or fetch it again",
            file.name,
            error.position[0],
        ) from error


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
            raise AnaphorError(
                f"no tag follows for over {MAX_RECORD_CHARACTERS:,} characters",
                "Check the file and its format",
                file.name,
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
