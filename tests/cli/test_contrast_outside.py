"""`contrast` for a system that runs elsewhere."""

import json
import runpy
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

from anaphor.core.documents import ContrastiveExample, GenerativeExample
from anaphor.core.lines import read_lines
from anaphor.corpus.stored import read_documents
from anaphor.corpus.suites.stored import write_suite
from anaphor.corpus.synthetic.suite import generate_suite
from anaphor.evaluation.generative import judge

SCRIPTS = Path(__file__).parents[2] / "workflow_scripts"
READS = "tests.engines.genders:Reads"
PRONOUNS = ["Er", "Sie", "Es"]
SUITE = [
    ContrastiveExample(
        str(n), ["A thing.", "It ran."], [["Ein Ding.", f"{p} lief."] for p in PRONOUNS], n % 3
    )
    for n in range(6)
]


@pytest.fixture
def contrast(anaphor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_suite("suite.jsonl", SUITE)
    return lambda *more: anaphor("contrast", "--suite", "suite.jsonl", *more)


def test_scores_come_back_for_the_printed_inputs_or_for_the_whole_suite(contrast):
    def scores(*limit):
        printed = map(json.loads, contrast("--inputs", *limit).out.splitlines())
        return "".join(f"{-float(not each['tgt'][1].startswith('Er'))}\n" for each in printed)

    Path("all").write_text(scores())
    Path("some").write_text(scores("--limit", 4))
    found = json.loads(contrast("--scores", "all", "--failures", "failed", "--json").out)
    assert {word: each["accuracy"] for word, each in found["by"].items()} == {
        "er": 100,
        "es": 0,
        "sie": 0,
    }
    assert [json.loads(line)["id"] for line in read_lines("failed")] == ["1", "2", "4", "5"]
    whole, sample = (
        contrast("--scores", name, "--limit", 4, "--json").out for name in ("all", "some")
    )
    assert whole == sample and json.loads(sample)["examples"] == 4
    assert "it has 12 lines, where 18 are needed" in contrast("--scores", "some").err
    Path("some").write_text("-1\n-1,5\n")
    assert "some:2: '-1,5' is no number" in contrast("--scores", "some").err


def test_a_contrastive_suite_judges_translations_too(contrast):
    lines = [
        "Er rannte.",
        "Es war ein Ding. Sie lief.",
        "Er lief.",
        "",
        "Er, sie, es lief.",
        "Sie <sep> Es",
    ]
    Path("hyp").write_text("\n".join(lines))
    found = json.loads(contrast("--hyp", "hyp", "--lang", "de", "--json").out)
    assert [found[key] for key in ("right", "wrong", "neither", "accuracy")] == [3, 1, 2, 50]
    assert found["reference_accuracy"] == 100
    assert "language is not known" in contrast("--hyp", "hyp").err


def test_ctxpros_expected_form_may_have_marks_and_hedging_does_not_pass():
    suite = [
        GenerativeExample("", ["x"], f"{form} geht.", form)
        for form in ("geht's", "du", "ihr", "sie")
    ]
    found = judge(suite[:2], ["Wie geht's?", "du ihr sie"], "de", suite)
    assert found == [("right", False), ("neither", True)]


@pytest.mark.parametrize(
    "name", ["auxiliary", pytest.param("mini.formality", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("kind", ["sentences", "contexts"])
def test_deepl_has_its_published_accuracy_on_ctxpro(anaphor, shared_data, name, kind):
    folder, name = shared_data / "ctxpro/paper", f"{name}.opensubtitles.en-de.test"
    files = ["--suite", folder / f"jsons/{name}.json.xz", "--suite", folder / f"inputs/{name}.xz"]
    files += ["--hyp", folder / f"outputs/deepl.{name}.{kind}.xz"]
    found = json.loads(anaphor("contrast", *files, "--lang", "de", "--json").out)
    expected = json.loads((folder.parent / "expected.json").read_text())[name]
    print(name, kind, {key: value for key, value in found.items() if key != "by"})
    assert "meaningless" not in found.get("note", "")
    passed = found["authors_accuracy"] * found["examples"] / 100
    assert passed == pytest.approx(expected[f"deepl.{kind}"]["correct"])


def test_mt_geneval_gives_its_authors_figures_and_an_empty_output_is_not_right(
    anaphor, shared_data, tmp_path
):
    folder = shared_data / "mt-geneval"
    source, flipped, original = files = sorted(folder.glob("*-test.*"))
    (empty := tmp_path / "empty").write_text("\n" * 1100)
    outputs = {
        "original": original,
        "flipped": flipped,
        "empty": empty,
        "source_file_copied": source,
    }
    expected, ours = json.loads((folder / "expected.json").read_text())["de"], {}
    for name, path in outputs.items():
        suite = [f"--suite={each}" for each in files]
        found = json.loads(anaphor("contrast", *suite, "--hyp", path, "--lang", "de", "--json").out)
        assert found["authors_accuracy"] == pytest.approx(100 * expected[name], abs=0.006)
        ours[name] = found["accuracy"]
    print(ours)
    assert ours["empty"] == ours["flipped"] == 0 and ours["original"] > 95


@pytest.mark.parametrize(("size", "limit"), [(6, 4), (50, 7), (1000, 999), (3, 10)])
def test_a_limit_and_an_experiments_sample_give_the_same_examples(contrast, size, limit):
    """The sample is also the one that earlier releases drew for the committed tables."""
    write_suite("suite.jsonl", [replace(SUITE[0], id=str(n)) for n in range(size)])
    printed = map(json.loads, contrast("--inputs", "--limit", limit).out.splitlines())
    job = SimpleNamespace(
        input=SimpleNamespace(files=["suite.jsonl"]),
        wildcards=SimpleNamespace(corpus="mine-en-de"),
        params=SimpleNamespace(generating={"sample": limit}),
        output=SimpleNamespace(documents="documents", answers="answers"),
    )
    with patch("anaphor.stages.job.job", nullcontext):
        runpy.run_path(str(SCRIPTS / "read_suite.py"), {"snakemake": job})
    ids = [document.id for document in read_documents("documents")]
    assert [record["id"] for record in printed] == ids
    rows = sorted(np.random.RandomState(0).permutation(size)[:limit])
    assert ids[::3] == [f"{row}/0" for row in rows]


@pytest.mark.parametrize(("tgt", "name"), [("fr", "French"), ("es", "Spanish"), ("ru", "Russian")])
@pytest.mark.parametrize(
    "way", [["--model", READS], ["--model", READS, "--generative"], ["--hyp", "hyp"]]
)
def test_a_suite_in_another_language_than_the_systems_is_refused(contrast, tgt, name, way):
    write_suite("suite.jsonl", suite := generate_suite(tgt, 60, seed=0))
    Path("hyp").write_text("".join(f"{example.generative.reference}\n" for example in suite))
    refused = contrast(*way, "--src", "en", "--tgt", "de", "--limit", 2)
    assert refused.code == 2 and f"the suite's target is in {name}, not in German" in refused.err
    assert contrast(*way, "--src", "en", "--tgt", tgt).code == 0


def test_a_model_of_the_opposite_direction_is_refused(contrast):
    write_suite("suite.jsonl", generate_suite("de", 60, seed=0))
    refused = contrast("--model", READS, "--src", "de", "--tgt", "en")
    assert refused.code == 2 and "the suite's source is in English, not in German" in refused.err


def test_translations_that_fail_the_checks_are_called_meaningless(contrast):
    write_suite("suite.jsonl", suite := generate_suite("de", 90, seed=0))
    sound = [example.generative.reference for example in suite]

    def note(lines):
        Path("hyp").write_text("".join(f"{line}\n" for line in lines), "utf-8")
        found = json.loads(contrast("--hyp", "hyp", "--lang", "de", "--json").out).get("note", "")
        assert found in contrast("--hyp", "hyp", "--lang", "de").out
        return found

    with_context = [" ".join(example.candidates[example.correct]) for example in suite]
    assert note(sound) == note(with_context) == ""
    for lines, problem in [
        ([*sound[:30], *sound[31:], "Ende."], "shifted"),
        ([example.src[-1] for example in suite], "English, not German"),
        (["Es ist da."] * len(suite), "collapsed"),
    ]:
        assert problem in note(lines) and note(lines).endswith("meaningless.")


@pytest.mark.parametrize("name", ["suite.jsonl", "./suite.jsonl", "link", "scores"])
def test_the_failures_take_the_place_of_no_input(contrast, name):
    Path("link").symlink_to("suite.jsonl")
    Path("scores").write_text("-1\n" * 18)
    before = Path(name).read_bytes()
    assert contrast("--scores", "scores", "--failures", name).code == 2
    assert Path(name).read_bytes() == before
