import io
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from anaphor.core.user_code import forget_loaded
from anaphor.model.speed.process import limit_spinning

limit_spinning()
# Under nohup or `&` these are ignored, and would be by the commands that tests send them to.
# A handler is not inherited.
for number in (signal.SIGHUP, signal.SIGINT):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to one process, so that it is made once."""
    for item in items:
        group = "built" if "built" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real corpora, which is not part of the project."""
    folder = Path(os.environ.get("ANAPHOR_MIRROR") or ROOT.parent / "shared" / "data").resolve()
    if not folder.is_dir():
        pytest.skip(f"no real corpora at {folder}; set ANAPHOR_MIRROR")
    return folder


@pytest.fixture(autouse=True)
def _as_in_a_new_process():
    forget_loaded()
    if memory := sys.modules.get("anaphor.model.memory"):
        memory._warn_once.cache_clear()


@pytest.fixture
def anaphor(monkeypatch, capsys):
    """Run the command in this process: `anaphor("score", ..., stdin="")` has code, out and err."""
    from anaphor.cli.main import main

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        monkeypatch.setattr(sys, "argv", ["anaphor", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code or 0, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def command():
    """Run `anaphor` as a user does, in a process of its own."""

    def run(folder, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "anaphor", *map(str, arguments)],
            cwd=folder,
            env={key: value for key, value in os.environ.items() if key != "ANAPHOR_MIRROR"},
            capture_output=True,
            text=True,
            check=False,
        )

    return run
