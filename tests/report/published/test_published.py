import re

import pytest

from anaphor.core.atomic import write_text
from anaphor.corpus.suites.stored import ANSWERS
from anaphor.evaluation.pronouns.cataphora import SUBSETS
from anaphor.report import scores
from anaphor.report.claims import vu, wong
from anaphor.report.claims.claim import examine
from anaphor.report.csv_files import csv_text
from anaphor.report.published.papers import load_paper
from anaphor.report.targets import load_plan
from anaphor.report.vu import table11
from tests.report.sound import TABLES, find_target

PAPERS = {"vu": vu.CLAIMS, "wong": wong.CLAIMS}
NOT_RUN = "nothing has run"
# These read the corpora themselves.
STATISTICS = ("table1", "figure6", "cataphora-table1", "cataphora-table2", "cataphora-table7")


@pytest.fixture
def paper_plan(tmp_path, monkeypatch):
    """The `paper` experiment, in which every score is n/a but keeps its place and its keys."""
    monkeypatch.chdir(tmp_path)
    for module in (scores, table11):
        monkeypatch.setattr(module, "why_missing", lambda *_: NOT_RUN)
    plan = load_plan({"experiment": "paper"})
    for corpus in plan.corpora:
        SUBSETS.write(plan.paths.subsets(corpus), {"examples": 0, "clusters": "", "tags": ""})
        for suite in plan.suites(corpus):
            ANSWERS.write_lines(
                plan.paths.answers(corpus, suite), [{"distance": 1, "candidates": 2}]
            )
    return plan


def records_of(plan, target):
    return [cell.record for cell in find_target(target).build(plan).cells]


@pytest.mark.parametrize("name", PAPERS)
def test_every_published_score_finds_one_cell_of_the_paper_experiment(paper_plan, name):
    for target, table in load_paper(name).tables.items():
        if table.rows and target not in STATISTICS:
            records = records_of(paper_plan, target)
            joined = [(table.beside(record), record["corpus"]) for record in records]
            own = [value for value, corpus in joined if value and value.corpus == corpus]
            assert sorted(own, key=repr) == sorted(table.values, key=repr), target


@pytest.mark.parametrize("name", PAPERS)
def test_every_claim_finds_its_cells_in_the_paper_experiment(paper_plan, name):
    claims = [claim for claim in PAPERS[name] if claim.target not in STATISTICS]
    for target in {claim.target for claim in claims}:
        files = paper_plan.paths.table if target in TABLES else paper_plan.paths.figure
        write_text(files(target)["csv"], csv_text(records_of(paper_plan, target)))
    for claim in claims:
        finding = examine(claim, paper_plan)
        reasons = {check.missing for checks in finding.checks.values() for check in checks}
        assert (finding.comparable, reasons) == (True, {NOT_RUN}), claim.text


@pytest.mark.parametrize(
    ("corpus", "value"),
    [
        ("ted-en-de", "7.4"),
        ("my-europarl-en-de", "4.7"),
        ("demo-en-de", "15.6"),
        ("subtitles-de-en", None),
    ],
)
def test_another_corpus_gets_the_value_of_its_pair_and_domain(corpus, value):
    table = load_paper("wong").tables["cataphora-table2"]
    found = table.beside({"corpus": corpus, "metric": "cataphoric"})
    assert (found and found.text) == value


def test_a_setting_joins_by_its_number_and_a_value_keeps_its_digits():
    table = load_paper("vu").tables["table6"]
    record = {"corpus": "demo-en-ru", "system": "trans-coref", "metric": "bleu"}
    assert table.beside(record | {"setting": 10.0}).text == "30.00"
    assert table.beside(record | {"setting": 5}) is None


@pytest.mark.parametrize("name", PAPERS)
def test_each_value_is_printed_in_the_paper(shared_data, name):
    copies = sorted(shared_data.parent.glob(f"papers/{name}-*.txt"))
    if not copies:
        pytest.skip("there is no text copy of the paper beside the corpora")
    # The copy splits one number as "33.5 1".
    printed = re.findall(r"-?\d[\d,.]*[kKM]?", copies[0].read_text().replace("33.5 1", "33.51"))
    for table in load_paper(name).tables.values():
        for value in table.values:
            assert {value.text, value.text.removesuffix("M")} & {*printed}, value
