import os
import tempfile
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.core import receipts
from anaphor.core.digests import checksums
from anaphor.core.receipts import has_receipt, is_current, receipted, remembering

FILES = "corpus.txt", "folder/1.txt", "folder/deep/2.txt", "output"


class Inputs(list):
    def get(self, _):
        return None


def state(job):
    files = {path: path.read_text() for path in Path().glob("[!.]*/**/*.txt")}
    return files, Path(FILES[0]).read_text(), Path("output").read_text(), dict(job.params)


@given(
    st.lists(
        st.tuples(
            st.sampled_from([*FILES, "folder/new.txt", "setting", "run"]), st.sampled_from("ab")
        )
    )
)
def test_a_result_is_current_just_while_all_that_made_it_is_the_same(changes):
    job = SimpleNamespace(input=Inputs([FILES[0], "folder"]), output=["output"], params={"x": "a"})
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("folder/deep").mkdir(parents=True)
        for name in FILES:
            Path(name).write_text("a")
        made_from = None
        for name, value in [("run", ""), *changes]:
            if name == "run":
                with receipted(job):
                    made_from = state(job)
            elif name == "setting":
                job.params["x"] = value
            else:
                Path(name).write_text(value)
                os.utime(name, (0, 0))
            assert is_current(job) == (state(job) == made_from)


def test_an_old_output_that_outlives_a_failed_job_is_stale_and_not_taken_on_trust(tmp_path):
    job = SimpleNamespace(input=Inputs(), output=[tmp_path / "download"], params={})
    with receipted(job):
        job.output[0].touch()
    with pytest.raises(ConnectionError), receipted(job):
        raise ConnectionError
    assert has_receipt(job) and not is_current(job)


def test_a_large_file_is_read_again_only_once_it_has_changed(tmp_path, monkeypatch):
    def digest(path):
        read.append(str(path))
        return Path(path).read_text() * 64

    read = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(receipts, "_SMALL_BYTES", 0)
    monkeypatch.setattr(receipts, "_SETTLED_SECONDS", 0)
    monkeypatch.setattr(receipts, "file_digest", digest)
    job = SimpleNamespace(input=Inputs(["corpus"]), output=["output"], params={})
    for name in ("corpus", "output"):
        Path(name).write_text("a")
    with receipted(job):
        before = Path("corpus").stat()
    assert is_current(job) and read == ["corpus", "output"]
    while Path("corpus").stat().st_ctime_ns == before.st_ctime_ns:
        Path("corpus").write_text("b")
        os.utime("corpus", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not is_current(job)


def test_a_file_is_not_remembered_while_a_coarse_clock_could_hide_an_edit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(receipts, "_SMALL_BYTES", 0)
    job = SimpleNamespace(input=Inputs(["corpus"]), output=["output"], params={})
    Path("corpus").write_text("a")
    first, stat = Path("corpus").stat(), Path.stat
    monkeypatch.setattr(
        Path, "stat", lambda path, **how: first if path.name == "corpus" else stat(path, **how)
    )
    monkeypatch.setattr(receipts, "time", SimpleNamespace(time=lambda: first.st_ctime + 0.9))
    with receipted(job):
        Path("corpus").write_text("b")
    assert not is_current(job)


def test_a_plan_reads_a_small_file_once_for_all_its_jobs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jobs = [SimpleNamespace(input=Inputs(["corpus"]), output=[name], params={}) for name in "ab"]
    for name in ("corpus", "a", "b"):
        Path(name).write_text(name)
    for job in jobs:
        with receipted(job):
            pass
    read, digest, digest_of = [], receipts.file_digest, remembering()
    monkeypatch.setattr(
        receipts, "file_digest", lambda path: read.append(path.name) or digest(path)
    )
    assert all(is_current(job, (), digest_of) for job in jobs) and read == ["corpus", "a", "b"]


def test_a_folder_has_the_digests_that_stored_results_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f/deep").mkdir(parents=True)
    for name in ("f/a", "f/deep/b", "f/.hidden"):
        Path(name).write_text(name)
    with receipted(SimpleNamespace(input=Inputs(["f"]), output=["output"], params={})):
        assert checksums({"f": "f"})["f"].startswith("a12827ee93cd2bb3")
    assert '"81504c684696baad' in Path(".output.receipt").read_text()


def test_a_receipt_with_no_record_of_code_vouches_only_for_anaphors_own_parts(tmp_path):
    for system, is_trusted in {"base-doc": True, "mine.systems:MINE": False}.items():
        job = SimpleNamespace(input=Inputs(), output=[tmp_path / "a"], params={"system": system})
        with receipted(job):
            (tmp_path / "a").touch()
        fields = receipts.RECEIPT.read(tmp_path / ".a.receipt")
        assert is_current(job)
        del fields["code"]
        receipts.RECEIPT.write(tmp_path / ".a.receipt", fields)
        assert is_current(job) == is_trusted
