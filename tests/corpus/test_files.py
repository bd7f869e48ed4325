import gzip
import io
import stat
import tarfile
import zipfile

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import open_files

MEMBERS = {
    "c/train.en": b"a\n",
    "c/test.en.gz": gzip.compress(b"b\n"),
    "c/README": b"?",
    "__MACOSX/c/._train.en": b"?",
}
TAR_MODES = {".tar": "w", ".tgz": "w:gz", ".bz2": "w:bz2", ".xz": "w:xz"}


def pack(path, members, link=False):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in members.items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (stat.S_IFLNK if link else stat.S_IFREG) << 16
                archive.writestr(entry, data)
    else:
        with tarfile.open(path, TAR_MODES[path.suffix]) as archive:
            for name, data in members.items():
                entry = tarfile.TarInfo(name)
                entry.size, entry.type = len(data), tarfile.SYMTYPE if link else tarfile.REGTYPE
                archive.addfile(entry, io.BytesIO(data))
    return path


def contents(path, members=()):
    with open_files([path], members) as files:
        return {file.basename: list(file.lines()) for file in files}


@pytest.fixture(params=["a.zip", "a.tar", "a.tgz", "a.tar.bz2", "a.tar.xz"])
def archive(request, tmp_path):
    return tmp_path / request.param


def test_an_archive_gives_its_data_files(archive):
    pack(archive, MEMBERS)
    assert contents(archive) == {"test.en": ["b"], "train.en": ["a"]}
    assert contents(archive, ["train.*"]) == {"train.en": ["a"]}
    with pytest.raises(AnaphorError, match="no file in it matches 'dev"):
        contents(archive, ["train.*", "dev.*"])


@pytest.mark.parametrize("name", ["../x.en", "c/../../x.en", "/x.en", "..\\x.en"])
def test_paths_that_leave_the_archive_are_refused(archive, name):
    with pytest.raises(AnaphorError, match="leads out of the archive"):
        contents(pack(archive, {**MEMBERS, name: b"?"}), ["train.*"])


def test_links_are_refused(archive):
    with pytest.raises(AnaphorError, match="is a link"):
        contents(pack(archive, {"x.en": b""}, link=True))


def test_an_archive_that_is_cut_short_is_refused(archive):
    data = pack(archive, {"x.en": b"".join(b"%d\n" % n for n in range(50_000))}).read_bytes()
    archive.write_bytes(data[: len(data) // 2])
    with pytest.raises(AnaphorError, match="cut short"):
        contents(archive)


def test_a_workbook_is_told_from_an_archive(tmp_path):
    with pytest.raises(AnaphorError, match="Save it as CSV"):
        contents(pack(tmp_path / "book.zip", {"[Content_Types].xml": b""}))
