"""The JSON objects of a suite's file, with checked fields and faults that say where they are."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from anaphor.core.documents import ContrastiveExample, check_sentences
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File
from anaphor.corpus.json_files import json_objects

_KINDS = ("a string", "a list of strings", "a list of lists of strings")


@dataclass(frozen=True)
class Record:
    """One JSON object. `name` is the id of its example, unless it states another."""

    fields: dict[str, Any]
    name: str
    file: File
    line: int | None = None

    def fault(self, cause: str, cure: str) -> AnaphorError:
        """Return an error that says which example it is in."""
        return self.file.error(f"in example '{self.name}', {cause}", cure, self.line)

    def text(self, key: str, lists: int = 0) -> Any:
        """Return the string under `key`, or the strings that lie so many `lists` deep."""
        if not _is_nested(self.fields.get(key), str, lists):
            raise self._wrong(key, _KINDS[lists])
        return self.fields[key]

    def number(self, key: str) -> int:
        """Return the whole number under `key`."""
        value = self.fields.get(key)
        if isinstance(value, float) and value.is_integer():  # as pandas writes a column with gaps
            return int(value)
        if type(value) is not int:
            raise self._wrong(key, "a whole number")
        return value

    def optional_number(self, key: str) -> int | None:
        """Return the whole number under `key`, or None for a gap."""
        value = self.fields.get(key)
        is_gap = value is None or (isinstance(value, float) and math.isnan(value))
        return None if is_gap else self.number(key)

    def parts(self, key: str) -> list[Record]:
        """Return the object under `key`, or each of a list of them."""
        value: Any = self.fields.get(key)
        if isinstance(value, dict):
            return [replace(self, fields=value)]
        if not _is_nested(value, dict, 1):
            raise self._wrong(key, "a list of objects")
        return [
            replace(self, fields=part, name=f"{self.name}.{number}")
            for number, part in enumerate(value, start=1)
        ]

    def example(
        self,
        src: Sequence[str],
        candidates: Sequence[Sequence[str]],
        correct: int,
        distance: int | None = None,
        lookahead: int = 0,
    ) -> ContrastiveExample:
        """Return the example, if it can be scored."""
        if len(candidates) < 2:
            raise self.fault("there are not two candidates to compare", "Add a wrong translation")
        if not src or any(len(candidate) != len(src) for candidate in candidates):
            raise self.fault(
                f"the source has {len(src)} sentence(s), and the candidates "
                f"{', '.join(str(len(candidate)) for candidate in candidates)}",
                "Let each candidate translate every source sentence",
            )
        if not 0 <= correct < len(candidates):
            raise self.fault(
                f"candidate {correct} is marked as right, but there are {len(candidates)}",
                "Count candidates from 0",
            )
        if not 0 <= lookahead < len(src):
            raise self.fault(
                f"`lookahead` is {lookahead}", f"Give a number from 0 to {len(src) - 1}"
            )
        sentences = [*src, *(sentence for candidate in candidates for sentence in candidate)]
        check_sentences(sentences, f"example '{self.name}'", self.file.name, self.line)
        source, *targets = ([*map(str.strip, side)] for side in (src, *candidates))
        return ContrastiveExample(self.name, source, targets, correct, distance, lookahead)

    def _wrong(self, key: str, kind: str) -> AnaphorError:
        found = f"is {self.fields[key]!a:.60}" if key in self.fields else "is missing"
        return self.fault(f"`{key}` {found}", f"Give it as {kind}")


def read_records(file: File) -> list[Record]:
    """Return the objects of a JSON array or of JSON Lines, or the file's only object."""
    stem = Path(file.basename).stem
    numbered = enumerate(json_objects(file), start=1)
    return [Record(fields, f"{stem}-{n}", file, line) for n, (line, fields) in numbered]


def _is_nested(value: Any, kind: type, lists: int) -> bool:
    if not lists:
        return isinstance(value, kind)
    return isinstance(value, list) and all(_is_nested(item, kind, lists - 1) for item in value)
