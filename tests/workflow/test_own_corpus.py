"""`anaphor init` on a user's files, and what the workflow makes of them."""

import json
import re

import pytest

from anaphor.corpus.sources import read_source
from anaphor.corpus.synthetic.documents import generate_documents
from anaphor.experiment.init import time_budget
from anaphor.report.targets import load_plan


@pytest.fixture
def init(tmp_path, monkeypatch, anaphor):
    """Write a small corpus as Windows saves it, under awkward names, and return `anaphor init`."""
    monkeypatch.chdir(tmp_path)

    def run(file="mine.yaml", src="en", tgt="de"):
        splits = []
        for split, count in {"train": 4, "valid": 2, "test": 2}.items():
            documents = list(generate_documents("de", split, count, 1))
            splits.append(f"--{split}")
            for suffix, lang in {"src": src, "tgt": tgt}.items():
                splits.append(f"my data: {split} #1.{suffix}")
                sides = (each.src if lang == "en" else each.tgt for each in documents)
                text = "\r\n\r\n".join(map("\r\n".join, sides))
                if not (path := tmp_path / splits[-1]).exists():
                    path.write_bytes(text.encode("utf-8-sig"))
        return anaphor("init", file, "--src", src, "--tgt", tgt, *splits)

    return run


def test_init_then_run_needs_no_edit(init, tmp_path, command):
    assert init().code == 0
    done = command(tmp_path, "run", "table3")
    assert done.returncode == 0, done.stderr
    assert "| Trans+COREF+RR" in done.stdout and "real data" in done.stdout


def test_init_adds_the_metrics_and_suites_that_the_test_set_supports(init):
    assert init().code == 0
    plan = load_plan({})
    assert "pronoun-choice" in plan.experiment.metrics and plan.suites("mine-en-de") == ["cases"]
    assert plan.why_no.split("mine-en-de", "cataphora") is None


def test_init_leaves_out_coreference_where_no_annotator_reads_the_source(init):
    assert init("plans/back.yaml", "de", "en").code == 0
    plan = load_plan({})
    assert [run.name for run in plan.runs.listed("back-de-en")] == ["base-sent", "base-doc"]
    assert "pronoun-choice" not in plan.experiment.metrics
    assert plan.files.source_files("back-de-en", "test") == [
        "my data: test #1.src",
        "my data: test #1.tgt",
    ]


def test_with_no_annotator_the_targets_say_why(init, tmp_path, command):
    assert init("back.yaml", "de", "en").code == 0
    assert command(tmp_path, "run", "reproduce-all", "--", "--dry-run").returncode == 0
    table = command(tmp_path, "run", "table1", "figure1").stdout
    assert "reads English only" in (tmp_path / "results/back/figures/figure1.csv").read_text()
    assert table.count("n/a |") == 6 and re.search(
        r"n/a \(back-de-en\): .*reads English only", table
    )


def test_init_overwrites_nothing_and_writes_nothing_for_a_bad_corpus(init, tmp_path):
    (tmp_path / "mine.yaml").write_text("precious")
    assert init().code == 2 and (tmp_path / "mine.yaml").read_text() == "precious"
    (tmp_path / "my data: test #1.tgt").write_text("Nur eine Zeile.")
    refused = init("other.yaml")
    assert refused.code == 2 and "test #1" in refused.err and not (tmp_path / "other.yaml").exists()


def write_table(path, documents):
    rows = [
        f"{each.id}\t{a}\t{b}\n"
        for each in documents
        for a, b in zip(each.src, each.tgt, strict=True)
    ]
    path.write_text("film\tsaid\tmeant\n" + "".join(rows))


