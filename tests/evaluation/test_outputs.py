import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor import AnaphorError, Document
from anaphor.evaluation.metric import Segments
from anaphor.evaluation.outputs import Output, fit_file, fit_output, read_output
from anaphor.evaluation.text_files import TextFiles
from anaphor.text import resegmentation
from anaphor.text.resegmentation import resegment
from tests.evaluation.real_outputs import json_lines, llm_corpus

FIRST, SECOND = ["Die Lampe ist alt.", "Sie glänzt noch."], ["Wer kommt heute?", "Niemand."]
SEGMENTS = Segments.of([Document("a", FIRST, FIRST), Document("b", SECOND, SECOND)], (), "de")
LINES = ["Die Leuchte ist alt.", "Sie glänzt.", "Wer kommt denn heute?", "Keiner."]
WORDS = st.lists(st.sampled_from(["a", "Bb", "c.", "d?", "猫", "。", " ", "\n"]), max_size=12)


def with_breaks(path):
    return fit_file(read_output(path, "de"), path, SEGMENTS, breaks={2})


@given(WORDS.map(" ".join), st.lists(WORDS.map(" ".join), min_size=1, max_size=5), st.booleans())
def test_cutting_gives_a_line_for_each_reference_and_loses_nothing(text, references, unspaced):
    lines = resegment(text, references, "zh" if unspaced else "de")
    assert len(lines) == len(references)
    assert "".join("".join(lines).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("lang", "lines", "references"),
    [
        ("zh", ["这盏灯很旧。它还亮着。", "今天谁来"], ["灯很旧了。它仍然亮着。", "今天有谁来"]),
        (
            "ja",
            ["ランプは古い。", "「まだ光る。」", "誰が来る？"],
            ["その灯は古いです。", "まだ光ります。", "今日は誰が来ますか。"],
        ),
    ],
)
def test_text_without_spaces_is_cut(lang, lines, references):
    assert resegment("".join(lines), references, lang) == lines


def test_a_sentence_that_was_left_out_becomes_an_empty_line():
    references = [FIRST[0], "Auf dem Dach wohnt seit Jahren ein Storch.", SECOND[0]]
    lines = resegment(f"{LINES[0]} {LINES[2]}", references, "de")
    assert lines == [LINES[0], "", LINES[2]]


def test_too_long_a_document_is_refused(monkeypatch):
    monkeypatch.setattr(resegmentation, "MOST_CHARACTERS", 10)
    with pytest.raises(AnaphorError, match="over 10 characters"):
        resegment("Die Leuchte ist alt.", FIRST, "de")


@pytest.mark.parametrize(
    ("name", "text", "was_cut"),
    [
        ("a.txt", "{}\n{}\n{}\n{}", False),
        ("a.txt", "\ufeff{}\r\n{}\r\n\r\n{}\r\n{}\r\n\r\n", False),
        ("a.txt", "{} {}\n{} {}\n", True),
        ("a.txt", "{} {}\n\n{} {}\n", True),
        ("a.txt", "{} {}\n\n{} {}\n\n", True),
        ("a.JSON", '{{"segments": ["{}", "{}"]}}\n{{"text": "{}\\n{}"}}', True),
    ],
)
def test_each_layout_gives_the_same_lines(tmp_path, name, text, was_cut):
    (tmp_path / name).write_bytes(text.format(*LINES).encode())
    assert with_breaks(tmp_path / name) == Output(LINES, was_cut)
    assert fit_output(tmp_path / name, SEGMENTS) == Output(LINES, was_cut)


@pytest.mark.parametrize("lines", [["a", "b", "", "d", "e", "f"], [""] * 6])
def test_an_empty_translation_is_no_break(lines):
    segments = Segments.of([Document("", FIRST, FIRST)] * 3, (), "de")
    assert fit_file(lines, "a.txt", segments, breaks={2, 5}).lines == lines


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "a\nb\nc", "it has 3 lines.*4 sentences in 2 document"),
        (
            "a.txt",
            "a\nb\n\nc",
            "without its breaks between documents it has 3 lines, and the test set 4",
        ),
        ("a.txt", "a\n\nb\nc\nd", "3: the line has text where the test set has a break"),
        (
            "a.jsonl",
            json.dumps({"segments": ["a", "b", "c"]}) + '\n{"text": "b"}',
            "document 1 has 3 lines",
        ),
        ("a.jsonl", '{"text": "a"}\n[', "2: this is not valid JSON"),
    ],
)
def test_any_other_length_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(AnaphorError, match=f"{name}.*{message}"):
        with_breaks(tmp_path / name)


