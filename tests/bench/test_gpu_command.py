import json
import os
import subprocess
import sys
import time
from unittest import mock

import torch

from anaphor.bench.gpu import __main__ as command
from anaphor.bench.gpu.checks import CHECKS, CheckFailed
from anaphor.bench.gpu.speed import BENCHMARKS
from tests.conftest import ROOT

BARE = """
import sys, numpy, safetensors.torch, tokenizers, torch
before = {*sys.modules}
import anaphor.bench.gpu.__main__
print(*{name.partition(".")[0] for name in {*sys.modules} - before} - sys.stdlib_module_names)
"""


def test_it_imports_only_what_a_bare_node_has():
    done = subprocess.run([sys.executable, "-c", BARE], capture_output=True, text=True, check=True)
    assert {*done.stdout.split()} <= {"anaphor", "numpy", "safetensors", "tokenizers", "torch"}


def rehearse(target, bundle, folder):
    """Compiling takes minutes on a CPU, and has a test of its own."""
    arguments = f"ARGS=--rehearse --arrays '{bundle.folder}' --out '{folder}'"
    done = subprocess.run(
        ["make", target, f"PYTHON={sys.executable}", arguments],
        cwd=ROOT,
        env=os.environ | {"TORCH_COMPILE_DISABLE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_make_test_gpu_runs_from_start_to_end(bundle, tmp_path):
    rehearse("test-gpu", bundle, tmp_path)
    results = json.loads((tmp_path / "test-gpu.json").read_text())
    assert {*CHECKS, *BENCHMARKS} - {*results} == {"syncs", "out_of_memory"}
    assert results["train_eager"]["measured"]["target_tokens_per_second"] > 0


def test_make_train_gpu_runs_from_start_to_end(bundle, tmp_path):
    rehearse("train-gpu", bundle, tmp_path)
    lengths = {path.stem: path.read_text().count("\n") for path in tmp_path.glob("*.txt")}
    sentences = len(bundle.text("test")["scored"])
    assert lengths == dict.fromkeys(["base-sent", "base-doc", "trans-coref"], sentences)


def wrong(*_):
    raise CheckFailed({"gap": 2})


def broken(*_):
    raise RuntimeError("no kernel")


def dying(*_):
    os._exit(1)


def right(run, _):
    return {"vocabulary": run.vocabulary}


def test_a_failure_stops_no_other_part_and_is_in_the_file_and_the_status(tmp_path, monkeypatch):
    parts = {each.__name__: each for each in (wrong, broken, dying, right)}
    monkeypatch.setattr(command, "CHECKS", parts)
    monkeypatch.setattr(command, "BENCHMARKS", {})
    bundle = mock.Mock(bench_vocabulary=5, text=lambda _: {}, mentions=lambda _: {})
    output, cpu = tmp_path / "results.json", torch.device("cpu")
    assert command.test(bundle, output, ["right"], cpu) == 0
    assert command.test(bundle, output, [], cpu) == 1
    results = json.loads(output.read_text())
    assert [results[name]["passed"] for name in parts] == [False, False, False, True]
    assert results["card"] == "no GPU" and results["wrong"]["measured"] == {"gap": 2}
    assert "no kernel" in results["broken"]["error"]


def test_training_that_outlasts_its_minutes_asks_to_be_run_again(capsys):
    assert command.train_for(0, lambda: time.sleep(60)) == 75
    assert "same command" in capsys.readouterr().out
