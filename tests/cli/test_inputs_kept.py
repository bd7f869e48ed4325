"""No command overwrites a file that it reads."""

import json

import pytest

from anaphor.report.comparison import summary

MODEL = ("--model", "tests.engines.genders:Reads", "--src", "en", "--tgt", "de")
EXAMPLE = {"src": "Lamp. _eos It is 3.", "dst": ["Lampe. _eos Es ist 3.", "Lampe. _eos Sie ist 3."]}
FILES = {
    "a.en": "Lamp.\nIt is 3.\n\nDog.\nIt is 4.\n",
    "a.de": "Lampe.\nSie ist 3.\n\nHund.\nEr ist 4.\n",
    "segments/llm.txt": "Lampe. Sie ist 3.\nHund. Er ist 4.\n",
    "o/scores.md": "Lampe.\nEs ist 3.\n\nHund.\nEs ist 4.\n",
    "suite.json": json.dumps([EXAMPLE | {"true_ind": 0}]),
}


@pytest.mark.parametrize(
    "words",
    [
        ("compare", "a.de", "segments/llm.txt", "--ref", "a.de", "--lang", "de", "--out", "."),
        ("probe", "a.en", "o/scores.md", *MODEL, "--out", "o"),
        ("explain", "a.en", *MODEL, "--out", "o/../a.en"),
        ("contrast", "--suite", "suite.json", *MODEL, "--failures", "suite.json"),
    ],
    ids=lambda words: words[0],
)
def test_an_input_is_refused_as_an_output_before_any_work(anaphor, tmp_path, monkeypatch, words):
    for work in ("analysis.comparison.Comparison.measure", "analysis.translator.best_translations"):
        monkeypatch.setattr(f"anaphor.{work}", lambda *_, **__: pytest.fail("the work began"))
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    done = anaphor(*words)
    assert done.code == 2 and "is an input of the command" in done.err and not done.out
    assert {name: (tmp_path / name).read_text() for name in FILES} == FILES


def test_compare_writes_just_the_files_that_it_checks_first(anaphor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.de").write_text(FILES["a.de"])
    anaphor("compare", "a.de", "--ref", "a.de", "--lang", "de", "--metrics", "bleu", "--out", "o")
    assert {path.name for path in (tmp_path / "o").iterdir()} == {*summary.FILES}
