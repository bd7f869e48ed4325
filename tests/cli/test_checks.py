"""Files that would give a meaningless score are refused, or read as they were meant."""

import json
import re
import unicodedata

import pytest
import sacrebleu

from tests.parallel_text import ENGLISH, FRENCH, GERMAN, JAPANESE, dropped

TEXTS = {"de": GERMAN, "fr": FRENCH, "ja": JAPANESE}
both_commands = pytest.mark.parametrize("command", ["score", "compare"])


@pytest.fixture
def write(tmp_path):
    def written(name, lines):
        texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / name).write_text("".join(f"{text}\n" for text in texts), "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def run(anaphor):
    def scored(command, hyp, ref, *more, lang="de", metric="bleu"):
        files = *["--hyp"] * (command == "score"), hyp, "--ref", ref
        done = anaphor(command, *files, "--lang", lang, "--metrics", metric, "--json", *more)
        if not done.code:
            record = json.loads(done.out)
            done.value = (record[metric] if command == "score" else record)["value"]
        return done

    return scored


def by_id(ids, label):
    return [{"doc_id": name, label: line} for name, line in zip(ids, GERMAN, strict=False)]


@both_commands
@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ("bcd", "lacks the document 'a', and has the document 'd', which"),
        ("bc", "lacks the document 'a'."),
        ("xyz", "lacks the documents 'a', 'b', 'c', and has the documents 'x', 'y', 'z'"),
    ],
)
def test_documents_with_other_ids_are_refused(run, write, command, ids, message):
    ref = write("ref.jsonl", by_id("abc", "text"))
    refused = run(command, write("hyp.jsonl", by_id(ids, "hypothesis")), ref)
    assert refused.code == 2 and f"hyp.jsonl: it {message}" in refused.err


@both_commands
@pytest.mark.parametrize(("ours", "theirs"), [("012", "123"), ("123", "abc"), ("abc", "123")])
def test_documents_that_are_only_numbered_are_paired_in_order(run, write, command, ours, theirs):
    hyp, ref = write("hyp.jsonl", by_id(ours, "hyp")), write("ref.jsonl", by_id(theirs, "text"))
    assert run(command, hyp, ref).value == pytest.approx(100)


@both_commands
def test_a_reference_whose_documents_are_interleaved_is_refused(run, write, command):
    refused = run(command, write("hyp", GERMAN[:4]), write("ref.jsonl", by_id("abab", "text")))
    assert refused.code == 2 and "ref.jsonl: 'a' comes back after another document" in refused.err


@both_commands
def test_a_line_in_the_wrong_document_is_refused(run, write, command):
    hyp, ref = write("hyp.jsonl", by_id("aabbb", "hyp")), write("ref.jsonl", by_id("aaabb", "text"))
    refused = run(command, hyp, ref)
    assert refused.code == 2 and "hyp.jsonl: document 1 has 2 line" in refused.err


@both_commands
def test_a_canary_that_the_reference_lacks_is_left_out(run, write, command):
    hyp, ref = write("hyp", ["CANARY GUID 26b5", *GERMAN]), write("ref", GERMAN)
    assert run(command, hyp, ref).value == pytest.approx(100)


@both_commands
def test_a_file_of_ids_may_part_the_documents_that_both_files_mark(run, write, command):
    hyp, ref = write("hyp.jsonl", by_id("aabb", "hyp")), write("ref.jsonl", by_id("aabb", "text"))
    assert run(command, hyp, ref, "--docs", write("ids", "1234")).value == pytest.approx(100)


def wmt25(src, tgt, rows, references):
    return {
        "doc_id": f"{src}-{tgt}_#_news_#_{rows.start}",
        "domain": "news",
        "src_lang": src,
        "tgt_lang": tgt,
        "src_text": "\n\n".join(ENGLISH[rows]),
        "refs": {"refA": {"ref": "\n\n".join(references[rows])}} if references else {},
    }


WMT25 = [
    wmt25("en", tgt, rows, references)
    for tgt, references in (
        ("de_DE", GERMAN),
        ("it_IT", ()),
        ("fr_FR", FRENCH),
        ("ja_JP", JAPANESE),
    )
    for rows in (slice(0, 1), slice(1, 7), slice(7, 12))
]


