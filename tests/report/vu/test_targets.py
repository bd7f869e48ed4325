"""Targets built from small made-up files, without the workflow."""

import csv
from pathlib import Path

import numpy as np
import pytest

from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.corpus.suites.stored import ANSWERS
from anaphor.data.arrays import write_arrays
from anaphor.evaluation.metric import Counted
from anaphor.report.targets import load_plan
from tests.report.sound import FIGURES, TABLES, build_sound, find_target

SOURCES = "{train: &files {files: [a, b]}, valid: *files, test: *files}"
SYNTHETIC = "{synthetic: {train: 1, valid: 1, test: 1, pronouns: 1}}"
VU = [name for name in (*TABLES, *FIGURES) if "-" not in name]


@pytest.fixture
def plan_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(corpus, data=SYNTHETIC, more=""):
        for name in "ab":
            write_text(name, "x\n")
        write_text("toy.yaml", f"corpora: {{{corpus}: {data}}}\n{more}")
        return load_plan({"experiment": "toy.yaml"})

    return load


def build(plan, target):
    files = plan.paths.table(target) if target in TABLES else plan.paths.figure(target)
    build_sound(find_target(target), plan).save(files)
    return list(csv.DictReader(Path(files["csv"]).read_text().splitlines()))


def test_no_target_asks_for_clusters_that_cannot_be_had(plan_of):
    plan = plan_of("toy-de-fr", SOURCES, "systems: [base-doc]")
    needs = [path for name in VU for path in find_target(name).needs(plan)]
    assert any("base-doc" in path for path in needs)
    assert not [path for path in needs if "/trans-" in path or "mentions" in path]


@pytest.mark.parametrize("target", ["table5", "table7", "table8", "table10", "figure2"])
def test_a_target_that_cannot_be_had_says_why(plan_of, target):
    plan = plan_of("toy-de-fr", SOURCES, "systems: [base-doc]")
    assert find_target(target).needs(plan) == []
    assert {(row["value"], bool(row["note"])) for row in build(plan, target)} == {("n/a", True)}


def test_the_experiments_own_value_of_a_sweep_trains_nothing_new(plan_of):
    sweeps = "{table6: {values: [4]}, table9: {values: [0]}, figure3: {values: [1, 4]}}"
    plan = plan_of("toy-en-de", more=f"targets: {sweeps}")
    for name in ("table6", "table9", "figure3"):
        assert {*find_target(name).needs(plan)} <= {*find_target("table3").needs(plan)}


def test_examples_show_the_chosen_sentence_with_its_own_context(plan_of):
    plan, corpus = plan_of("toy-en-de", more="window: {size: 2}"), "toy-en-de"
    awkward = "=x <script>_50% $"
    first = Document("a", ["One.", "Two."], ["Eins.", "Zwei."], context=1)
    second = Document("b", ["Far.", "A lamp.", "It is."], ["Fern.", "Eine Lampe.", awkward])
    write_documents(plan.paths.documents(corpus, "test"), [first, second])
    mentions = {"spans": np.array([[1, 0, 2, 0], [0, 0, 1, 0]]), "counts": np.array([0, 0, 0, 2])}
    write_arrays(plan.mentions(corpus, "test"), [mentions])
    for system in ("base-doc", "g-transformer", "trans-c-embedding", "trans-coref-rr"):
        last = awkward if system == "trans-coref-rr" else system
        write_text(plan.paths.translations(corpus, system), f"Zwei.\n\n\n{last}\n")

    *gain, loss = build(plan, "table5")
    assert {row["sentence"] for row in gain} == {"b:3"}
    shown = {row["system"]: row["value"] for row in gain}
    assert (shown["source-context"], shown["source"]) == ("A lamp.", "It is.")
    assert (shown["base-doc"], shown["trans-coref-rr"]) == ("base-doc", f"'{awkward}")
    assert (loss["example"], loss["value"]) == ("loss", "n/a")


def test_a_suite_is_broken_down_by_distance_each_with_its_own_chance(plan_of):
    plan = plan_of("toy-en-de", SOURCES[:-1] + ", suites: {own: {files: [a]}}}")
    examples = [(1, 2, 1), (1, 2, 0), (4, 4, 1), (9, 4, 1), (None, 10, 0)]
    answers = [{"distance": d, "candidates": size, "correct": 0} for d, size, _ in examples]
    ANSWERS.write_lines(plan.paths.answers("toy-en-de", "own"), answers)
    for system in ("base-sent", "base-doc", "trans-coref"):
        counted = Counted(np.array([(right, 1) for *_, right in examples]), "")
        counted.save(plan.paths.suite_counts("toy-en-de", system, "own"))

    rows = [row for row in build(plan, "table8") if row["system"] in ("", "base-doc")]
    assert [row["metric"] for row in rows] == ["examples", "chance", "accuracy"] * 3
    assert [row["subset"] for row in rows[::3]] == ["", "distance 1", "distance 4+"]
    assert [float(row["value"]) for row in rows] == [5, 32, 60, 2, 50, 50, 2, 25, 100]
