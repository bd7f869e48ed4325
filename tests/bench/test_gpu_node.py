"""`make gpu-arrays`, `test-gpu` and `train-gpu`, rehearsed on the CPU."""

import json
import os
import subprocess
import sys
import time
from argparse import Namespace
from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.data.arrays import read_arrays
from gpu_node import speed, train
from gpu_node.bundle import Bundle
from tests.conftest import ROOT


def test_the_arrays_travel_unchanged(setup, bundle):
    np.testing.assert_equal(bundle.text("bench"), read_arrays(setup.text.arrays(40)))
    np.testing.assert_equal(bundle.mentions("bench"), read_arrays(setup.text.mentions(40, 4)))


def test_missing_arrays_are_refused_with_the_way_to_make_them(tmp_path):
    with pytest.raises(AnaphorError, match="make gpu-arrays"):
        Bundle.open(tmp_path)


def test_a_system_translates_again_only_when_its_settings_change(bundle, tmp_path):
    def trained(schedule):
        train.train_systems(bundle, tmp_path, torch.device("cpu"), "eager", schedule)
        return (tmp_path / "base-doc.txt").read_text().splitlines()

    tiny = train.TINY
    sentences = len(trained(tiny))
    (tmp_path / "base-doc.txt").write_text("kept\n")
    assert trained(tiny) == ["kept"]
    assert len(trained(replace(tiny, further=replace(tiny.further, updates=3)))) == sentences


def test_training_that_outlasts_its_minutes_asks_to_be_run_again(capsys):
    assert train.train_for(0, lambda: time.sleep(60)) == 75
    assert "same command" in capsys.readouterr().out


def test_a_benchmark_that_fails_stops_no_other_and_is_in_the_status(bundle, tmp_path, monkeypatch):
    benchmarks = {"broken": lambda *_: 1 / 0, "sound": lambda run, _: {"width": run.model.width}}
    monkeypatch.setattr(speed, "BENCHMARKS", benchmarks)
    assert speed.measure(Namespace(only=benchmarks, out=tmp_path), bundle, torch.device("cpu")) == 1
    results = json.loads((tmp_path / "test-gpu.json").read_text())
    assert "ZeroDivisionError" in results["broken"]["error"]
    assert results["sound"] == {"passed": True, "measured": {"width": 16}}


ABSENT_ON_A_NODE = "hypothesis langcodes pandas pydantic rich ruamel scipy snakemake typer yaml"


def rehearse(target, bundle, folder):
    """Compiling takes minutes on a CPU, and has a test of its own."""
    (absent := folder / "absent").mkdir()
    for name in ABSENT_ON_A_NODE.split():
        (absent / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})")
    arguments = f"ARGS=--rehearse --arrays='{bundle.folder}'", f"OUT={folder}"
    done = subprocess.run(
        ["make", target, f"PYTHON={sys.executable}", *arguments],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(absent), "TORCH_COMPILE_DISABLE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_make_test_gpu_runs_with_the_packages_of_a_bare_node(bundle, tmp_path):
    rehearse("test-gpu", bundle, tmp_path)
    assert 'name="gaps"' in (tmp_path / "checks.xml").read_text()
    results = json.loads((tmp_path / "test-gpu.json").read_text())
    assert results["card"] == "no GPU" and results.keys() >= speed.BENCHMARKS.keys()
    assert results["train_eager"]["measured"]["target_tokens_per_second"] > 0


def test_make_train_gpu_runs_with_the_packages_of_a_bare_node(bundle, tmp_path):
    rehearse("train-gpu", bundle, tmp_path)
    lengths = {path.stem: path.read_text().count("\n") for path in tmp_path.glob("*.txt")}
    sentences = len(bundle.text("test")["scored"])
    assert lengths == dict.fromkeys(["base-sent", "base-doc", "trans-coref"], sentences)
