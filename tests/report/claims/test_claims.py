"""Each kind of claim comes out each of the three ways, on made-up counts."""

from math import nan

import numpy as np
import pytest

from anaphor.analysis.verdict import Judge
from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.evaluation.contrastive import PRONOUN_ACCURACY
from anaphor.evaluation.metric import Counted
from anaphor.evaluation.pronouns.resolution import PRONOUNS, Pronoun
from anaphor.report.claims import vu, wong
from anaphor.report.claims.claim import examine
from anaphor.report.claims.evidence import best_minus_best
from anaphor.report.claims.rules import POSITIVE, Estimate, Rule, Verdict
from anaphor.report.csv_files import csv_text
from anaphor.report.targets import load_plan
from tests.report.sound import TABLES

YES, NO, OPEN = Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.INCONCLUSIVE
SENTENCES = 200


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Judge the claim that has `words`, from cells (system, setting, metric, level).

    A level is roughly the score in percent. A pair (level, spread) also varies from sentence to
    sentence, and a text is the reason for an n/a.
    """
    monkeypatch.chdir(tmp_path)

    def judge(words, cells, corpus="toy-en-de", split="test", more="", pronouns=None):
        synthetic = "{synthetic: {train: 1, valid: 1, test: 1, pronouns: 1}}"
        write_text("toy.yaml", f"corpora: {{{corpus}: {synthetic}}}\n{more}")
        plan = load_plan({"experiment": "toy.yaml"})
        (claim,) = (each for each in (*vu.CLAIMS, *wong.CLAIMS) if words in each.text)
        records = [store(plan, corpus, split, number, *cell) for number, cell in enumerate(cells)]
        documents = [Document(str(n), ["a"], ["b"]) for n in range(SENTENCES)]
        write_documents(plan.paths.documents(corpus, split), documents)
        files = plan.paths.table if claim.target in TABLES else plan.paths.figure
        write_text(files(claim.target)["csv"], csv_text(records))
        for name, distances in {"test": pronouns or [], "valid": []}.items():
            found = (vars(Pronoun(0, "it", distance, ["lamp"], 0)) for distance in distances)
            PRONOUNS.write_lines(plan.paths.pronouns(corpus, name), found)
        return examine(claim, plan)

    return judge


def store(plan, corpus, split, number, system, setting, metric, level):
    run = plan.runs.named(corpus, system, {"seed": 10 + number})
    record = {"corpus": corpus, "system": system, "metric": metric, "run": run.name}
    record |= {"split": split, "setting": setting, "subset": ""}
    if isinstance(level, str):
        return record | {"value": "n/a", "note": level}
    level, spread = level if isinstance(level, tuple) else (level, 0)
    right = 100 * (level + spread * np.resize([1, -1], SENTENCES))
    whole = np.full(SENTENCES, 10_000)
    if metric == "accuracy":
        path, columns = plan.paths.suite_counts(corpus, run.name, "own"), [right, whole]
    elif metric == "muc-f1":
        path, columns = plan.paths.resolved(corpus, run.name), [right, whole, whole]
    else:
        path, columns = plan.counts(run, "bleu", split), [whole] * 2 + [right] * 4 + [whole] * 4
        path = path.replace("bleu", metric)
    Counted(np.stack(columns, axis=1).round().astype(int), "").save(path)
    return record | {"value": level, "note": ""}


def against(ours, theirs, metric="bleu"):
    return lambda level: [(*ours, metric, level), *((*each, metric, 30) for each in theirs)]


COREF, DOC, NEXT, PREV = ("trans-coref", ""), ("base-doc", ""), ("han-next", ""), ("han-prev", "")
OTHERS = [(name, "") for name in ("hybrid-context", "g-transformer", "multi-resolution", "codonmt")]
ALPHAS = [("trans-coref", alpha) for alpha in (0.5, 1, 4, 10)]


@pytest.mark.parametrize(
    ("words", "cells", "levels"),
    [
        ("Predicting clusters", against(COREF, [("trans-c-embedding", "")]), [31, 29, (31, 20)]),
        ("is worse than Base Sent", against(DOC, [("base-sent", "")]), [29, 31, 30]),
        ("gains over 1.0", against(("trans-coref-rr", ""), [DOC, *OTHERS]), [32, 30.5, (32, 20)]),
        ("in BLEU, or better", against(NEXT, [PREV], "tokenized-bleu"), [29.9, 29, (30, 20)]),
        ("Base Doc gets worse", against(("base-doc", 10), [("base-doc", 2)]), [29, 31, 30]),
        ("Reranking helps", against(("trans-coref-rr", 5), [("trans-coref", 5)]), [31, 29, 30]),
        ("still beats", against(("trans-coref", 0.5), [DOC]), [31, 29, 30]),
        ("best weight", against(("trans-coref", 2), ALPHAS), [31, None, 30]),
        ("best weight", against(("trans-coref", 3), ALPHAS), [None, 31, 30]),
    ],
)
def test_a_difference_comes_out_each_way(study, words, cells, levels):
    for level, verdict in zip(levels, (YES, NO, OPEN), strict=True):
        assert level is None or study(words, cells(level)).verdict == verdict


@pytest.mark.parametrize(("level", "verdict"), [(30.1, YES), (31, NO), (29, NO), ((30, 20), OPEN)])
def test_comparable_means_within_the_margin_on_both_sides(study, level, verdict):
    cells = against(NEXT, [PREV], "tokenized-bleu")(level)
    cells.append(("base-sent", "", "tokenized-bleu", 10))
    assert study("the next sentence beats none", cells, "toy-en-ru").verdict == verdict


@pytest.mark.parametrize(("level", "verdict"), [(31, YES), (29, NO), (30, OPEN)])
def test_suites_and_muc_are_read_from_their_own_counts(study, level, verdict):
    suite = against(COREF, [DOC], "accuracy")(level)
    assert study("contrastive suite", suite, split="suite-own").verdict == verdict
    heads = [against(COREF, [("trans-enc", "")], metric) for metric in ("bleu", "muc-f1")]
    assert study("A head that", heads[0](31) + heads[1](level), split="valid").verdict == verdict


@pytest.mark.parametrize(("seconds", "verdict"), [(20, YES), (40, NO), (29, OPEN)])
def test_a_time_must_differ_by_more_than_its_noise(study, seconds, verdict):
    rival = [("g-transformer", "")]
    cells = against(COREF, rival, "parameters")(29) + against(COREF, rival, "epoch-seconds")(
        seconds
    )
    assert study("fewer parameters", cells).verdict == verdict


@pytest.mark.parametrize(("back", "ahead", "verdict"), [(80, 20, YES), (20, 80, NO), (3, 1, OPEN)])
def test_a_share_of_pronouns_comes_out_each_way(study, back, ahead, verdict):
    distances = [-1] * back + [2] * ahead + [0] * 500
    assert study("outnumber", [(*DOC, "anaphoric", "")], pronouns=distances).verdict == verdict


def test_a_part_that_was_not_computed_withholds_support_but_not_contradiction(study):
    def cells(level):
        return [*against(COREF, [DOC])(level), ("trans-coref-rr", "", "bleu", "it broke")]

    finding = study("with and without reranking", cells(31))
    assert (finding.verdict, finding.reason) == (OPEN, "Checks: 1 supported, 1 not computed.")
    assert finding.checks["toy-en-de"][1].missing == "it broke"
    assert study("with and without reranking", cells(29)).verdict == NO


def test_a_claim_about_one_language_is_not_judged_on_another(study):
    finding = study("On English-Russian, Base Doc", against(DOC, [("base-sent", "")])(40))
    assert (finding.verdict, finding.measured) == (Verdict.NOT_COMPUTED, False)
    assert "*-en-ru" in finding.reason


def test_a_setting_that_looks_like_a_formula_is_found(study):
    levels = {"-2,-1,1,2": 30, "-2,-1": 30, "1,2": 30, "none": 25}
    cells = [("han-both", offsets, "tokenized-bleu", level) for offsets, level in levels.items()]
    assert study("half of the context", cells).verdict == YES


@pytest.mark.parametrize(
    ("corpus", "more", "comparable"),
    [
        ("ted-en-de", "as_published: true", True),
        ("ted-en-de", "", False),
        ("news-en-de", "as_published: true", False),
    ],
)
def test_only_the_papers_corpus_at_its_settings_is_comparable(study, corpus, more, comparable):
    cells = against(DOC, [("base-sent", "")])(29)
    finding = study("is worse than Base Sent", cells, corpus, more=more)
    assert finding.comparable == comparable
    assert finding.checks[corpus][0].published == pytest.approx(21.54 - 22.76)


def test_the_best_of_several_pays_for_its_further_chances():
    random = np.random.default_rng(0)
    first, second, rival = (
        np.stack([random.random(SENTENCES) < 0.5, np.ones(SENTENCES)], axis=1) for _ in range(3)
    )
    judge = Judge(PRONOUN_ACCURACY, range(SENTENCES))
    alone, other = (best_minus_best(judge, [[ours]], [[rival]]) for ours in (first, second))
    assert (alone.low, alone.high) == judge.difference([first], [rival]).interval(0.05)
    both = best_minus_best(judge, [[first], [second]], [[rival]])
    assert both.value == max(alone.value, other.value)
    assert both.low < max(alone.low, other.low)
    assert best_minus_best(Judge(PRONOUN_ACCURACY, range(9)), [[first[:9]]], [[rival[:9]]]) is None


@pytest.mark.parametrize(("low", "high"), [(0, 0), (0, 1), (-1, 0), (nan, nan)])
def test_an_interval_that_touches_the_bound_decides_nothing(low, high):
    assert POSITIVE.judge(Estimate(low, low, high)) == OPEN


def test_a_rule_reads_as_words():
    rules = [POSITIVE, Rule(high=-1), Rule(-0.3, 0.3)]
    assert [*map(str, rules)] == ["above 0", "below −1", "between −0.3 and 0.3"]
