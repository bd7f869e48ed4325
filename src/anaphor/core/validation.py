"""Checking settings against their types, with errors that name the key, the line and the cure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticCustomError

from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.lines import read_lines

Checked = TypeVar("Checked")
Keys = Sequence[str | int]

_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")


class Schema(BaseModel):
    """Refuses unknown keys, and lets pydantic locate the errors that sections raise."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @field_validator("*", mode="wrap")
    @classmethod
    def _locate(cls, value: Any, check: ValidatorFunctionWrapHandler) -> Any:
        try:
            return check(value)
        except AnaphorError as error:
            context = {"cause": error.cause, "cure": error.cure}
            raise PydanticCustomError("anaphor", "{cause}", context) from error


class SettingError(AnaphorError):
    """A fault at a path of keys, which `blaming` turns into a file and a line."""

    keys: Keys = ()

    @classmethod
    def at(cls, keys: Keys, cause: str, cure: str) -> SettingError:
        error = cls(f"{'.'.join(map(str, keys))}: {cause}" if keys else cause, cure)
        error.keys = keys
        return error


def parse(kind: type[Checked], data: Any) -> Checked:
    """Return plain data as a `Schema` or a dataclass."""
    adapter = TypeAdapter(kind)
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and a union fails once for each member.
        fault = max(error.errors(), key=lambda e: (e["type"] in _UNKNOWN_KEY, len(e["loc"])))
    keys = _keys_in(data, fault["loc"])
    if fault["type"] in _UNKNOWN_KEY:
        known = _known_keys(adapter.json_schema(), keys[:-1])
        raise SettingError.at(keys, "unknown key", suggest(str(keys[-1]), known))
    if fault["type"] == "anaphor":
        raise SettingError.at(keys, fault["ctx"]["cause"], fault["ctx"]["cure"])
    if fault["type"].startswith("missing"):
        raise SettingError.at(keys, f"the key '{fault['loc'][-1]}' is missing", "Add it")
    raise SettingError.at(keys, f"{fault['input']!r:.80} is not allowed here", fault["msg"])


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Place the errors of a block under the given keys."""
    try:
        yield
    except AnaphorError as error:
        raise SettingError.at(keys, error.cause, error.cure) from error


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Give the faults that a block finds in settings the file and line where they stand."""
    try:
        yield
    except SettingError as error:
        line = _line_of(error.keys, yaml.compose(_text(path))) if path.is_file() else None
        raise AnaphorError(error.cause, error.cure, path, line) from error


class _Loader(yaml.SafeLoader):
    """Plain YAML keeps the last of two equal keys, and so loses settings without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key '{key.value}' stands twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return node


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(_text(path), _Loader)
    except (yaml.YAMLError, ValueError) as error:  # the latter for a date that cannot be
        mark = getattr(error, "problem_mark", None)
        raise AnaphorError(
            f"this is not valid YAML: {getattr(error, 'problem', error)}",
            "Indent with spaces, give each key once, and quote text that holds ':' or '['",
            path,
            mark.line + 1 if mark else None,
        ) from error


def _text(path: Path) -> str:
    return "\n".join(read_lines(path))


def _keys_in(data: Any, location: Keys) -> Keys:
    """Drop the steps of pydantic's location that name a member of a union, not a key."""
    keys = []
    for step in location:
        in_list = isinstance(data, list | tuple) and isinstance(step, int)
        if in_list or (isinstance(data, dict) and step in data):
            keys.append(step)
            data = data[step]
    return keys


def _known_keys(schema: dict[str, Any], keys: Keys) -> list[str]:
    def container(node: dict[str, Any]) -> dict[str, Any]:
        node = next((each for each in node.get("anyOf", ()) if "$ref" in each), node)
        return schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    node = schema
    for key in keys:
        named = node.get("properties", {}).get(key)
        node = container(named or node.get("items") or node["additionalProperties"])
    return list(node["properties"])


def _line_of(keys: Keys, node: yaml.Node | None) -> int | None:
    line = None
    for key in keys:
        if isinstance(node, yaml.MappingNode):
            entries = {name.value: (name, value) for name, value in node.value}
        elif isinstance(node, yaml.SequenceNode):
            entries = {number: (item, item) for number, item in enumerate(node.value)}
        else:
            break
        if key not in entries:
            break
        marked, node = entries[key]
        line = marked.start_mark.line + 1
    return line
