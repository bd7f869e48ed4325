"""Snakemake takes braces for a wildcard, wherever in a path they stand."""

import os
import sys
from pathlib import Path

import yaml

from anaphor.report.targets import load_plan
from tests.workflow.own_engine import ENGINE
from tests.workflow.tiny import rows

METRIC = """
from anaphor import Metric
SIZE = Metric("Size", lambda sums: sums[..., 0], lambda s: [[len(e) * %d] for e in s.hypotheses])
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_table_is_made_through_any_braces_and_follows_its_metric(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    corpus = {"test": ["{{x}}/{split}.en", "{{x}}/{split}.de"], "outputs": {"b": "}{/out}.de"}}
    experiment = {"corpora": {"a-en-de": corpus}, "systems": ["mine:Mine", "output.b"]}
    write(
        {
            "e {}/a{1}.yaml": yaml.safe_dump(experiment | {"metrics": ["size:SIZE"]}),
            "e {}/{{x}}/{split}.en": "One.\nTwo.\n",
            "e {}/{{x}}/{split}.de": "Eins.\nZwei.\n",
            "e {}/}{/out}.de": "Eins!\nZwo!\n",
            "code {run}/mine.py": ENGINE.format("pass"),
            "work {0}/config.yaml": "{device: cpu, cache: '../cache {user}'}",
        }
    )
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "code {run}"), *sys.path]))
    for factor in (1, 10):
        write({"code {run}/size.py": METRIC % factor})
        where = "--experiment", "e {}/a{1}.yaml", "--workdir", "work {0}"
        done = command(tmp_path, "run", "table3", *where)
        assert done.returncode == 0, done.stderr
        (table,) = tmp_path.glob("work {0}/results/*/tables/table3.csv")
        assert [float(row["value"]) for row in rows(table)] == [8 * factor, 9 * factor]


def test_a_models_folder_may_hold_files_with_braces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    experiment = "{corpora: {a-en-de: {train: a.tsv, valid: a.tsv, test: a.tsv}}, backbone: model}"
    write({"a.yaml": experiment, "model/config.json": "a", "model/notes {old}.txt": "b"})
    plan = load_plan({"experiment": "a.yaml"})
    files = plan.files.members(plan.files.backbone("a-en-de"))
    assert "{" not in "".join(files) and {Path(each).read_text() for each in files} == {"a", "b"}
