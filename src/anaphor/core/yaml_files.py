"""Files of settings, in YAML 1.2: `no` is a word, and 0200 is two hundred."""

import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines

MAX_NESTING = 50


def read_yaml(path: Path, as_text: bool = False) -> Any:
    """Return a file's plain data. `as_text` leaves each value as it is written, such as 30.00."""
    parser = YAML(typ="base" if as_text else "safe", pure=True)
    parser.max_depth = MAX_NESTING
    try:
        return parser.load("\n".join(read_lines(path)))
    except (YAMLError, ValueError) as error:  # the latter for a date that cannot be
        cause = f"this is not valid YAML: {getattr(error, 'problem', error)!s:.200}"
        cure = "Indent with spaces, give each key once, and quote text that holds ':' or '['"
        if isinstance(error, MaxDepthExceededError):
            cause = f"its lists or sections are nested over the limit of {MAX_NESTING} deep"
            cure = "Close their brackets"
        mark = getattr(error, "problem_mark", None)
        raise AnaphorError(cause, cure, path, mark.line + 1 if mark else None) from None


def yaml_text(data: Any) -> str:
    """Write plain data in its own order, with the innermost lists and sections on one line."""
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.dump(data, text)
    return text.getvalue()


def line_of(keys: Sequence[str | int], path: Path) -> int | None:
    """Return the line of the last of some nested keys that the file has."""
    section, line = YAML().load("\n".join(read_lines(path))), None  # it notes each key's place
    with suppress(AttributeError, LookupError, TypeError):
        for key in keys:
            line, section = section.lc.key(key)[0] + 1, section[key]
    return line
