"""What tables, figures and claims make of collapsed outputs, idle heads and seen test sets."""

import numpy as np
import pytest

from anaphor.core.atomic import write_text
from anaphor.corpus.overlap import Overlap
from anaphor.decoding.beta import BETA
from anaphor.evaluation.metric import Counted
from anaphor.report.claims import vu
from anaphor.report.claims.claim import examine
from anaphor.report.claims.rules import Verdict
from anaphor.report.targets import load_plan
from tests.report.sound import SENTENCES, build_sound, find_target
from tests.report.test_wong_systems import counts_of

CORPUS = "toy-en-de"
RIGHTS = {"base-sent": 2, "base-doc": 12, "trans-coref": 25, "trans-coref-rr": 38}
RIGHTS |= {"base-sent-continued": 3, "han-prev": 20, "han-next": 40}
SOUND = ["5.00↓", "30.00", "62.50↑", "95.00!↑"]


@pytest.fixture
def plan_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(more="metrics: [bleu]"):
        write_text(
            "toy.yaml",
            f"corpora: {{{CORPUS}: {{synthetic: {{train: 1, valid: 1, test: 1, pronouns: 1}}}}}}\n"
            f"systems: [base-sent, base-doc, trans-coref, trans-coref-rr]\n{more}",
        )
        return load_plan({"experiment": "toy.yaml"})

    return load


def collapse(plan, run):
    write_text(plan.paths.translations(CORPUS, run), "Ja, sehr gern.\n" * len(SENTENCES))


def unlink(plan, run):
    Counted(np.array([[1, 2, 600], [0, 0, 600]]), "").save(plan.paths.resolved(CORPUS, run))


def build(plan, target="table3"):
    for path in find_target(target).needs(plan):
        if path.endswith("counts.jsonl"):
            system = path.split("/")[4].partition("+")[0]
            Counted(counts_of(path, RIGHTS[system]), "toy").save(path)
        elif path.endswith("beta.json"):
            BETA.write(path, {"beta": 1})
    return build_sound(find_target(target), plan)


def shown(table):
    return [f"{cell.text}{'!' * cell.best}{cell.mark}" for cell in table.cells]


def column(table, name):
    return [cell.record[name] for cell in table.cells]


def notes_with(words, product):
    return [note for note in product.notes if words in note]


def test_sound_runs_get_no_warning(plan_of):
    table = build(plan_of())
    assert shown(table) == SOUND
    assert {*column(table, "note"), *column(table, "warning")} == {""}
    assert not notes_with("collapsed", table) + notes_with("next to nothing", table)


def test_a_table_says_if_all_its_translations_are_poor(plan_of, monkeypatch):
    assert not notes_with("No system reaches", build(plan := plan_of()))
    for system in RIGHTS:
        monkeypatch.setitem(RIGHTS, system, 1)
    assert notes_with("No system reaches 10 BLEU on toy-en-de", build(plan))


def test_many_outputs_with_a_faulty_line_share_a_note_and_a_grave_one_keeps_its_own(plan_of):
    plan = plan_of("metrics: [bleu]\nseeds: [1, 2]")
    for path in find_target("table3").needs(plan):
        if path.endswith("test.txt"):
            write_text(path, "\n".join(["ja und " * 30, *SENTENCES[1:]]))
    collapse(plan, "trans-coref-rr")
    table = build(plan)
    assert len(notes_with("The output of", table)) == len(notes_with("collapsed", table)) == 1
    assert notes_with("7 ranked outputs have faulty lines", table)
    assert "(sentence 1)" in column(table, "note")[0]


def test_a_collapsed_output_keeps_its_score_and_loses_its_test_and_its_bold(plan_of):
    collapse(plan := plan_of(), "trans-coref-rr")
    table = build(plan)

    assert shown(table) == ["5.00↓", "30.00", "62.50!↑", "95.00"]
    (note,) = notes_with("collapsed", table)
    assert (
        "Trans+COREF+RR on the test set of toy-en-de: it is collapsed (1 distinct among 40" in note
    )
    assert column(table, "note") == ["", "", "", note]
    assert column(table, "warning") == ["", "", "", "collapsed"]
    assert [each == "" for each in column(table, "p_value")] == [False, False, False, True]


def test_a_collapsed_output_does_not_share_the_bold_of_an_equal_score(plan_of, monkeypatch):
    monkeypatch.setitem(RIGHTS, "trans-coref", 38)
    collapse(plan := plan_of(), "trans-coref-rr")
    assert shown(build(plan))[2:] == ["95.00!↑", "95.00"]


def test_nothing_is_tested_against_a_collapsed_baseline(plan_of):
    collapse(plan := plan_of(), "base-doc")
    table = build(plan)

    assert shown(table) == ["5.00", "30.00", "62.50", "95.00!"]
    assert {*column(table, "p_value")} == {""}
    assert all("Base Doc on the test set" in note for note in column(table, "note"))
    assert column(table, "warning") == ["", "collapsed", "", ""]


def test_beating_only_collapsed_outputs_is_not_bold(plan_of):
    plan = plan_of()
    for run in ("base-sent", "base-doc", "trans-coref"):
        collapse(plan, run)
    assert shown(build(plan))[-1] == "95.00"


