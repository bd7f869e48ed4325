import os
import random
import resource
import signal
import sys
from dataclasses import asdict, replace

import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.model.weights import copy_weights, load_tensors, save_tensors
from anaphor.training.checkpoint import CHECKPOINT
from anaphor.training.loop import Trainer
from tests.toys import toy_documents, toy_model, toy_windows
from tests.training.runs import QUICK, in_processes, interfering, metrics, same_weights, trainer

FILES = {"checkpoint.safetensors", "metrics.jsonl"}


def stored(folder):
    tensors, fields = load_tensors(folder / "checkpoint.safetensors", CHECKPOINT)
    return tensors, fields["progress"]


def files(folder):
    return {path.name for path in folder.iterdir()}


def overfit(folder, minutes, moment=None):
    """Train until patience runs out, or until SIGKILL at a `moment` (0 to 1) of the round that
    starts with this process's second update.

    Function calls are the clock, so that the load on the machine cannot move a moment.
    """
    settings = replace(QUICK, updates=500, learning_rate=0.05, validate_every=4, patience=10)
    model = toy_model(encoder_layers=1, decoder_layers=1, attention_dropout=0.1)
    train, valid = toy_windows(stride=2), toy_windows(toy_documents(1, count=1))
    run = Trainer(model, train, valid, settings, 1, folder, {}, minutes)
    updates, calls, left = 0, 0, None

    def tick(*_):
        nonlocal calls
        calls += 1
        if left is not None and calls >= left:
            os.kill(os.getpid(), signal.SIGKILL)

    def updated(*_):
        nonlocal updates, calls, left
        updates += 1
        if updates == 2:
            calls, left = 0, moment * calls
        elif updates == 3:
            left = 0
        sys.setprofile(tick)

    if moment is not None:
        run.optimizer.register_step_post_hook(updated)
    run.run("toy")
    torch.save(copy_weights(model), folder.with_suffix(".last"))


@pytest.mark.slow
def test_twenty_kills_at_random_moments_change_no_bit(tmp_path):
    unbroken, broken, draw = tmp_path / "unbroken", tmp_path / "broken", random.Random(0)
    assert in_processes(overfit, (unbroken, 15)) == [0]
    reached, inside_saves = [], 0
    for _ in range(20):
        assert in_processes(overfit, (broken, 1e-9, draw.random())) == [-signal.SIGKILL]
        reached.append(stored(broken)[1])
        inside_saves += files(broken) != FILES
    assert in_processes(overfit, (broken, 1e-9)) == [0]

    (expected, whole), (found, resumed) = stored(unbroken), stored(broken)
    assert same_weights(found, expected)
    assert same_weights(*(torch.load(each.with_suffix(".last")) for each in (broken, unbroken)))
    assert resumed["updates"] == whole["updates"] < 500 and resumed["stale_validations"] == 10
    assert metrics(broken) == metrics(unbroken) and files(broken) == FILES

    updates = [each["updates"] for each in reached]
    assert updates == sorted(set(updates)) and updates[-1] < whole["updates"]
    assert inside_saves and any(each["stale_validations"] for each in reached)
    assert any(each["tally"]["tokens"] for each in reached) and reached[-1]["epoch"] > 2


def overflow(folder, on_overflow):
    """From its second save on, the run may write only half a checkpoint."""

    def limit(_):
        half = (folder / "checkpoint.safetensors").stat().st_size // 2
        signal.signal(signal.SIGXFSZ, on_overflow)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (half, half))

    with pytest.raises(AnaphorError, match=r"cannot be written.*Free some disk space"):
        trainer(folder, model=interfering(4, limit)).run("toy")


@pytest.mark.parametrize(
    ("on_overflow", "status"), [(signal.SIG_IGN, 0), (signal.SIG_DFL, -signal.SIGXFSZ)]
)
def test_a_failure_or_death_halfway_through_a_write_leaves_the_last_checkpoint(
    tmp_path, on_overflow, status
):
    assert in_processes(overflow, (tmp_path, on_overflow)) == [status]
    assert (files(tmp_path) == FILES) == (status == 0)
    resumed = trainer(tmp_path)
    assert resumed.progress.updates == 3
    resumed.run("toy")
    assert files(tmp_path) == FILES


def test_a_finished_run_keeps_only_its_result_and_trains_nothing_again(tmp_path):
    best, log = trainer(tmp_path).run("toy"), metrics(tmp_path)
    assert {name.split("/")[0] for name in stored(tmp_path)[0]} == {"best"}
    (tmp_path / "metrics.jsonl").unlink()
    again = trainer(tmp_path, model=interfering(1, lambda _: pytest.fail("it trained")))
    assert same_weights(again.run("toy"), best) and metrics(tmp_path) == log


@pytest.mark.parametrize("finished", [False, True])
def test_a_checkpoint_of_version_1_resumes_and_is_pruned(tmp_path, finished):
    best = trainer(tmp_path / "unbroken").run("toy")
    old = trainer(tmp_path, replace(QUICK, updates=12 if finished else 6))
    old.run("toy")
    old.checkpoint.save(replace(old.progress, finished=False), old.best_weights)
    progress = asdict(replace(old.progress, finished=finished))
    del progress["tally"], progress["seconds"]
    tensors = {name: value.clone() for name, value in stored(tmp_path)[0].items()}
    fields = {"origin": {"data": 1}, "progress": progress}
    save_tensors(old.checkpoint.path, Format("checkpoint", 1), tensors, fields)

    resumed = trainer(tmp_path)
    assert resumed.progress.updates == old.progress.updates
    assert same_weights(resumed.run("toy"), best)
    assert len(stored(tmp_path)[0]) == len(best) < len(tensors)


ORIGIN = {"text": "a", "training": {"warmup": 2}, "offsets": (1, 2)}


@pytest.mark.parametrize(
    ("origin", "changed"),
    [
        (ORIGIN, None),
        (ORIGIN | {"training": {"warmup": 2, "added_later": None}, "prune": 0.0}, None),
        (ORIGIN | {"text": "b", "training": {"warmup": 0}}, "text, training.warmup"),
        (ORIGIN | {"start": "c"}, "start"),
        ({"text": "a", "training": {"warmup": 2}}, "offsets"),
    ],
)
def test_only_the_same_run_resumes_and_another_says_why(tmp_path, caplog, origin, changed):
    trainer(tmp_path, replace(QUICK, updates=1), origin=ORIGIN).run("toy")
    assert trainer(tmp_path, origin=origin).progress.updates == (0 if changed else 1)
    assert (f"starting afresh, as these changed: {changed}\n" in caplog.text) == bool(changed)


def test_a_damaged_checkpoint_is_refused_and_left_alone(tmp_path):
    (tmp_path / "checkpoint.safetensors").write_bytes(b"half")
    with pytest.raises(AnaphorError, match="checkpoint file cannot be read"):
        trainer(tmp_path)
    assert (tmp_path / "checkpoint.safetensors").read_bytes() == b"half"
