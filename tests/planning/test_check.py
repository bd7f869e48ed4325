import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest
import yaml

from anaphor.planning.check import describe_faults, find_faults
from anaphor.report.targets import load_plan
from tests.core.torch_builds import CUDA_13, H100, V100, Build

VOITA = "voita-en-ru/acl19_good_translation_wrong_in_context.zip"


@pytest.fixture(autouse=True)
def empty_machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ANAPHOR_MIRROR", raising=False)


def report(plan, environments=()):
    return describe_faults([*find_faults(plan, dict(environments))])


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_each_missing_member_of_a_published_archive_is_found_once_it_is_here(tmp_path):
    plan = load_plan({"experiment": "paper", "device": "cpu", "mirror": "."})
    assert f"Faults: none\nNot tried:\n  the members of {VOITA}" in report(plan)
    (tmp_path / VOITA).parent.mkdir()
    with zipfile.ZipFile(VOITA, "w") as archive:
        for name in ("en_train", "ru_train", "en_valid", "ru_valid", "en_test", "ru_test"):
            archive.writestr(f"acl19/context_aware/{name}", "a")
    faults = report(plan).partition("\nNot tried")[0].splitlines()[1:]
    assert len(faults) == 2 and "matches 'context_aware/ru_dev'" in faults[1]
    assert "acl19/context_aware/ru_valid" in faults[1]
    (tmp_path / VOITA).write_bytes((tmp_path / VOITA).read_bytes()[:100])
    assert f"Faults:\n  {VOITA}" in report(plan)


def test_check_fails_at_a_missing_member_of_a_tar(tmp_path, command):
    (tmp_path / "a.tsv").write_text("en\tde\na\tA\n")
    with tarfile.open("all.tgz", "w:gz") as archive:
        archive.add("a.tsv")
    splits = {each: {"files": ["all.tgz"], "members": ["a.tsv"]} for each in ("train", "valid")}
    splits["test"] = {"files": ["all.tgz"], "members": ["b.tsv"]}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"corpora": {"own-en-de": splits}}))
    done = command(tmp_path, "run", "check", "--experiment", "own.yaml")
    assert done.returncode and done.stdout.count("no file in it matches") == 1
    assert "Faults:\n  all.tgz: no file in it matches 'b.tsv'" in done.stdout


@pytest.mark.parametrize(
    ("cards", "gpus", "expected"),
    [
        ([H100], 1, "Faults: none"),
        ([V100], 1, "no kernels for cuda:0"),
        ([H100], 2, "needs 2 GPU(s)"),
        ([], 1, "Not tried:\n  the GPUs"),
    ],
)
def test_the_gpus_are_tried(monkeypatch, cards, gpus, expected):
    plan = load_plan({"device": "cuda", "gpus": gpus})
    Build("13.0", CUDA_13, cards).install(monkeypatch)
    monkeypatch.setattr("anaphor.planning.check.visible_gpus", lambda: cards)
    assert expected in report(plan)


def test_under_conda_it_is_each_environments_torch_that_is_tried(tmp_path, monkeypatch):
    plan, folder = load_plan({"device": "cuda"}), tmp_path / "built"
    packages = folder / "lib/python3/site-packages"
    (packages / "torch").mkdir(parents=True)
    (packages / "sitecustomize.py").write_text(
        "from anaphor.core import gpus\ngpus.visible_gpus = lambda: ['a']"
    )
    program(folder / "bin/python", f'PYTHONPATH=$PYTHONPATH:{packages} {sys.executable} "$@"')
    Build("13.0", CUDA_13, [V100]).install(monkeypatch)  # that of the workflow, which runs no job
    monkeypatch.setattr("anaphor.planning.check.visible_gpus", lambda: ["a"])

    torch = packages / "torch/__init__.py"
    torch.write_text("__version__ = '1.0'\nclass version: cuda = None")
    (fault,) = report(plan, {"a.yaml": folder}).splitlines()[1:]
    assert "a.yaml: a GPU is visible, but torch 1.0 is built for CPUs" in fault
    torch.write_text("raise OSError('libcudnn is missing')")
    assert "does not start (OSError: libcudnn is missing)" in report(plan, {"a.yaml": folder})


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (None, "Faults: none"),
        ("LibMambaUnsatisfiableError", "Faults:\n  a.yaml: conda cannot solve it (no such pin)"),
        ("CondaHTTPError", "Faults: none\nNot tried:\n  solving a.yaml"),
    ],
)
def test_an_environment_that_is_not_built_is_solved(tmp_path, monkeypatch, error, expected):
    """test_conda.py asks conda itself."""
    plan, answer = load_plan({"device": "cpu"}), {"exception_name": error, "message": "no such pin"}
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "conda is not on the PATH" in report(plan, {"a.yaml": None})
    program(tmp_path / "conda", f"echo '{json.dumps(answer)}'; exit {int(bool(error))}")
    assert report(plan, {"a.yaml": None, "b.yaml": tmp_path}).startswith(expected)


def test_srun_inside_a_job_gets_slurm_conf_back(tmp_path):
    """test_slurm.py does this through the executor, on a real cluster."""
    program(tmp_path / "srun", 'echo "$SLURM_CONF $1"')
    job = "import os; from anaphor.planning.run_start import slurm_variables"
    job += "; os.environ.update(slurm_variables())" * 2
    job += "; del os.environ['SLURM_CONF']; os.system('srun \"a b\"')"
    inside = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SLURM_CONF": "/c"}
    printed = subprocess.check_output([sys.executable, "-c", job], env=os.environ | inside)
    assert printed == b"/c a b\n"
