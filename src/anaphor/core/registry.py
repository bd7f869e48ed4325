"""Parts that are found by name: systems, engines, readers, tokenizers, metrics, targets."""

from collections.abc import Callable, Iterator, Mapping
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar, cast

from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.user_code import note_loaded

Part = TypeVar("Part")


class Registry(Generic[Part]):
    """Maps names to parts, or to `package.module:name` addresses that are imported when asked for.

    An address also serves as a name, which is how users bring their own parts. A part must be an
    instance or a subclass of one of the types `of`.
    """

    def __init__(self, kind: str, parts: Mapping[str, Part | str], *of: type) -> None:
        self.kind, self._parts, self._types = kind, dict(parts), of or (object,)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def check(self, name: str) -> None:
        """Refuse a name that is neither known nor an address, without importing anything."""
        if name not in self._parts and ":" not in name:
            raise AnaphorError(f"unknown {self.kind} '{name}'", suggest(name, self))

    def __getitem__(self, name: str) -> Part:
        self.check(name)
        entry = self._parts.get(name, name)
        try:
            if isinstance(entry, str):
                note_loaded(entry)
            part = resolve_name(entry) if isinstance(entry, str) else entry
        except (ImportError, AttributeError, ValueError) as error:
            raise AnaphorError(
                f"the {self.kind} '{name}' cannot be loaded ({error})",
                "Check the name, and that its package is installed or on PYTHONPATH",
            ) from error
        if not issubclass(part if isinstance(part, type) else type(part), self._types):
            kinds = " or ".join(each.__name__ for each in self._types)
            raise AnaphorError(f"'{entry}' is no {self.kind}", f"Name one of the type {kinds}")
        return cast(Part, part)


def deferred(address: str, **options: Any) -> Callable[[Any], Any]:
    """Stand in for a function or class, and import it only when it is called."""
    return lambda argument: resolve_name(address)(argument, **options)