@pytest.mark.parametrize("model", ["Meta-Llama-3.1-8B-Instruct", "TowerInstruct-7B-v0.2"])
def test_nine_in_ten_of_an_llms_lines_are_restored(shared_data, model):
    documents = json_lines(shared_data / f"llm-wmt24/en-de/{model}.seg.jsonl.gz")
    lines = [" ".join(line.split()) for each in documents for line in each["segments"]]
    joined = [" ".join(each["segments"]) for each in documents]
    found = fit_output(joined, Segments.of(llm_corpus(shared_data), (), "de")).lines
    assert sum(map(str.__eq__, found, lines)) >= 0.9 * len(lines)


@pytest.mark.parametrize(
    "canary", ["CANARY GUID 26b5", ['Der Text "CANARY GUID 26b5" ist geheim.']]
)
def test_a_canary_that_the_test_set_lacks_is_left_out_and_the_given_lines_are_kept(
    tmp_path, canary
):
    lines = [canary, ["Die Leuchte", "ist alt. Sie glänzt."], LINES[2:]]
    records = ({"translation": "".join(each), "translation_split": each} for each in lines)
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert fit_output(tmp_path / "a.jsonl", SEGMENTS) == Output(lines[1] + lines[2])


def test_a_canary_that_the_test_set_has_too_is_a_line_like_any_other(tmp_path):
    lines = ["CANARY GUID 26b5", *LINES]
    (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    segments = Segments.of([Document("a", lines, lines)], (), "de")
    assert fit_output(tmp_path / "a.txt", segments).lines == lines


@pytest.fixture
def read_letters(tmp_path):
    """Each letter is a line of a file, and `_` a blank one. Gives the references and the output."""

    def write(name, letters):
        (path := tmp_path / name).write_text("".join(f"{c.strip('_')}\n" for c in letters))
        return str(path)

    def read(ref, hyp, src):
        ref, hyp, src = write("ref", ref), write("hyp", hyp), write("src", src) if src else None
        files = TextFiles([ref], "de", src, beside=[hyp])
        return [[*document.tgt] for document in files.documents], files.output(hyp).lines

    return read


@pytest.mark.parametrize(
    ("ref", "hyp", "src", "message"),
    [
        ("a_bc", "ab__", "", "ref:2: .* a break that the output .*hyp leaves out"),
        ("abc_", "a__d", "", "hyp:2: .* a break that .*ref leaves out"),
        ("a__cd", "abcd", "abcd_", "ref:2: .* a break that .*src leaves out"),
        ("abc", "a_b_", "", "hyp:2: .* an empty translation, or a break"),
        ("_bcde", "ab__cd", "", "hyp:1: the line has text where|hyp: it has"),
    ],
)
def test_blank_lines_that_allow_two_pairings_are_refused(read_letters, ref, hyp, src, message):
    with pytest.raises(AnaphorError, match=message):
        read_letters(ref, hyp, src)


@pytest.mark.parametrize(
    ("ref", "hyp", "src"),
    [("a_b___", "abc__", "a_bc"), ("a_b__", "abc_", "a_bc_"), ("a_b_", "abc", "a_bc")],
)
def test_an_empty_reference_does_not_shift_an_output_without_breaks(read_letters, ref, hyp, src):
    assert read_letters(ref, hyp, src) == ([["a"], ["b", ""]], ["a", "b", "c"])


def test_a_complete_output_is_paired_whatever_its_breaks_and_the_blank_lines_at_the_ends(
    read_letters,
):
    rng = random.Random(0)
    for _ in range(100):
        letters = iter("abcdefghi")
        sizes = rng.choices([1, 2, 3], k=rng.randint(1, 3))
        documents = ["".join(next(letters) for _ in range(size)) for size in sizes]
        src = "_".join(documents)
        ref = src.replace(rng.choice("bcdefghi"), "_")  # it may have an empty sentence
        hyp = rng.choice(["_", ""]).join(documents)
        padded = [text + "_" * rng.randrange(4) for text in (ref, hyp, src)]
        references = [[letter * (letter in ref) for letter in document] for document in documents]
        assert read_letters(*padded) == (references, [*"".join(documents)]), padded
