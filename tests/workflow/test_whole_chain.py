"""The real rules, once, on a tiny experiment; then what a user does with the results."""

import json
import re
import shutil

import pytest
import sacrebleu
import yaml

from anaphor import AnaphorError, Translator
from anaphor.corpus.stored import read_documents, scored_sentences
from tests.workflow.tiny import SYSTEMS, TINY, rows

DIALOGUE = "Laura bought a lamp.\nIt is old.\n\n\nWhere is the <b>phone</b> _eos?\n"


@pytest.fixture
def models(results):
    return results / "models/tiny-en-de"


def test_table_3_is_printed_and_has_a_row_for_each_cell(built, results):
    table = rows(results / "tables/table3.csv")
    assert [(row["metric"], row["system"]) for row in table] == [
        (metric, system) for metric in TINY["metrics"] for system in SYSTEMS
    ]
    assert {(row["data"], row["annotator"], row["comparable_with_paper"]) for row in table} == {
        ("synthetic", "rules", "no")
    }
    printed = (built / "stdout").read_text()
    assert (
        "| Trans+COREF+RR" in printed and "synthetic data" in printed and "figure2.png" in printed
    )


def test_bleu_in_the_table_is_sacrebleus_on_the_written_translations(results):
    _, references = scored_sentences(results / "data/tiny-en-de/test/documents.jsonl")
    for row in rows(results / "tables/table3.csv")[: len(SYSTEMS)]:
        lines = (results / "runs/tiny-en-de" / row["system"] / "test.txt").read_text().splitlines()
        expected = sacrebleu.corpus_bleu(lines, [references]).score
        assert float(row["value"]) == pytest.approx(expected, abs=0.006) and expected > 0


def test_table_3_says_how_many_test_sources_are_in_training(results):
    test, train = (
        scored_sentences(results / f"data/tiny-en-de/{split}/documents.jsonl")[0]
        for split in ("test", "train")
    )
    share = sum(source in train for source in test) / len(test)
    assert f"{share:.1%} of the {len(test)} source" in (results / "tables/table3.md").read_text()


def test_table_1_counts_the_corpus(results):
    table = {
        (row["split"], row["metric"]): float(row["value"])
        for row in rows(results / "tables/table1.csv")
    }
    sources, _ = scored_sentences(results / "data/tiny-en-de/train/documents.jsonl")
    assert (table["train", "documents"], table["train", "samples"]) == (40, len(sources))
    assert 0 < table["train", "clusters"] < 5


@pytest.mark.parametrize(("figure", "panels"), [("figure1", 3), ("figure2", 2)])
def test_figures_come_with_their_data(results, figure, panels):
    cells = rows(results / f"figures/{figure}.csv")
    assert len(cells) == panels * 4 * 4 and cells[0]["query"] == "'=Ann $x^$"
    assert 0 < sum(float(cell["value"]) for cell in cells[:4]) <= 1
    assert (results / f"figures/{figure}.pdf").read_bytes().startswith(b"%PDF")
    assert (results / f"figures/{figure}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("changes", "rerun"),
    [
        ({}, set()),
        ({"metrics": ["chrf"]}, set()),
        ({"decoding": {"beam": 2}}, set()),
        ({"second_stage": {"updates": 2}}, set()),
        ({"coreference": {"hidden": 4}}, {"trans-coref"}),
        ({"annotation": {"shards": 2, "max_clusters": 1}}, {"trans-c-embedding", "trans-coref"}),
        ({"window": {"size": 3}}, {"base-doc", "trans-c-embedding", "trans-coref"}),
    ],
)
def test_a_change_retrains_only_the_models_that_read_it(built, command, changes, rerun):
    (built / "changed").mkdir(exist_ok=True)
    (built / "changed/tiny.yaml").write_text("# a comment\n" + yaml.safe_dump(TINY | changes))
    options = ["--dry-run", "--quiet", "host", "--config", "threads=2", "device=cpu"]
    planned = command(built, "run", "table3", "--experiment", "changed/tiny.yaml", "--", *options)
    assert planned.returncode == 0, planned.stderr
    output = planned.stdout + planned.stderr
    assert set(re.findall(r"output: \S+/([\w-]+)/weights", output)) == rerun
    assert ("Nothing to be done" in output) == (not changes)


