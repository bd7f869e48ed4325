import shutil

import pytest

from anaphor.analysis.probe import Probe, probe_model
from anaphor.core.atomic import write_text
from anaphor.corpus.stored import write_documents
from anaphor.decoding.beta import BETA
from anaphor.decoding.nbest import Candidate, write_nbest
from anaphor.engines.options import Options
from anaphor.report.context_use import TABLE_CONTEXT_USE
from anaphor.report.targets import load_plan
from anaphor.stages.own_engine import probe_with
from tests.analysis.test_probe import stories
from tests.engines.genders import Blind, Reads
from tests.report.sound import build_sound

CORPUS, RUNS = "toy-en-de", ("base-sent", "trans-coref", "trans-coref-rr")
EXPERIMENT = f"""corpora:
  {CORPUS}: {{synthetic: {{train: 1, valid: 1, test: 1, pronouns: 1}}}}
systems: [{", ".join(RUNS)}]
"""
OPTIONS = Options("tests.engines.genders:Reads", "en", "de")
DOCUMENTS = [*stories(350)]  # more than the table's sample


def candidates(first, second):
    """With β = 1 the second wins."""
    return [Candidate(first, -1.0, -4.0, False), Candidate(second, -2.0, -1.0, False)]


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """Of the three rows, only Trans+COREF reads its context."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.yaml").write_text(EXPERIMENT)
    plan = load_plan({"experiment": "toy.yaml"})
    paths, documents = plan.paths, plan.paths.documents(CORPUS, "test")
    write_documents(documents, DOCUMENTS)
    engines = [kind("en", "de", "cpu") for kind in (Blind, Reads, Blind)]
    engines[0].reach = 0, 0
    for run, engine in zip(RUNS, engines, strict=True):
        probe_with(engine, OPTIONS, documents, paths.probed(CORPUS, run, "test"))
    BETA.write(paths.beta(CORPUS, "trans-coref"), {"beta": 1.0})
    lists = [candidates("a", "a"), candidates("a", "b"), *[candidates("a", "b")[:1]] * 2]
    write_nbest(paths.nbest(CORPUS, "trans-coref", "test"), lists * 175)
    lines = "\n".join(line for document in DOCUMENTS for line in document.tgt)
    write_text(paths.translations(CORPUS, "trans-coref-rr"), lines)
    return plan


def cells_of(table, run):
    return {cell.record["metric"]: cell for cell in table.cells if cell.record["run"] == run}


def test_a_row_has_the_figures_the_tests_and_the_verdict_of_probe(plan):
    table, probed = build_sound(TABLE_CONTEXT_USE, plan), probe_model(OPTIONS, DOCUMENTS, 600)
    cells, verdicts = cells_of(table, "trans-coref"), probed.comparison.verdicts
    for condition in ("true", "none", "swapped"):
        assert cells[f"{condition}-chrf"].text == f"{verdicts['chrf'][condition].value:.2f}"
    assert cells["none-chrf"].verdict.p_value == verdicts["chrf"]["true"].p_value
    assert cells["swapped-cxmi"].verdict.p_value == verdicts["cxmi"]["swapped"].p_value
    assert [cell.mark for cell in cells.values()][:6] == ["", "↑", "", "↓", "↓", "↑"]
    assert probed.verdict.helps and f"Trans+COREF: {probed.verdict}" in table.notes
    assert not any(cell.best for cell in table.cells)


def test_rows_that_ignore_their_context_get_no_mark(plan):
    table = build_sound(TABLE_CONTEXT_USE, plan)
    assert "Base Sent: The system reads no context." in table.notes
    assert cells_of(table, "base-sent")["cxmi"].text == "0.0000"
    reranked = cells_of(table, "trans-coref-rr")
    texts = [cell.text + cell.mark for cell in reranked.values()]
    assert texts[:2] == ["0.0", "0.0"] and texts[2] == texts[3] == texts[4]
    assert texts[5:] == ["n/a", "n/a", "0.7500", "0.2500", "50.0", "25.0"]
    assert "cannot score" in reranked["cxmi"].record["note"]


def test_with_nothing_to_swap_the_other_columns_remain(plan):
    evidence = Probe(Reads("en", "de", "cpu"), OPTIONS, [*stories(1, 30)]).evidence
    evidence.save(plan.paths.probed(CORPUS, "trans-coref", "test"))
    cells = cells_of(build_sound(TABLE_CONTEXT_USE, plan), "trans-coref")
    missing = [name for name, cell in cells.items() if cell.text == "n/a"]
    assert missing == ["swapped-changed", "swapped-chrf", "swapped-cxmi"]
    assert "one document" in cells["swapped-chrf"].record["note"]


def test_each_seed_is_probed_and_a_gain_in_one_alone_gets_no_mark(plan):
    runs = f"{plan.paths.root}/runs/{CORPUS}"
    for run in RUNS:
        shutil.copytree(f"{runs}/{run}", f"{runs}/{run}+seed=2")
    seeded = load_plan({"experiment": "toy.yaml", "seeds": "1,2"})
    table = build_sound(TABLE_CONTEXT_USE, seeded)
    assert cells_of(table, "trans-coref")["none-chrf"].mark == "↓"
    assert any("Over 2 seeds, 600 of the 1,200" in note and "helps" in note for note in table.notes)

    probed = (plan.paths.probed(CORPUS, run, "test") for run in (RUNS[2], "trans-coref+seed=2"))
    shutil.copy(*probed)
    table = build_sound(TABLE_CONTEXT_USE, seeded)
    assert not any(cell.mark for cell in table.cells) and "helps" not in " ".join(table.notes)
