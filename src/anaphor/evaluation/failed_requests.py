"""The sentences that an engine failed on, kept beside the file of its translations."""

from collections.abc import Mapping
from pathlib import Path

from anaphor.core.formats import Format

FAILED_REQUESTS = Format("failed-requests", 1)


def write_failed(output: str | Path, failed: Mapping[int, str], may_pass: bool) -> None:
    """Note the reason for each line of `output` that failed, counted from 0. With `may_pass`, the
    next run of the workflow asks for them again."""
    if not failed:
        _path(output).unlink(missing_ok=True)
        return
    lines = [{"line": row + 1, "fault": fault} for row, fault in failed.items()]
    FAILED_REQUESTS.write(_path(output), {"may_pass": may_pass, "failed": lines})


def read_failed(output: str | Path) -> dict[int, str]:
    """Return the reason for each line of `output` that failed, counted from 0."""
    lines = FAILED_REQUESTS.read(path)["failed"] if (path := _path(output)).exists() else []
    return {line["line"] - 1: line["fault"] for line in lines}


def may_pass(output: str | Path) -> bool:
    """Whether asking again could mend some line of `output`."""
    return (path := _path(output)).exists() and FAILED_REQUESTS.read(path)["may_pass"]


def _path(output: str | Path) -> Path:
    return Path(f"{output}.failed.json")
