"""Our own systems, from the corpus to their tables and model folders."""

import re

import pytest
import yaml

from anaphor import AnaphorError, Translator
from anaphor.corpus.stored import read_documents
from tests.workflow.tiny import TINY, rows

SYSTEMS = ["base-doc", "base-doc-negatives", "trans-coref-aligned", "trans-coref-aligned-rr"]
SYSTEMS += ["engine.chosen"]
CORPUS = {"synthetic": {"train": 40, "valid": 12, "test": 3, "pronouns": 9}}


@pytest.fixture(scope="module")
def results(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("aligned")
    experiment = TINY | {
        "corpora": {"tiny-en-de": CORPUS},
        "systems": SYSTEMS,
        "head_seeds": [1, 2],
        "annotation": {},
        "window": {"size": 2, "sentence_aware": True},
        "targets": {},
        "aligned": {"translator": "base-doc", "updates": 20},
        "engines": {"chosen": {"model": "base-sent", "reranker": "base-doc-negatives"}},
    }
    (folder / "ours.yaml").write_text(yaml.safe_dump(experiment))
    done = command(folder, "run", "table3", "table-aligned-head", "--experiment", "ours.yaml")
    assert done.returncode == 0, done.stderr
    return folder / "results/ours"


def test_both_rows_are_in_table_3_and_the_frozen_translator_is_unchanged(results):
    table = {(row["system"], row["metric"]): row for row in rows(results / "tables/table3.csv")}
    assert {system for system, _ in table} == {*SYSTEMS}
    for metric in TINY["metrics"]:
        assert table["trans-coref-aligned", metric]["value"] == table["base-doc", metric]["value"]
        assert table["trans-coref-aligned-rr", metric]["seeds"] == "2"
    notes = (results / "tables/table3.md").read_text()
    assert (
        "head seeds 1, 2" in notes and "sentence-aware" in notes and "held-out negatives" in notes
    )


def test_the_seeds_of_the_head_share_one_translator(results):
    trained = {path.parent.name for path in results.glob("runs/*/*/checkpoint.safetensors")}
    assert trained == {"warm-start", "base-sent", "base-doc", "base-doc-negatives"}
    first, second = (p.read_bytes() for p in results.glob("runs/*/*aligned*/weights.safetensors"))
    assert first != second


def test_the_controls_stand_beside_the_head(results):
    table = rows(results / "tables/table-aligned-head.csv")
    measured = {row["metric"] for row in table if row["value"] != "n/a"}
    assert measured >= {"head-accuracy", "head-ties", "swapped-head-accuracy", "swapped-accuracy"}
    assert "base-doc-negatives" in {row["system"] for row in table}


def test_its_model_folder_reranks_as_the_workflow_did(results):
    documents = [e.src for e in read_documents(results / "data/tiny-en-de/test/documents.jsonl")]
    translator = Translator(results / "models/tiny-en-de/trans-coref-aligned")
    written = (results / "runs/tiny-en-de/trans-coref-aligned-rr/test.txt").read_text()
    reranked = translator.translate(documents, rerank=True)
    assert [each.text for document in reranked for each in document] == written.splitlines()


def test_an_engine_may_name_runs_and_their_reranker_changes_only_pronouns(results):
    def without_pronouns(line):
        return re.sub(r"(?i)\b(er|sie|es|ihn)\b", "", line)

    models = results / "models/tiny-en-de"
    documents = [e.src for e in read_documents(results / "data/tiny-en-de/test/documents.jsonl")]
    alone = Translator(models / "base-sent").translate(documents)
    written = (results / "runs/tiny-en-de/engine.chosen/test.txt").read_text().splitlines()
    assert [*map(without_pronouns, written)] == [
        without_pronouns(each.text) for document in alone for each in document
    ]
    with pytest.raises(AnaphorError, match="reads no context"):
        Translator(models / "base-doc", reranker=models / "base-doc-negatives")
