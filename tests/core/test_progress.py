import logging
import time
from types import SimpleNamespace

import pytest

from anaphor.core import progress
from anaphor.core.progress import counted, under_way
from anaphor.core.resumable import in_parts
from anaphor.training.progress_bar import ProgressBar


@pytest.fixture
def clock(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, progress.log.name)
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    return clock


def slowly(clock, items, seconds):
    for item in items:
        clock.now += seconds
        yield item


def test_a_resumed_training_logs_a_line_now_and_then(clock, caplog):
    bar = ProgressBar("ted", 60, 100)
    for done in slowly(clock, range(61, 101), 1):
        bar.advance(done, 2000, 1.5)
    assert [each.message for each in caplog.records if each.levelname == "INFO"] == [
        "ted: 75/100 updates, loss 1.50, 2,000 tokens/s, 0:25 left",
        "ted: 90/100 updates, loss 1.50, 2,000 tokens/s, 0:10 left",
    ]


def test_a_batch_shows_before_its_chunk_comes_and_is_not_counted_again(clock, caplog, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_RECORDS", 0.01)

    def chunk():
        for _ in counted(range(2), "inside"):
            under_way(5)
            under_way(3, unless="outside")
        clock.now = 20
        deadline = time.monotonic() + 30
        while not caplog.records and time.monotonic() < deadline:
            time.sleep(0.01)
        yield from range(10)

    assert [*counted(chunk(), "outside", 30)] == [*range(10)]
    assert caplog.messages == ["outside: 10/30 sentences"] * 2


def test_parts_from_an_earlier_run_do_not_pass_for_speed(clock, caplog, tmp_path):
    def parts(count):
        return in_parts(tmp_path / "out", {}, range(count), lambda _: slowly(clock, [{}] * 10, 2))

    with pytest.raises(KeyboardInterrupt), parts(3) as records:
        assert len([*records]) == 30
        raise KeyboardInterrupt
    with parts(5) as records:
        assert len([*counted(records, "again", 60)]) == 50
    assert caplog.messages[-1] == "again: 50/60 sentences, 0:20 left"
