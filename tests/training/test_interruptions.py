import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from anaphor.stages.job import job
from anaphor.training import interruptions
from tests.training.runs import QUICK, in_processes, interfering, metrics, same_weights, trainer


def sending(number):
    return lambda _: signal.raise_signal(number)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    return SimpleNamespace(best=trainer(folder).run("toy"), log=metrics(folder))


@pytest.mark.parametrize(
    ("at", "training", "updates", "validations"),
    [(5, True, 5, 1), (6, True, 6, 1), (12, True, 12, 3), (1, False, 3, 0)],
)
def test_sigterm_saves_at_once_and_stops(tmp_path, unbroken, at, training, updates, validations):
    before = signal.getsignal(signal.SIGTERM)
    with pytest.raises(SystemExit, match="143"):
        trainer(tmp_path, model=interfering(at, sending(signal.SIGTERM), training)).run("toy")
    assert signal.getsignal(signal.SIGTERM) == before
    resumed = trainer(tmp_path)
    assert (resumed.progress.updates, len(resumed.progress.history)) == (updates, validations)
    assert same_weights(resumed.run("toy"), unbroken.best) and metrics(tmp_path) == unbroken.log


def saves_of(run, monkeypatch):
    saved, save = [], type(run.checkpoint).save

    def noting(checkpoint, progress, best):
        saved.append(progress.updates)
        save(checkpoint, progress, best)

    monkeypatch.setattr(type(run.checkpoint), "save", noting)
    return saved


def test_sigusr1_saves_and_goes_on(tmp_path, unbroken, monkeypatch):
    run = trainer(tmp_path, model=interfering(4, sending(signal.SIGUSR1)))
    saved = saves_of(run, monkeypatch)
    assert same_weights(run.run("toy"), unbroken.best) and saved == [3, 4, 6, 9, 12]


def test_the_timer_counts_from_the_last_save(tmp_path, monkeypatch):
    run = trainer(tmp_path, replace(QUICK, validate_every=6), minutes=4)
    a_minute_an_update = SimpleNamespace(monotonic=lambda: 60 * run.progress.updates)
    monkeypatch.setattr(interruptions, "time", a_minute_an_update)
    saved = saves_of(run, monkeypatch)
    run.run("toy")
    assert saved == [4, 6, 10, 12]


def test_a_thread_other_than_the_main_one_can_train(tmp_path):
    with ThreadPoolExecutor() as threads:
        assert threads.submit(trainer(tmp_path, replace(QUICK, updates=1)).run, "toy").result()


def orphaned(folder):
    """Snakemake has gone, and taken the other end of stderr along, when the group is signalled."""
    os.setsid()
    reader, writer = os.pipe()
    os.dup2(writer, 2)
    os.close(reader)
    model = interfering(5, lambda _: os.killpg(os.getpid(), signal.SIGTERM))
    script = SimpleNamespace(log=[folder / "log"], input={}, output=[folder / "out"], params={})
    with job(script):
        trainer(folder, model=model).run("toy")


def test_a_broken_stderr_does_not_lose_the_save(tmp_path):
    assert in_processes(orphaned, (tmp_path,)) == [143]
    assert trainer(tmp_path).progress.updates == 5
    assert "saved after update 5" in (tmp_path / "log").read_text()
