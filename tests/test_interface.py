"""The names that programs are written against."""

import math
import subprocess
import sys

import pytest

import anaphor as library
from anaphor import AnaphorError, read_corpus, read_results
from anaphor.report.table import Cell, Table


def test_dir_lists_the_public_names_and_each_of_them_loads():
    released = {"AnaphorError", "SEPARATOR", "System", "Transformer", "Translation", "Translator"}
    added = {
        "Document",
        "Engine",
        "Metric",
        "cases",
        "compare",
        "probe",
        "read_corpus",
        "read_results",
        "__version__",
    }
    assert {*dir(library)} == released | added
    assert all(getattr(library, name) for name in dir(library))


def test_the_command_prints_the_version(anaphor):
    assert anaphor("--version").out == f"anaphor {library.__version__}\n"


def test_a_corpus_is_read_as_documents(tmp_path):
    (tmp_path / "a.en").write_text("One.\nTwo.\n\nThree.\n")
    (tmp_path / "a.de").write_text("Eins.\nZwei.\n\nDrei.\n")
    first, second = read_corpus(tmp_path / "a.en", tmp_path / "a.de", src="en", tgt="de")
    assert (first.src, first.tgt, second.tgt) == (["One.", "Two."], ["Eins.", "Zwei."], ["Drei."])


def test_results_come_as_numbers_and_as_the_text_that_was_written(tmp_path):
    records = [
        {"system": "=NA", "value": -1.5, "p_value": 0.01, "low": -2, "note": ""},
        {"system": "NA", "value": "n/a", "p_value": "", "low": "", "note": "no model"},
    ]
    files = {suffix: tmp_path / f"tables/table3.{suffix}" for suffix in ("csv", "md", "tex")}
    Table("", "", [Cell(each["system"], "", "", each) for each in records], []).save(files)
    frame = read_results(tmp_path, "table3")
    assert [*frame.system] == ["=NA", "NA"] and [*frame.note] == ["", "no model"]
    assert (frame.value[0], frame.p_value[0]) == (-1.5, 0.01) and math.isnan(frame.value[1])
    assert frame.low[0] == -2 and math.isnan(frame.low[1])
    with pytest.raises(AnaphorError, match=r"has not been built.*Did you mean 'table3'"):
        read_results(tmp_path, "table4")


def test_planning_every_target_imports_no_torch(tmp_path):
    from anaphor.experiment.machine import workflow_folder

    command = [sys.executable, "-X", "importtime", "-m", "snakemake", "-n", "--cores", "1"]
    command += ["--snakefile", workflow_folder() / "Snakefile", "reproduce-all"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "anaphor.planning.plan" in imported and "torch" not in imported