def test_one_collapsed_seed_is_named_and_spoils_the_cell(plan_of):
    collapse(plan := plan_of("metrics: [bleu]\nseeds: [1, 2, 3]"), "trans-coref+seed=2")
    table = build(plan)
    (note,) = notes_with("collapsed", table)
    assert note.count("Trans+COREF") == note.count("Trans+COREF with seed 2 on") == 1
    assert shown(table)[2] == "62.50 ± 0.00"


def test_a_suite_reads_no_output_and_has_no_overlap(plan_of):
    collapse(plan := plan_of("metrics: [pronoun-accuracy]"), "base-doc")
    table = build(plan)
    assert shown(table) == SOUND and not notes_with("verbatim", table)
    assert not [path for path in find_target("table8").needs(plan) if path.endswith(".txt")]


def test_a_figure_warns_too(plan_of):
    collapse(plan := plan_of("targets: {figure3: {values: [2, 4]}}"), "base-doc+window.size=2")
    figure = build(plan, "figure3")
    assert [cell.mark for cell in figure.cells if cell.row == "Trans+COREF"] == ["", "↑"]
    assert "Base Doc (window.size=2) on" in notes_with("collapsed", figure)[0]


def test_a_sweeps_note_names_a_system_once_and_a_run_only_where_its_system_differs(plan_of):
    figure = build(plan_of("targets: {figure3: {values: [2, 3, 4]}}"), "figure3")
    assert notes_with("mention loss", figure)[0].endswith("have: Trans+COREF.")
    rows = "[trans-coref+coreference.mention_weight=0, trans-coref+window.size=2]"
    table = build(plan_of(f"metrics: [bleu]\ntables: {{table-own: {{rows: {rows}}}}}"), "table-own")
    assert notes_with("mention loss", table)[0].endswith("have: Trans+COREF (window.size=2).")


def test_han_gets_no_mark_against_a_collapsed_control(plan_of):
    def han_next():
        cells = build(plan, "cataphora-table3").cells
        return next(cell for cell in cells if cell.record["run"] == "han-next")

    plan = plan_of()
    assert han_next().mark == "↑†‡"
    collapse(plan, "base-sent-continued")
    cell = han_next()
    assert (cell.mark, cell.record["p_value_control"]) == ("↑‡", "")
    assert plan.runs.named(CORPUS, "base-sent-continued").label in cell.record["note"]
    collapse(plan, "han-next")
    assert han_next().mark == ""


def test_an_idle_head_is_named_once_with_its_cure_and_keeps_its_marks(plan_of):
    unlink(plan := plan_of(), "trans-coref")
    table = build(plan)

    (note,) = notes_with("next to nothing", table)
    assert (
        "Trans+COREF on toy-en-de" in note and "(links: 2, where the annotator has 1,200)" in note
    )
    assert "coreference.keep_gold: true" in note
    assert column(table, "warning") == ["", "", "no-links", "no-links"]
    assert shown(table) == SOUND


def test_a_head_is_resolved_once_for_each_model(plan_of):
    needs = find_target("figure4").needs(plan := plan_of("seeds: [1, 2]"))
    assert [path for path in needs if "resolved" in path] == [
        plan.paths.resolved(CORPUS, run) for run in ("trans-coref", "trans-coref+seed=2")
    ]


@pytest.mark.parametrize(
    ("spoil", "run", "words"),
    [
        (collapse, "trans-coref", "collapsed"),
        (collapse, "base-doc", "collapsed"),
        (unlink, "trans-coref", "keep_gold"),
    ],
)
def test_no_verdict_rests_on_a_flawed_run(plan_of, spoil, run, words):
    def judged(text):
        (claim,) = (each for each in vu.CLAIMS if text in each.text)
        build(plan).save(plan.paths.table("table3"))
        return examine(claim, plan)

    plan = plan_of()
    assert judged("with and without reranking").verdict == Verdict.SUPPORTED
    spoil(plan, run)
    finding = judged("with and without reranking")
    is_withheld = spoil is unlink or run == "base-doc"  # else +RR is still judged
    assert finding.verdict == (Verdict.WITHHELD if is_withheld else Verdict.INCONCLUSIVE)
    assert "withheld" in finding.reason
    assert words in finding.checks[CORPUS][0].missing
    # The table's baseline plays no part in a check between two other rows.
    against_base_sent = judged("beats Base Sent and the four").checks[CORPUS][0]
    assert (against_base_sent.verdict == Verdict.SUPPORTED) == (run == "base-doc")


def test_a_table_says_once_how_much_of_its_split_is_in_training(plan_of):
    plan = plan_of()
    Overlap(sentences=2000, sources=580, pairs=25).save(plan.paths.overlap(CORPUS, "test"))
    assert notes_with("verbatim", build(plan)) == [
        "In the test set of toy-en-de, 29.0% of the 2,000 source sentences occur verbatim in "
        "training, and 1.2% do so with the same reference."
    ]
    overlaps = [path for path in find_target("table7").needs(plan) if "overlap" in path]
    assert overlaps == [plan.paths.overlap(CORPUS, "valid")]
