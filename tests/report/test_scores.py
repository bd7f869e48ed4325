from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from anaphor.analysis.verdict import BOOTSTRAP
from anaphor.decoding.beta import BETA
from anaphor.evaluation.metric import Counted
from anaphor.report.provenance import WONG
from anaphor.report.results import Score, Subset
from anaphor.report.scores import Grid
from anaphor.report.targets import load_plan
from tests.report.sound import build_sound

EXPERIMENT = """corpora:
  toy-en-de: &toy {synthetic: {train: 1, valid: 1, test: 1, pronouns: 1}}
  toy-de-en: *toy
main_corpora: [toy-en-de]
"""
METRIC = "pronoun-accuracy"


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.yaml").write_text(EXPERIMENT)
    return load_plan({"experiment": "toy.yaml"})


@pytest.fixture
def scored(plan):
    """Return the score of a system that gets the first `right` of 100 examples right."""

    def score(system, right, missing=None):
        run = plan.runs.named("toy-en-de", system)
        counts = np.stack([np.arange(100) < right, np.ones(100, int)], axis=1)
        Counted(counts, "toy", missing).save(plan.counts(run, METRIC))
        return Score(system, "A", run, METRIC, baseline=plan.runs.named("toy-en-de", "base-doc"))

    return score


def texts(plan, scores, **settings):
    table = build_sound(Grid(lambda _: scores, **settings).table("T", "", "Legend."), plan)
    return [f"{cell.text}{'!' * cell.best}{cell.mark}" for cell in table.cells], table


def test_the_best_and_the_significant_are_marked(plan, scored):
    rights = {"base-sent": 20, "base-doc": 50, "codonmt": 51, "trans-enc": 80, "trans-coref": 80}
    shown, table = texts(plan, [scored(*each) for each in rights.items()])

    assert shown == ["20.00↓", "50.00", "51.00", "80.00!↑", "80.00!↑"]
    assert table.cells[1].record["p_value"] == 1
    assert any("worse than Base Doc," in note for note in table.notes)


def test_a_papers_level_holds_only_where_the_experiment_asks_for_it(plan, scored):
    scores = [scored("base-doc", 50), scored("trans-coref", 56)]
    strict = replace(BOOTSTRAP, level=0.001)
    assert texts(plan, scores, significance=strict)[0] == ["50.00", "56.00!↑"]
    Path("toy.yaml").write_text(f"{EXPERIMENT}significance: paper")
    plan = load_plan({"experiment": "toy.yaml"})
    shown, table = texts(plan, scores, significance=strict)
    assert shown == ["50.00≈", "56.00!"] and "This is the paper's test." in table.notes[0]


def test_the_best_is_of_its_group_and_needs_a_rival(plan, scored):
    low, high = scored("base-doc", 50), scored("trans-coref", 51)
    apart = [low, replace(high, section="other")]
    assert texts(plan, apart)[0] == ["50.00", "51.00"]
    assert texts(plan, [replace(each, group=1) for each in apart])[0] == ["50.00≈", "51.00!"]


def test_a_subset_is_scored_and_tested_on_its_own_rows(plan, scored):
    scored("base-doc", 50)
    score = scored("trans-coref", 80)
    subsets = [range(50), range(50, 100), []]
    scores = [replace(score, subset=Subset(str(r), "f", lambda _, r=r: r)) for r in subsets]
    assert texts(plan, scores)[0] == ["100.00", "60.00↑", "n/a"]


def test_needs_hold_the_baseline_and_beta_and_notes_give_beta(plan, scored):
    baseline, score = scored("base-doc", 50), scored("trans-coref-rr", 60)
    beta = plan.paths.beta("toy-en-de", "trans-coref")
    BETA.write(beta, {"beta": -0.25})

    links = plan.paths.resolved("toy-en-de", "trans-coref")
    counts = [plan.counts(each.run, METRIC) for each in (score, baseline)]
    assert Grid(lambda _: [score]).needs(plan) == [*counts, beta, links]
    assert any("+RR on toy-en-de: β = -0.25," in note for note in texts(plan, [score])[1].notes)


def test_what_cannot_be_had_needs_nothing_and_says_why(plan):
    reasons = {
        "English": Score("a", "A", plan.runs.named("toy-de-en", "trans-coref")),
        "no 'external'": Score(
            "b", "A", plan.runs.named("toy-en-de", "base-doc"), split="external"
        ),
        "no suite": Score("c", "A", plan.runs.named("toy-de-en", "base-doc"), METRIC),
        "because": Score("d", "A", plan.runs.named("toy-en-de", "base-doc"), missing="because"),
    }
    assert Grid(lambda _: reasons.values()).needs(plan) == []
    _, table = texts(plan, reasons.values(), paper=WONG)
    for reason, cell in zip(reasons, table.cells, strict=True):
        assert cell.record["value"] == "n/a"
        assert reason in cell.record["note"]
        assert reason in " ".join(table.notes)
    assert f"Not comparable with {WONG}" in " ".join(table.notes)


def test_a_metric_that_failed_leaves_the_other_scores_untested(plan, scored):
    shown, table = texts(plan, [scored("base-doc", 0, "no model"), scored("trans-coref", 80)])
    assert shown == ["n/a", "80.00"]
    assert [cell.record["note"] for cell in table.cells] == ["no model", ""]
    assert table.cells[1].record["p_value"] == ""
