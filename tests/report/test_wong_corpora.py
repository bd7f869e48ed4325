import pytest
import yaml

from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.evaluation.pronouns.resolution import PRONOUNS, Pronoun
from anaphor.report.targets import load_plan
from anaphor.report.wong.corpus_sizes import TABLE7
from anaphor.report.wong.pronoun_counts import FIGURE1, FIGURE3, TABLE2
from anaphor.report.wong.table10 import TABLE10

SPLITS = {split: {"files": [split]} for split in ("train", "valid", "test")}
FOUND = [("it", 0), ("He", -1), ("we", -30), ("we", 1)]


@pytest.fixture
def plan_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in SPLITS:
        (tmp_path / name).touch()

    def make(corpora, **settings):
        experiment = {"corpora": corpora, "systems": ["base-sent"], **settings}
        (tmp_path / "own.yaml").write_text(yaml.safe_dump(experiment, sort_keys=False))
        return load_plan({"experiment": "own.yaml"})

    return make


def build(target, plan, found=FOUND):
    for path in target.needs(plan):
        pronouns = (Pronoun(0, word, distance, ["Ann"], 0) for word, distance in found)
        PRONOUNS.write_lines(path, map(vars, pronouns))
    return target.build(plan)


def test_table2_gives_shares_and_counts_a_source_of_two_splits_once(plan_of):
    plan = plan_of({"a-en-de": SPLITS, "b-de-en": {**SPLITS, "valid": SPLITS["test"]}})
    records = [cell.record for cell in build(TABLE2, plan).cells]
    assert [each["value"] for each in records] == [25, 50, 25, 50, 50, 0] * 2
    assert [each["count"] for each in records if each["metric"] == "anaphoric"] == [4, 2]


def test_a_window_is_a_share_of_all_intersentential_pronouns(plan_of):
    plan = plan_of({"a-en-de": SPLITS, "b-en-fr": SPLITS})
    plot = build(FIGURE1, plan)
    shares = {
        (bar.column, bar.row, bar.record["setting"]): bar.record["value"] for bar in plot.cells
    }
    bars = {place: share for place, share in shares.items() if share}
    assert bars == {("a-en-de", "Anaphoric", 1): 33.33, ("a-en-de", "Cataphoric", 1): 33.33}
    assert "6 intersentential pronouns, 2 of them beyond 10" in plot.notes[-1]
    assert {bar.column for bar in build(FIGURE3, plan).cells} == {"a-en-de", "b-en-fr"}


@pytest.mark.parametrize(
    ("corpus", "annotator", "reason"),
    [
        ("a-de-fr", "rules", "English side, and there is none"),
        ("a-de-en", "file", "'file' reads 'de', not English"),
        ("a-de-en", "s2e", "'s2e' reads 'de', not English"),
        ("a-en-de", "rules", "resolves no such pronoun"),
    ],
)
def test_what_cannot_be_counted_is_not_available(plan_of, tmp_path, corpus, annotator, reason):
    (tmp_path / "s2e.json").write_text('{"lang": "de"}')
    path = None if annotator == "rules" else "."
    plan = plan_of({corpus: SPLITS}, annotation={"annotator": annotator, "path": path})
    table, plot = build(TABLE2, plan, []), build(FIGURE1, plan, [])
    assert {each.record["value"] for each in [*table.cells, *plot.cells]} == {"n/a"}
    assert reason in table.notes[-1] and reason in plot.notes[-1]


def test_table7_counts_scored_sentences_and_says_why_there_is_no_external_set(plan_of):
    plan = plan_of({"a-en-ru": SPLITS})
    for path in TABLE7.needs(plan):
        write_documents(path, [Document("1", "abc", "ABC", context=1), Document("2", "ab", "AB")])
    table = TABLE7.build(plan)
    assert [cell.record["value"] for cell in table.cells] == [4, 2.5] * 3 + ["n/a"] * 2
    assert "no 'external' source" in table.notes[-1]


def test_table10_tells_the_papers_sets_from_model_written_ones(plan_of):
    records = [cell.record for cell in TABLE10.build(plan_of({"a-en-de": SPLITS})).cells]
    published = {each["language"] for each in records if each["origin"] != "model-written"}
    assert published == {"en", "de", "pt"}
