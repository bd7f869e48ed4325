"""Errors that a user can put right. The command line prints them without a traceback."""

import difflib
import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from types import ModuleType


class AnaphorError(Exception):
    """Says where the fault is, what caused it and how to cure it."""

    def __init__(
        self,
        cause: str,
        cure: str,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(cause, cure, path, line)
        self.cause, self.cure, self.path, self.line = cause, cure, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}{': ' if place else ''}{self.cause}. {self.cure}."


@contextmanager
def blamed_on(path: str | PathLike[str], line: int | None = None) -> Iterator[None]:
    """Give the errors of a block a file and a line, where they name none."""
    try:
        yield
    except AnaphorError as error:
        place = error.path or path, error.line or line
        raise AnaphorError(error.cause, error.cure, *place) from error


def suggest(name: str, known: Iterable[str]) -> str:
    """Return the cure for an unknown name: the nearest known one, and the full list."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(name, choices, n=1)
    guess = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{guess}Choose from: {', '.join(choices)}"


def install_extra(name: str) -> str:
    """Return the cure for a missing extra. anaphor is installed from its source, not by name."""
    return f"Install the extra: run `pip install '.[{name}]'` in anaphor's source folder"


def require(module: str, cure: str) -> ModuleType:
    """Import an optional dependency, or say how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise AnaphorError(f"'{module}' cannot be imported ({error})", cure) from error
