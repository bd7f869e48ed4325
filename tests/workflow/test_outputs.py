"""An experiment that trains nothing: its rows are files of translations."""

from pathlib import Path

import pytest
import yaml

from anaphor import AnaphorError, read_results
from anaphor.report.targets import load_plan
from tests.engines.mock_server import completion, serving, source_of

REFERENCES = [[f"Kom je op dag {n}?", f"Dan toon ik je huis {n}."] for n in range(12)]
TEXT = "\n\n".join(map("\n".join, REFERENCES))
EXPERIMENT = {
    "corpora": {
        "toy-en-nl": {"test": {"files": ["t.en", "t.nl"]}, "outputs": {e: e for e in "abc"}}
    },
    "systems": ["output.a", "output.b", "output.c"],
    "metrics": ["formality"],
    "word_lists": {"nl": "nl.yaml"},
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    polite = "\n".join(map(" ".join, REFERENCES)).replace(" je ", " u ")
    texts = {"t.en": TEXT, "t.nl": TEXT, "a": polite, "b": TEXT, "c": TEXT.replace("je", "u", 1)}
    texts |= {"nl.yaml": "familiar: je\npolite: u", "mine.yaml": yaml.safe_dump(EXPERIMENT)}
    for name, text in texts.items():
        Path(name).write_text(text, "utf-8")
    return tmp_path


def test_files_stand_in_table_3_and_the_page_asks_for_nothing_more(folder, command):
    done = command(folder, "run", "table3", "report-built", "--experiment", "mine.yaml")
    assert done.returncode == 0, done.stderr
    table = read_results("results/mine", "table3")
    assert ([*table.value], [*table.cases]) == ([0, 100, 95.83], [24] * 3)
    assert "**100.00** ↑" in done.stdout and "95.83 ≈↑" in done.stdout
    assert "random swaps of documents" in done.stdout
    page = Path("results/mine/report-built.html").read_text("utf-8")
    assert "b leads in Formality with 100.00" in page
    assert "b and c are significantly better than a." in page
    assert "anaphor run table3 report-built --experiment mine.yaml" in page
    assert {path.stem for path in Path("results/mine/tables").glob("[!.]*")} == {"table3"}


def test_a_table_of_changes_holds_each_row_against_its_own_baseline(folder, command):
    baselines = {"output.b": "output.a", "output.c": "output.b"}
    table = {"rows": EXPERIMENT["systems"], "baseline": baselines, "changes": True}
    Path("mine.yaml").write_text(yaml.safe_dump(EXPERIMENT | {"tables": {"table-x": table}}))
    done = command(
        folder, "run", "table-x", "figure-x", "report-built", "--experiment", "mine.yaml"
    )
    assert done.returncode == 0, done.stderr
    counts = read_results("results/mine", "table-x").set_index(["system", "change"])["count"]
    assert {**counts[counts > 0]} == {("b", "fixed"): 24, ("c", "broken"): 1}
    gains = read_results("results/mine", "figure-x")
    assert [*gains.difference] == pytest.approx([100, -100 / 24])
    assert "Against b" in Path("results/mine/report-built.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"systems": ["output.aa"]}, "no corpus has 'output.aa'.*Did you mean 'output.a'"),
        ({"systems": ["base-sent"]}, "has only a test set, and 'base-sent' needs more"),
        ({"word_lists": {"de": "nl.yaml"}}, "no corpus has it"),
    ],
)
def test_mistakes_are_refused_before_any_job(folder, change, message):
    Path("mine.yaml").write_text(yaml.safe_dump(EXPERIMENT | change))
    with pytest.raises(AnaphorError, match=message):
        load_plan({"experiment": "mine.yaml"})


def test_a_missing_output_is_named(folder):
    Path("b").unlink()
    with pytest.raises(AnaphorError, match=r"outputs.b.*there is no file 'b'"):
        load_plan({"experiment": "mine.yaml"}).files.check(["toy-en-nl"])


def test_a_model_on_a_server_is_a_row_and_the_table_says_how_it_was_asked(
    folder, command, monkeypatch
):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving(lambda body: completion(source_of(body))) as (url, seen):
        engines = {"copy": {"model": "m", "server": url, "context": 1, "request": {"seed": 7}}}
        own = {"engines": engines, "systems": ["engine.copy"]}
        Path("mine.yaml").write_text(yaml.safe_dump(EXPERIMENT | own))
        done = command(folder, "run", "table3", "--experiment", "mine.yaml")
    assert done.returncode == 0, done.stderr
    assert [*read_results("results/mine", "table3").value] == [100]
    assert {len(body["messages"]) for body in seen} == {1, 3}
    assert {body["seed"] for body in seen} == {7}
    assert "copy: m on a server, request {'seed': 7}; 1 sentence(s) of context" in done.stdout
