"""anaphor from a wheel and from a git URL, in an empty folder outside the checkout."""

import subprocess
import sys
import sysconfig
import venv

import pytest
import yaml

from anaphor.experiment.machine import workflow_folder
from tests.workflow.tiny import TINY

pytestmark = pytest.mark.slow

ROOT = workflow_folder()


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_anaphor_builds_table_3(origin, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    python = tmp_path / "venv/bin/python"
    venv.create(tmp_path / "venv")
    subprocess.run([*pip, "--python", python, "install", "--no-deps", package], check=True)
    # The other packages are borrowed. The checkout is not: a path here reads no further .pth file.
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    work = tmp_path / "empty folder"
    work.mkdir()
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(TINY | {"systems": ["trans-coref-rr"]}))

    def output(*command):
        return subprocess.check_output(command, cwd=work, text=True, stderr=subprocess.STDOUT)

    assert str(packages) in output(python, "-c", "import anaphor; print(anaphor.__file__)")
    run = python.with_name("anaphor"), "run", "table3"
    assert "demo-en-de" in output(*run, "--", "--dry-run", "--quiet", "host")
    assert "| Trans+COREF+RR" in output(*run, "--experiment", "../tiny.yaml")
    assert (packages / "anaphor/workflow/profiles/slurm/config.yaml").is_file()
