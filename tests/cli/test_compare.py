import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas
import pytest
import sacrebleu

from anaphor import Document, compare, read_corpus
from anaphor.cli.compare import system_names
from anaphor.core.lines import read_lines
from anaphor.report.csv_files import read_records
from tests.evaluation.real_outputs import json_lines, llm_corpus

REFERENCES = [
    [f"Kommen Sie am Tag {n} zu uns?", f"Dann zeige ich Ihnen Haus {n}."] for n in range(12)
]
GIVEN = ["--ref", "ref.de", "--lang", "de"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    """`good` is the reference, `close` errs once, and `casual` has the wrong register."""
    monkeypatch.chdir(tmp_path)
    text = "\n\n".join(map("\n".join, REFERENCES))
    casual = text.replace("Kommen Sie", "Kommst du").replace("Ihnen", "dir")
    texts = {"ref.de": text, "good.de": text, "close.de.txt": text.replace("Haus 3", "Hof 3")}
    texts["casual.txt"] = casual.replace("?\n", "? ").replace("\n\n", "\n")
    for name, own in texts.items():
        Path(name).write_text(own, "utf-8")
    return ["casual.txt", "good.de", "close.de.txt"]


def rows(done):
    assert done.code == 0, done.err
    return {(e["system"], e["metric"]): e for e in map(json.loads, done.out.splitlines())}


def test_json_has_a_row_for_each_system_and_metric(anaphor, files, caplog):
    found = rows(anaphor("compare", *files, *GIVEN, "--baseline", "good", "--json"))
    assert [*found["good", "bleu"]] == ["system", "metric", "value", "low", "high", "p_value"]
    assert (found["casual", "formality"]["value"], found["close", "formality"]["value"]) == (0, 100)
    close = found["close", "bleu"]
    assert close["low"] < close["value"] < close["high"] and close["p_value"] == 1
    assert found["casual", "bleu"]["p_value"] < 0.01 and found["good", "bleu"]["p_value"] is None
    assert found["good", "term-consistency"]["value"] is None
    assert "term-consistency is n/a: it reads the sources too" in caplog.text


def test_the_answer_and_the_files(anaphor, files):
    out = anaphor("compare", *files, *GIVEN, "--out", "o").out
    assert "good leads in BLEU with 100.00" in out and "cannot tell it from close," in out
    assert "Formality: from 100.00 (good) to 0.00 (casual). Not tied with the best: casual" in out
    assert "random swaps of documents" in out and "24 cases" in out
    assert Path("o/scores.md").read_text("utf-8") == out
    tied = {
        e["system"]: e["tied_with_best"]
        for e in read_records("o/scores.csv")
        if e["metric"] == "bleu"
    }
    assert tied == {"good": "True", "close": "True", "casual": "False"}
    assert r"$\approx$" in Path("o/scores.tex").read_text("utf-8")
    assert [path.name for path in Path("o/segments").iterdir()] == ["casual.txt"]
    assert [*read_lines("o/segments/casual.txt")][1] == "Dann zeige ich dir Haus 0."


def test_an_id_file_gives_documents_and_domains(anaphor, files):
    Path("ref.de").write_text("\n".join(line for each in REFERENCES for line in each), "utf-8")
    ids = [f"{'news' if n < 8 else 'chat'}\td{n // 4}" for n in range(24)]
    Path("ids").write_text("\n".join(ids))
    out = anaphor("compare", "ref.de", *GIVEN, "--docs", "ids").out
    assert "chat (4) |" in out and "news (2) |" in out
    assert "too few for a verdict" in out and "**" not in out
    faults = {
        ids[0]: "'d0' comes back",
        "Chat\td5": "'d5' has two domains",
        "a\tb\tc": "the line is not",
    }
    for last, cause in faults.items():
        Path("ids").write_text("\n".join([*ids[:-1], last]))
        assert f"ids:24: {cause}" in anaphor("compare", "ref.de", *GIVEN, "--docs", "ids").err


def test_a_wrong_length_and_a_wrong_baseline_are_refused(anaphor, files):
    Path("short").write_text("a\nb\nc\n")
    done = anaphor("compare", "short", *GIVEN)
    assert (
        done.code == 2 and "short: it has 3 lines" in done.err and "24 sentences in 12" in done.err
    )
    assert "Did you mean 'good'" in anaphor("compare", *files, *GIVEN, "--baseline", "god").err


def test_a_collapsed_output_is_named_and_not_tested(anaphor, files, caplog):
    Path("stuck").write_text("Ja.\n" * 24)
    assert (
        rows(anaphor("compare", "good.de", "stuck", *GIVEN, "--json"))["stuck", "bleu"]["p_value"]
        is None
    )
    assert "The output of stuck: it is collapsed" in caplog.text


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["x/Claude-3.5.txt.gz", "a.en-de.txt"], ["Claude-3.5", "a"]),
        (["m.seg.jsonl.gz", "m.single.jsonl.gz", "n.txt"], ["m.seg", "m.single", "n"]),
        (["one/test.txt", "two/test.txt"], ["one-test", "two-test"]),
    ],
)
def test_a_name_is_its_files_less_the_suffixes(paths, names):
    assert system_names(paths) == names


