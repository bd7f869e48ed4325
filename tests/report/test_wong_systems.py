"""The targets that compare HAN, built from small made-up files."""

import csv
from pathlib import Path

import numpy as np
import pytest

from anaphor.analysis.attention import pool_to_words
from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.corpus.suites.stored import ANSWERS
from anaphor.evaluation.metric import Counted
from anaphor.evaluation.pronouns.cataphora import SUBSETS
from anaphor.evaluation.pronouns.resolution import PRONOUNS, Pronoun
from anaphor.experiment.run_name import Run
from anaphor.report.targets import load_plan
from anaphor.report.wong.figure2 import choose_example
from tests.report.sound import build_sound, find_target

CORPUS = "toy-en-de"
SOURCES = "{train: &files {files: [a, b]}, valid: *files, test: *files}"
SYNTHETIC = "{synthetic: {train: 1, valid: 1, test: 1, pronouns: 1}}"
TARGETS = [*(f"cataphora-table{number}" for number in (3, 4, 5, 6, 8, 9)), "table-context"]
SENTENCES = 40


@pytest.fixture
def plan_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(corpus=CORPUS, data=SYNTHETIC, more=""):
        for name in "ab":
            write_text(name, "x\n")
        write_text("toy.yaml", f"corpora: {{{corpus}: {data}}}\n{more}")
        return load_plan({"experiment": "toy.yaml"})

    return load


def counts_of(path, right):
    """The first `right` sentences score full marks in the file's metric, and the others none."""
    hit, name = (np.arange(SENTENCES) < right).astype(int)[:, None], Path(path).name
    if "bleu" in name:
        return np.hstack([np.ones((SENTENCES, 2), int), *[hit] * 4, np.ones((SENTENCES, 4), int)])
    return np.hstack([hit, np.ones((SENTENCES, 1 if "suite" in path else 2), int)])


def build(plan, target, rights=None):
    """Make up the counts that a target needs and no others, and return its cells."""
    for path in find_target(target).needs(plan):
        if path.endswith("counts.jsonl"):
            right = (rights or {}).get(path.split("/")[4], SENTENCES)
            missing = "not made up" if "apt" in path or "crc" in path else None
            Counted(counts_of(path, right), "toy", missing).save(path)
    table = build_sound(find_target(target), plan)
    return {(cell.section, cell.row, cell.column): cell for cell in table.cells}


def write_suite(plan, examples, subsets):
    suite = {"examples": examples, "clusters": "the clusters", "tags": "tags", "subsets": subsets}
    SUBSETS.write(plan.paths.subsets(CORPUS), suite)


def test_a_gain_that_the_updates_alone_bring_gets_no_mark_against_the_control(plan_of):
    rights = {"base-sent": 10, "base-sent-continued": 24, "han-prev": 25, "han-next": 40}
    cells = build(plan_of(), "cataphora-table3", rights)
    row = [cell for (section, _, _), cell in cells.items() if section == "BLEU"]
    assert [(cell.record["system"], cell.text, cell.mark) for cell in row] == [
        ("base-sent", "25.00", ""),
        ("base-sent-continued", "60.00", "↑"),
        ("han-next", "100.00", "↑†‡"),
        ("han-prev", "62.50", "↑"),
    ]
    assert row[3].record["p_value_control"] == 1
    assert {cell.record["metric"] for cell in cells.values()} == {"bleu", "tokenized-bleu"}


def test_a_p_value_between_the_usual_level_and_the_papers_gets_no_mark(plan_of):
    for more, mark in (("", "↑"), ("significance: paper", "")):
        cells = build(plan_of(more=more), "cataphora-table3", {"base-sent": 34})
        cell = cells["BLEU", CORPUS, "HAN (next)"]
        assert 0.005 < cell.record["p_value"] < 0.05
        assert cell.mark == mark


def test_less_context_is_one_model_decoded_four_ways(plan_of):
    plan = plan_of()
    cells = build(plan, "cataphora-table5", {"han-both+decoding.offsets=none": 20})
    han = [cell for (*_, column), cell in cells.items() if column == "BLEU"][2:]
    runs = [Run.parse(CORPUS, cell.record["run"]) for cell in han]
    assert {run.trained.name for run in runs} == {"han-both"}
    assert [plan.runs.decoding(run).offsets for run in runs] == [(), (1, 2), (-2, -1), None]
    assert [cell.record["setting"] for cell in han] == ["none", "1,2", "-2,-1", "-2,-1,1,2"]
    assert [cell.mark for cell in han] == ["↓", "‡", "‡", "‡"]


def test_an_experiments_own_offsets_do_not_change_what_a_column_stands_for(plan_of):
    plan = plan_of(more="han: {offsets: [-3, 1]}\ndecoding: {offsets: [1]}")
    run = build(plan, "cataphora-table3")["BLEU", CORPUS, "HAN (previous)"].record["run"]
    run = Run.parse(CORPUS, run)
    assert plan.runs.recipe(run).offsets == plan.runs.decoding(run).offsets == (-1,)