@both_commands
@pytest.mark.parametrize("lang", TEXTS)
def test_wmt25s_files_are_read_with_all_their_pairs(run, write, caplog, command, lang):
    def translated(record):
        lines = record["refs"].get("refA", {}).get("ref", "Ciao.").split("\n\n")
        return {"doc_id": record["doc_id"], "hypothesis": "\n\n".join(line[2:] for line in lines)}

    hyp, ref = write("hyp.jsonl", map(translated, WMT25[::-1])), write("set.jsonl", WMT25)
    done = run(command, hyp, ref, "--src", ref, "--src-lang", "en", lang=lang, metric="chrf")
    expected = sacrebleu.corpus_chrf([line[2:] for line in TEXTS[lang]], [TEXTS[lang]])
    assert done.value == pytest.approx(expected.score)
    assert "hyp.jsonl: left unused the documents" in caplog.text


def test_two_pairs_of_wmt25_into_one_language_are_not_pooled(run, write):
    ref = write("set.jsonl", [*WMT25, wmt25("cs", "de_DE", slice(0, 3), GERMAN)])
    refused = run("score", write("hyp", GERMAN), ref)
    assert refused.code == 2 and "references for cs-de_DE and en-de_DE" in refused.err


@both_commands
@pytest.mark.parametrize("lang", TEXTS)
def test_a_swapped_source_and_reference_are_refused(run, write, command, lang):
    hyp, ref, src = write("hyp", TEXTS[lang]), write("en", ENGLISH), write("tgt", TEXTS[lang])
    refused = run(command, hyp, ref, "--src", src, "--src-lang", "en", lang=lang)
    assert refused.code == 2 and "en: the reference is in English, not in" in refused.err


def test_a_source_in_another_language_is_refused(run, write):
    ref = write("ref", GERMAN)
    refused = run("score", ref, ref, "--src", write("src", FRENCH), "--src-lang", "en")
    assert refused.code == 2 and "src: the source is in French, not in English" in refused.err


@pytest.mark.parametrize(("option", "lines"), [("--ref", GERMAN), ("--src", ENGLISH)])
def test_a_shifted_source_or_further_reference_is_refused(run, write, option, lines):
    ref = write("ref", GERMAN * 3)
    refused = run("score", ref, ref, option, write("more", dropped(lines * 3, 5)))
    assert refused.code == 2 and re.search("more:[56]: .* lines are shifted", refused.err)


@both_commands
@pytest.mark.parametrize("metric", ["bleu", "chrf", "d-bleu", "ter"])
def test_a_blank_line_in_a_further_reference_is_no_reference(run, write, command, metric):
    hyp, ref = write("hyp", [*GERMAN[:2], GERMAN[2][:16]]), write("ref", GERMAN[:3])
    partial = write("partial", [GERMAN[0], "", ""])
    alone = run(command, hyp, ref, metric=metric).value
    assert run(command, hyp, ref, "--ref", partial, metric=metric).value == alone < 90


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        (dropped(GERMAN, 3), "shifted from sentence 3 on"),
        ([unicodedata.normalize("NFD", line) for line in GERMAN], "another Unicode normal form"),
        ([*ENGLISH[:1], *GERMAN[1:]], "1 line is left untranslated"),
    ],
)
def test_a_problem_stands_in_each_file_that_shows_the_score(anaphor, write, tmp_path, lines, note):
    outputs = write("faulty", lines), write("weak", [line[3:] for line in GERMAN])
    test_set = "--ref", write("ref", GERMAN), "--src", write("src", ENGLISH), "--lang", "de"
    done = anaphor("compare", *outputs, *test_set, "--metrics", "bleu", "--out", tmp_path / "out")
    assert note in done.out
    for name in ("scores.md", "scores.tex", "scores.csv", "report.html"):
        assert note in (tmp_path / "out" / name).read_text("utf-8"), name


@pytest.mark.parametrize("lang", TEXTS)
def test_init_refuses_swapped_sides(anaphor, write, tmp_path, monkeypatch, lang):
    monkeypatch.chdir(tmp_path)
    sides = write("one.txt", TEXTS[lang]), write("other.txt", ENGLISH)
    refused = anaphor("init", "mine.yaml", "--src", "en", "--tgt", lang, "--train", *sides)
    assert refused.code == 2 and "one.txt: the source is in" in refused.err
    assert not (tmp_path / "mine.yaml").exists()
