import json

import pytest

KEY = "Ann\t(1)\nlost\t-\nher\t(1)\nkeys\t-\nshe\t(1)\n"


def test_every_case_of_the_reference_scorer_matches(anaphor, shared_data):
    folder = shared_data / "coref-scorer-cases"
    reference = json.loads((folder / "expected.json").read_text())
    compared = 0
    for case in reference["cases"]:
        result = anaphor("coref-score", folder / case["key"], folder / case["response"], "--json")
        scores = json.loads(result.out)
        for metric in scores.keys() & case["expected"].keys():
            expected = [case["expected"][metric][name] for name in ("precision", "recall", "f1")]
            found = [scores[metric][name] / 100 for name in ("p", "r", "f1")]
            assert found == pytest.approx(expected, abs=reference["tolerance"]), (
                case["id"],
                metric,
            )
            compared += 1
    assert compared == 28 + 16 + 10


def test_the_table_scores_a_response_on_standard_input(anaphor, tmp_path):
    (tmp_path / "key.conll").write_text(KEY)
    result = anaphor(
        "coref-score", tmp_path / "key.conll", "-", stdin=KEY.replace("she\t(1)", "she\t-")
    )
    assert [line.split() for line in result.out.splitlines()] == [
        ["P", "R", "F1"],
        ["MUC", "100.00", "50.00", "66.67"],
        ["B-cubed", "100.00", "44.44", "61.54"],
        ["CEAF-e", "80.00", "80.00", "80.00"],
        ["CoNLL", "69.40"],
    ]


def test_plain_text_is_refused_with_its_line(anaphor, tmp_path):
    (tmp_path / "key.conll").write_text(KEY)
    (tmp_path / "story.txt").write_text("Ann lost her keys.\n")
    result = anaphor("coref-score", tmp_path / "key.conll", tmp_path / "story.txt")
    assert (result.code, result.out) == (2, "")
    assert "story.txt:1: 'keys.' is not a coreference cell" in result.err
