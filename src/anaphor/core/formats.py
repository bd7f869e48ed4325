"""The files that anaphor stores. Each names its format and that format's version."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anaphor.core.atomic import atomic_file, write_text
from anaphor.core.errors import AnaphorError

Record = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """A kind of stored file: one JSON object, or JSON Lines under a header line."""

    name: str
    version: int

    @property
    def stamp(self) -> Record:
        """The fields by which a file names its format."""
        return {"format": f"anaphor-{self.name}", "version": self.version}

    def parse(self, text: str | bytes, path: str | Path) -> Record:
        """Return the fields of a stamped JSON object, refusing other formats and later versions."""
        fields = self._record(text, path, line=None)
        if fields.pop("format", None) != self.stamp["format"]:
            raise AnaphorError(f"this is not an anaphor {self.name} file", "Check the path", path)
        version = fields.pop("version", None)
        if not isinstance(version, int) or version > self.version:
            raise AnaphorError(
                f"its format version is {version}, and this release reads up to {self.version}",
                "Upgrade anaphor",
                path,
            )
        return fields

    def write(self, path: str | Path, fields: Mapping[str, Any]) -> None:
        """Write one stamped JSON object."""
        write_text(path, json.dumps({**self.stamp, **fields}, ensure_ascii=False, indent=1) + "\n")

    def read(self, path: str | Path) -> Record:
        """Return the fields that `write` was given."""
        return self.parse(self._existing(path).read_bytes(), path)

    def write_lines(self, path: str | Path, records: Iterable[Mapping[str, Any]]) -> None:
        """Write the stamp, and then a record on each line."""
        encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        with atomic_file(path) as scratch, scratch.open("wb") as file:
            file.write(f"{encode(self.stamp)}\n".encode())
            file.writelines(f"{encode(record)}\n".encode() for record in records)

    def read_lines(self, path: str | Path) -> Iterator[Record]:
        """Yield the records that `write_lines` was given."""
        with self._existing(path).open("rb") as file:
            self.parse(file.readline(), path)
            for number, line in enumerate(file, start=2):
                yield self._record(line, path, number)

    def _existing(self, path: str | Path) -> Path:
        if not Path(path).is_file():
            raise AnaphorError(f"there is no {self.name} file here", "Check the path", path)
        return Path(path)

    def _record(self, text: str | bytes, path: str | Path, line: int | None) -> Record:
        try:
            record = json.loads(text)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise AnaphorError(
                f"this is not the JSON object that a {self.name} file holds",
                "The file is damaged or of another kind: restore it, or delete it and run again",
                path,
                line,
            )
        return record
