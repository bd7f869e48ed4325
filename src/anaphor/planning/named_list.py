"""A job's inputs, outputs, params or wildcards, as a script reads them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


class NamedList(list[Any]):
    """A list whose members, or stretches of them, are also attributes."""

    def __init__(self, members: Iterable[Any], named: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(members)
        vars(self).update(named)

    @classmethod
    def of_paths(cls, paths: Any) -> NamedList:
        """Copy Snakemake's list of files. Its own strings hold on to the whole workflow."""
        named = (
            (name, str(value) if isinstance(value, str) else [*map(str, value)])
            for name, value in paths.items()
        )
        return cls(map(str, paths), named)

    def get(self, name: str) -> Any:
        return vars(self).get(name)

    def items(self) -> Iterable[tuple[str, Any]]:
        return vars(self).items()