def test_init_splits_one_file_by_document_and_sizes_the_run(init, anaphor, tmp_path, monkeypatch):
    def drafted(name, *more):
        languages = "--src", "en", "--tgt", "de", "--columns", "said,meant,film"
        assert anaphor("init", "--train", "all.tsv", name, *languages, *more).code == 0
        return load_plan({"experiment": name}).experiment

    monkeypatch.setattr(time_budget, "_subwords_a_second", lambda _: (200, True))
    write_table(tmp_path / "all.tsv", generate_documents("de", "train", 400, 1))
    whole, hurried = drafted("a.yaml"), drafted("b.yaml", "--minutes", "15")
    corpus = whole.corpora["a-en-de"]
    ids = [
        {each.id for each in read_source(source, ["all.tsv"], "en", "de")}
        for source in (corpus.train, corpus.valid, corpus.test)
    ]
    assert len(set().union(*ids)) == sum(map(len, ids)) == 400 and 35 < len(ids[2]) < 45
    updates = hurried.warm_start.updates + 4 * hurried.training.updates
    assert 0.4 < updates * hurried.training.batch_tokens / (200 * 15 * 60) < 1
    assert hurried.warm_start.updates < whole.warm_start.updates


def test_a_hurried_init_cuts_the_given_sets_and_says_if_that_is_not_enough(
    init, anaphor, tmp_path, monkeypatch, caplog
):
    def drafted(name, minutes):
        caplog.clear()
        splits = "--train", "train.tsv", "--valid", "valid.tsv", "--test", "test.tsv"
        options = "--src", "en", "--tgt", "de", "--columns", "said,meant,film", "--minutes", minutes
        assert anaphor("init", f"{name}.yaml", *splits, *options).code == 0
        return load_plan({"experiment": f"{name}.yaml"}).experiment.corpora[f"{name}-en-de"]

    monkeypatch.setattr(time_budget, "_subwords_a_second", lambda _: (200, True))
    for split in ("train", "valid", "test"):
        write_table(tmp_path / f"{split}.tsv", generate_documents("de", split, 100, 1))
    ample = drafted("a", 1000)
    assert not (ample.valid.only or ample.test.only or "to fit the time" in caplog.text)
    shortest = drafted("b", 1)
    assert len(shortest.valid.only) == len(shortest.test.only) == 1
    least = int(re.search(r"shortest run .* about (\d+) minutes", caplog.text)[1])
    enough = drafted("c", least + 2)
    assert 1 < len(enough.valid.only) < len(enough.test.only) < 100
    assert "Delete its `only` in c.yaml" in caplog.text and "shortest run" not in caplog.text


def test_init_warns_of_a_test_set_that_is_trained_on(init, anaphor, caplog):
    init()  # for its files
    sides = "my data: train #1.src", "my data: train #1.tgt"
    anaphor("init", "a.yaml", "--src", "en", "--tgt", "de", "--train", *sides, "--test", *sides)
    assert re.search(r"[78]\d.\d% of the test set's sources are in the training", caplog.text)


def test_init_cannot_split_one_document(init, anaphor, tmp_path):
    (tmp_path / "a.csv").write_text("en,de\nOne.,Eins.\nTwo.,Zwei.\n")
    refused = anaphor("init", "a.yaml", "--src", "en", "--tgt", "de", "--train", "a.csv")
    assert refused.code == 2 and "too few to split" in refused.err


def test_bad_input_in_a_job_ends_the_run_with_its_message(init, tmp_path, command):
    init()
    (tmp_path / "my data: valid #1.src").write_bytes(b"caf\xe9\n")
    failed = command(tmp_path, "run", "results/mine/data/mine-en-de/valid/documents.jsonl")
    assert failed.returncode == 2 and "Traceback" not in failed.stderr
    assert "valid #1.src:1: byte 0xe9" in failed.stderr.splitlines()[-1]


def test_a_missing_file_or_target_is_refused_before_any_job(init, tmp_path, anaphor):
    init()
    assert "Did you mean 'table3'?" in anaphor("run", "tabel3").err
    (tmp_path / "my data: train #1.tgt").unlink()
    refused = anaphor("run", "table3")
    assert (
        refused.code == 2 and "mine.yaml:7: " in refused.err and "there is no file" in refused.err
    )
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_bench_prepare_measures_a_corpus_and_its_tenth(init, anaphor):
    init()
    result = json.loads(anaphor("bench", "prepare", "--experiment", "mine.yaml", "--json").out)
    assert 0 < result["tenth"]["pairs"]["train"] < result["pairs"]["train"] / 2
    assert result["ratio"] == round(result["seconds"] / result["tenth"]["seconds"], 2)
