"""No change of content or setting leaves a result standing, whatever the dates."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from anaphor.corpus.synthetic.documents import generate_documents
from anaphor.experiment.machine import workflow_folder
from tests.workflow.test_stopping import is_alive, wait_for
from tests.workflow.tiny import rows

TRAINED = """
corpora: {a-en-de: {train: ["a {1}.en", "a {1}.de"], valid: "b {2}", test: "b {2}"}}
systems: base-sent
metrics: bleu
subwords: {merges: 50}
model: {encoder_layers: 1, decoder_layers: 1, width: 8, heads: 2, feed_forward: 8}
training: {updates: 3, batch_tokens: 100, warmup: 1}
"""
JUDGED = """
corpora: {a-en-de: {test: corpus, outputs: {mine: mine.de}}}
systems: output.mine
metrics: chrf
"""
WEIGHTS = "results/a/runs/a-en-de/base-sent/weights.safetensors"
LOG = "results/a/logs/a-en-de/base-sent/train.log"


def write_corpus(folder, stem):
    folder.mkdir(exist_ok=True)
    (document,) = generate_documents("de", "train", 1, 1)
    for lang, sentences in (("en", document.src), ("de", document.tgt)):
        (folder / f"{stem}.{lang}").write_text("\n".join(sentences))
    return len(document.src)


def forget_dates_and_records(folder):
    """As after a copy from a cluster whose clock is ahead."""
    shutil.rmtree(folder / ".snakemake")
    for path in folder.rglob("*"):
        when = time.time() + 1e6 if "results" in path.parts else 0
        os.utime(path, (int(when) // 1000 * 1000,) * 2)


@pytest.fixture
def trained(tmp_path):
    write_corpus(tmp_path, "a {1}")
    write_corpus(tmp_path / "b {2}", "b")
    (tmp_path / "a.yaml").write_text(TRAINED)
    (tmp_path / "config.yaml").write_text("{experiment: a.yaml, device: cpu}")
    return tmp_path


def test_a_table_follows_each_of_some_random_changes(tmp_path, command):
    import sacrebleu

    write_corpus(tmp_path / "corpus", "a")
    write_corpus(tmp_path, "mine")
    (tmp_path / "a.yaml").write_text(JUDGED)
    ref, hyp, draw = tmp_path / "corpus/a.de", tmp_path / "mine.de", random.Random(1)
    for changed in (hyp, *draw.sample([ref, hyp, tmp_path / "a.yaml"], 3)):
        if changed.suffix == ".yaml":
            changed.write_text(JUDGED.replace("chrf", "bleu"))
        else:
            word = draw.choice(re.findall(r"\w{3,}", changed.read_text()))
            changed.write_text(changed.read_text().replace(word, "x" * len(word)))
        if (tmp_path / "results").exists():
            forget_dates_and_records(tmp_path)
        done = command(tmp_path, "run", "table3", "--experiment", "a.yaml")
        assert done.returncode == 0, done.stderr
        metric = sacrebleu.BLEU if "bleu" in (tmp_path / "a.yaml").read_text() else sacrebleu.CHRF
        lines = hyp.read_text().splitlines(), [ref.read_text().splitlines()]
        (row,) = rows(tmp_path / "results/a/tables/table3.csv")
        assert float(row["value"]) == pytest.approx(metric().corpus_score(*lines).score, abs=0.01)


def test_snakemake_itself_makes_a_stale_result_again_once(folder_with):
    def is_made():
        command = [sys.executable, "-m", "snakemake", "-c1", "-s", workflow_folder() / "Snakefile"]
        done = subprocess.run([*command, documents], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return "Nothing to be done" not in done.stderr

    folder, documents = folder_with("pass"), "results/a/data/a-en-de/test/documents.jsonl"
    assert is_made()
    for word, date in (("Zwo", 0), ("Drei", time.time() + 50)):
        (folder / "a.de").write_text(f"Eins.\n{word}.\n")
        os.utime(folder / "a.de", (0, 0))
        os.utime(folder / documents, (date, date))
        assert is_made() and word in (folder / documents).read_text()
    assert not is_made()


def test_a_model_is_kept_just_while_it_matches(trained, command):
    def planned():
        forget_dates_and_records(trained)
        done = command(trained, "run", WEIGHTS, "--", "--dry-run")
        return set(re.findall(r"^(\w+) +\d+$", done.stdout + done.stderr, re.M))

    assert command(trained, "run", WEIGHTS).returncode == 0
    assert not planned()
    (trained / "a.yaml").write_text(TRAINED.replace("updates: 3", "updates: 4"))
    assert planned() == {"train", "total"}
    (trained / "a.yaml").write_text(TRAINED)
    (trained / "a {1}.ids").write_text("")
    assert {"read", "train"} <= planned()
    (trained / "a {1}.ids").unlink()

    # Results from before there were receipts.
    weights = (trained / WEIGHTS).read_bytes()
    for receipt in (trained / WEIGHTS).parent.glob(".*.receipt"):
        receipt.unlink()
    assert command(trained, "run", WEIGHTS).returncode == 0
    assert "has already finished" in (trained / LOG).read_text()
    assert (trained / WEIGHTS).read_bytes() == weights


def test_a_test_sentence_that_is_too_long_is_found_before_training(trained, command):
    write_corpus(trained, "long")
    lines = (trained / "long.en").read_text().splitlines()
    (trained / "long.en").write_text("\n".join([*lines[:2], "q z " * 600, *lines[3:]]))
    (trained / "a.yaml").write_text(TRAINED.replace('test: "b {2}"', "test: [long.en, long.de]"))
    refused = command(trained, "run", WEIGHTS, "--", "--keep-going")
    assert refused.returncode == 2 and "long.en:3: " in refused.stderr.splitlines()[-1]
    assert not (trained / LOG).exists()


def test_a_signal_saves_and_stops_and_a_hard_kill_leaves_no_lock(trained):
    (trained / "a.yaml").write_text(
        TRAINED.replace("updates: 3", "updates: 1e7, validate_every: 5")
    )
    (trained / "torch.py").write_text("raise SystemExit('a file of the user, and not torch')")
    checkpoint = (trained / WEIGHTS).with_name("checkpoint.safetensors")

    def interrupted(send, number):
        before = checkpoint.exists() and checkpoint.stat().st_mtime_ns
        command = sys.executable, "-m", "anaphor", "run", WEIGHTS
        with (trained / "printed").open("w") as printed:
            run = subprocess.Popen(command, cwd=trained, stderr=printed, start_new_session=True)
            while (
                run.poll() is None
                and (checkpoint.exists() and checkpoint.stat().st_mtime_ns) == before
            ):
                time.sleep(0.05)
            assert run.poll() is None, (trained / "printed").read_text()
            family = psutil.Process(run.pid).children(recursive=True)
            send(run.pid, number)
            run.wait()
        return run.returncode, family, (trained / "printed").read_text()

    def once_saved_on_request(pid, number):
        os.kill(pid, signal.SIGUSR1)
        deadline = time.monotonic() + 60
        while "saved after" not in (trained / LOG).read_text() and time.monotonic() < deadline:
            time.sleep(0.05)
        os.killpg(pid, number)

    status, family, _ = interrupted(once_saved_on_request, signal.SIGKILL)
    assert status == -signal.SIGKILL and "saved after" in (trained / LOG).read_text()
    wait_for(family)
    for send, number in ((os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)):
        status, family, printed = interrupted(send, number)
        assert status == 128 + number and not any(map(is_alive, family))
        assert "resuming after" in (trained / LOG).read_text()
        assert "a-en-de Base Sent: saved after update" in printed and "failed" not in printed
        assert "Traceback" not in printed and printed.endswith("goes on from here\n")


def test_a_folder_that_cannot_be_written_to_is_named(trained, anaphor, monkeypatch):
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # root could write anywhere
    refused = anaphor("run", "table3", "--workdir", trained)
    assert refused.code == 2 and f"{trained}: this folder cannot be written to" in refused.err
