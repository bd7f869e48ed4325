import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from anaphor.annotators.loading import load_annotator
from anaphor.core.documents import tidy_clusters
from anaphor.core.errors import AnaphorError

ROOT = Path(__file__).parents[2]


def test_outside_its_environment_it_says_where_to_run(monkeypatch):
    monkeypatch.setitem(sys.modules, "allennlp_models", None)
    with pytest.raises(AnaphorError, match=r"envs/allennlp\.yaml"):
        load_annotator("allennlp", "en", "model.tar.gz", "cpu")


@pytest.mark.slow
def test_a_tiny_archive_gives_the_clusters_of_allennlps_own_predictor(tmp_path):
    conda = shutil.which("micromamba") or shutil.which("conda")
    if not conda:
        pytest.skip("neither micromamba nor conda is installed")
    prefix = tmp_path / "environment"
    create = [conda, "env", "create", "--yes", "--quiet", "--prefix", prefix]
    subprocess.run([*create, "--file", ROOT / "envs" / "allennlp.yaml"], check=True)
    printed = subprocess.check_output(
        [prefix / "bin" / "python", Path(__file__).with_name("allennlp_check.py"), tmp_path],
        env={**os.environ, "PYTHONPATH": str(ROOT / "src")},
        text=True,
    )
    shutil.rmtree(prefix)

    results = json.loads(printed.splitlines()[-1])
    *compared, empty, one_word, _, long = map(tidy_clusters, results["ours"])
    assert all(compared)
    assert compared == [
        tidy_clusters([[(start, last + 1) for start, last in cluster] for cluster in clusters])
        for clusters in results["theirs"]
    ]
    assert empty == one_word == []
    assert 2000 < max(end for cluster in long for _, end in cluster) <= 2250
    assert results["cached"] == results["ours"]
