"""Files of settings, in YAML 1.2: `no` is a word, and 0200 is two hundred."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, SequenceNode
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines

MAX_NESTING = 50


def read_yaml(path: Path) -> Any:
    try:
        return _parser().load(_text(path))
    except MaxDepthExceededError as error:
        cause = f"its lists or sections are nested over the limit of {MAX_NESTING} deep"
        raise AnaphorError(cause, "Close their brackets", path, _line(error)) from None
    except (YAMLError, ValueError) as error:  # the latter for a date that cannot be
        raise AnaphorError(
            f"this is not valid YAML: {getattr(error, 'problem', error)!s:.200}",
            "Indent with spaces, give each key once, and quote text that holds ':' or '['",
            path,
            _line(error),
        ) from error


def line_of(keys: Sequence[str | int], path: Path) -> int | None:
    """Return the line of the last of some nested keys that the file has."""
    node, line = _parser().compose(_text(path)), None
    for key in keys:
        if isinstance(node, MappingNode):
            entries = {name.value: (name, value) for name, value in node.value}
        elif isinstance(node, SequenceNode):
            entries = {number: (item, item) for number, item in enumerate(node.value)}
        else:
            break
        if key not in entries:
            break
        marked, node = entries[key]
        line = marked.start_mark.line + 1
    return line


def _parser() -> YAML:
    parser = YAML(typ="safe", pure=True)
    parser.max_depth = MAX_NESTING
    return parser


def _text(path: Path) -> str:
    return "\n".join(read_lines(path))


def _line(error: Exception) -> int | None:
    mark = getattr(error, "problem_mark", None)
    return mark.line + 1 if mark else None
