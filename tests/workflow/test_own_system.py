"""The example of docs/own-system.md, and beside it the rows that the tiny experiment lacks."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from anaphor import Translator
from anaphor.corpus.stored import read_documents
from anaphor.model.weights import WEIGHTS, load_tensors
from tests.conftest import ROOT
from tests.workflow.tiny import TINY, rows

PAGE = (ROOT / "docs/own-system.md").read_text()
OWN = "distance:DISTANCE"
OPTIONS = "trans-coref-beam+training.context_discount=0.01+training.coword_dropout=0.1"


def block(language):
    (text,) = re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)
    return text


def run(folder, systems, *targets):
    """Use the installed command, which unlike `python -m` imports nothing from where it runs."""
    experiment = TINY | {"systems": systems, "metrics": ["bleu"], "warm_start": None}
    experiment |= {"annotation": {}, "decoding": TINY["decoding"] | {"mode": "prefix"}}
    (folder / "mine.yaml").write_text(yaml.safe_dump(experiment))
    command = [Path(sys.executable).with_name("anaphor"), "run", *targets]
    done = subprocess.run(
        [*command, "--experiment", "mine.yaml", "--workdir", "work"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": "."},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return folder / "work/results/mine"


def translates_as_the_workflow_did(results, model, run):
    documents = [e.src for e in read_documents(results / "data/tiny-en-de/test/documents.jsonl")]
    translated = Translator(results / "models/tiny-en-de" / model).translate(documents)
    written = (results / "runs/tiny-en-de" / run / "test.txt").read_text().splitlines()
    return [each.text for document in translated for each in document] == written


def test_the_example_of_the_docs_is_a_row_of_table_3(tmp_path, monkeypatch):
    assert len(block("python").splitlines()) <= 40
    assert OWN in yaml.safe_load(block("yaml"))["systems"]
    (tmp_path / "distance.py").write_text(block("python"))
    results = run(tmp_path, [OWN], "table3")

    (row,) = rows(results / "tables/table3.csv")
    assert row["system"] == OWN and float(row["value"]) > 0
    assert "| Sentence distance" in (results / "tables/table3.md").read_text()
    weights, _ = load_tensors(results / "runs/tiny-en-de" / OWN / "weights.safetensors", WEIGHTS)
    assert weights["distances.weight"].any(1).sum() == 4  # the sentences of a window
    monkeypatch.syspath_prepend(tmp_path)
    assert translates_as_the_workflow_did(results, OWN, OWN)


@pytest.mark.slow
def test_options_of_training_and_search_reach_the_tables(tmp_path):
    results = run(tmp_path, [OPTIONS], "table3", "table-context-use")
    for table, cells in {"table3": 1, "table-context-use": 9}.items():
        found = rows(results / f"tables/{table}.csv")
        assert [row["system"] for row in found if row["value"] != "n/a"] == [OPTIONS] * cells
