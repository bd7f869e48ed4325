"""Signals and hard kills, with a job that saves slowly at SIGTERM and otherwise waits for `go`."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from anaphor.stages.messages import FOLDER_VARIABLE, ask_to_stop
from tests.workflow.own_engine import TARGET

WAITING = """
        def save(*_):
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            open("saving", "w").close()
            time.sleep(0.5)
            while os.path.exists("slowly"):
                time.sleep(0.02)
            os.rename("saving", "saved")
            sys.exit(143)

        signal.signal(signal.SIGTERM, save)
        open("working", "w").close()
        while not os.path.exists("go"):
            time.sleep(0.02)
"""


@pytest.fixture
def folder(folder_with):
    return folder_with(WAITING)


@pytest.fixture
def start(folder):
    """Return `anaphor run` and all that it has started, Snakemake first, once its job works."""
    runs = []

    def start(*prefix):
        for name in ("working", "saved"):
            (folder / name).unlink(missing_ok=True)
        command = [*prefix, sys.executable, "-m", "anaphor", "run", TARGET]
        pipe = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        runs.append(run := subprocess.Popen(command, cwd=folder, start_new_session=True, **pipe))
        until(run, (folder / "working").exists)
        return run, psutil.Process(run.pid).children(recursive=True)

    yield start
    for run in runs:
        with run, suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)


def until(run, has_happened):
    while not has_happened():
        assert run.poll() is None, run.stderr.read()
        time.sleep(0.01)


def is_alive(process):
    """One that has ended has no command, even while it waits for a parent to collect it."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and bool(process.cmdline())
    return False


def wait_for(family):
    deadline = time.monotonic() + 60
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_stopped_cleanly(run, family, number):
    _, printed = run.communicate(timeout=60)
    assert run.returncode == 128 + number
    wait_for(family)
    assert "Traceback" not in printed and "failed" not in printed
    assert printed.endswith("goes on from here\n")


def test_a_closed_terminal_stops_a_run_and_more_signals_do_not_cut_the_save_short(folder, start):
    run, family = start()
    os.killpg(run.pid, signal.SIGHUP)
    until(run, lambda: any(folder.glob("sav*")))
    for number in (signal.SIGINT, signal.SIGINT, signal.SIGTERM):
        run.send_signal(number)
    assert_stopped_cleanly(run, family, signal.SIGHUP)
    assert (folder / "saved").exists() and not (folder / TARGET).exists()


def test_ctrl_c_before_the_first_job_stops_as_cleanly(folder):
    command = [sys.executable, "-m", "anaphor", "run", TARGET]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as run:
        until(run, lambda: any(folder.glob(".snakemake/log/*.snakemake.log")))
        family = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        assert_stopped_cleanly(run, family, signal.SIGINT)


def test_a_job_that_starts_too_late_for_the_signal_does_no_work(tmp_path):
    ask_to_stop(tmp_path)
    code = "from anaphor.stages.job import job\nwith job(None): pass"
    environment = os.environ | {FOLDER_VARIABLE: str(tmp_path)}
    assert subprocess.call([sys.executable, "-c", code], cwd=tmp_path, env=environment) == 143


def test_no_hard_kill_lets_a_job_run_twice_or_leaves_a_lock(folder, start, command):
    # Of Snakemake alone, as when memory runs out.
    run, family = start()
    family[0].kill()
    assert run.wait(60) and (folder / "saved").exists()
    wait_for(family)

    # Of both, whose job is left.
    run, family = start()
    family[0].suspend()
    run.kill()
    family[0].kill()
    second = command(folder, "run", TARGET)
    assert second.returncode == 1 and "still at work" in second.stderr.splitlines()[-1]
    os.killpg(run.pid, signal.SIGKILL)
    wait_for(family)

    # Under nohup, a closed terminal stops nothing, and a request to save never does.
    run, _ = start("nohup")
    for number in (signal.SIGHUP, signal.SIGUSR1):
        os.killpg(run.pid, number)
    (folder / "go").touch()
    assert run.wait(60) == 0 and (folder / TARGET).read_text() == "One.\nTwo.\n"


def test_a_hard_kill_of_the_command_alone_stops_the_run_and_the_next_waits_for_it(folder, start):
    (folder / "slowly").touch()
    run, family = start()
    run.kill()
    command = [sys.executable, "-m", "anaphor", "run", TARGET]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as second:
        try:
            assert "waiting for the jobs of a stopped run" in second.stderr.readline()
        finally:
            (folder / "slowly").unlink()
            (folder / "go").touch()
        wait_for(family)
        assert second.wait(60) == 0 and (folder / "saved").exists()
