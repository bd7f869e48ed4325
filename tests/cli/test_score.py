import json

import pytest
import sacrebleu

REFERENCE = ["Die Lampe ist sehr alt.", "Sie steht in der Küche.", "Wer will sie kaufen?"]
HYPOTHESIS = ["Die Lampe ist sehr alt.", "", "Wer will ihn kaufen?"]


@pytest.fixture
def score(anaphor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    hypothesis, reference = "\n".join(HYPOTHESIS), "\n".join(REFERENCE)

    def run(*options, hyp=hypothesis, ref=reference):
        (tmp_path / "hyp").write_bytes(hyp.encode())
        (tmp_path / "ref").write_bytes(ref.encode())
        return anaphor("score", "--hyp", "hyp", "--ref", "ref", "--lang", "de", *options)

    return run


def test_scores_are_sacrebleus_with_signatures(score):
    result = json.loads(score("--json").out)
    assert result["bleu"]["value"] == pytest.approx(
        sacrebleu.corpus_bleu(HYPOTHESIS, [REFERENCE]).score
    )
    assert result["chrf"]["value"] == pytest.approx(
        sacrebleu.corpus_chrf(HYPOTHESIS, [REFERENCE]).score
    )
    assert "tok:13a" in result["bleu"]["signature"] and result["bleu"]["p_value"] is None


@pytest.mark.parametrize("names", [["chrf", "bleu"], ["chrf,bleu"], ["chrf", "--metrics", "bleu"]])
def test_metrics_are_named_in_any_usual_way(score, names):
    assert list(json.loads(score("--metrics", *names, "--json").out)) == ["chrf", "bleu"]


def test_a_system_is_not_significant_against_itself(score):
    assert json.loads(score("--baseline", "hyp", "--json").out)["bleu"]["p_value"] == 1
    assert "p = 1.000" in score("--baseline", "hyp").out


def test_document_breaks_and_the_way_a_file_is_saved_change_nothing(score):
    hyp, ref = "\ufeff" + "\r\n\r\n".join(HYPOTHESIS) + "\r\n" * 3, "\n\n".join(REFERENCE)
    assert score("--baseline", "ref", hyp=hyp, ref=ref).out == score("--baseline", "ref").out


@pytest.mark.parametrize(("hyp", "ref"), [("\n", "Ja."), ("Ja.", "\n"), ("", "")])
def test_empty_text_is_scored(score, hyp, ref):
    assert json.loads(score("--json", hyp=hyp, ref=ref).out)["bleu"]["value"] == 0


def test_bad_input_is_refused(score):
    assert "ref:2: it has 3 lines but hyp has 1" in score(hyp="Ja.").err
    assert "Did you mean 'bleu'?" in score("--metrics", "blue").err
    assert score("--metrics", "pronoun-accuracy").code == score("stray").code == 2
