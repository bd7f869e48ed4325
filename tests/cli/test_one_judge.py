"""`score`, `compare` and an experiment's table say the same of the same outputs."""

import json
import random
import re
import unicodedata
from pathlib import Path

import pytest

from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.evaluation.failed_requests import write_failed
from anaphor.report.csv_files import read_records
from anaphor.report.html.answer import answers
from anaphor.report.targets import load_plan
from anaphor.stages.score import score_translations
from tests.report.sound import build_sound, find_target

CORPUS = "toy-en-de"
GIVEN = ["--ref", "ref.de", "--lang", "de", "--docs", "ids", "--src", "src.en", "--src-lang", "en"]
WHO = {"The teacher": "Die Lehrerin", "My brother": "Mein Bruder", "A child": "Ein Kind"}
WHO |= {"Our neighbour": "Unser Nachbar", "That old doctor": "Jener alte Arzt"}
DOES = {"buys": "kauft", "is looking for": "sucht", "paints": "malt", "forgets": "vergisst"}
WHAT = {"green apples": "grüne Äpfel", "two keys": "zwei Schlüssel", "the door": "die Tür"}
WHAT |= {"beautiful books": "schöne Bücher", "some furniture": "einige Möbel"}
WHERE = {"in the garden": "im Garten", "on Monday": "am Montag", "with joy": "mit Freude"}
WHERE |= {"behind the station": "hinter dem Bahnhof", "once again": "schon wieder"}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(path, lines):
    write_text(path, "".join(f"{line}\n" for line in lines))


