"""Several seeds, from the experiment file to tables, figures and claims, on made-up counts."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

from anaphor.analysis.verdict import Judge
from anaphor.core.atomic import write_text
from anaphor.core.errors import AnaphorError
from anaphor.decoding.beta import BETA
from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counted
from anaphor.experiment.run_name import Run
from anaphor.report.claims import vu
from anaphor.report.claims.claim import examine
from anaphor.report.claims.evidence import best_minus_best
from anaphor.report.claims.rules import Verdict
from anaphor.report.csv_files import read_records
from anaphor.report.html.curves import learning_curves
from anaphor.report.targets import load_plan
from anaphor.training.history import METRICS_LOG
from tests.report.sound import FIGURES, TABLES, build_sound, find_target

CORPUS = "toy-en-de"
SYNTHETIC = "synthetic: {train: 1, valid: 1, test: 1, pronouns: 1}"
THREE = "seeds: [1, 2, 3]"


@pytest.fixture
def plan_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(more=THREE, systems="base-doc, trans-coref", own="", **config):
        write_text(
            "toy.yaml",
            f"corpora: {{{CORPUS}: {{{SYNTHETIC}, settings: {{{own}}}}}}}\n"
            f"systems: [{systems}]\nmetrics: [bleu]\n{more}",
        )
        return load_plan({"experiment": "toy.yaml", **config})

    return load


def bleu_counts(level):
    """Forty sentences, each with a BLEU of `level`."""
    return np.tile([1000] * 2 + [round(10 * level)] * 4 + [1000] * 4, (40, 1))


def store(plan, levels):
    """Give each named run a BLEU for each of its seeds. A text is why there is none."""
    for name, own in levels.items():
        for run, level in zip(
            plan.seeds.runs(plan.runs.named(CORPUS, name)).values(), own, strict=True
        ):
            missing = level if isinstance(level, str) else None
            counts = bleu_counts(0 if missing else level)
            Counted(counts, "toy", missing).save(plan.counts(run, "bleu"))


def table3(plan, levels):
    store(plan, levels)
    table = build_sound(find_target("table3"), plan)
    table.save(plan.paths.table("table3"))
    return table


def folders(plan, target, kind="runs"):
    paths = (Path(path).parts for path in find_target(target).needs(plan))
    return {parts[4] for parts in paths if parts[2] == kind}


@pytest.mark.parametrize(
    ("settings", "suffixes", "shown"),
    [
        ({"more": ""}, [""], ""),
        ({}, ["", "+seed=2", "+seed=3"], ""),
        ({"more": "seeds: [3, 1, 3]"}, ["", "+seed=3"], ""),
        ({"more": "seeds: [5, 0]"}, ["+seed=0", "+seed=5"], "+seed=0"),
        ({"own": "seed: 2"}, ["+seed=1", "", "+seed=3"], ""),
        ({"more": "", "own": "seed: 7"}, [""], ""),
        ({"seeds": 2}, ["+seed=2"], "+seed=2"),
        ({"more": "", "seeds": "1, 2"}, ["", "+seed=2"], ""),
        ({"seeds": ["1"]}, [""], ""),
    ],
)
def test_a_table_needs_a_run_for_each_seed_and_no_other(plan_of, settings, suffixes, shown):
    plan = plan_of(systems="base-doc", **settings)
    assert folders(plan, "table3") == {f"base-doc{suffix}" for suffix in suffixes}
    assert folders(plan, "table3", "models") == {f"base-doc{shown}"}


@pytest.mark.parametrize("seeds", ["1,x", -1, "1,,2", 1.5, True])
def test_what_is_not_a_seed_is_refused(plan_of, seeds):
    with pytest.raises(AnaphorError, match="seeds"):
        plan_of(seeds=seeds)


def test_more_seeds_change_no_run_and_each_has_its_own_warm_start(plan_of):
    one, three = (plan_of(f"warm_start: {{updates: 5}}\n{more}") for more in ("", THREE))
    seeded = three.seeds.runs(run := one.runs.named(CORPUS, "trans-coref"))
    assert one.runs.recipe(run) == three.runs.recipe(seeded[1])
    starts = [three.runs.start(each).name for each in seeded.values()]
    assert starts == ["warm-start", "warm-start+seed=2", "warm-start+seed=3"]


def test_every_target_of_scores_reads_every_seed(plan_of):
    one, two = plan_of(""), plan_of("seeds: [1, 2]")
    single = set()
    for target in (*TABLES, *FIGURES):
        before, after = folders(one, target), folders(two, target)
        if before and after == before:
            single.add(target)
        else:
            assert after == before | {Run.parse(CORPUS, f"{name}+seed=2").name for name in before}
    assert single == {"table5"}


def test_a_cell_has_the_mean_and_the_deviation_in_every_format(plan_of):
    plan = plan_of()
    table = table3(plan, {"base-doc": [20, 22, 27], "trans-coref": [22, 24.1, 28.9]})

    assert "| **25.00 ± 3.54** ↑ |" in table.to_markdown()
    assert r"23.00 $\pm$ 3.61" in table.to_latex()
    baseline, ours = read_records(plan.paths.table("table3")["csv"])
    assert [ours[name] for name in ("system", "value", "std", "seeds", "seed_values")] == [
        *("trans-coref", "25.0", "3.54", "3", "1=22.00 2=24.10 3=28.90")
    ]
    assert baseline["p_value"] == "1.0"
    assert 0 < float(ours["difference_low"]) < float(ours["difference"]) == 2
    assert float(ours["difference_high"]) == pytest.approx(4 - float(ours["difference_low"]))
    assert "deviation over seeds 1, 2, 3" in table.to_markdown()
    assert "of documents, widened as a paired t-test" in table.to_markdown()


def test_a_gain_that_the_next_seed_takes_back_loses_its_mark_and_its_claim(plan_of):
    (claim,) = (each for each in vu.CLAIMS if "Predicting clusters" in each.text)

    def judged(ours, **config):
        plan = plan_of(systems="trans-c-embedding, trans-coref", **config)
        table = table3(plan, {"trans-c-embedding": [20] * len(ours), "trans-coref": ours})
        return table.cells[1].mark, examine(claim, plan).verdict

    assert judged([22], seeds=1) == ("↑", Verdict.SUPPORTED)
    assert judged([22, 19, 21]) == ("", Verdict.INCONCLUSIVE)
    assert judged([22, 21.8, 22.3]) == ("↑", Verdict.SUPPORTED)
    assert judged([18, 18.2, 17.7]) == ("↓", Verdict.CONTRADICTED)


def test_the_best_of_several_must_beat_each_rival_over_seeds():
    def estimate(ours, theirs):
        sides = ([[*map(bleu_counts, levels)] for levels in side] for side in (ours, theirs))
        return best_minus_best(Judge(METRICS["bleu"], range(40)), *sides)

    ours, weak, steady, erratic = [25, 25.1, 24.9], [10, 11, 12], [22, 22, 22], [15, 21, 27]
    alone, among = estimate([ours], [steady]), estimate([weak, ours], [erratic, steady])
    assert among.value == alone.value and among.high > alone.high
    assert among.low < 0 < alone.low


def test_one_seed_has_no_deviation_and_is_named_if_it_is_not_the_experiments(plan_of):
    for seed, note in ((1, "One seed; "), (2, "Seed 2 alone; ")):
        table = table3(plan_of(seeds=seed), {"base-doc": [20], "trans-coref": [21]})
        assert [cell.text for cell in table.cells] == ["20.00", "21.00"]
        assert (table.cells[0].record["std"], table.cells[0].record["seeds"]) == ("", 1)
        assert note in table.to_markdown()
        assert "random swaps of documents" in table.to_markdown()


def test_a_row_with_its_own_seed_is_that_one_run(plan_of):
    plan = plan_of(systems="base-doc, trans-coref+seed=9")
    table = table3(plan, {"base-doc": [20, 21, 22], "trans-coref+seed=9": [22]})
    assert [cell.text + cell.mark for cell in table.cells] == ["21.00 ± 1.00≈", "22.00"]
    assert table.cells[1].record["p_value"] == pytest.approx(0.2254, abs=0.001)


def test_a_seed_that_failed_is_not_left_out_of_the_mean(plan_of):
    table = table3(plan_of(), {"base-doc": [20, 21, 22], "trans-coref": [30, "no model", 30]})
    assert (table.cells[1].text, table.cells[1].record["note"]) == ("n/a", "no model")


def test_rescoring_in_the_beam_has_its_own_scores_and_each_seeds_beta_of_reranking(plan_of):
    plan = plan_of("seeds: [1, 2]", "trans-coref-beam")
    for name, beta in (("trans-coref", 0.5), ("trans-coref+seed=2", -1)):
        BETA.write(plan.paths.beta(CORPUS, name), {"beta": beta})
    notes = table3(plan, {"trans-coref-beam": [20, 21]}).notes

    assert any("β = 0.5 / -1, chosen for reranking" in note for note in notes)
    lacking = [path for path in find_target("table3").needs(plan) if not Path(path).exists()]
    assert lacking == [plan.paths.model(CORPUS, "trans-coref")]


def test_a_table_names_the_systems_that_were_decoded_in_prefix_mode(plan_of):
    levels = {"base-sent": [20], "base-doc": [21]}
    for mode, named in (("window", []), ("prefix", [" Base Doc."])):
        notes = table3(plan_of(f"decoding: {{mode: {mode}}}", ", ".join(levels)), levels).notes
        assert [note.rpartition(":")[2] for note in notes if "prefix mode" in note] == named


def test_a_table_names_the_systems_that_have_a_mention_loss(plan_of):
    levels = {"base-doc": [20], "trans-coref": [21]}
    for weight, named in ((0, []), (1, [" Trans+COREF."])):
        plan = plan_of(f"coreference: {{mention_weight: {weight}}}")
        notes = table3(plan, levels).notes
        assert [note.rpartition(":")[2] for note in notes if "mention loss" in note] == named


def test_a_backbone_is_named_as_another_condition_and_as_it_comes_has_one_run(plan_of):
    plan = plan_of(f"{THREE}\nbackbone: some/t5\nas_published: true", "pretrained, base-doc")
    table = table3(plan, {"pretrained": [20], "base-doc": [21, 22, 23]})

    assert [cell.text for cell in table.cells] == ["20.00", "22.00 ± 1.00"]
    assert "the pretrained backbone some/t5, trained whole" in table.notes[1]
    assert "different condition" in table.notes[2]
    record = table.cells[0].record
    assert (record["backbone"], record["comparable_with_paper"]) == ("some/t5", "no")


def test_a_figure_has_a_bar_of_one_deviation_either_way(plan_of):
    plan = plan_of(f"{THREE}\ntargets: {{figure3: {{values: [4]}}}}")
    store(plan, {"base-sent": [9, 10, 11], "base-doc": [18, 20, 22], "trans-coref": [27, 30, 33]})
    build_sound(find_target("figure3"), plan)._draw(figure := Figure())
    (axes,) = figure.axes
    bars = sorted(each.get_segments()[0].ravel().tolist() for each in axes.collections)
    assert bars == [[1, 9, 1, 11], [4, 18, 4, 22], [4, 27, 4, 33]]


def test_examples_and_curves_are_those_of_one_seed_that_is_trained_anyway(plan_of):
    plan = plan_of("seeds: [2, 3]")
    assert all(name.endswith("+seed=2") for name in folders(plan, "table5"))
    assert folders(plan, "cataphora-figure2", "models") == {"han-next+seed=2"}
    for name in ("base-doc", "base-doc+seed=2", "base-doc+seed=3"):
        METRICS_LOG.write_lines(plan.paths.curves(CORPUS, name), [{"update": 1}])
    (curve,) = learning_curves(plan, [plan.runs.named(CORPUS, "base-doc")], defaultdict(str))[
        CORPUS
    ]
    assert (curve["label"], curve["shown"]) == ("Base Doc (seed=2)", True)
