import errno

import pytest

from anaphor.core.atomic import (
    atomic_file,
    atomic_folder,
    inputs_protected,
    remove_leftovers,
    write_text,
)
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines


def test_a_full_disk_is_named_and_the_old_file_stays(tmp_path):
    write_text(tmp_path / "file", "old")
    with pytest.raises(AnaphorError, match="No space left"), atomic_file(tmp_path / "file"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_replaced_whole_and_is_as_open_as_any_other(tmp_path):
    for name in ("first", "second"):
        with atomic_folder(tmp_path / "folder") as scratch:
            (scratch / name).touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["folder", "second"]
    (tmp_path / "plain").mkdir()
    assert (tmp_path / "folder").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_only_the_leftovers_of_the_named_file_are_removed(tmp_path):
    (tmp_path / ".a[1].x7.partial").mkdir()
    kept = {"a[1]", ".a1.9.partial", ".b.9.partial"}
    for name in [*kept, ".a[1].9.partial", ".a[1].x7.partial/new"]:
        (tmp_path / name).touch()
    remove_leftovers(tmp_path / "a[1]")
    assert {path.name for path in tmp_path.iterdir()} == kept


@pytest.mark.parametrize("name", ["in/text", "in/../in/text", "link", "hard", "linked/text", "in"])
def test_an_input_is_not_replaced_under_any_name(tmp_path, name):
    text = tmp_path / "in" / "text"
    write_text(text, "mine")
    (tmp_path / "link").symlink_to(text)
    (tmp_path / "linked").symlink_to(text.parent)
    (tmp_path / "hard").hardlink_to(text)
    writer = atomic_folder if name == "in" else atomic_file
    with inputs_protected():
        assert [*read_lines(text)] == ["mine"]
        write_text(text.with_name("other"), "new")
        with pytest.raises(AnaphorError, match="is an input"), writer(tmp_path / name):
            pass
    assert text.read_text() == "mine"
    write_text(text, "A later command may replace it.")