def write_corpus(documents, seed=0):
    """Write a test set whose documents have 60 lines in all."""
    draw, pairs = random.Random(seed), []
    for _ in range(60):
        parts = [draw.choice([*words.items()]) for words in (WHO, DOES, WHAT, WHERE)]
        pairs.append([f"{' '.join(side)}." for side in zip(*parts, strict=True)])
    sources, references = map(list, zip(*pairs, strict=True))
    starts = [60 * number // documents for number in range(documents + 1)]
    rows = [*map(slice, starts, starts[1:])]
    corpus = [Document(f"d{n}", sources[part], references[part]) for n, part in enumerate(rows)]
    save("src.en", sources)
    save("ref.de", references)
    save("ids", [document.id for document in corpus for _ in document.src])
    return corpus, sources, references


def with_errors(references, rate, seed):
    draw = random.Random(seed)
    return [
        re.sub(r"\w+", lambda word: "etwas" if draw.random() < rate else word[0], line)
        for line in references
    ]


def table_of(corpus, ours, theirs, more="", failed=None):
    """Build Table 3 with `ours` as Base Sent's translations and `theirs` as Base Doc's."""
    synthetic = "{synthetic: {train: 1, valid: 1, test: 1, pronouns: 1}}"
    write_text(
        "toy.yaml", f"corpora: {{{CORPUS}: {synthetic}}}\nsystems: [base-sent, base-doc]\n{more}"
    )
    plan = load_plan({"experiment": "toy.yaml"})
    write_documents(documents := plan.paths.documents(CORPUS, "test"), corpus)
    for system, lines in {"base-sent": ours, "base-doc": theirs}.items():
        save(path := plan.paths.translations(CORPUS, system), lines)
        write_failed(path, failed if failed and lines is ours else {}, True)
        for metric in plan.experiment.metrics:
            counts = plan.counts(plan.runs.named(CORPUS, system), metric)
            score_translations(metric, path, documents, None, {"lang": "de"}, counts)
    table = build_sound(find_target("table3"), plan)
    table.save({kind: f"table.{kind}" for kind in ("csv", "md", "tex")})
    return table, " ".join(answers(plan, table, {}))


def scored(anaphor, *options):
    return anaphor("score", "--hyp", "ours", "--baseline", "theirs", *GIVEN, *options).out


def compared(anaphor, *options):
    done = anaphor("compare", "theirs", "ours", *GIVEN, "--json", *options)
    rows = map(json.loads, done.out.splitlines())
    return {row["metric"]: row for row in rows if row["system"] == "ours"}


@pytest.mark.parametrize("documents", [1, 7, 12, 30])
def test_the_same_outputs_get_the_same_value_interval_and_p_value(anaphor, documents):
    corpus, _, references = write_corpus(documents, seed=documents)
    save("ours", ours := with_errors(references, 0.2, 1))
    save("theirs", theirs := with_errors(references, 0.1, 2))
    metrics = "bleu,chrf,d-bleu,ter"
    alone = json.loads(scored(anaphor, "--metrics", metrics, "--json"))
    among = compared(anaphor, "--metrics", metrics)
    table, _ = table_of(corpus, ours, theirs, f"metrics: [{metrics}]")

    cells = [cell for cell in table.cells if cell.row == "Base Sent"]
    assert len(cells) == 4
    for cell in cells:
        metric = cell.record["metric"]
        for key, digits in {"value": 2, "low": 2, "high": 2, "p_value": 4}.items():
            found = alone[metric][key]
            assert found == among[metric][key]
            assert cell.record[key] == ("" if found is None else round(found, digits))
        assert (cell.mark == "↓") == (alone[metric]["change"] == "worse")
    assert (cells[0].mark == "↓") == (cells[0].record["low"] != "") == (documents != 7)


def test_an_experiment_that_names_the_papers_test_gets_it_and_says_so(anaphor):
    corpus, _, references = write_corpus(7)
    save("ours", ours := with_errors(references, 0.15, 1))
    save("theirs", theirs := with_errors(references, 0.1, 2))
    table, _ = table_of(corpus, ours, theirs, "significance: paper")
    by_sentence = json.loads(scored(anaphor, "--test", "bootstrap", "--json"))["bleu"]["p_value"]
    assert table.cells[0].record["p_value"] == round(by_sentence, 4)
    assert table.to_markdown().count("This is the paper's test") == 1
    assert (
        "\nsignificance: paper"
        in Path(__file__).parents[2].joinpath("experiments/paper.yaml").read_text()
    )


def shifted(lines, sources, start):
    return [*lines[:start], *lines[start + 1 :], lines[0]], f"shifted from sentence {start + 1} on"


def decomposed(lines, sources, start):
    lines = [*lines[:start], *(unicodedata.normalize("NFD", line) for line in lines[start:])]
    return lines, "normal form than the reference (sentences"


def copied(lines, sources, start):
    lines = [*lines[:start], *sources[start : start + 3], *lines[start + 3 :]]
    return lines, f"3 lines are left untranslated (sentences {start + 1}, {start + 2}, {start + 3})"


@pytest.mark.parametrize("start", [2, 17, 40])
@pytest.mark.parametrize(
    ("spoil", "kind"), [(shifted, "shifted"), (decomposed, "normal-form"), (copied, "untranslated")]
)
def test_a_problem_stands_once_in_every_file_that_shows_the_score(anaphor, spoil, kind, start):
    corpus, sources, references = write_corpus(20, seed=start)
    ours, words = spoil(references, sources, start)
    save("ours", ours)
    save("theirs", theirs := with_errors(references, 0.1, 2))
    row = compared(anaphor, "--metrics", "bleu,chrf", "--out", "o")["bleu"]
    table, answer = table_of(corpus, ours, theirs)

    for path in ("o/scores.md", "o/scores.tex", "o/report.html", "table.md", "table.tex"):
        assert Path(path).read_text("utf-8").count(words) == 1, path
    assert scored(anaphor).count(words) == 1
    assert words in row["note"] and words in json.loads(scored(anaphor, "--json"))["bleu"]["note"]
    for path, system in (("o/scores.csv", "ours"), ("table.csv", "base-sent")):
        assert all((words in r["note"]) == (r["system"] == system) for r in read_records(path))
    listed = [
        (r["system"], r["problem"], int(r["sentence"])) for r in read_records("o/problems.csv")
    ]
    assert any(found[:2] == ("ours", kind) and found[2] > start for found in listed)

    has_rank = spoil is copied
    assert (row["p_value"] is not None) == any(cell.best for cell in table.cells) == has_rank
    assert ("leads" in answer) == ("leads" in Path("o/scores.md").read_text("utf-8")) == has_rank


def test_a_metrics_own_warning_stands_with_its_score(anaphor, monkeypatch):
    monkeypatch.setattr("anaphor.evaluation.bleu._UNSPACED_SCRIPT", re.compile("."))
    corpus, _, references = write_corpus(20)
    save("ours", references)
    save("theirs", theirs := with_errors(references, 0.1, 2))
    words, rows = (
        "a script without spaces",
        compared(anaphor, "--metrics", "bleu,chrf", "--out", "o"),
    )
    table_of(corpus, references, theirs)
    assert words in rows["bleu"]["note"] and "note" not in rows["chrf"]
    assert scored(anaphor).count(words) == 1 and words in read_records("table.csv")[0]["note"]
    for path in ("o/scores.md", "o/scores.tex", "table.md", "table.tex"):
        assert Path(path).read_text("utf-8").count(words) == 1, path


def test_an_engines_failed_requests_stand_under_its_table():
    corpus, _, references = write_corpus(20)
    failed = dict.fromkeys(range(0, 60, 3), "the reply broke off")
    table, _ = table_of(corpus, [*references], with_errors(references, 0.1, 2), failed=failed)
    assert table.to_markdown().count("20 lines are lost to a failed request") == 1
    assert (table.cells[0].aside, table.cells[0].record["warning"]) == ("(no rank)", "failed")


@pytest.mark.parametrize("seed", range(3))
def test_the_marks_and_the_answer_agree_among_many_systems(anaphor, seed):
    _, _, references = write_corpus(20, seed)
    for number in range(26):
        save(f"s{number}", with_errors(references, 0.05 + number / 200, 100 * seed + number))
    systems = [f"s{number}" for number in range(26)]
    out = anaphor(
        "compare", *systems, *GIVEN, "--baseline", "s9", "--metrics", "bleu", "--out", "o"
    ).out
    rows = {row["system"]: row for row in read_records("o/scores.csv")}
    assert out.count("↓") > 1 and "≈↓" not in out
    for change, arrow in {"better": "↑", "worse": "↓"}.items():
        marked = [name for name, row in rows.items() if row["change"] == change]
        assert out.count(arrow) == 1 + len(marked)  # the key has one
        assert bool(re.search(f"significantly {change}", out)) == bool(marked)
    assert all((float(row["p_value"] or 1) < 0.05) == bool(row["change"]) for row in rows.values())
    assert rows["s9"]["tied_with_best"] == "False" or "significantly better" not in out


def test_muda_is_shown_only_if_asked_for_and_sound_outputs_list_no_problem(anaphor):
    _, _, references = write_corpus(20)
    save("ours", references)
    assert "MuDA" not in anaphor("compare", "ours", *GIVEN, "--out", "o").out
    assert Path("o/problems.csv").read_text() == "system,sentence,problem,detail\n"
    assert "MuDA" in anaphor("compare", "ours", *GIVEN, "--metrics", "muda-formality").out


@pytest.mark.parametrize("name", ["segments/ours.txt", "scores.md", "scores.tex"])
def test_compare_writes_nothing_if_one_of_its_files_is_an_input(anaphor, name):
    corpus, _, _ = write_corpus(20)
    save(name, whole := [" ".join(document.tgt) for document in corpus])
    done = anaphor("compare", name, *GIVEN, "--metrics", "bleu", "--out", ".")
    assert done.code == 2 and "overwrite" in done.err
    assert Path(name).read_text("utf-8").splitlines() == whole and not Path("scores.csv").exists()
