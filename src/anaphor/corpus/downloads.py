"""Fetching a published file, from the mirror or the network, and checking that it is the one."""

from __future__ import annotations

import logging
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import requests

from anaphor.core.atomic import atomic_file
from anaphor.core.digests import file_digest
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.corpus.files import ZIP_MAGIC, File
from anaphor.corpus.sources import Download

logger = logging.getLogger(__name__)

CHECKSUM = Format("checksum", 1)
RETRY_WAITS = (1.0, 3.0, 9.0, 27.0)  # seconds
_TIMEOUT = 60
_CHUNK_BYTES = 1 << 16
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_MAGIC = {
    **dict.fromkeys((".gz", ".tgz"), b"\x1f\x8b"),
    **dict.fromkeys((".zip", ".jar"), ZIP_MAGIC),
    ".parquet": b"PAR1",
}
_WEB_PAGE = re.compile(rb"<!doctype\s+html|<html[\s>]", re.IGNORECASE)


class _TransferError(Exception):
    """The server did not deliver the file."""


class _InterruptedError(_TransferError):
    """Another try may succeed."""


def fetch(download: Download, destination: Path, mirror: Path | None) -> None:
    """Put the checked file at `destination`, or leave nothing new there."""
    record = destination.with_name(f"{destination.name}.checksum.json")
    if destination.is_file() and not _fault(destination, download, record):
        pass
    elif mirror and (copy := in_mirror(download, mirror)):
        _copy_from_mirror(copy, download, destination, record)
    else:
        _download(download, destination, record, mirror)
    if not (download.sha256 or download.git_blob or record.is_file()):
        sha256 = file_digest(destination)
        CHECKSUM.write(record, {"url": download.address, "sha256": sha256})
        logger.info("%s has no published checksum; recorded sha256 %s", download.name, sha256)


def in_mirror(download: Download, mirror: Path) -> Path | None:
    copies = (mirror / download.name, mirror / f"{download.name}.gz")
    return next((copy for copy in copies if copy.is_file()), None)


def _copy_from_mirror(copy: Path, download: Download, destination: Path, record: Path) -> None:
    with atomic_file(destination) as scratch:
        if copy.name == Path(download.name).name:
            shutil.copyfile(copy, scratch)
        else:
            with scratch.open("wb") as file:
                file.writelines(File.at(copy).chunks())
        if fault := _fault(scratch, download, record):
            raise AnaphorError(fault, f"Replace it with the file from {download.address}", copy)


def _download(download: Download, destination: Path, record: Path, mirror: Path | None) -> None:
    partial = destination.with_name(f"{destination.name}.partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    # Only a checksum can tell whether the bytes left by an earlier run belong to this file.
    if not (download.sha256 or download.git_blob):
        partial.unlink(missing_ok=True)
    place = mirror / download.name if mirror else f"MIRROR/{download.name}"
    by_hand = f"Fetch it by hand and put it at {place}"
    if not mirror:
        by_hand += ", where MIRROR is the folder that `mirror:` or ANAPHOR_MIRROR names"

    logger.info("downloading %s", download.address)
    for resuming in (True, False) if partial.exists() else (False,):
        try:
            _transfer_with_retries(download.address, partial)
        except _TransferError as error:
            raise AnaphorError(
                f"the download failed ({error})", by_hand, download.address
            ) from error
        fault = _fault(partial, download, record)
        if not fault:
            partial.replace(destination)
            return
        partial.unlink()
        if not resuming:
            raise AnaphorError(fault, by_hand, download.address)


def _transfer_with_retries(url: str, partial: Path) -> None:
    # Byte ranges and checksums are of the file itself, so it must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"}
    waits, furthest = iter(RETRY_WAITS), 0
    while True:
        try:
            return _transfer(url, partial, headers)
        except _InterruptedError as error:
            if _size(partial) > furthest:
                waits, furthest = iter(RETRY_WAITS), _size(partial)
            wait = next(waits, None)
            if wait is None:
                raise
            logger.warning("%s: %s; trying again in %g s", url, error, wait)
            time.sleep(wait)


def _transfer(url: str, partial: Path, headers: dict[str, str]) -> None:
    """Add the rest of the file to `partial`. `headers` learns which version of it that is."""
    start = _size(partial)
    rest = {"Range": f"bytes={start}-"} if start else {}
    try:
        with requests.get(url, headers=headers | rest, stream=True, timeout=_TIMEOUT) as response:
            status = response.status_code
            resumed = response.headers.get("Content-Range", "").startswith(f"bytes {start}-")
            if status == 416 or (status == 206 and not resumed):
                partial.unlink(missing_ok=True)
                raise _InterruptedError("the server cannot resume it")
            if status not in (200, 206):
                error = _InterruptedError if status in _PASSING_STATUSES else _TransferError
                raise error(f"status {status} {response.reason}")
            if version := response.headers.get("ETag") or response.headers.get("Last-Modified"):
                headers["If-Range"] = version
            with partial.open("ab" if status == 206 else "wb") as file:
                file.writelines(response.iter_content(_CHUNK_BYTES))
            if response.raw.length_remaining:
                raise _InterruptedError("the connection ended early")
    except requests.exceptions.ChunkedEncodingError as error:
        raise _InterruptedError("the connection ended early") from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise _InterruptedError(f"no answer: {error}") from error
    except requests.RequestException as error:
        raise _TransferError(str(error)) from error


def _fault(path: Path, download: Download, record: Path) -> str | None:
    """Say why this is not the declared file, or return None if it is."""
    if download.sha256 or download.git_blob:
        mismatch = next(_mismatches(path, download), None)
        return mismatch and (
            f"{wrong_type}: {mismatch}" if (wrong_type := _wrong_type(path, download)) else mismatch
        )
    if wrong_type := _wrong_type(path, download):
        return wrong_type
    if record.is_file():
        recorded, found = CHECKSUM.read(record).get("sha256"), file_digest(path)
        if found != recorded:
            return (
                f"its checksum is {found}, but {recorded} was recorded on first use "
                f"(delete {record} to accept the change)"
            )
    return None


def _mismatches(path: Path, download: Download) -> Iterator[str]:
    for declared, algorithm, prefix in (
        (download.sha256, "sha256", b""),
        (download.git_blob, "sha1", b"blob %d\0" % _size(path)),
    ):
        if declared and (found := file_digest(path, algorithm, prefix)) != declared.lower():
            yield f"its checksum is {found}, not {declared}"


def _wrong_type(path: Path, download: Download) -> str | None:
    with path.open("rb") as file:
        head = file.read(1024)
    suffix = Path(download.name).suffix.lower()
    if not head:
        return "the file is empty"
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and _WEB_PAGE.search(head):
        return "this is an HTML page and not the file"
    if not head.startswith(_MAGIC.get(suffix, b"")):
        return f"this is not a {suffix} file"
    return None


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
