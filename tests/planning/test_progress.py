"""The display's account of a run, from notes as Snakemake and its jobs write them."""

import logging
import re
import subprocess
import sys

import pytest
from rich.console import Console

from anaphor.core.progress import Progress
from anaphor.experiment.machine import workflow_folder
from anaphor.planning.progress.display import display
from anaphor.planning.progress.forecast import seconds_left
from anaphor.planning.progress.jobs import STAGES, Job
from anaphor.planning.progress.run_state import RunState
from anaphor.planning.progress.watcher import Watcher
from anaphor.stages.messages import FOLDER_VARIABLE, WORKFLOW, MessageReader, MessageWriter


def test_each_rule_that_does_work_has_a_stage():
    text = "".join(path.read_text() for path in workflow_folder().glob("rules/*.smk"))
    rules = {*re.findall(r"^(?:rule|use rule \w+ as) (\w+)", text, re.M)} - {"fetch"}
    assert rules == {rule for own in STAGES.values() for rule in own}


def training(number, size=1.0, **state):
    return Job(number, "train", size=size, **state)


def at(done, pace):
    return {"begun": 0.0, "progress": Progress("", done, 100, "updates", pace), "reported": 50.0}


WARM = training(0, **at(50, 1.0))  # 100 s in all, and 50 s left
SCORED = Job(9, "score", begun=0.0, finished=4.0)


@pytest.mark.parametrize(
    ("jobs", "cores", "gpus", "expected"),
    [
        ([SCORED, training(1)], 2, 0, None),
        ([SCORED, training(0, finished=1.0, **at(100, None)), training(1)], 2, 0, None),
        ([SCORED, training(0, begun=0.0, finished=7.0), training(1)], 2, 0, 7),
        ([SCORED, Job(1, "score"), Job(2, "table", after=[1, 9])], 2, 0, 8),
        ([WARM], 2, 0, 50),
        ([WARM, training(1, 3, after=[0])], 8, 0, 350),
        ([WARM, *(training(n, after=[0]) for n in range(1, 9))], 8, 0, 150),
        ([WARM, *(training(n, after=[0]) for n in range(1, 9))], 2, 0, 425),
        ([WARM, *(training(n, gpus=1) for n in range(1, 9))], 16, 2, 400),
        ([WARM, training(1, has_failed=True)], 1, 0, 50),
    ],
)
def test_the_time_left_is_that_of_the_longest_chain_or_the_busiest_hardware(
    jobs, cores, gpus, expected
):
    assert seconds_left({job.id: job for job in jobs}, cores, gpus, now=50.0) == expected


def test_a_job_is_expected_to_be_like_its_nearest_kin():
    slow, fast = (training(n, system=name, **at(100, n)) for n, name in ((3, "HAN"), (1, "Base")))
    jobs = {job.id: job for job in (slow, fast, training(5, system="HAN"))}
    assert seconds_left(jobs, 1, 0, now=50.0) == 300


def test_a_job_on_a_cluster_is_queued_warns_fails_and_is_tried_again(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    said, workflow, job = [], MessageWriter(WORKFLOW), MessageWriter("train.log")
    state = RunState(tmp_path, tmp_path, said.append)

    def shown():
        state.update()
        with (console := Console(width=100)).capture() as captured:
            console.print(display(state))
        return captured.get()

    named = {"wildcards": {"corpus": "ted"}, "system": "Base [Doc]", "log": "train.log"}
    workflow.write(planned=[{"id": 1, "rule": "train", "size": 1, **named}], cores=None, gpus=None)
    for attempt in range(2):
        workflow.write(started=1, time=0)
        assert re.search(r"ted Base \[Doc\] +training +queued", shown())
        job.handle(logging.makeLogRecord({"levelno": logging.WARNING, "msg": "out of memory"}))
        job.write(progress=vars(Progress("", 40, 100, "updates", 1.0)))
        assert re.search(r"(?s)40/100 updates.*training 0/1.*, about 1:00 left", shown())
        job.write(progress=vars(Progress("", 40, 100, "updates", 1.0, may_end_early=True)))
        assert "at most about 1:00 left" in shown()
        workflow.write(**{"finished" if attempt else "failed": 1}, time=1, logs=[], in_group=False)
        assert "updates" not in shown()
    assert [line.partition("  [")[0] for line in said] == [
        "anaphor: ted Base [Doc]: out of memory",
        f"anaphor: ted Base [Doc], training failed; its log is {tmp_path}/train.log",
        "ted Base [Doc]: trained",
    ]


def test_of_a_failed_group_only_the_job_that_broke_off_is_blamed(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    said, workflow = [], MessageWriter(WORKFLOW)
    rules = ["pick_translations", "score", "package"]
    planned = [{"id": n, "rule": rule, "log": rule} for n, rule in enumerate(rules)]
    workflow.write(planned=planned, cores=None, gpus=None)
    MessageWriter("pick_translations").write(has_ended=True)
    MessageWriter("score").write()
    for number in range(3):
        workflow.write(started=number, time=0)
        workflow.write(failed=number, logs=[], in_group=True)
    RunState(tmp_path, tmp_path, said.append).update()
    assert said == [f"anaphor: scoring failed; its log is {tmp_path}/score"]


def test_a_display_that_breaks_still_waits_for_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(RunState, "update", lambda _: 1 / 0)
    command = [sys.executable, "-c", "import time; time.sleep(0.2)"]
    with Watcher(tmp_path, verbose=False) as watcher, subprocess.Popen(command) as run:
        with pytest.raises(ZeroDivisionError):
            watcher.follow(run)
        assert run.returncode == 0


def test_a_note_is_read_once_it_is_whole(tmp_path):
    reader = MessageReader(tmp_path)
    assert [*reader.new_messages("job")] == []
    (file,) = tmp_path.iterdir()
    file.write_text('{"a": 1}\n{"b"')
    assert [*reader.new_messages("job")] == [{"a": 1}]
    file.write_text('{"a": 1}\n{"b": 2}\n')
    assert [*reader.new_messages("job")] == [{"b": 2}]
