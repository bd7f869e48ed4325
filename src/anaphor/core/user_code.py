"""The user's own code behind a result: the module that an address names, and those it imports."""

import ast
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from anaphor.core.digests import file_digest

Code = dict[str, str]  # each module's name and checksum

_loaded: dict[str, Code] = {}


def note_loaded(address: str) -> None:
    """Record a part's code as it is when first imported, since that is the code that runs."""
    if address not in _loaded:
        _loaded[address] = code_of(address)


def loaded_code() -> Code:
    """Return the code of all the user's parts that this process has asked for."""
    return {name: digest for code in _loaded.values() for name, digest in code.items()}


def forget_loaded() -> None:
    """Start the record afresh, so that a result depends only on the parts asked for from now."""
    _loaded.clear()


def code_of(address: str) -> Code:
    """Follow import statements, also those inside functions, without running any.

    Of installed packages, only the one that the address names counts as the user's.
    """
    module, is_address, _ = address.partition(":")
    own_package, code = module.partition(".")[0], {}
    waiting = [module] if is_address else []
    while waiting:
        name = waiting.pop()
        parent, package = name.rpartition(".")[0], name.partition(".")[0]
        if name in code or package == "anaphor":
            continue
        waiting += [parent] if parent else []
        if (file := _file(name)) and (package == own_package or not _is_installed(file)):
            code[name] = file_digest(file)
            waiting += _imports(file, name if file.stem == "__init__" else parent)
    return code


def edited_modules(code: Mapping[str, str]) -> list[str]:
    """A module that is not found here may be in a job's own environment, and counts as the same."""
    return [name for name in code if (file := _file(name)) and file_digest(file) != code[name]]


def _imports(file: Path, package: str) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # a compiled module, or one that fails when it is run
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):  # a relative import outside any package
                    base = resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{base}.{alias.name}" for alias in node.names)


def _file(module: str) -> Path | None:
    spec = _spec(module)
    return Path(spec.origin) if spec and spec.origin and Path(spec.origin).is_file() else None


def _spec(module: str) -> ModuleSpec | None:
    """`find_spec` alone would import the packages above the module."""
    parent, _, name = module.rpartition(".")
    if not parent:
        return find_spec(name) if name != "__main__" else None
    folders = getattr(_spec(parent), "submodule_search_locations", None)
    return PathFinder.find_spec(name, list(folders or ()))


def _is_installed(file: Path) -> bool:
    is_standard = file.is_relative_to(sysconfig.get_path("stdlib"))
    return is_standard or not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