def test_subsets_are_scored_on_their_own_sentences_and_an_empty_one_says_why(plan_of):
    plan = plan_of()
    write_suite(plan, SENTENCES, {"DET": [0, 1, 2, 39], "PROPN": [], "NOUN": [0, 39]})
    cells = build(plan, "cataphora-table6", {"base-sent": 10})
    row = [cell for key, cell in cells.items() if key[:2] == (f"{CORPUS}, BLEU", "Base Sent")]
    assert [cell.text for cell in row] == ["25.00", "75.00", "n/a", "50.00"]
    assert "PROPN" in row[2].record["note"]
    assert {cell.record["split"] for cell in cells.values()} == {"cataphora"}


@pytest.mark.parametrize("target", ["cataphora-table6", "cataphora-table9"])
def test_the_stand_in_of_an_empty_suite_is_never_scored(plan_of, target):
    plan = plan_of()
    assert plan.paths.subsets(CORPUS) in find_target(target).needs(plan)
    write_suite(plan, 0, {"DET": [], "PROPN": [], "NOUN": []})
    assert {cell.text for cell in build(plan, target).values()} == {"n/a"}


@pytest.mark.parametrize("external", [False, True])
def test_an_external_test_set_needs_its_file_and_has_no_next_sentence(plan_of, external):
    files = "[a, b]" if external else "[absent, b]"
    plan = plan_of(data=f"{SOURCES[:-1]}, external: {{format: groups, files: {files}}}}}")
    cells = build(plan, "cataphora-table8").values()
    scored = {(c.record["split"], c.record["system"]) for c in cells if c.text != "n/a"}
    others = {"base-sent", "base-sent-continued", "han-prev"}
    assert {system for split, system in scored if split == "test"} == {*others, "han-next"}
    assert {system for split, system in scored if split != "test"} == (
        others if external else set()
    )


def test_the_table_of_context_sets_each_side_on_each_kind_of_pronoun(plan_of):
    plan = plan_of()
    distances = [1, 1, *[2] * 37, 1]
    ANSWERS.write_lines(
        plan.paths.answers(CORPUS, "pronouns"), ({"distance": d} for d in distances)
    )
    found = [(0, -1), (0, -2), (20, -1), (21, 0), (30, 1)]
    pronouns = (
        vars(Pronoun(line, "it", distance, [], 0, distance <= 0)) for line, distance in found
    )
    PRONOUNS.write_lines(plan.paths.pronouns(CORPUS, "test"), pronouns)

    cells = build(plan, "table-context", {"base-doc+window.ahead=3": 10})
    row = [cell.text for (_, row, _), cell in cells.items() if row == "Base Doc, future"]
    assert row == ["25.00", "66.67", "50.00", "50.00", "25.00", "0.00", "0.00"]
    runs = {row: cell.record["run"] for (_, row, _), cell in cells.items()}
    assert [runs[f"Trans+COREF, {side}"] for side in ("past", "future", "both")] == [
        "trans-coref",
        "trans-coref+window.ahead=3",
        "trans-coref+window.ahead=1",
    ]


@pytest.mark.parametrize("target", TARGETS)
def test_every_table_builds_with_no_english_no_suite_and_no_room_for_context(plan_of, target):
    plan = plan_of("toy-de-fr", SOURCES, "systems: [base-sent]\nwindow: {size: 1}")
    cells = build(plan, target).values()
    assert cells
    assert all(cell.record["note"] for cell in cells if cell.text == "n/a")
    data = {path for path in find_target(target).needs(plan) if "/data/" in path}
    assert data <= {
        each("toy-de-fr", "test") for each in (plan.paths.documents, plan.paths.overlap)
    }


def test_the_attention_map_says_why_there_is_none(plan_of):
    plan, target = plan_of(data=SOURCES), find_target("cataphora-figure2")
    assert target.needs(plan) == []
    files = plan.paths.figure("cataphora-figure2")
    target.build(plan).save(files)
    (row,) = csv.DictReader(Path(files["csv"]).read_text().splitlines())
    assert (row["value"], row["note"]) == ("n/a", "the corpus has no 'held_out' source")


def test_the_example_is_the_first_short_one_or_else_the_shortest():
    def example(*lengths):
        return Document(str(lengths), ["x" * length for length in lengths], context=1)

    long, longer = example(1, 90, 5), example(1, 5, 99)
    short, shorter = example(200, 80, 80, 200), example(1, 5, 5)
    assert choose_example([longer, long, short, shorter]) == short
    assert choose_example([longer, long]) == long


def test_a_words_attention_still_sums_to_one():
    heads = np.array([[[1, 0, 0], [0, 0.5, 0.5], [0, 0, 1]], [[0, 1, 0], [1, 0, 0], [0, 0, 1]]])
    pooled = pool_to_words(heads, [0, 0, 7], [0, 3, 3])
    assert pooled.tolist() == [[0.5, 0.5], [0, 1]]
