"""Parts that are found by name: systems, readers, tokenizers, annotators and metrics."""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar, cast

from anaphor.core.errors import AnaphorError, suggest

Part = TypeVar("Part")


class Registry(Generic[Part]):
    """Maps names to `package.module:name` addresses, and imports a part when it is asked for.

    An address also serves as a name, which is how users bring their own parts.
    """

    def __init__(self, kind: str, addresses: Mapping[str, str], of: type = object) -> None:
        self.kind, self._type = kind, of
        self._addresses = dict(addresses)

    def __iter__(self) -> Iterator[str]:
        return iter(self._addresses)

    def check(self, name: str) -> None:
        """Refuse a name that is neither known nor an address, without importing anything."""
        if name not in self._addresses and ":" not in name:
            raise AnaphorError(f"unknown {self.kind} '{name}'", suggest(name, self))

    def __getitem__(self, name: str) -> Part:
        self.check(name)
        module, _, attribute = self._addresses.get(name, name).partition(":")
        try:
            part = getattr(importlib.import_module(module), attribute)
        except (ImportError, AttributeError, ValueError) as error:
            raise AnaphorError(
                f"the {self.kind} '{name}' cannot be loaded ({error})",
                "Check the name, and that its package is installed or on PYTHONPATH",
            ) from error
        if not isinstance(part, self._type):
            raise AnaphorError(f"'{name}' is no {self.kind}", f"Name a {self._type.__name__}")
        return cast(Part, part)
