import json
import random
from pathlib import Path

import pytest

import anaphor as library
from anaphor.corpus.synthetic.suite import generate_suite
from tests.engines.genders import NOUNS, german
from tests.engines.mock_server import completion, serving, source_of

READS, BLIND = "tests.engines.genders:Reads", "tests.engines.genders:Blind"


def write(path, documents):
    Path(path).write_text("\n\n".join(map("\n".join, documents)), "utf-8")


def saved_verdict():
    return json.loads(Path("o/verdict.json").read_text())


@pytest.fixture
def probe(anaphor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = [[f"{noun} {n}.", f"It is {n} years old."] for n, noun in enumerate([*NOUNS] * 20)]
    write("a.en", sources)
    write("a.de", ([german(first, ""), german(second, first)] for first, second in sources))
    return lambda *more: anaphor("probe", "a.en", "a.de", "--src", "en", "--tgt", "de", *more)


def test_a_system_that_reads_its_context_gains_from_the_true_one(probe, caplog):
    done = probe("--model", READS, "--json", "--out", "o")
    rows = {(row["system"], row["metric"]): row for row in map(json.loads, done.out.splitlines())}
    assert {system for system, _ in rows} == {"true", "none", "swapped", "repeat"}
    for system in ("true", "repeat"):
        assert rows[system, "bleu"]["value"] == pytest.approx(100)
        assert rows[system, "bleu"]["p_value"] < 0.01
    assert rows["true", "cxmi"]["value"] == pytest.approx(40 * 3 / 6 / 120)
    assert rows["swapped", "cxmi"]["value"] < 0.05
    assert "60 of the 120 sentences were given context" in caplog.text
    assert "The system uses its context, and that helps in chrF and on the cases." in caplog.text
    assert "and that helps" in Path("o/report.html").read_text("utf-8")
    assert saved_verdict() == {"uses_context": True, "helps": True}

    frame, verdict = library.probe(READS, library.read_corpus("a.en", "a.de", src="en", tgt="de"))
    assert (verdict.uses_context, verdict.helps) == (True, True) and str(verdict) in caplog.text
    ours = frame.set_index(["system", "metric"])
    for key in ("value", "low", "high", "p_value"):
        assert ours[key]["swapped", "chrf"] == rows["swapped", "chrf"][key]


def test_a_system_that_ignores_its_context_is_told_so(probe):
    out = probe("--model", BLIND, "--limit", 30, "--out", "o").out
    assert "30 lines in 15 documents" in out and "does not use its context" in out
    assert "the engine Blind cannot score" in out
    assert saved_verdict() == {"uses_context": False, "helps": False}
    assert "The system reads no context." in probe("--model", READS, "--context", 0).out


def test_only_the_sentences_with_a_case_can_be_taken(probe):
    nouns = {"lamp": ("die Lampe", "Sie"), "table": ("den Tisch", "Er")}
    stories = [*nouns.items()] * 6
    write("a.en", (["Hello.", f"I bought the {noun}.", "It is heavy."] for noun, _ in stories))
    write("a.de", (["Hallo.", f"Ich kaufte {a}.", f"{b} ist schwer."] for _, (a, b) in stories))
    out = probe("--model", BLIND, "--cases", "--limit", 20).out
    assert "20 lines in 10 documents" in out and "chosen for their cases" in out


def test_too_few_documents_give_null(probe):
    assert "too few to tell" in probe("--model", READS, "--limit", 12, "--out", "o").out
    assert saved_verdict() == {"uses_context": None, "helps": None}


@pytest.mark.parametrize("varies", [0.05, 0.1, 0.2])
def test_a_servers_repeat_is_asked_anew_and_a_second_probe_is_free(probe, monkeypatch, varies):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    times = {}

    def answer(body):
        times[key] = times.get(key := json.dumps(body["messages"]), 0) + 1
        is_odd = random.Random(f"{key}{times[key]}").random() < varies
        return completion(german(source_of(body), "") + " Ja." * is_odd)

    with serving(answer) as (url, seen):
        first = probe("--model", "m", "--server", url, "--out", "o").out
        asked = len(seen)
        assert probe("--model", "m", "--server", url).out == first and len(seen) == asked
    assert sum(len(body["messages"]) == 3 for body in seen) == 3 * 60
    assert "With the true context again, 0 were" not in first
    assert not saved_verdict()["uses_context"] and "uses its context" not in first


def test_requests_that_fail_in_one_condition_are_no_use_of_context(probe, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")

    def answer(body):
        text = " ".join(message["content"] for message in body["messages"])
        is_swapped = len({word.strip(".") for word in text.split() if word[0].isdigit()}) > 1
        return completion("Es", "abort") if is_swapped else completion(german(source_of(body), ""))

    with serving(answer) as (url, _):
        out = probe("--model", "m", "--server", url, "--out", "o").out
    assert saved_verdict() == {"uses_context": None, "helps": None} and "a request failed" in out


@pytest.mark.parametrize(
    ("tgt", "sides", "cause"),
    [
        ("fr", "ab", "the reference is in French, not in German"),
        ("ru", "ab", "the reference is in Russian, not in German"),
        ("de", "ba", "the source is in German, not in English"),
    ],
)
def test_a_corpus_in_other_languages_is_refused(probe, tgt, sides, cause):
    suite = generate_suite(tgt, 60, seed=0)
    texts = {"a": [example.src for example in suite], "b": [e.candidates[0] for e in suite]}
    write("a.en", texts[sides[0]])
    write("a.de", texts[sides[1]])
    refused = probe("--model", BLIND)
    assert refused.code == 2 and cause in refused.err


def test_a_corpus_that_can_show_nothing_is_refused(probe):
    for documents, cause in [([["A.", "B."]], "one document"), ([["A."], ["B."]], "any context")]:
        write("a.en", documents)
        write("a.de", documents)
        refused = probe("--model", READS)
        assert refused.code == 2 and cause in refused.err


@pytest.mark.parametrize("name", ["verdict.json", "scores.md", "report.html"])
def test_no_output_takes_the_place_of_an_input(probe, name):
    Path("o").mkdir()
    Path("a.de").rename(f"o/{name}")
    Path("a.de").symlink_to(f"o/{name}")
    before = Path("a.de").read_bytes()
    refused = probe("--model", BLIND, "--out", "o")
    assert refused.code == 2 and "overwrite" in refused.err
    assert Path("a.de").read_bytes() == before
