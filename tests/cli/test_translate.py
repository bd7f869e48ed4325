import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from anaphor import AnaphorError, Translator
from anaphor.decoding.inference import translate_windows
from anaphor.engines import preprocessing, window_engine
from anaphor.model import precision
from anaphor.model.speed import linear

STORED = Path(__file__).parent.parent / "stored"
MODEL = STORED / "set2/model"
DOCUMENTS = json.loads((STORED / "set2/recorded.json").read_bytes())["documents"]
TEXT = "\n" + "\n\n\n".join(map("\n".join, DOCUMENTS)) + "\n\n"
TOKENIZERS = cache(preprocessing.load_tokenizer)


@pytest.fixture(autouse=True)
def one_tokenizer(monkeypatch):
    """Building spaCy's takes longer than all else in a test."""
    monkeypatch.setattr(preprocessing, "load_tokenizer", TOKENIZERS)


def cut_small(monkeypatch, piece=3, chunk=4):
    monkeypatch.setattr(window_engine, "PIECE_SENTENCES", piece)
    monkeypatch.setattr(window_engine, "CHUNK_SENTENCES", {"window": chunk, "prefix": chunk})


def changed_model(folder, change):
    card = json.loads((shutil.copytree(MODEL, folder) / "model.json").read_bytes())
    change(card)
    (folder / "model.json").write_text(json.dumps(card))
    return folder


def records(result):
    assert result.code == 0, result.err
    lines = [*map(json.loads, result.out.splitlines())]
    return [each["text"] for each in lines], [each["score"] for each in lines]


@pytest.mark.parametrize("window", [{}, {"size": 3, "ahead": 1}])
def test_chunks_give_what_one_go_does(anaphor, monkeypatch, tmp_path, window):
    model = changed_model(tmp_path / "model", lambda card: card["recipe"]["window"].update(window))
    arguments = "translate", "--model", model, "--json", "--rerank"
    texts, scores = records(anaphor(*arguments, stdin=TEXT))
    assert [*map(bool, texts)] == [*map(bool, TEXT.splitlines())]
    cut_small(monkeypatch)
    (tmp_path / "text").write_text(TEXT)
    chunked = records(anaphor(*arguments, tmp_path / "text"))
    assert chunked == (texts, pytest.approx(scores, abs=2e-4))


def test_a_file_of_clusters_still_finds_long_documents(anaphor, monkeypatch, tmp_path):
    (tmp_path / "clusters").write_text(anaphor("annotate", stdin=TEXT).out)
    arguments = "translate", "--model", MODEL, "--json", "--rerank", "--clusters"
    texts, scores = records(anaphor(*arguments, tmp_path / "clusters", stdin=TEXT))
    cut_small(monkeypatch)
    chunked = records(anaphor(*arguments, tmp_path / "clusters", stdin=TEXT))
    assert chunked == (texts, pytest.approx(scores, abs=2e-4))


def test_the_prefix_mode_starts_afresh_in_each_piece_wherever_the_document_stands(monkeypatch):
    def scores(documents, mode):
        return [each.score for each in translator.translate(documents, mode=mode)[-1]]

    translator = Translator(MODEL, device="cpu")
    cut_small(monkeypatch)
    prefix, window = scores(DOCUMENTS[1:], "prefix"), scores(DOCUMENTS[1:], "window")
    assert [n for n in range(1, 8) if abs(prefix[n] - window[n]) < 1e-5] == [3, 6]
    cut_small(monkeypatch, chunk=100)
    assert scores([["Hi."], *DOCUMENTS], "prefix") == pytest.approx(prefix, abs=1e-5)
    with pytest.raises(AnaphorError, match="Did you mean 'prefix'"):
        translator.translate(DOCUMENTS, mode="prefixes")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--rerank"], ("window", True, None)),
        (["--rescore"], ("window", True, 0.5)),
        (["--mode", "prefix"], ("prefix", False, None)),
    ],
)
def test_options_reach_the_search(anaphor, monkeypatch, options, expected):
    def watched(model, windows, settings, detokenize, *, explain, beta, **_):
        seen.append((settings.mode, explain, beta))
        return translate_windows(model, windows, settings, detokenize, explain=explain, beta=beta)

    seen = []
    monkeypatch.setattr("anaphor.engines.native.engine.translate_windows", watched)
    result = anaphor("translate", "--model", MODEL, *options, stdin=DOCUMENTS[0][0])
    assert (result.out, seen) == ("Frau Smith, ich brauche das Telefon.\n", [expected])


def test_warnings_come_once_with_the_totals(anaphor, monkeypatch, tmp_path, caplog):
    def cramp(card):
        card["recipe"]["window"]["max_tokens"] = 3
        card["decoding"] |= {"max_length_ratio": 0, "max_length_extra": 1}

    cut_small(monkeypatch)
    anaphor("translate", "--model", changed_model(tmp_path / "model", cramp), stdin=TEXT)
    shortened, cut = (text for text in caplog.messages if not text.startswith("<stdin>:"))
    assert shortened.startswith("12 of 14 windows lost")
    assert cut.startswith("14 of 14 translations were cut") and cut.endswith("sentence 1")


