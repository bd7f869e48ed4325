import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.evaluation import METRICS

ROOT = Path(__file__).parents[2]


def test_outside_its_environment_it_says_where_to_run(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "comet", None)
    with pytest.raises(AnaphorError, match=r"envs/comet\.yaml"):
        METRICS["comet"].prepare(SimpleNamespace(model=None, lang="de"), tmp_path)


@pytest.mark.slow
def test_a_checkpoint_on_xlm_roberta_gives_comets_own_scores_with_no_network(tmp_path):
    conda = shutil.which("micromamba") or shutil.which("conda")
    if not conda:
        pytest.skip("neither micromamba nor conda is installed")
    prefix = tmp_path / "environment"
    create = [conda, "env", "create", "--yes", "--quiet", "--prefix", prefix]
    subprocess.run([*create, "--file", ROOT / "envs" / "comet.yaml"], check=True)
    done = subprocess.run(
        [prefix / "bin" / "python", Path(__file__).with_name("comet_check.py"), tmp_path],
        env={**os.environ, "PYTHONPATH": str(ROOT / "src")},
        capture_output=True,
        text=True,
    )
    shutil.rmtree(tmp_path)
    assert done.returncode == 0, done.stderr

    results = json.loads(done.stdout.splitlines()[-1])
    theirs = [100 * score for score in results["theirs"]]
    assert results["ours"]["scores"] == pytest.approx(theirs, abs=1e-3)
    assert len({round(score, 2) for score in theirs}) == len(theirs)
    assert results["ours"]["signature"] == "model:test/comet|case:mixed|version:2.2.7|truncated:1"
    assert "1 of 5 segments are over COMET's limit of 510" in done.stderr
    folder, checkpoint, *faulty = results["refusals"]
    assert folder is checkpoint is None
    assert all("cannot be loaded" in refusal for refusal in faulty)
    assert results["connections"] == []
