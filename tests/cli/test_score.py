import json

import numpy as np
import pytest
import sacrebleu

from anaphor.evaluation.metric import Counted, Metric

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
    assert "too few documents for a verdict" in score("--baseline", "hyp").out


def test_document_breaks_and_the_way_a_file_is_saved_change_nothing(score):
    hyp, ref = "\ufeff" + "\r\n\r\n".join(HYPOTHESIS) + "\r\n" * 3, "\n\n".join(REFERENCE)
    assert score("--baseline", "ref", hyp=hyp, ref=ref).out == score("--baseline", "ref").out


def test_an_empty_translation_is_scored(score):
    assert json.loads(score("--json", hyp="\n", ref="Ja.").out)["bleu"]["value"] == 0


def test_an_empty_reference_is_scored(score):
    hypotheses, references = [*REFERENCE], [REFERENCE[0], "", REFERENCE[2]]
    done = score("--json", hyp="\n".join(hypotheses), ref="\n".join(references) + "\n\n")
    expected = sacrebleu.corpus_bleu(hypotheses, [references]).score
    assert json.loads(done.out)["bleu"]["value"] == pytest.approx(expected)


def test_an_empty_translation_moves_no_reference(score, save):
    hypotheses, references = ["", *REFERENCE[1:]], [*REFERENCE[:2], ""]
    texts = {"hyp": "\n".join(hypotheses), "ref": "\n".join(references) + "\n"}
    done = score("--src", "src", "--json", **texts)
    expected = sacrebleu.corpus_bleu(hypotheses, [references]).score
    assert json.loads(done.out)["bleu"]["value"] == pytest.approx(expected)


def test_a_bad_pattern_in_a_word_list_is_refused_with_its_line(score, save):
    save("mine.yaml", ["polite: Sie", "agreeing: ['(ist']"])
    refused = score("--metrics", "formality", "--words", "mine.yaml")
    assert refused.code == 2 and "mine.yaml:2:" in refused.err and "regular expr" in refused.err


def test_bad_input_is_refused(score):
    assert "hyp: it has not a line for each of the 3 sentences" in score(hyp="Ja.").err
    assert "hyp: it has 2 lines or documents, and the test set has 3" in score(hyp="Ja.\nJa.").err
    assert "Did you mean 'bleu'?" in score("--metrics", "blue").err
    assert score("--metrics", "pronoun-accuracy").code == score("stray").code == 2


SOURCE = ["The lamp is very old.", "It is in the kitchen.", "Who wants to buy it?"]
APT = ("--metrics", "apt", "--src", "src", "--src-lang", "en", "--json")


@pytest.fixture
def save(tmp_path):
    def write(name, lines):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")

    write("src", SOURCE)
    return write


def test_pronoun_metrics_and_tokenised_bleu_need_no_more_options(score):
    names = "pronoun-precision,pronoun-recall,tokenized-bleu"
    result = json.loads(score("--metrics", names, "--baseline", "ref", "--json").out)
    assert result["pronoun-precision"]["value"] == result["pronoun-recall"]["value"] == 0
    assert 0 < result["tokenized-bleu"]["value"] < 100
    assert [each["baseline"] for each in result.values()] == pytest.approx([100] * 3)


def test_the_test_is_by_document_unless_one_of_the_papers_is_named(score):
    def printed(*options, between="\n\n"):
        lines = {"hyp": ["Die Lampe {} ist alt."] * 3, "ref": ["Die Lampe {} ist sehr alt."] * 3}
        texts = {
            name: between.join("\n".join(side).replace("{}", str(n)) for n in range(20))
            for name, side in lines.items()
        }
        return score("--baseline", "ref", *options, **texts).out

    assert "p = 0.0001 over documents  worse" in printed()
    assert " over passages  worse" in printed(between="\n")
    assert "p = 0.0001 over sentences" in printed("--test", "randomisation")
    assert "p = 0.0010 over sentences" in printed("--test", "bootstrap")


