"""The server engine against `transformers serve` and llama.cpp, started on this machine.

For llama.cpp, put `llama-server` on the PATH, and set SMOLLM2_GGUF to a file of the model in fp32.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = "I bought a lamp.\nIt is old.\n\nWhere is the dog?\nIt is asleep.\nI am tired.\n"
CACHE = Path(".cache/replies")


def transformers_serve():
    for name in ("transformers", "openai", "fastapi", "uvicorn", "accelerate"):
        pytest.importorskip(name, reason="needs `pip install 'transformers[serving]'`")
    command = [sys.executable, "-um", "transformers.cli.transformers", "serve", MODEL]
    return [*command, "--device", "cpu", "--dtype", "float32"]


def llama_cpp():
    if not (shutil.which("llama-server") and (file := os.environ.get("SMOLLM2_GGUF"))):
        pytest.skip("needs llama-server, and SMOLLM2_GGUF")
    exact = ["--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"]
    return ["llama-server", "--model", file, "--ctx-size", "1024", "--threads", "1", *exact]


@pytest.fixture(scope="module", params=[transformers_serve, llama_cpp])
def server(request, tmp_path_factory):
    """Yield its address, and a function that counts the requests that it has answered."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    command = [*request.param(), "--host", address[0], "--port", str(address[1])]
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            while not is_ready(address):
                assert process.poll() is None, log.read_text()
                time.sleep(0.5)
            answered = (
                "prompt eval time" if request.param is llama_cpp else 'completions HTTP/1.1" 200'
            )
            yield "http://{}:{}/v1".format(*address), lambda: log.read_text().count(answered)
        finally:
            process.kill()


def is_ready(address):
    with suppress(ConnectionError), closing(HTTPConnection(*address)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.mark.parametrize("context", [0, 1])
def test_it_writes_what_the_causal_engine_writes(anaphor, server, context):
    asked = "translate", "--model", MODEL, "--tgt", "de", "--context", context
    served = anaphor(*asked, "--server", server[0], stdin=TEXT).out.splitlines()
    local = anaphor(*asked, "--device", "cpu", stdin=TEXT).out.splitlines()
    assert served == local and [*map(bool, served)] == [*map(bool, TEXT.splitlines())]


def test_a_killed_run_goes_on_from_its_cache(anaphor, server):
    url, answered = server
    Path("in").write_text("I bought a lamp.\nIt is old.\nI like it.\n")
    asked = "translate", "in", "--model", MODEL, "--tgt", "de", "--context", "1", "--server", url
    with subprocess.Popen([sys.executable, "-m", "anaphor", *asked]) as run:
        while not any(CACHE.glob("*.json")):
            assert run.poll() is None
            time.sleep(0.02)
        run.kill()
    kept = {path: path.stat().st_mtime_ns for path in CACHE.glob("*.json")}
    assert 0 < len(kept) < 3
    resumed = anaphor(*asked).out
    assert len(resumed.split("\n")) == 4 and len([*CACHE.glob("*.json")]) == 3
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    before = answered()
    assert anaphor(*asked).out == resumed and answered() == before >= 3


@pytest.mark.parametrize("server", [transformers_serve], indirect=True)  # llama.cpp takes any name
def test_an_unknown_model_is_refused_with_the_servers_reason(anaphor, server, caplog):
    done = anaphor("translate", "--model", "other", "--tgt", "de", "--server", server[0], stdin="a")
    assert done.code == 2 and MODEL in done.err + caplog.text
