"""Each environment, built from its file, runs its rule under `--sdm conda`."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from anaphor.data.arrays import read_arrays
from anaphor.experiment.machine import workflow_folder
from anaphor.text.tokenized import read_tokens
from tests.workflow.tiny import TINY, rows

pytestmark = pytest.mark.conda

ROOT = workflow_folder()
CONDA = ["--sdm", "conda", "--conda-prefix", ROOT / ".cache/conda"]
DATA = "results/tiny/data/tiny-en-de"

# The real jar is not packaged anywhere. This one has its interface, and joins "Chúng ta".
JAVA = {
    "Annotation": """
        private final String text;
        public Annotation(String text) { this.text = text.replace("ng ta", "ng_ta"); }
        public String toString() {
            StringBuilder rows = new StringBuilder();
            for (String word : text.trim().split(" +")) rows.append("1\\t" + word + "\\n");
            return rows + "\\n";
        }""",
    "VnCoreNLP": """
        public VnCoreNLP(String[] annotators) {}
        public void annotate(Annotation annotation) {}""",
}


@pytest.fixture
def run(tmp_path, command):
    assert shutil.which("conda"), "`--sdm conda` needs conda itself on the PATH"

    def build(targets, settings, *options):
        (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(TINY | settings))
        arguments = *targets, "--experiment", "tiny.yaml", "--", *CONDA, *options
        done = command(tmp_path, "run", *arguments, "--config", "device=cpu")
        assert done.returncode == 0, done.stderr
        return done

    return build


def prefix_of(name):
    """Snakemake keeps a copy of an environment's file beside its folder."""
    text = (ROOT / f"envs/{name}.yaml").read_text()
    (copy,) = (each for each in CONDA[-1].glob("*.yaml") if each.read_text() == text)
    return copy.with_suffix("")


def in_environment(name, script, *arguments):
    command = [prefix_of(name) / "bin/python", ROOT / "tests" / script, *arguments]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT / "src")}, check=True)


def table3(folder):
    return rows(folder / "results/tiny/tables/table3.csv")


def test_every_environment_has_a_test_here():
    names = {path.stem for path in (ROOT / "envs").glob("*.yaml")}
    assert names == {"core", "fairseq", "comet", "allennlp", "vncorenlp"}


def test_fairseq_builds_table_3_after_fetch(run, tmp_path):
    systems = ["base-sent", "base-doc", "trans-coref", "trans-coref-rr"]
    settings = {"engine": "fairseq", "systems": systems, "metrics": ["bleu"], "warm_start": None}
    assert "envs/fairseq.yaml" in run(["check"], settings).stdout
    run(["fetch"], settings)
    assert "Missing environments: none" in run(["check"], settings).stdout

    run(["table3"], settings)
    table = table3(tmp_path)
    assert [(row["system"], row["engine"]) for row in table] == [(s, "fairseq") for s in systems]
    assert all(float(row["value"]) > 0 for row in table)
    translate = [sys.executable, "-m", "anaphor", "translate", "--rerank", "--model"]
    model = tmp_path / "results/tiny/models/tiny-en-de/trans-coref"
    assert subprocess.check_output([*translate, model], input=b"It is old.\n").strip()


def test_fairseq_agrees_with_the_native_engine(run):
    run(["fetch"], {"engine": "fairseq"})
    python = {"ANAPHOR_FAIRSEQ_PYTHON": str(prefix_of("fairseq") / "bin/python")}
    command = [sys.executable, "-m", "pytest", "-m", "slow", "tests/fairseq_plugin", "tests/bench"]
    subprocess.run(command, cwd=ROOT, env=os.environ | python, check=True)


def test_comet_scores_a_table(run, tmp_path):
    settings = {"systems": ["base-sent"], "metrics": ["comet"], "warm_start": None}
    settings["metric_models"] = {"comet": str(tmp_path / "comet")}
    run(["table3"], settings, "--conda-create-envs-only")
    in_environment("comet", "evaluation/comet_checkpoint.py", tmp_path / "comet")
    run(["table3"], settings)
    (row,) = table3(tmp_path)
    assert re.fullmatch(r"-?\d+\.\d+", row["value"]) and "version:2.2.7" in row["signature"]


def test_allennlp_annotates_windows(run, tmp_path):
    archive = tmp_path / "model/model.tar.gz"
    settings = {"annotation": {"annotator": "allennlp", "path": str(archive)}}
    targets = [f"{DATA}/test/back3-ahead0/mentions"]
    run(targets, settings, "--conda-create-envs-only")
    in_environment("allennlp", "annotators/allennlp_check.py", tmp_path)
    run(targets, settings)
    assert read_arrays(tmp_path / targets[0])["counts"].sum() > 0


def test_vncorenlp_tokenizes_through_java(run, tmp_path, monkeypatch):
    (tmp_path / "text.en").write_text("We go .\n")
    (tmp_path / "text.vi").write_text("Chúng ta đi .\n")
    sides = {"files": ["text.en", "text.vi"]}
    settings = {"corpora": {"tiny-en-vi": dict.fromkeys(["train", "valid", "test"], sides)}}
    targets = ["results/tiny/data/tiny-en-vi/test/tgt.tokens.jsonl"]
    run(targets, settings, "--conda-create-envs-only")

    tools = prefix_of("vncorenlp") / "bin"
    for name, body in JAVA.items():
        source = f"package vn.pipeline; public class {name} {{ {body} }}"
        (tmp_path / f"{name}.java").write_text(source)
    sources = [f"{name}.java" for name in JAVA]
    subprocess.run([tools / "javac", "-d", ".", *sources], cwd=tmp_path, check=True)
    subprocess.run([tools / "jar", "cf", "VnCoreNLP-1.2.jar", "vn"], cwd=tmp_path, check=True)
    (tmp_path / "models/wordsegmenter").mkdir(parents=True)
    for name in ("vi-vocab", "wordsegmenter.rdr"):
        (tmp_path / "models/wordsegmenter" / name).touch()
    monkeypatch.setenv("ANAPHOR_VNCORENLP", str(tmp_path))

    run(targets, settings)
    (document,) = read_tokens(str(tmp_path / targets[0]))
    assert document.sentences[0].tokens == ["Chúng ta", "đi", "."]


@pytest.mark.parametrize("name", ["fairseq", "allennlp"])  # the others take torch from PyPI
def test_the_cuda_form_can_be_solved(name):
    path = ROOT / f"envs/cuda/{name}.yaml"
    command = ["conda", "env", "create", "--dry-run", "--json", "--name", "trial", "--file", path]
    environment = os.environ | {"CONDA_OVERRIDE_CUDA": "12.9"}
    solved = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    if name == "allennlp" and "PackagesNotFound" in solved:
        pytest.skip("this copy of conda-forge has no CUDA build of PyTorch 1.12")
    packages = json.dumps(json.loads(solved)["dependencies"])
    assert re.search(r"pytorch==?[\d.]+=cuda", packages)
