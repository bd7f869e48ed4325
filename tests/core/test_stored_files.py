import pytest

from anaphor.core.atomic import atomic_file, atomic_folder, write_text
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format


def test_a_failed_write_leaves_the_old_output_and_no_litter(tmp_path):
    write_text(tmp_path / "folder/file", "old")
    with pytest.raises(KeyError), atomic_file(tmp_path / "folder/file") as scratch:
        scratch.write_text("half")
        raise KeyError
    with pytest.raises(KeyError), atomic_folder(tmp_path / "folder") as scratch:
        (scratch / "file").write_text("half")
        raise KeyError
    assert [path.name for path in tmp_path.rglob("*")] == ["folder", "file"]
    assert (tmp_path / "folder/file").read_text() == "old"


def test_a_format_opens_its_earlier_versions_and_nothing_else(tmp_path):
    records = [{"text": "a\u2028b\r\x85"}, {}]
    Format("notes", 2).write_lines(tmp_path / "notes", records)
    assert list(Format("notes", 3).read_lines(tmp_path / "notes")) == records
    with pytest.raises(AnaphorError, match="version is 2, and this release reads up to 1"):
        list(Format("notes", 1).read_lines(tmp_path / "notes"))
    with pytest.raises(AnaphorError, match="not an anaphor other file"):
        list(Format("other", 2).read_lines(tmp_path / "notes"))
