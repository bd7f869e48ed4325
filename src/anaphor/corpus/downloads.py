"""Fetching a published file, from the mirror or the network, and checking that it is the one."""

import logging
import re
import shutil
from pathlib import Path

import requests
import tenacity
from filelock import FileLock

from anaphor.core.atomic import atomic_file
from anaphor.core.digests import file_digest
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.corpus.files import File
from anaphor.corpus.sources import Download

logger = logging.getLogger(__name__)

CHECKSUM = Format("checksum", 1)
_PASSING_STATUSES = {408, 416, 429, 500, 502, 503, 504}


def fetch(download: Download, destination: Path, mirror: Path | None, anew: bool = False) -> None:
    """Put the checked file at `destination`, or leave nothing new there. Experiments share the
    cache, so one that comes second waits, and keeps the file that it finds unless told `anew`."""
    record = destination.with_name(f"{destination.name}.checksum.json")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(destination.with_name(f".{destination.name}.lock")):
        if anew or not destination.is_file() or _mismatch(destination, download, record):
            if mirror and (copy := in_mirror(download, mirror)):
                _copy_from_mirror(copy, download, destination, record)
            else:
                _download(download, destination, record, mirror)
        if not (download.has_checksum or record.is_file()):
            sha256 = file_digest(destination)
            CHECKSUM.write(record, {"url": shown_address(download), "sha256": sha256})
            logger.info("%s has no published checksum; recorded sha256 %s", download.name, sha256)


def in_mirror(download: Download, mirror: Path) -> Path | None:
    """Return the mirror's copy, which may be compressed with gzip."""
    copies = (mirror / download.name, mirror / f"{download.name}.gz")
    return next((copy for copy in copies if copy.is_file()), None)


def shown_address(download: Download) -> str:
    """Leave out the user, the password and the query, which may hold a token."""
    return re.sub(r"(?<=//)[^/]*(?=@)|(?<=\?).+", "...", download.address)


def _copy_from_mirror(copy: Path, download: Download, destination: Path, record: Path) -> None:
    with atomic_file(destination) as scratch:
        if copy.name == Path(download.name).name:
            shutil.copyfile(copy, scratch)
        else:
            with scratch.open("wb") as file:
                file.writelines(File.at(copy).chunks())
        if fault := _mismatch(scratch, download, record):
            cure = f"Replace it with the file from {shown_address(download)}"
            raise AnaphorError(fault, cure, copy)


def _download(download: Download, destination: Path, record: Path, mirror: Path | None) -> None:
    partial = destination.with_name(f"{destination.name}.partial")
    address = shown_address(download)
    by_hand = f"Fetch it by hand and put it at {(mirror or Path('MIRROR')) / download.name}"
    if not mirror:
        by_hand += ", where MIRROR is the folder that `mirror:` or ANAPHOR_MIRROR names"
    if download.url is None:
        raise AnaphorError("this file has no address", by_hand, download.name)

    logger.info("downloading %s", address)
    for _ in range(2 if partial.exists() else 1):  # what an earlier run left may be stale
        try:
            media_type = _transfer(download, partial)
        except requests.RequestException as error:
            # The library's own message holds the whole address.
            reason = f"status {_status(error)}" if _status(error) else type(error).__name__
            raise AnaphorError(f"the download failed ({reason})", by_hand, address) from None
        is_page = media_type.startswith("text/html") and not download.has_checksum
        fault = "the server sent an HTML page" if is_page else _mismatch(partial, download, record)
        if not fault:
            partial.replace(destination)
            return
        partial.unlink()
    raise AnaphorError(str(fault), by_hand, address)


def _status(error: BaseException) -> int | None:
    return error.response.status_code if isinstance(error, requests.HTTPError) else None


@tenacity.retry(
    retry=tenacity.retry_if_exception_type(requests.RequestException)
    & tenacity.retry_if_exception(lambda error: _status(error) in (None, *_PASSING_STATUSES)),
    wait=tenacity.wait_exponential(exp_base=3),
    stop=tenacity.stop_after_attempt(5),
    reraise=True,
)
def _transfer(download: Download, partial: Path) -> str:
    """Download the rest of the file, and return the type that the server gives it."""
    # Byte ranges and checksums are of the file itself, so it must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"}
    # Only a checksum can tell whether the bytes of an earlier try belong to this file.
    if not download.has_checksum:
        partial.unlink(missing_ok=True)
    elif partial.exists():
        headers["Range"] = f"bytes={partial.stat().st_size}-"
    with requests.get(download.address, headers=headers, stream=True, timeout=60) as response:
        if response.status_code == 416:  # the server cannot resume there
            partial.unlink(missing_ok=True)
        response.raise_for_status()
        response.raw.enforce_content_length = True  # urllib3 1 would accept half a file
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            file.writelines(response.iter_content(1 << 16))
        return response.headers.get("Content-Type", "")


def _mismatch(path: Path, download: Download, record: Path) -> str | None:
    """Say why this is not the declared file, or return None if it is."""
    for declared, algorithm, prefix in (
        (download.checksums("sha256"), "sha256", b""),
        (download.checksums("git_blob"), "sha1", b"blob %d\0" % path.stat().st_size),
    ):
        if declared and (found := file_digest(path, algorithm, prefix)) not in declared:
            return f"its checksum is {found}, not {' or '.join(declared)}"
    if download.has_checksum or not record.is_file():
        return None
    recorded, found = CHECKSUM.read(record).get("sha256"), file_digest(path)
    cause = f"its checksum is {found}, but {recorded} was recorded on first use"
    return None if found == recorded else f"{cause} (delete {record} to accept the change)"
