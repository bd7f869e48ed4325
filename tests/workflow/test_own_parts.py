"""The examples of docs/extending.md, and beside them the rows that the tiny experiment lacks."""

import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
import sacrebleu
import yaml

from anaphor import Translator, read_results
from anaphor.corpus.stored import read_documents, scored_sentences
from anaphor.model.weights import WEIGHTS, load_tensors
from tests.conftest import ROOT
from tests.workflow.tiny import TINY, rows

PAGE = (ROOT / "docs/extending.md").read_text("utf-8")
OWN, COPY, WORDY = "distance:DISTANCE", "copying:Copy", "wordy:Wordy"
OPTIONS = "trans-coref-beam+training.context_discount=0.01+training.coword_dropout=0.1"


def save_examples(folder):
    """Each module of the page opens with its file's name."""
    modules = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", PAGE, re.DOTALL))
    assert len(modules) == 4
    for name, text in modules.items():
        assert len(text.splitlines()) <= 30, name
        (folder / name).write_text(text, "utf-8")


def run(folder, systems, *targets, **more):
    """Use the installed command, which unlike `python -m` imports nothing from where it runs."""
    experiment = TINY | {"systems": systems, "metrics": ["bleu"], "warm_start": None}
    experiment |= {"annotation": {}, "decoding": TINY["decoding"] | {"mode": "prefix"}} | more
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
    translated = Translator(results / "models/tiny-en-de" / model, trust="distance").translate(
        documents
    )
    written = (results / "runs/tiny-en-de" / run / "test.txt").read_text().splitlines()
    return [each.text for document in translated for each in document] == written


def test_the_example_of_the_docs_is_a_row_of_table_3(tmp_path, monkeypatch):
    save_examples(tmp_path)
    results = run(tmp_path, [OWN], "table3")

    (row,) = rows(results / "tables/table3.csv")
    assert row["system"] == OWN and float(row["value"]) > 0
    assert "| Sentence distance" in (results / "tables/table3.md").read_text()
    weights, _ = load_tensors(results / "runs/tiny-en-de" / OWN / "weights.safetensors", WEIGHTS)
    assert weights["distances.weight"].any(1).sum() == 4  # the sentences of a window
    monkeypatch.syspath_prepend(tmp_path)
    assert translates_as_the_workflow_did(results, OWN, OWN)


def test_an_engine_a_metric_and_a_table_come_from_a_users_modules(tmp_path, monkeypatch, anaphor):
    save_examples(tmp_path)
    (tmp_path / "wordy.py").write_text(
        "from anaphor import Engine\n"
        "class Wordy(Engine):\n"
        "    def translate(self, documents):\n"
        "        documents = [*documents]\n"
        "        assert not any(each.tgt for each in documents)\n"
        "        return [each.src[n] * 3 for each in documents for n in each.scored]\n"
    )
    (declared,) = re.findall(r"```yaml\n(tables:.*?)```", PAGE, re.DOTALL)
    tables = yaml.safe_load(declared)["tables"]
    tables["table-length"] |= {"rows": [COPY, WORDY], "baseline": WORDY}
    metrics = ["chrf", "pronoun-accuracy"]
    targets = ["table3", "table-context-use", *tables]
    results = run(tmp_path, [COPY, WORDY], *targets, metrics=metrics, tables=tables)
    assert not [*results.glob("**/*.safetensors")]

    sources, references = scored_sentences(results / "data/tiny-en-de/test/documents.jsonl")
    main = read_results(results, "table3").set_index(["system", "metric"])
    chrf = sacrebleu.corpus_chrf(sources, [references]).score
    assert main.value[COPY, "chrf"] == pytest.approx(chrf, abs=0.006)
    assert 0 <= main.value[COPY, "pronoun-accuracy"] <= 100
    assert main.note[WORDY, "pronoun-accuracy"] == "Wordy cannot score given translations"

    gap = fmean(abs(len(a) - len(b)) for a, b in zip(sources, references, strict=True))
    lines = (results / "tables/table-length.md").read_text("utf-8").splitlines()
    # A copy of the source is in the wrong language, so its scores get no rank.
    assert any(line.startswith("| Copy") and f"{gap:.1f} (no rank)" in line for line in lines)
    assert [*read_results(results, "table-splits").split] == ["valid", "test"] * 2
    probed = read_results(results, "table-context-use").set_index(["system", "metric"])
    assert probed.value[COPY, "cxmi"] == probed.value[WORDY, "swapped-changed"] == 0
    assert "cannot score" in probed.note[WORDY, "cxmi"]

    monkeypatch.syspath_prepend(tmp_path)
    assert anaphor("translate", "--model", COPY, stdin="A.\n\nB.\n").out == "A.\n\nB.\n"


@pytest.mark.slow
def test_options_of_training_and_search_reach_the_tables(tmp_path):
    results = run(tmp_path, [OPTIONS], "table3", "table-context-use")
    for table, cells in {"table3": 1, "table-context-use": 11}.items():
        found = rows(results / f"tables/{table}.csv")
        assert [row["system"] for row in found if row["value"] != "n/a"] == [OPTIONS] * cells
