"""What the first screen of an experiment's report says."""

import numpy as np
import pytest
import yaml

from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.evaluation.bleu import count_bleu
from anaphor.evaluation.metric import Counted, Segments
from anaphor.planning.targets import build_target, files_of
from anaphor.report.targets import load_plan
from tests.report.html.reading import count, document, follow, lines, texts
from tests.report.sound import build_sound, find_target

CORPUS, NUMBERS = "a-en-de", range(30)


@pytest.fixture
def report(tmp_path, monkeypatch):
    """Build a page from each system's pronouns, by document. None is the right one."""
    monkeypatch.chdir(tmp_path)

    def build(pronouns, metrics=("bleu",), **settings):
        splits = {split: {"files": ["a.tsv"]} for split in ("train", "valid", "test")}
        corpora = {CORPUS: splits | {"suites": {"pronouns": {"files": ["suite.jsonl"]}}}}
        experiment = {"corpora": corpora, "systems": [*pronouns], "metrics": [*metrics]}
        for name in ("a.tsv", "suite.jsonl"):
            write_text(name, "")
        write_text("a.yaml", yaml.safe_dump(experiment | settings))
        plan = load_plan({"experiment": "a.yaml"})
        documents = [Document(str(number), *document(number)) for number in NUMBERS]
        write_documents(plan.paths.documents(CORPUS, "test"), documents)
        for run, pronoun in zip(plan.runs.listed(CORPUS), pronouns.values(), strict=True):
            output = [line for n in NUMBERS for line in document(n, pronoun(n))[1]]
            write_text(plan.paths.translations(CORPUS, run.name), "\n".join(output))
            count_bleu(Segments.of(documents, output, "de")).save(plan.counts(run, "bleu"))
            chosen = [[run.system == "base-doc" or n % 3 == 2, 1] for n in NUMBERS]
            Counted(np.array(chosen), "").save(plan.counts(run, "pronoun-accuracy"))
            write_text(f"{plan.paths.model(CORPUS, run.name)}/model.json", "")
        build_sound(find_target("table3"), plan).save(files_of(plan, "table3"))
        return build_target(plan, "report-built")

    return build


def neuter(number):
    return "Es"


def right(number):
    return None


def mostly_right(number):
    return "Er" if number in (2, 5, 8) else None


@pytest.mark.parametrize(
    ("sent", "doc", "said"),
    [
        (neuter, right, "Context helps: against Base Sent, which reads none, Base Doc gains"),
        (right, neuter, "Context harms: against Base Sent, which reads none, Base Doc loses"),
        (mostly_right, right, "Nothing shows that context helps: against Base Sent"),
    ],
)
def test_it_opens_on_whether_context_helped(report, sent, doc, said):
    (answer,) = report({"base-sent": sent, "base-doc": doc}).contents["answers"]
    assert answer.startswith(f"English to German ({CORPUS}). {said}")


@pytest.mark.parametrize(("model", "is_said"), [("org/one", True), ("org/other", False)])
def test_only_one_model_with_and_without_context_tells_its_effect(report, model, is_said):
    engines = {"alone": {"model": "org/one"}, "reads": {"model": model, "context": 2}}
    (answer,) = report({"engine.alone": neuter, "engine.reads": right}, engines=engines).contents[
        "answers"
    ]
    assert ("Context helps" in answer) == is_said


def test_a_choice_of_pronouns_stands_beside_those_that_are_written(report, opened):
    page = report({"base-sent": neuter, "base-doc": mostly_right}, ["bleu", "pronoun-accuracy"])
    page.save({"html": "report.html"})
    with opened("report.html") as tab:
        answer = tab.inner_text(".answer")
        assert "and gains 66.67 in Pronouns." in answer
        assert "choice among given translations: Base Doc scores 100.00" in answer
        assert "writes 90.0% of 30 such pronouns right" in answer
        assert texts(tab, "#table3 small") == ["(writes 33.3)", "(writes 90.0)"]
        tab.locator("nav").get_by_text("Cases fixed and broken").click()
        follow(tab, count(tab, f"changes-{CORPUS}", "Gender: broken", "Base Doc"))
        assert lines(tab) == [10, 22, 34]
