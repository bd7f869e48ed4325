"""Every table and figure, from the one run of the tiny experiment."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

from anaphor.corpus.suites.stored import write_suite
from anaphor.corpus.synthetic.suite import generate_suite
from anaphor.report.targets import load_plan
from tests.report.sound import FIGURES, TABLES, find_target
from tests.workflow.tiny import TINY, rows

NAMES = [*TABLES, *FIGURES]
# What the tiny experiment has no corpus or model for.
EXCUSED = (
    "Vietnamese|English|external|no example|metric_models|eflomal|postcedent|resolved|does not list"
)


def data(results, target):
    return rows(results / ("tables" if target in TABLES else "figures") / f"{target}.csv")


@pytest.mark.parametrize("target", NAMES)
def test_a_target_builds_from_what_it_declares_alone(built, results, target, tmp_path, monkeypatch):
    shutil.copy(built / "tiny.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    plan = load_plan({"experiment": "tiny.yaml"})
    needed = [*map(Path, find_target(target).needs(plan))]
    logs = [path.with_name("metrics.jsonl") for path in needed if path.stem == "weights"]
    for path in {*needed, *logs}:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(built / path)
    files = plan.paths.table(target) if target in TABLES else plan.paths.figure(target)
    find_target(target).build(plan).save(files)
    assert rows(Path(files["csv"])) == data(results, target)


@pytest.mark.parametrize("target", NAMES)
def test_a_cell_has_a_value_or_a_reason(results, target):
    cells = data(results, target)
    assert cells
    assert all(re.search(EXCUSED, cell["note"]) for cell in cells if cell.get("value") == "n/a")


def test_a_model_that_several_targets_use_is_trained_once(built, results):
    trained = [path.parent.name for path in results.glob("runs/*/*/weights.safetensors")]
    log = min(built.glob(".snakemake/log/*.anaphor.log"))
    assert sorted(re.findall(r"tiny-en-de (\S+): validation loss", log.read_text())) == sorted(
        trained
    )
    shown = re.findall(r"tiny-en-de (.+): trained, validation loss", (built / "stderr").read_text())
    assert len({*shown}) == len(shown) == len(trained) and {"warm start", "Base Doc"} < {*shown}
    for target in ("table3", "table6", "table9", "figure3"):
        assert "trans-coref" in {cell["run"] for cell in data(results, target)}


def test_each_row_is_probed_and_reranking_leaves_the_cxmi_of_its_model(results):
    table = (results / "tables/table-context-use.md").read_text("utf-8")
    assert "Base Sent: The system reads no context." in table
    assert re.search(r"Base Doc: \d+ of the \d+ sentences were given context", table)
    cxmi = {
        cell["run"]: float(cell["value"])
        for cell in data(results, "table-context-use")
        if cell["metric"] == "cxmi"
    }
    assert cxmi["base-sent"] == 0 and cxmi["trans-coref"] == cxmi["trans-coref-rr"]


def test_the_check_comes_before_any_training(built):
    log = (built / "stderr").read_text()
    trained = len(list(built.glob("results/tiny/runs/*/*/weights.safetensors")))
    assert log.index(f"To train: {trained} model(s)") < log.index("validation loss")


def test_the_report_has_every_target(results):
    page = (results / "report.html").read_text()
    assert [name for name in NAMES if f'id="{name}"' not in page] == []


def test_a_suite_file_and_a_metric_that_cannot_be_had_reach_the_tables(
    built, command, anaphor, tmp_path
):
    work = shutil.copytree(built, tmp_path / "work")
    write_suite(work / "mine.jsonl", generate_suite("de", 18, seed=5))
    corpus = TINY["corpora"]["tiny-en-de"] | {"suites": {"mine": {"files": ["mine.jsonl"]}}}
    changes = {"corpora": {"tiny-en-de": corpus}, "systems": ["base-doc", "trans-coref-beam"]}
    changes |= {"metrics": ["bleu", "bartscore"], "metric_models": {"bartscore": "empty"}}
    (work / "empty").mkdir()
    (work / "tiny.yaml").write_text(yaml.safe_dump(TINY | changes))
    run = "run", "table3", "table8", "--experiment", "tiny.yaml"
    done = command(work, *run)
    assert done.returncode == 0, done.stderr

    bleu, in_the_beam, bartscore, _ = data(work / "results/tiny", "table3")
    assert float(bleu["value"]) > 0 and float(in_the_beam["value"]) > 0
    assert bartscore["value"] == "n/a" and "cannot be loaded" in bartscore["note"]
    assert "prepare_metric" in command(work, *run, "--", "--dry-run").stdout

    model = work / "results/tiny/models/tiny-en-de/base-doc"
    printed = anaphor("contrast", "--model", model, "--suite", work / "mine.jsonl", "--json").out
    (cell,) = (
        cell
        for cell in data(work / "results/tiny", "table8")
        if (cell["run"], cell["split"], cell["subset"]) == ("base-doc", "suite-mine", "")
    )
    assert float(cell["value"]) == pytest.approx(json.loads(printed)["accuracy"], abs=0.01)