@pytest.mark.parametrize(
    ("line", "message"), [(b"x y " * 600, "over the limit of 1,024"), (b"caf\xe9", "byte 0xe9")]
)
def test_a_late_bad_line_of_a_file_is_refused_before_any_output(
    anaphor, monkeypatch, tmp_path, line, message
):
    cut_small(monkeypatch)
    (tmp_path / "text").write_bytes(TEXT.encode() + line + b"\n")
    refused = anaphor("translate", "--model", MODEL, tmp_path / "text")
    assert (refused.code, refused.out) == (2, "")
    assert re.search(f"text:19: .*{message}", refused.err)


def test_standard_input_is_translated_as_it_comes(anaphor, monkeypatch):
    cut_small(monkeypatch)
    refused = anaphor("translate", "--model", MODEL, stdin=TEXT + "x y " * 600)
    assert refused.code == 2 and "<stdin>:19: " in refused.err
    assert refused.out.startswith("\nFrau Smith, ich brauche das Telefon.\n")


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("results/base-dok", ["--tgt", "de"], "not a model folder.*Give a folder such as"),
        ("reslts/demo/models/base-doc", ["--tgt", "de"], "not a model folder"),
        ("./reslts/base-doc", ["--tgt", "de"], "not a model folder"),
        ("google-t5/t5-small", [], "not a model folder.*--tgt de"),
        (MODEL, ["--tgt", "fr"], "into 'de', not 'fr'"),
        (MODEL, ["--tgt", "German", "--src", "fr"], "from 'en', not 'fr'"),
    ],
    ids=range(6),
)
def test_a_wrong_name_or_language_is_refused(
    anaphor, monkeypatch, tmp_path, model, options, message
):
    monkeypatch.chdir(tmp_path)
    Path("results").mkdir()
    refused = anaphor("translate", "--model", model, *options, stdin="Hi.")
    assert refused.code == 2 and re.search(message, refused.err)


def start(folder, lines):
    """Translate one document of so many lines, in a process of its own."""
    (folder / "text").write_text("It is old.\nThe woman cleaned the shoes.\n" * (lines // 2))
    command = "translate", folder / "text", "--model", MODEL, "--beam", "1", "--device", "cpu"
    return subprocess.Popen(
        [sys.executable, "-m", "anaphor", *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly(tmp_path):
    with start(tmp_path, 10_000) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.slow
def test_memory_stays_flat_on_a_document_ten_times_as_long(tmp_path):
    peaks = []
    for lines in (6000, 60_000):
        with start(tmp_path, lines) as process:
            assert sum(1 for _ in process.stdout) == lines
            peaks.append(os.wait4(process.pid, 0)[2].ru_maxrss)
    print(f"peak resident memory: {peaks}")
    assert peaks[1] < 1.05 * peaks[0]


def test_the_annotator_gets_a_chats_speakers_in_every_piece(anaphor, monkeypatch, tmp_path):
    def annotate_windows(annotator, documents, *rest):
        seen.extend(pair for e in documents for pair in zip(e.speakers, e.sentences, strict=True))
        return real(annotator, documents, *rest)

    seen, real = [], preprocessing.annotate_windows
    monkeypatch.setattr(preprocessing, "annotate_windows", annotate_windows)
    cut_small(monkeypatch)
    said = {(f"s{number % 3}", f"I see {number} lamps.") for number in range(8)}
    (tmp_path / "a.csv").write_text("\n".join(map(",".join, [("speaker", "en"), *sorted(said)])))
    assert anaphor("translate", tmp_path / "a.csv", "--model", MODEL, "--rerank").code == 0
    assert {(who, sentence.text) for who, sentence in seen} == said and len(seen) > len(said)


def test_the_limit_is_on_a_sentence_and_not_on_its_line(anaphor, tmp_path):
    (tmp_path / "text").write_text(("Q z " * 100 + "q. ") * 6)
    arguments = "translate", tmp_path / "text", "--model", MODEL, "--beam", "1"
    assert anaphor(*arguments).code == 0
    assert "over the limit of 1,024" in anaphor(*arguments, "--keep-lines").err


def test_bf16_changes_the_scores_a_little_and_a_misspelt_precision_is_refused(anaphor, monkeypatch):
    monkeypatch.setattr(linear, "FEWEST_WEIGHTS", 0)
    monkeypatch.setattr(precision, "has_bf16", lambda _: True)

    def scores(*options):
        lines = anaphor("translate", "--model", MODEL, "--json", *options, stdin=TEXT).out
        return [json.loads(line)["score"] or 0 for line in lines.splitlines()]

    plain, rounded = scores(), scores("--precision", "bf16")
    assert rounded != plain and rounded == pytest.approx(plain, abs=0.1)
    with pytest.raises(AnaphorError, match="Did you mean 'int8'"):
        Translator(MODEL, precision="int-8")
