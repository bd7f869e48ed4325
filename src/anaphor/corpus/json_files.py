"""The one place where a user's JSON is parsed, for corpora, outputs and suites alike."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from anaphor.core.chunks import gather
from anaphor.corpus.files import MAX_RECORD_CHARACTERS, File

MAX_WHOLE_CHARACTERS = 200_000_000
# An array, or an object that goes on in the next line. Anything else is JSON Lines.
_ONE_VALUE = re.compile(r"\s*(\[|\S[^\r\n]*(?<=[{\[,])[ \t]*[\r\n])")


def json_objects(file: File) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Yield the objects of JSON Lines with their lines, or else an array's or the only one."""
    texts: Iterable[tuple[int | None, str]] = enumerate(file.lines(MAX_RECORD_CHARACTERS), start=1)
    if _ONE_VALUE.match(file.opening()):
        texts = [(None, "".join(next(gather(file.texts(), len, MAX_WHOLE_CHARACTERS + 1))))]
    for line, text in texts:
        if len(text) > MAX_WHOLE_CHARACTERS:
            cause = f"it has over {MAX_WHOLE_CHARACTERS:,} characters"
            raise file.error(cause, "Write one object on each line, as `jq -c` does")
        try:
            value = json.loads(text) if text.strip() else []
        except (ValueError, RecursionError) as error:
            cause = f"this is not valid JSON ({getattr(error, 'msg', error)})"
            cure = "Repair the file. It holds one array or object, or else an object on each line"
            raise file.error(cause, cure, line or getattr(error, "lineno", None)) from error
        for fields in value if isinstance(value, list) else [value]:
            if not isinstance(fields, dict):
                cure = "Give objects with labelled fields"
                raise file.error(f"{fields!a:.60} is not a JSON object", cure, line)
            yield line, fields