def test_it_imports_neither_torch_nor_snakemake(files):
    command = [sys.executable, "-X", "importtime", "-m", "anaphor", "compare", *files, *GIVEN]
    command += ["--src", "ref.de", "--src-lang", "en", "--out", "o"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "jinja2" in imported and not {"torch", "snakemake"} & imported


def test_python_gives_the_rows_as_a_frame_and_ter_is_sacrebleus():
    documents = [Document(str(n), each, each) for n, each in enumerate(REFERENCES)]
    lines = [line for each in REFERENCES for line in each]
    ours = [line.replace("zu uns", "uns zu").replace("ich ", "") for line in lines]
    other = [line.replace("Dann ", "") for line in lines]
    given = {"metrics": ["ter", "d-bleu"], "other_references": [other], "lang": "de"}
    frame = compare({"a": ours, "b": REFERENCES}, documents, **given).set_index(
        ["system", "metric"]
    )
    assert frame.value["a", "ter"] == pytest.approx(
        sacrebleu.corpus_ter(ours, [lines, other]).score
    )
    assert [*frame.tied_with_best[:, "ter"]] == [False, True]


def test_cases_that_are_all_right_get_wilsons_interval():
    texts = [[f"Kommen Sie am Tag {n}?" if n < 10 else f"Tag {n}."] for n in range(300)]
    documents = [Document("", text, text) for text in texts]
    row = compare({"a": texts}, documents, metrics="formality", lang="de").iloc[0]
    assert (row.low, row.value, row.high) == pytest.approx((72.25, 100, 100), abs=0.01)


@pytest.mark.parametrize("cases", [1, 4, 9])
def test_nothing_is_marked_on_too_few_cases(anaphor, tmp_path, monkeypatch, cases):
    monkeypatch.chdir(tmp_path)
    for name, form in {"ref.de": "Ihnen", "polite": "Ihnen", "casual": "dir"}.items():
        lines = (f"Ich zeige {form if n < cases else 'allen'} das Haus {n}." for n in range(30))
        Path(name).write_text("\n\n".join(lines))
    out = anaphor("compare", "casual", "polite", *GIVEN, "--metrics", "bleu,formality").out
    (table,) = (part for part in out.split("## ") if part.startswith("By phenomenon"))
    assert "100.00" in table and not {*"*↑↓≈("} & {*table}
    assert out.count("too few for a verdict in Formality:") == 1


def test_score_tests_d_bleu_by_document(anaphor, files):
    Path("ref.de").write_text("\n\n".join(map("\n".join, REFERENCES[:3])), "utf-8")
    Path("worse").write_text(Path("ref.de").read_text("utf-8").replace("Sie", "wir"), "utf-8")
    given = ["--hyp", "worse", "--baseline", "ref.de", "--metrics", "d-bleu", "--json"]
    found = json.loads(anaphor("score", *given, *GIVEN).out)
    assert found["d-bleu"]["p_value"] == pytest.approx(2 / 2**3, abs=0.02)


def test_d_bleu_is_the_published_one(shared_data):
    folder, kinds = shared_data / "llm-wmt24", ("seg", "mturn")
    results = json_lines(folder / "result/dbleu_pred_all_gpt-4o-mini.jsonl.gz")
    published = {e["setting"]: e["bleu_score"] for e in results if e["lang_pair"] == "en_de"}
    outputs = {kind: folder / f"en-de/gpt-4o-mini.{kind}.jsonl.gz" for kind in kinds}
    found = compare(outputs, llm_corpus(shared_data), metrics=["d-bleu"])
    assert [*found.value] == pytest.approx([published[kind] for kind in kinds], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(("metric", "step"), [("bleu", 1), ("chrf", 1), ("ter", 20)])
def test_wmt24s_systems_score_as_in_sacrebleu(shared_data, metric, step):
    """sacreBLEU's TER takes half a minute for each system on all lines."""
    folder = shared_data / "wmt24-general"
    first, second = ([*read_lines(e)][::step] for e in sorted(folder.glob("references/en-de.*")))
    outputs = {e.name: [*read_lines(e)][::step] for e in folder.glob("system-outputs/en-de/*")}
    given = {"metrics": [metric], "other_references": [second], "lang": "de"}
    found = compare(outputs, [Document("", first, first)], **given)
    theirs = getattr(sacrebleu, metric.upper())(references=[first, second])
    assert len(found) == 26
    assert [*found.value] == pytest.approx(
        [theirs.corpus_score(e, None).score for e in outputs.values()]
    )


NOUNS = {"lamp": ("die Lampe", "Sie"), "table": ("den Tisch", "Er"), "car": ("das Auto", "Es")}


@pytest.fixture
def pronouns(tmp_path, monkeypatch):
    """In each story one "it" has an antecedent, and two have none. `alone` always writes "Es", and
    `eager` gives all three the noun's gender: it fixes 20 and breaks 40."""
    monkeypatch.chdir(tmp_path)
    texts = {name: [] for name in ("src.en", "ref.de", "alone.de", "eager.de")}
    for number, (noun, (article, pronoun)) in enumerate([*NOUNS.items()] * 10):
        texts["src.en"] += [f"I bought the {noun} in {1990 + number}.", "It is very heavy."]
        texts["src.en"] += [f"It is raining on day {number}.", f"It is {number} o'clock.", ""]
        forms = {"ref.de": (pronoun, "Es"), "alone.de": ("Es", "Es"), "eager.de": (pronoun,) * 2}
        for name, (linked, dummy) in forms.items():
            texts[name] += [f"Ich kaufte {article} im Jahr {1990 + number}."]
            texts[name] += [f"{linked} ist sehr schwer.", f"{dummy} regnet am Tag {number}."]
            texts[name] += [f"{dummy} ist {number} Uhr.", ""]
    for name, lines in texts.items():
        Path(name).write_text("\n".join(lines), "utf-8")
    return ["alone.de", "eager.de", "--lang", "de", "--src", "src.en", "--src-lang", "en"]


def test_a_system_that_breaks_more_than_it_fixes_is_seen_to_lose(anaphor, pronouns):
    out = anaphor("compare", *pronouns, "--ref", "ref.de", "--out", "o").out
    assert "Against alone, eager fixed 20 and broke 0 of " in out
    assert "It fixed 20 and broke 40 of 90 pronouns in all, a significant loss." in out
    cases = read_records("o/cases.csv")
    assert [*cases[0]][:7] == ["system", "sentence", "kind", "expected", "got", "verdict", "change"]
    changes = Counter((case["system"], case["kind"], case["change"]) for case in cases)
    assert (changes["eager", "gender", "fixed"], changes["eager", "pronoun", "broken"]) == (20, 40)
    assert {case["change"] for case in cases if case["system"] == "alone"} == {"same"}
    shown = ["sentence", "expected", "got", "verdict", "change", "cue_source", "cue_target"]
    assert [[case[key] for key in shown] for case in cases if case["system"] == "eager"][:2] == [
        ["2", "sie", "sie", "right", "fixed", "lamp", "Lampe"],
        ["3", "es", "sie", "wrong", "broken", "", ""],
    ]
    gains = {gain["metric"]: gain for gain in read_records("o/differences.csv")}
    assert float(gains["pronoun-choice"]["difference"]) == pytest.approx(-100 * 20 / 90)
    for gain in gains.values():
        has_zero = float(gain["low"]) <= 0 <= float(gain["high"])
        assert has_zero == (gain["change"] == "")
    assert Path("o/differences.pdf").read_bytes().startswith(b"%PDF")
    assert Path("o/differences.png").read_bytes().startswith(b"\x89PNG")


def test_a_paraphrase_breaks_no_case(anaphor, pronouns):
    text = Path("ref.de").read_text("utf-8")
    Path("eager.de").write_text(text.replace("Es regnet", "Regen fällt"), "utf-8")
    out = anaphor("compare", "ref.de", *pronouns[1:], "--ref", "ref.de").out
    assert "fixed 0 and broke 0 of 90 pronouns in all. Where either translation paraphrases" in out
    assert "it gets 30 fewer right. The score counts those too, and is lower, significantly." in out


def test_the_counts_account_for_a_score_that_goes_the_other_way(anaphor, pronouns):
    text = Path("alone.de").read_text("utf-8").replace("Es ist sehr", "Sie ist sehr", 1)
    Path("eager.de").write_text(text.replace("Es regnet", "Regen fällt", 3), "utf-8")
    out = anaphor("compare", *pronouns, "--ref", "ref.de", "--metrics", "pronoun-choice").out
    assert re.search(r"eager +\| +1 \| +0 \| +-3 \|", out)
    assert "3 fewer right. The score counts those too, and is lower, though not" in out


def test_python_gives_the_lists_that_the_command_writes(anaphor, pronouns):
    text = Path("eager.de").read_text("utf-8")
    Path("eager.de").write_text(text.replace("Sie ist 0 Uhr.", "Sie ist <unk> Uhr."), "utf-8")
    anaphor("compare", *pronouns, "--ref", "ref.de", "--out", "o")
    corpus = read_corpus("src.en", "ref.de", src="en", tgt="de")
    for table in ("cases", "problems"):
        frame = compare({"alone": "alone.de", "eager": "eager.de"}, corpus, table=table)
        written = pandas.read_csv(f"o/{table}.csv")
        assert len(frame) and [*frame] == [*written]
        assert frame.iloc[:, :3].values.tolist() == written.iloc[:, :3].values.tolist()


def test_a_shifted_output_is_not_said_to_break_cases(anaphor, pronouns):
    lines = [*filter(None, read_lines("eager.de"))]
    Path("eager.de").write_text("\n".join([*lines[1:], "Ende."]), "utf-8")
    out = anaphor("compare", *pronouns, "--ref", "ref.de", "--out", "o").out
    assert "(no rank)" in out and "broke" not in out
    assert {e["change"] for e in read_records("o/cases.csv") if e["system"] == "eager"} == {""}


def test_each_system_can_have_its_own_baseline(anaphor, files):
    copies = {"a-k=0": "casual.txt", "a-k=1": "good.de", "b-k=0": "good.de", "b-k=1": "casual.txt"}
    for name, original in copies.items():
        shutil.copy(original, f"{name}.txt")
    given = [*(f"{name}.txt" for name in copies), *GIVEN, "--metrics", "formality"]
    out = anaphor("compare", *given, "--baseline", "b-*=b-k=0.txt", "--baseline", "a-k=0").out
    assert "Against a-k=0, a-k=1 fixed 24 and broke 0 of 24 lines" in out
    assert "Against b-k=0, b-k=1 fixed 0 and broke 24 of 24 lines" in out
    assert "no system is named 'c*'" in anaphor("compare", *given, "--baseline", "c*=a-k=0").err
    documents = [Document(str(n), lines, lines) for n, lines in enumerate(REFERENCES)]
    baselines = {"a-k=1": "a-k=0", "b*": "b-k=0"}
    frame = compare(copies, documents, metrics="formality", baseline=baselines, lang="de")
    assert [*frame.baseline] == ["", "a-k=0", "", "b-k=0"]
    assert [*frame.change] == ["", "better", "", "worse"]


def test_without_a_reference_it_lists_what_needs_none(anaphor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nouns = [("contract", "Vertrag"), ("garden", "Garten"), ("key", "Schlüssel")] * 8
    source = [
        [f"Have you seen the {noun} on day {n}?", f"I will show you the {noun} in room {n}."]
        for n, (noun, _) in enumerate(nouns)
    ]
    steady = [
        [f"Haben Sie den {noun} am Tag {n} gesehen?", f"Ich zeige Ihnen den {noun} in Raum {n}."]
        for n, (_, noun) in enumerate(nouns)
    ]
    fickle = [[*lines] for lines in steady]
    fickle[1][1] = fickle[1][1].replace("Ihnen", "dir")
    for n in (3, 6):
        fickle[n][1] = fickle[n][1].replace("Vertrag", "Kontrakt")
    fickle[5][0] = source[5][0]
    for name, documents in {"src.en": source, "steady": steady, "fickle": fickle}.items():
        Path(name).write_text("\n\n".join(map("\n".join, documents)), "utf-8")
    given = ["--src", "src.en", "--src-lang", "en", "--lang", "de"]
    out = anaphor("compare", "steady", "fickle", *given, "--out", "o").out
    assert "48 lines in 24 documents, with no reference" in out
    assert "BLEU" not in out and "leads" not in out
    assert "“Sie” → “dir” (sentences 3 and 4)" in out
    wrong = [("fickle", 4, "register"), ("fickle", 8, "term"), ("fickle", 14, "term")]
    documents = [Document(str(n), lines) for n, lines in enumerate(source)]
    outputs = {"steady": steady, "fickle": fickle}
    frame = compare(outputs, documents, lang="de", src_lang="en", table="cases")
    for cases in (frame, pandas.read_csv("o/cases.csv")):
        found = cases[cases.verdict == "wrong"]
        assert [*zip(found.system, found.sentence, found.kind, strict=True)] == wrong
    (problem,) = read_records("o/problems.csv")
    assert (problem["sentence"], problem["problem"]) == ("11", "untranslated")

    assert "n/a: it needs a reference" in anaphor("compare", "steady", *given, "--metrics=bleu").out
    Path("whole").write_text("\n".join(map(" ".join, steady)), "utf-8")
    assert "whole: without a reference" in anaphor("compare", "whole", *given).err
    assert "Give --ref, or else --src" in anaphor("compare", "steady", "--lang", "de").err
