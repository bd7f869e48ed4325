"""Checking settings against their types, with errors that name the key, the line and the cure."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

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

Checked = TypeVar("Checked")
Keys = Sequence[str | int]

_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
# By pydantic's type of error, or its first word.
_CURES = {
    "int": "Give a whole number",
    "float": "Give a number",
    "bool": "Give true or false",
    "string_type": "Give text, in quotes if it could be a number",
    "literal": "Choose from: {expected}",
    "greater_than": "Give a number above {gt}",
    "greater_than_equal": "Give a number from {ge} on",
    "less_than": "Give a number under {lt}",
    "less_than_equal": "Give a number up to {le}",
    "too_short": "List at least {min_length}",
    **dict.fromkeys(("tuple", "list"), "Give a list, as in [one, two]"),
    **dict.fromkeys(
        ("dict", "model", "dataclass"), "Give keys, as in `key: value` on the next lines"
    ),
}


def located(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    """A wrap validator that lets pydantic locate the error that a section raises."""
    try:
        return check(value)
    except AnaphorError as error:
        context = {"cause": error.cause, "cure": error.cure}
        raise PydanticCustomError("anaphor", "{cause}", context) from error


class Schema(BaseModel):
    """Refuses unknown keys, and lets pydantic locate the errors that sections raise."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    _locate = field_validator("*", mode="wrap")(located)


class SettingError(AnaphorError):
    """A fault at a path of keys, which `blaming` turns into a file and a line."""

    keys: Keys = ()

    @classmethod
    def at(cls, keys: Keys, cause: str, cure: str) -> SettingError:
        """Return the error, with its keys before its cause."""
        error = cls(f"{'.'.join(map(str, keys))}: {cause}" if keys else cause, cure)
        error.keys = keys
        return error


def parse(kind: type[Checked], data: Any) -> Checked:
    """Return plain data as a `Schema` or a dataclass."""
    try:
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and a union fails once for each member.
        fault = max(error.errors(), key=lambda e: (e["type"] in _UNKNOWN_KEY, len(e["loc"])))
    keys = _keys_in(data, fault["loc"])
    if fault["type"] in _UNKNOWN_KEY:
        known = _known_keys(_schema(kind), keys[:-1])
        raise SettingError.at(keys, "unknown key", suggest(str(keys[-1]), known))
    if fault["type"] == "anaphor":
        raise SettingError.at(keys, fault["ctx"]["cause"], fault["ctx"]["cure"])
    if fault["type"].startswith("missing"):
        raise SettingError.at(keys, f"the key '{fault['loc'][-1]}' is missing", "Add it")
    cure = _CURES.get(fault["type"]) or _CURES.get(fault["type"].partition("_")[0])
    cure = cure.format(**fault.get("ctx", {})) if cure else fault["msg"]
    raise SettingError.at(keys, f"{reprlib.repr(fault['input'])} is not allowed here", cure)


def parse_typed(kind: type[Checked], data: Any) -> Checked:
    """Do `parse` on what a person has typed."""
    schema = _schema(kind)
    return parse(kind, _as_meant(data, schema, schema.get("$defs", {}), ()))


_schema: Callable[[Any], dict[str, Any]] = cache(lambda kind: TypeAdapter(kind).json_schema())


def _as_meant(value: Any, node: dict[str, Any], named: dict[str, Any], keys: Keys) -> Any:
    """A list may lack its brackets, a section may be just its one required value, and `none` is
    null. `node` is the JSON schema of the value, and `named` holds those that it refers to."""
    options = (
        named.get(e.get("$ref", "").rpartition("/")[2], e) for e in node.get("anyOf", [node])
    )
    kinds = {each.get("type"): each for each in options}
    if value is None or None in kinds:
        return value
    if isinstance(value, bool) and "boolean" not in kinds and kinds.keys() & {"integer", "number"}:
        raise SettingError.at(keys, f"{str(value).lower()} is not allowed here", _CURES["float"])
    if value in ("none", "None") and "null" in kinds and "array" not in kinds:
        return value if value in kinds.get("string", {}).get("enum", ()) else None
    if "array" in kinds and (isinstance(value, list | tuple) or kinds.keys() <= {"array", "null"}):
        items = kinds["array"].get("items", {})
        if isinstance(value, str) and keys[-1:] != ("files",):  # a file's name may hold a comma
            is_number = items.get("type") in ("integer", "number")
            # In "han-prev+han.offsets=-1,1" the comma is the setting's.
            separator = r"\s*[,\s]\s*" if is_number else r",(?!-?\d+(?:[,+]|$))\s*"
            value = re.split(separator, value.strip())
        listed = value if isinstance(value, list | tuple) else [value]
        return [_as_meant(each, items, named, (*keys, n)) for n, each in enumerate(listed)]
    section = kinds.get("object", {})
    if kinds.keys() <= {"object", "null"} and len(required := section.get("required", ())) == 1:
        value = value if isinstance(value, dict) or not keys else {required[0]: value}
    if not (section and isinstance(value, dict)):
        return value
    others = section.get("additionalProperties")
    others = others if isinstance(others, dict) else {}
    return {
        key: _as_meant(each, section.get("properties", {}).get(key, others), named, (*keys, key))
        for key, each in value.items()
    }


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
        from anaphor.core.yaml_files import line_of  # a tool's own environment has no parser

        line = line_of(error.keys, path) if path.is_file() else None
        raise AnaphorError(error.cause, error.cure, path, line) from error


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
