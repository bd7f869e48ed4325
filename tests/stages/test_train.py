import logging
import os
import signal
import socket
import sys
from contextlib import nullcontext
from dataclasses import replace

import psutil
import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import PAPER_HEAD
from anaphor.model.weights import WEIGHTS, load_tensors, save_tensors
from anaphor.stages.train import train_job, train_run
from anaphor.training.checkpoint import CHECKPOINT
from tests.stages.toy_runs import toy_files, toy_recipe
from tests.training.runs import in_processes, metrics, same_weights

CPU = torch.device("cpu")
PAIR = {"device": "cpu", "gpus": 2, "nodes": 1, "checkpoint_minutes": 15, "execution": "graphs"}
ENDLESS = {"updates": 10**9, "validate_every": 10**9}

# Stands in for Slurm's: it starts the tasks on this machine.
SRUN = """#!{python}
import subprocess, sys
start = sys.argv.index("/bin/sh")
options = dict(word.split("=") for word in sys.argv[1:start])
tasks = [subprocess.Popen(sys.argv[start:]) for _ in range(int(options["--ntasks"]))]
sys.exit(any([task.wait() for task in tasks]))
"""


@pytest.fixture
def inputs(tmp_path):
    files = toy_files(tmp_path)
    return {"subwords": files.pop("subwords")} | {
        f"{split}_{name}": path for split in ("train", "valid") for name, path in files.items()
    }


def progress(folder):
    return load_tensors(folder / "checkpoint.safetensors", CHECKPOINT)[1]["progress"]


def test_a_rerun_trains_nothing_even_from_a_checkpoint_without_later_settings(
    tmp_path, inputs, caplog
):
    caplog.set_level(logging.INFO, "anaphor")
    output, checkpoint = tmp_path / "run/weights", tmp_path / "run/checkpoint.safetensors"
    train_run(toy_recipe(), inputs, str(output), CPU)
    weights, (tensors, fields) = (
        load_tensors(output, WEIGHTS)[0],
        load_tensors(checkpoint, CHECKPOINT),
    )
    for later in ("offsets", "prune", "sample", "engine"):
        fields["origin"].pop(later, None)
    del fields["origin"]["window"]["ahead"], fields["origin"]["training"]["dropout"]
    save_tensors(checkpoint, CHECKPOINT, tensors, fields)
    output.rename(output.with_name(".weights.1.partial"))

    train_run(toy_recipe(), inputs, str(output), CPU)
    assert "has already finished" in caplog.text and not [*output.parent.glob(".*")]
    assert same_weights(load_tensors(output, WEIGHTS)[0], weights)
    train_run(toy_recipe(updates=1), inputs, str(output), CPU)
    assert "starting afresh, as these changed: training.updates" in caplog.text


def test_several_nodes_need_slurm(tmp_path, inputs, monkeypatch):
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    with pytest.raises(AnaphorError, match="2 nodes needs Slurm"):
        train_job(toy_recipe(), inputs, str(tmp_path / "weights"), PAIR | {"nodes": 2}, 1)


@pytest.mark.slow
@pytest.mark.parametrize("machine", [PAIR, PAIR | {"gpus": 1, "nodes": 2}])
def test_torchrun_trains_what_one_process_does(tmp_path, inputs, machine, monkeypatch, caplog):
    (tmp_path / "srun").write_text(SRUN.format(python=sys.executable))
    (tmp_path / "srun").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("PET_LOCAL_ADDR", "127.0.0.1")
    monkeypatch.setattr(socket, "gethostname", lambda: "127.0.0.1")
    recipe = toy_recipe(dropout=0)
    train_run(recipe, inputs, str(tmp_path / "one/weights"), CPU)
    caplog.set_level(logging.INFO, "anaphor")
    train_job(recipe, inputs, str(tmp_path / "two/weights"), machine, 2)

    logs = metrics(tmp_path / "two"), metrics(tmp_path / "one")
    torch.testing.assert_close(*logs, atol=1e-4, rtol=1e-4)
    assert load_tensors(tmp_path / "two/weights", WEIGHTS)[0]
    assert caplog.text.count("at best in 4 updates") == 1


@pytest.mark.slow
def test_bad_input_in_the_workers_is_the_error_of_the_job(tmp_path, inputs, caplog):
    caplog.set_level(logging.INFO, "anaphor")
    (tmp_path / "checkpoint.safetensors").write_bytes(b"half")
    with pytest.raises(AnaphorError, match="checkpoint file cannot be read"):
        train_job(toy_recipe(), inputs, str(tmp_path / "weights"), PAIR, 2)
    assert "Traceback" not in caplog.text


def signalled(folder, inputs, last):
    """Once the workers train, send the job's process group SIGUSR1, and then `last`."""
    os.setsid()

    class Signaller(logging.Handler):
        def emit(self, record):
            if "tokens/s" in record.getMessage():
                os.killpg(0, signal.SIGUSR1)
            elif "saved after update" in record.getMessage() and not (folder / "first").exists():
                (folder / "first").write_text(record.getMessage().split()[-1])
                family = psutil.Process().children(recursive=True)
                (folder / "family").write_text(" ".join(str(each.pid) for each in family))
                os.killpg(0, last)

    logging.getLogger("anaphor").setLevel(logging.INFO)
    logging.getLogger("anaphor").addHandler(Signaller())
    train_job(toy_recipe(**ENDLESS), inputs, str(folder / "weights"), PAIR, 2)


@pytest.mark.slow
@pytest.mark.parametrize(("last", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_workers_save_on_the_signals_of_their_job_and_do_not_outlive_it(
    tmp_path, inputs, last, status
):
    assert in_processes(signalled, (tmp_path, inputs, last)) == [status]
    pids = [int(pid) for pid in (tmp_path / "family").read_text().split()]
    family = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
    alive = [each for each in psutil.wait_procs(family, 60)[1] if each.status() != "zombie"]
    for each in alive:
        each.kill()
    assert len(pids) == 3 and not alive
    assert progress(tmp_path)["updates"] > int((tmp_path / "first").read_text()) > 0
    assert not (tmp_path / "weights").exists()


@pytest.mark.parametrize(("mention_weight", "stops"), [(0, True), (1, False)])
def test_the_papers_head_stops_the_run_if_it_links_nothing(
    tmp_path, inputs, monkeypatch, mention_weight, stops
):
    monkeypatch.setattr("anaphor.training.dead_head.GRACE_UPDATES", 2)
    head = replace(PAPER_HEAD, hidden=8, keep_ratio=0.01, mention_weight=mention_weight)
    recipe, output = replace(toy_recipe(), coreference=head), tmp_path / "run/weights"
    with pytest.raises(AnaphorError, match="mention_weight: 1") if stops else nullcontext():
        train_run(recipe, inputs, str(output), CPU)
    assert progress(output.parent)["updates"] == (2 if stops else 4)
