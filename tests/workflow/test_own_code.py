"""Editing a user's module makes again what it made, and only that. No finished model is lost."""

import os
import shutil
import sys
import warnings
from pathlib import Path

import pytest

from anaphor import Translator, read_results
from anaphor.core.receipts import RECEIPT
from tests.workflow.own_engine import EXPERIMENT as ONE_ENGINE
from tests.workflow.test_own_parts import save_examples
from tests.workflow.test_staleness import TRAINED, WEIGHTS, write_corpus

EXPERIMENT = """
corpora:
  a-en-de:
    train: &text {files: [a.en, a.de], format: "reading:read"}
    valid: *text
    test: *text
systems: ["distance:DISTANCE", "helped:Helped"]
metrics: ["lengths:GAP", chrf]
tables: {table-splits: "splits:TABLE"}
tokenizers: {en: "words:Words", de: "words:Words"}
annotation: {annotator: "nobody:Nobody", shards: 1}
warm_start: null
subwords: {merges: 50}
model: {encoder_layers: 1, decoder_layers: 1, width: 8, heads: 2, feed_forward: 8}
training: {updates: 3, batch_tokens: 200, warmup: 1}
decoding: {beam: 1, max_length_ratio: 1, max_length_extra: 2}
"""
MODULES = {
    "reading": "from anaphor.corpus.readers.lines import read_aligned_lines as read",
    "words": """
import re
from anaphor.core.documents import Sentence
class Words:
    name = "words"
    def __init__(self, lang): pass
    def tokenize(self, lines):
        return [Sentence(line, [m.span() for m in re.finditer(r"\\S+", line)]) for line in lines]
""",
    "nobody": """
class Nobody:
    def __init__(self, *_): pass
    def annotate(self, passages): return [[] for _ in passages]
""",
    "helped": """
from anaphor import Engine
class Helped(Engine):
    def translate(self, documents):
        from helper import change
        return [change(each.src[n]) for each in documents for n in each.scored]
""",
    "helper": "change = str.upper",
}
# The first result that each module makes. What is made from that follows.
MAKES = {
    "reading": {"documents.jsonl"},
    "words": {"src.tokens.jsonl", "tgt.tokens.jsonl"},
    "nobody": {"clusters.0.jsonl"},
    "helper": {"test.txt", "valid.txt"},
    "lengths": {"test.lengths:GAP.counts.jsonl"},
    "splits": {"table-splits.csv"},
}


@pytest.fixture
def run(tmp_path, command, monkeypatch):
    """Return what the run printed, and the results that it wrote."""

    def dates():
        files = (tmp_path / "results").rglob("[!.]*")
        made = (path for path in files if {"logs", "benchmarks"}.isdisjoint(path.parts))
        return {path: path.stat().st_mtime_ns for path in made if path.is_file()}

    def run(*targets, experiment="a.yaml", status=0):
        before = dates()
        done = command(tmp_path, "run", *targets, "--experiment", experiment)
        assert done.returncode == status, done.stderr
        return done.stderr, {path for path, date in dates().items() if date != before.get(path)}

    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    return run


def edit(path, addition="# edited"):
    path.write_text(f"{path.read_text()}\n{addition}\n")


def test_each_result_depends_on_just_the_code_that_made_it(tmp_path, run):
    save_examples(tmp_path)
    write_corpus(tmp_path, "a")
    (tmp_path / "a.yaml").write_text(EXPERIMENT)
    for name, text in MODULES.items():
        (tmp_path / f"{name}.py").write_text(text)
    targets = "table3", "table-splits", "prepare"
    run(*targets)
    receipts = {path.name[1:-8]: [] for path in tmp_path.glob("results/**/.*.receipt")}
    for path in tmp_path.glob("results/**/.*.receipt"):
        receipts[path.name[1:-8]] += RECEIPT.read(path)["code"]
    for module, results in MAKES.items():
        made = {name for name, code in receipts.items() if module in code}
        assert made - {"table3.csv"} - ({"table-splits.csv"} - results) == results, module

    edit(tmp_path / "splits.py", "TABLE = Grid(cells).table('Edited', 'System', 'chrF.')")
    _, written = run(*targets)
    assert {path.stem for path in written} == {"table-splits"}
    assert "Edited" in (tmp_path / "results/a/tables/table-splits.md").read_text()

    weights = tmp_path / "results/a/runs/a-en-de/distance:DISTANCE/weights.safetensors"
    before = weights.read_bytes()
    edit(tmp_path / "distance.py", "FARTHEST = 4")
    edit(tmp_path / "helper.py", "change = str.lower")
    _, written = run(*targets)
    assert not any("data" in path.parts for path in written)
    assert (tmp_path / "results/a/runs/a-en-de/helped:Helped/test.txt").read_text().islower()
    (kept,) = tmp_path.glob("results/a/earlier/*/*/weights.safetensors")
    assert kept.read_bytes() == before != weights.read_bytes()


def test_a_table_is_read_with_a_warning_until_a_rerun_has_succeeded(folder_with, run):
    def read():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert len(read_results(folder / "results/a", "table3"))
        return "".join(str(warning.message) for warning in caught)

    folder = folder_with("assert os.path.exists('works')")
    (folder / "works").touch()
    run("table3")
    assert not read()
    shutil.copytree(folder / "results/a/tables", folder / "copy/results/a/tables")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        read_results(folder / "copy/results/a", "table3")

    (folder / "a.de").write_text("Eins!\nZwei!\n")
    assert "table3.csv is stale: a.de has changed" in read()
    (folder / "a.de").write_text("Eins.\nZwei.\n")
    assert not read()

    # A new row fails, while all that the old table was made from still stands.
    (folder / "other.py").write_text((folder / "mine.py").read_text())
    (folder / "a.yaml").write_text(ONE_ENGINE.replace('"mine:Mine"', '"mine:Mine", "other:Mine"'))
    (folder / "works").unlink()
    run("table3", status=1)
    assert "is stale: a run that was to make it again has not finished" in read()
    (folder / "works").touch()
    run("table3")
    assert not read()


def test_a_finished_model_outlives_another_experiment_of_the_same_name(tmp_path, run):
    def translation(folder):
        return Translator(folder, device="cpu").translate([["She has a lamp."]], beam=1)

    for name, merges in (("one", 50), ("two", 20)):
        write_corpus(tmp_path / name, "a {1}")
        write_corpus(tmp_path / name / "b {2}", "b")
        (tmp_path / name / "a.yaml").write_text(TRAINED.replace("50", str(merges)))
    model, earlier = Path("results/a/models/a-en-de/base-sent"), tmp_path / "results/a/earlier"
    run(model, experiment="one/a.yaml")
    first = translation(tmp_path / model)

    printed, _ = run(model, experiment="two/a.yaml")
    (kept,) = earlier.glob("*/*")
    assert "To make again: 1 finished model(s)" in printed
    assert f"is kept in {kept.relative_to(tmp_path)}" in printed
    assert translation(kept) == first != translation(tmp_path / model)

    # A rerun that ends in the same weights keeps no copy.
    edit(tmp_path / "two/a.yaml", "decoding: {beam: 2}")
    (tmp_path / WEIGHTS).with_name(".weights.safetensors.receipt").unlink()
    printed, written = run(model, experiment="two/a.yaml")
    assert tmp_path / WEIGHTS in written
    assert [*earlier.glob("*/*")] == [kept] and "replaces is kept" not in printed