def test_apt_learns_from_the_given_text_or_from_a_training_corpus(score, save):
    pytest.importorskip("eflomal")
    result = json.loads(score(*APT, "--baseline", "hyp").out)["apt"]
    assert result["signature"].endswith("priors:3|repaired") and result["p_value"] == 1
    save("train.en", ["<d>", *SOURCE, "<d>", *SOURCE])
    save("train.de", ["<d>", *REFERENCE, "<d>", *REFERENCE])
    result = json.loads(score(*APT, "--train", "train.en", "train.de").out)["apt"]
    assert result["signature"].endswith("priors:6|repaired")


def test_apt_takes_given_alignments_and_names_the_line_of_a_bad_one(score, save):
    save("src", ["it falls", "", "see it", "it"])
    save("ref.links", ["0-0 1-1", "", "1-0", "0-0"])
    texts = {"hyp": "er fällt\n\nsieh sie\nes", "ref": "sie fällt\n\nsie sehen\nes"}

    def run(*links):
        save("hyp.links", links)
        return score(*APT, "--alignments", "ref.links", "--alignments", "hyp.links", **texts)

    assert json.loads(run("0-0", "", "1-1", "", "").out)["apt"]["value"] == pytest.approx(100 / 3)
    assert "hyp.links:3: the link 1-2 lies outside" in run("0-0", "", "1-2", "0-0").err
    assert "hyp.links:4: '0:0' is not a link" in run("0-0", "", "1-1", "0:0").err


def test_a_metric_that_cannot_be_had_fails_the_command_but_leaves_the_others(score):
    stopped = score("--metrics", "crc", "bleu", "--json")
    result = json.loads(stopped.out)
    assert stopped.code == 2 and "into English only" in stopped.err
    assert result["crc"]["value"] is None and result["bleu"]["value"] > 0


def seen(segments):
    signature = repr((segments.model, segments.surroundings, segments.prepared.is_dir()))
    return Counted(np.ones((len(segments.references), 1)), signature)


SPY = Metric("Spy", lambda counts: counts[..., 0], seen, model="usual")


def test_a_metric_gets_its_model_and_the_neighbours_within_each_document(score):
    spy, texts = f"{__name__}:SPY", {"hyp": "a\nb\n\nc", "ref": "A\nB\n\nC"}
    assert (
        "('usual', [('', 'B'), ('A', ''), ('', '')], True)" in score("--metrics", spy, **texts).out
    )
    assert "('mine=2'" in score("--metrics", spy, "--model", f"{spy}=mine=2").out


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        (["--metrics", "apt"], "Give --src and --src-lang"),
        (["--metrics", "comet"], "Give --src and --src-lang"),
        (["--train", "ref", "ref"], "Give --src-lang"),
        (["--model", "roberta-base"], "--model crc="),
        (["--alignments", "ref"], "Add apt"),
        (["--metrics", "apt", "--alignments", "ref"], "again for the hypothesis"),
    ],
)
def test_options_that_do_not_fit_together_are_refused(score, options, cure):
    stopped = score(*options)
    assert stopped.code == 2 and cure in stopped.err and not stopped.out


@pytest.mark.parametrize("ref", ["{}\n\n{}\n\n{}\n", "{}\n{}\n\n\n{}", "<d>\n{}\n<d>\n{}\n{}\n"])
def test_an_output_may_lack_the_references_breaks_and_have_an_empty_line(score, ref):
    hyp = "\n" + "\n".join(REFERENCE[1:])
    assert score(hyp=hyp, ref=ref.format(*REFERENCE)).out == score(hyp=hyp).out != ""


def test_an_outputs_blank_lines_mark_no_documents_for_score_or_compare(score, anaphor):
    reference = [f"Die Lampe {number} steht seit Jahren in der Küche." for number in range(600)]
    lines = [
        line.replace("Küche", "Stube", number % 7 // 5) for number, line in enumerate(reference)
    ]
    marked = "\n\n".join("\n".join(lines[start : start + 10]) for start in range(0, 600, 10))
    scored = json.loads(score("--json", hyp=marked, ref="\n".join(reference)).out)["bleu"]
    options = "--ref", "ref", "--lang", "de", "--metrics", "bleu", "--json"
    compared = json.loads(anaphor("compare", "hyp", *options).out)
    assert scored["low"] < scored["high"]
    assert (scored["low"], scored["high"]) == (compared["low"], compared["high"])
