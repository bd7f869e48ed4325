import gzip
import hashlib
import logging
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.corpus import downloads
from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download

DATA = b"".join(b"line %d\n" % n for n in range(60_000))
SHA256 = hashlib.sha256(DATA).hexdigest()
CUT = 1 << 16
PAGE = b"\n<!DOCTYPE html>\n<html><body>Moved</body></html>"


class Handler(BaseHTTPRequestHandler):
    """Takes the next step of `server.plan`, and serves the file properly once that is used up."""

    def do_GET(self):
        step = self.server.plan.pop(0) if self.server.plan else "serve"
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.seen.append((self.path, start))
        body = step if isinstance(step, bytes) else DATA
        if isinstance(step, int) or start >= len(body):
            self.send_response(step if isinstance(step, int) else 416)
            self.send_header("Location", "/moved")
            self.end_headers()
            return
        start = 0 if step == "ignore range" else start
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Type", "text/html" if body == PAGE else "text/plain")
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : start + CUT if step == "cut" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads._transfer.retry, "sleep", lambda seconds: None)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.plan, server.seen = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def get(server, tmp_path):
    def run(*plan, name="c/x.txt", anew=False, **checksum):
        server.plan[:] = plan
        download = Download(f"http://127.0.0.1:{server.server_port}/x", name, **checksum)
        fetch(download, tmp_path / "cache" / name, tmp_path / "mirror", anew)
        return (tmp_path / "cache" / name).read_bytes()

    return run


@pytest.mark.parametrize(
    ("plan", "starts"),
    [
        ([], [0]),
        ([503, 429], [0, 0, 0]),
        (["cut"] * 4, [0, CUT, 2 * CUT, 3 * CUT, 4 * CUT]),
        (["cut", "ignore range"], [0, CUT]),
        (["cut", 416], [0, CUT, 0]),
    ],
)
def test_retry_and_resume(get, server, plan, starts):
    assert get(*plan, sha256=SHA256) == DATA
    assert [start for _, start in server.seen] == starts


def test_a_redirect_is_followed_and_a_cached_file_is_kept(get, server):
    assert get(302, sha256=SHA256) == get(sha256=SHA256) == DATA
    assert server.seen == [("/x", 0), ("/moved", 0)]


def test_experiments_that_ask_at_once_share_one_download(get, server):
    with ThreadPoolExecutor(4) as experiments:
        assert [*experiments.map(lambda _: get(sha256=SHA256), range(4))] == [DATA] * 4
    assert server.seen == [("/x", 0)]


def test_a_file_stays_readable_until_a_new_download_replaces_it(get, server, tmp_path):
    get(sha256=SHA256)
    with pytest.raises(AnaphorError, match="status 404"):
        get(404, anew=True, sha256=SHA256)
    assert (tmp_path / "cache/c/x.txt").read_bytes() == get(anew=True, sha256=SHA256) == DATA
    assert len(server.seen) == 3


def test_a_later_run_resumes(get, server):
    with pytest.raises(AnaphorError, match="status 503"):
        get("cut", *[503] * 4, sha256=SHA256)
    assert get(sha256=SHA256) == DATA
    assert server.seen[-1] == ("/x", CUT)


def test_stale_bytes_of_an_earlier_run_are_replaced(get, tmp_path):
    (tmp_path / "cache/c").mkdir(parents=True)
    (tmp_path / "cache/c/x.txt.partial").write_bytes(b"stale")
    assert get(sha256=SHA256) == DATA


@pytest.mark.parametrize(
    ("step", "options", "cause"),
    [
        (DATA[:-1], {"sha256": SHA256}, f"not {SHA256}"),
        (DATA, {"git_blob": "0" * 40}, "its checksum is"),
        (PAGE, {"sha256": SHA256}, "its checksum is"),
        (PAGE, {}, "HTML page"),
        (404, {}, "status 404"),
    ],
    ids=range(5),
)
def test_a_wrong_file_is_refused_with_where_to_put_the_right_one(
    get, tmp_path, step, options, cause
):
    with pytest.raises(AnaphorError, match=cause) as refused:
        get(step, **options)
    assert str(tmp_path / "mirror/c/x") in refused.value.cure
    assert not list((tmp_path / "cache/c").glob("[!.]*"))


def test_a_git_blob_id_is_a_checksum(get):
    assert get(b"hello\n", git_blob="ce013625030ba8dba906f756967f9e9ca394464a") == b"hello\n"


def test_an_unpublished_checksum_is_recorded_on_first_use(get, tmp_path):
    assert get("cut") == DATA
    (tmp_path / "cache/c/x.txt").unlink()
    with pytest.raises(AnaphorError, match=f"{SHA256} was recorded on first use"):
        get(b"another file")


@pytest.mark.parametrize(
    ("name", "data"), [("x.txt", DATA), ("x.txt.gz", gzip.compress(DATA))], ids=["plain", "gzip"]
)
def test_the_mirror_comes_first_and_is_checked(get, server, tmp_path, name, data):
    (tmp_path / "mirror/c").mkdir(parents=True)
    (tmp_path / "mirror/c" / name).write_bytes(data)
    with pytest.raises(AnaphorError, match=f"mirror/c/{name}: its checksum"):
        get(sha256="0" * 64)
    assert get(sha256=SHA256) == DATA
    assert not server.seen


def test_without_a_checksum_a_download_starts_again(get, server):
    assert get("cut") == DATA
    assert [start for _, start in server.seen] == [0, 0]


@pytest.mark.parametrize("plan", [[404], [PAGE], ["cut"] * 5], ids=["status", "page", "cut"])
def test_credentials_reach_no_message_or_record(server, tmp_path, caplog, plan):
    caplog.set_level(logging.INFO)
    server.plan[:] = plan
    download = Download(f"http://me:secret@127.0.0.1:{server.server_port}/x?key=secret", "x")
    with pytest.raises(AnaphorError) as refused:
        fetch(download, tmp_path / "x", None)
    fetch(download, tmp_path / "x", None)
    assert server.seen[-1] == ("/x?key=secret", 0)
    said = "".join(traceback.format_exception(refused.value)) + caplog.text
    assert "secret" not in said + (tmp_path / "x.checksum.json").read_text()


def test_any_of_several_checksums_will_do_and_no_other(get):
    with pytest.raises(AnaphorError, match=f"not {'0' * 64} or {'1' * 64}"):
        get(sha256=("0" * 64, "1" * 64))
    assert get(sha256=("0" * 64, SHA256.upper())) == DATA