def test_a_table_without_its_models_does_not_pass_for_built(built, command, tmp_path):
    shutil.copytree(
        built / "results/tiny/tables", tmp_path / "results/tiny/tables", copy_function=shutil.copy
    )
    options = "--experiment", "tiny.yaml", "--workdir", tmp_path, "--", "--config=device=cpu", "-n"
    planned = command(built, "run", "table3", *options)
    assert re.search(r"^train +5$", planned.stdout + planned.stderr, re.MULTILINE)
    assert "Table 3" not in planned.stdout


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_moved_model_folder_translates_raw_text_as_the_workflow_did(
    results, models, tmp_path, system
):
    shutil.copytree(models / system.removesuffix("-rr"), tmp_path / "moved")
    documents = [
        each.src for each in read_documents(results / "data/tiny-en-de/test/documents.jsonl")
    ]
    translated = Translator(tmp_path / "moved").translate(documents, rerank=system.endswith("-rr"))
    expected = (results / "runs/tiny-en-de" / system / "test.txt").read_text().splitlines()
    assert [each.text for document in translated for each in document] == expected


def test_translate_keeps_every_line_in_place_however_the_file_was_saved(anaphor, models):
    arguments = "translate", "--model", models / "trans-coref", "--rerank"
    clean = anaphor(*arguments, stdin=DIALOGUE).out
    assert [bool(line) for line in clean.splitlines()] == [True, True, False, False, True]
    windows = DIALOGUE.replace("\n", " \r\n").rstrip().encode("utf-16")
    assert anaphor(*arguments, "--batch-tokens", 1, stdin=windows).out == clean
    records = [
        json.loads(line) for line in anaphor(*arguments, "--json", stdin=DIALOGUE).out.splitlines()
    ]
    assert [record["text"] for record in records] == clean.splitlines()
    assert records[0]["score"] < 0 and records[2]["score"] is None
    assert anaphor(*arguments, stdin="").out == ""


def test_documents_do_not_see_each_other(models):
    translator, document = Translator(models / "base-doc"), ["It is old.", "."]
    (alone,) = translator.translate([document])
    _, empty, after = translator.translate([["Laura bought a lamp."], [], document])
    assert [each.score for each in after] == pytest.approx([each.score for each in alone], abs=1e-5)
    assert empty == []


def test_translate_takes_the_users_own_clusters(anaphor, models, tmp_path):
    annotated = anaphor("annotate", stdin=DIALOGUE).out
    (tmp_path / "same").write_text(annotated)
    bare = [json.dumps(json.loads(line) | {"clusters": []}) for line in annotated.splitlines()]
    (tmp_path / "none").write_text("\n".join(bare))
    arguments = "translate", "--model", models / "trans-c-embedding", "--json"
    own = anaphor(*arguments, stdin=DIALOGUE).out
    assert anaphor(*arguments, "--clusters", tmp_path / "same", stdin=DIALOGUE).out == own
    other = anaphor(*arguments, "--clusters", tmp_path / "none", stdin=DIALOGUE)
    assert other.code == 0 and other.out != own


@pytest.mark.parametrize(
    ("model", "options", "stdin", "message"),
    [
        ("base-doc", ["--rerank"], "Hi.", "cannot rerank"),
        ("base-doc", [], "Hi.\n\n" + "x y " * 2000, "<stdin>:3: .* over the limit of 1,024"),
        ("base-doc", [], "x" * 10**6, "<stdin>:1: the line is longer than the limit"),
        ("base-doc", [], b"Hi.\ncaf\xe9\n", "<stdin>:2: byte 0xe9"),
        ("base-doc", ["--device", "tpu"], "Hi.", "no device 'tpu'"),
        ("missing", [], "Hi.", "not a model folder"),
    ],
    ids=range(6),
)
def test_translate_refuses_bad_input(anaphor, models, model, options, stdin, message):
    refused = anaphor("translate", "--model", models / model, *options, stdin=stdin)
    assert (refused.code, refused.out) == (2, "") and re.search(message, refused.err)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.json", lambda data: data.replace(b'"version": ', b'"version": 9'), "Upgrade"),
        ("model.json", lambda data: data.replace(b'"width": 32', b'"width": 64'), "do not fit"),
        ("subwords.json", lambda data: data[:100], "damaged"),
        ("weights.safetensors", lambda data: data[:-100], "cannot be read"),
    ],
)
def test_a_damaged_or_newer_model_folder_is_refused(models, tmp_path, name, damage, message):
    folder = shutil.copytree(models / "base-sent", tmp_path / "model")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(AnaphorError, match=message):
        Translator(folder)
