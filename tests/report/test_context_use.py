import shutil

import numpy as np
import pytest
import sacrebleu

from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.decoding.beta import BETA
from anaphor.decoding.nbest import Candidate, write_nbest
from anaphor.evaluation.context_sample import MOST_TRANSLATED, sample
from anaphor.evaluation.metric import Counted
from anaphor.report import load_plan
from anaphor.report.context_use import TABLE_CONTEXT_USE
from tests.report.sound import build_sound

CORPUS, RUNS = "toy-en-de", ("base-sent", "trans-coref", "trans-coref-rr")
EXPERIMENT = f"""corpora:
  {CORPUS}: {{synthetic: {{train: 1, valid: 1, test: 1, pronouns: 1}}}}
systems: [{", ".join(RUNS)}]
"""
REFERENCES = [f"Satz {number} ist hier zu Ende" for number in range(400)]
SAMPLED = [REFERENCES[number] for number in sample(len(REFERENCES), MOST_TRANSLATED)]


def spoilt(text):
    return text.replace("Ende", "Haus")


def candidates(first, second):
    """With β = 1 the second wins."""
    return [Candidate(first, -1.0, -4.0, False), Candidate(second, -2.0, -1.0, False)]


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """All translations are right, but for the most probable ones with swapped context."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.yaml").write_text(EXPERIMENT)
    plan = load_plan({"experiment": "toy.yaml"})
    paths, probed = plan.paths, plan.paths.probed(CORPUS, "trans-coref", "test")
    write_documents(paths.documents(CORPUS, "test"), [Document("a", REFERENCES, REFERENCES)])
    for run in RUNS:
        write_text(paths.translations(CORPUS, run), "\n".join(REFERENCES))
    BETA.write(paths.beta(CORPUS, "trans-coref"), {"beta": 1.0})
    lists = [candidates("a", "a"), candidates("a", "b"), *[candidates("a", "b")[:1]] * 2]
    write_nbest(paths.nbest(CORPUS, "trans-coref", "test"), lists * 100)
    write_nbest(probed["nbest"], [candidates(spoilt(each), each) for each in SAMPLED])
    for name, gains in {"cxmi": [0.01, 0.04], "swapped_cxmi": [0.5, -0.5]}.items():
        Counted(np.array([[gain, 1] for gain in gains * 200]), "").save(probed[name])
    return plan


def shown(plan):
    table = build_sound(TABLE_CONTEXT_USE, plan)
    return {
        run: [cell.text + cell.mark for cell in table.cells if cell.record["run"] == run]
        for run in RUNS
    }


def test_each_column_is_what_the_files_say(plan):
    bleu = sacrebleu.corpus_bleu([*map(spoilt, SAMPLED)], [SAMPLED]).score
    cxmi, unchanged = ["0.0250↑", "0.0000"], ["100.00", "100.00", "0.00"]
    assert shown(plan) == {
        "base-sent": ["0.0000", "0.0000", *unchanged],
        "trans-coref": [*cxmi, "100.00", f"{bleu:.2f}", f"{bleu - 100:.2f}↓"],
        "trans-coref-rr": [*cxmi, *unchanged, "0.7500", "0.2500", "50.0", "25.0"],
    }


def test_with_nothing_to_swap_the_other_columns_remain(plan):
    probed = plan.paths.probed(CORPUS, "trans-coref", "test")
    Counted(np.zeros((0, 0)), "", "one document").save(probed["swapped_cxmi"])
    write_nbest(probed["nbest"], [])
    assert shown(plan)["trans-coref"] == ["0.0250↑", "n/a", "100.00", "n/a", "n/a"]


def test_a_collapse_takes_the_mark_of_bleu_and_leaves_that_of_cxmi(plan):
    shorter = (each[:9] for each in REFERENCES)
    write_text(plan.paths.translations(CORPUS, "trans-coref"), "\n".join(shorter))
    cxmi, *_, change = shown(plan)["trans-coref"]
    assert cxmi == "0.0250↑" and float(change) > 50


def test_the_test_against_zero_needs_no_sentence_model(plan):
    alone = load_plan({"experiment": "toy.yaml", "systems": "trans-coref"})
    runs = {path.split("/")[4] for path in TABLE_CONTEXT_USE.needs(alone) if "/runs/" in path}
    assert runs == {"trans-coref"}


def test_each_seed_is_probed_and_a_gain_in_one_alone_gets_no_mark(plan):
    runs = f"{plan.paths.root}/runs/{CORPUS}"
    for run in RUNS:
        shutil.copytree(f"{runs}/{run}", f"{runs}/{run}+seed=2")
    second = plan.paths.probed(CORPUS, "trans-coref+seed=2", "test")["cxmi"]
    Counted(np.array([[0.001, 1]] * 400), "").save(second)
    cells = shown(load_plan({"experiment": "toy.yaml", "seeds": "1,2"}))
    assert cells["trans-coref-rr"][0] == "0.0130 ± 0.0170"
    assert cells["trans-coref-rr"][4] == "0.00 ± 0.00"
    assert cells["trans-coref"][4].endswith("± 0.00↓")
