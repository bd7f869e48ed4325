"""A table or figure declares the files that it needs, and the DAG follows from that."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from anaphor.planning.plan import Plan


class Product(Protocol):
    def save(self, files: Mapping[str, str]) -> None:
        """Write one file for each format; `files` maps a suffix to its path."""


@dataclass(frozen=True)
class Target:
    needs: Callable[[Plan], list[str]]
    build: Callable[[Plan], Product]
