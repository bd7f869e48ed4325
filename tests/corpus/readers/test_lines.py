import bz2
import gzip
import lzma

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.corpus.readers.implied_files import implied_files
from anaphor.corpus.sources import Source, read_source

TWO = [("1", ["a", "b"], ["A", "B"]), ("2", ["c"], ["C"])]


@pytest.mark.parametrize(
    "source",
    ["a\nb\n\nc\n", "\na \nb\n \n\nc", "<d>\na\nb\n<d>\nc\n", "<d>\na\n\nb\n\n<d> \n<d>\nc\n"],
)
def test_document_marks(read, source):
    assert read({"s": source, "t": source.upper().replace("<D>", "<d>")}) == TWO


def test_the_sides_may_be_saved_differently(read):
    target = gzip.compress("A\r\nB\r\n\r\nC\r\n\r\n\r\n".encode("utf-16"))
    assert read({"s": "\ufeffa\nb\n\nc", "t": target}) == TWO


@pytest.mark.parametrize(
    "line",
    ["a\u2028b\x85c\fd\re", "&amp; &apos; <b> \\|", "One. Two.", "a  b\tc\xa0d", "a _eos b", "[x]"],
)
def test_text_is_left_as_it_is(read, line):
    assert read({"s": f"{line}\nz\n", "t": "A\nZ\n"}) == [("1", [line, "z"], ["A", "Z"])]


def test_an_empty_sentence_keeps_its_place(read, caplog):
    assert read({"s": "a\n\nc\n", "t": "A\nB\nC\n"}) == [("1", ["a", "", "c"], ["A", "B", "C"])]
    assert "s:2: 1 line(s) are blank on one side" in caplog.text


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("a\nb\nc\nd\n", "A\nB\n", r"s:3: it has 4 lines but .*t has 2"),
        ("a\nb\n\n", "A\nB\nC\n", "t:3: it has 3 lines"),
        ("a\n\nb\nc\n", "A\nB\nC\n", "s:2: .* blank on one side"),
        ("<d>\na\nb\n<d>\nc\n", "<d>\nA\n<d>\nB\nC\n", "t:3: a document starts here"),
        ("a\nb\n", b"A\n\xff\n", "t:2: byte 0xff"),
        ("a\n", "", "t: this is an empty file"),
        ("a\n", "A\n".encode("utf-32"), "t: .* UTF-32"),
        ("a\n", "A\n".encode("utf-16-le"), "t: .* unmarked UTF-16"),
        ("\n", "\n", "no en-de sentence pair"),
        ("a _eos b _eos c _eos d\n" * 30, "A _eos B _eos C _eos D\n" * 29 + "A\n", "s:30: the gr"),
    ],
    ids=range(10),
)
def test_sides_that_differ_are_refused(read, source, target, message):
    with pytest.raises(AnaphorError, match=message):
        read({"s": source, "t": target})


@pytest.mark.parametrize(
    ("ids", "paths"),
    [
        ("x.ids", ["x.en", "x.de"]),
        ("DOCUMENT_IDS.tsv", ["x.en", "x.de"]),
        ("x.ids", ["."]),
        ("elsewhere/names.txt", None),
        ("elsewhere/names.tsv", None),
    ],
)
def test_id_files(read, ids, paths):
    files = {"x.en": "a\nb\nc\n", "x.de": "A\nB\nC\n", ids: "p\t1\nq\t1\np\t2\n"}
    assert read(files, paths) == [("p", ["a", "c"], ["A", "C"]), ("q", ["b"], ["B"])]


def test_an_id_file_of_another_length_is_refused(read):
    with pytest.raises(AnaphorError, match=r"x\.ids:2"):
        read({"x.en": "a\nb\n", "x.de": "A\nB\n", "x.ids": "p\n"})


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("x.de-en.en", "x.de-en.de"),
        ("en_train", "de_train"),
        ("en/1.txt", "de/1.txt"),
        ("x-src.eng.txt", "x-ref.deu.txt"),
        ("x.src", "x.dst"),
    ],
)
def test_a_folder_pairs_files_by_name(read, source, target):
    files = {f"c/{source}": "a\n", f"c/{target}": "A\n", "c/README": "?", "c/x-ref.fr.txt": "b\n"}
    assert read(files, ["c"]) == [("1", ["a"], ["A"])]


def test_names_outrank_order_and_a_third_language_is_noticed(read, caplog):
    assert read({"x.de": "A\n", "x.en": "a\n"}) == [("1", ["a"], ["A"])]
    read({"x.en": "a\n", "x.fr": "A\n"})
    assert "x.fr: it is read as de, but its name says fr" in caplog.text
    read({"en-de.txt": "a\n", "en-de.refA.txt": "A\n"})
    assert "its name says de" not in caplog.text


def test_groups_are_context_and_a_last_sentence(read, tmp_path):
    files = {"s": "a _eos b _eos c _eos d\n", "t": "_eos B _eos C _eos D\n"}
    assert read(files) == [("1", list("abcd"), ["", "B", "C", "D"])]
    (group,) = read_source(Source(("s", "t")), [tmp_path / "s", tmp_path / "t"], "en", "de")
    assert group.context == 3
    assert read(files, format="lines")[0][1] == ["a _eos b _eos c _eos d"]


def test_files_given_one_by_one_pair_by_their_folders(read):
    files = {"de/1.txt": "A\n", "de/2.txt": "B\n", "en/1.txt": "a\n", "en/2.txt": "b\n"}
    assert read(files) == [("1", ["a"], ["A"]), ("2", ["b"], ["B"])]


@pytest.mark.parametrize("languages", ["de en fr", "de fr ru en"])
def test_a_third_language_is_neither_ids_nor_a_side(read, languages):
    with pytest.raises(AnaphorError, match=r"x\.fr: this file is left over"):
        read({f"x.{language}": "a\n" for language in languages.split()})


def test_ids_may_be_given_first(read):
    assert read({"docs.txt": "p\n", "x.de": "A\n", "x.en": "a\n"}) == [("p", ["a"], ["A"])]


def test_roles_that_overrule_the_order_are_reported(read, caplog):
    assert read({"x.src": "a\n", "x.dst": "A\n"}) == [("1", ["a"], ["A"])]
    assert not caplog.text
    assert read({}, ["x.dst", "x.src"]) == [("1", ["a"], ["A"])]
    assert "x.dst: it comes first, but is read as de" in caplog.text


def test_joined_files_keep_their_document_marks(read):
    assert read({"s": "\ufeff<d>\na\nb\n\ufeff<d>\nc\n", "t": "<d>\nA\nB\n<d>\nC\n"}) == TWO


def test_git_lfs_pointers_are_not_text(read):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    with pytest.raises(AnaphorError, match="Git LFS pointer"):
        read({"x.en": pointer, "x.de": pointer})


@pytest.mark.parametrize(("end", "pack"), [(".bz2", bz2.compress), (".xz", lzma.compress)])
def test_compressed_files_are_paired_and_find_their_ids(read, end, pack):
    texts = {"c/t.en": b"a\nb\n", "c/t.de": b"A\nB\n", "c/t.ids": b"x\ny\n"}
    files = {name + end: pack(text) for name, text in texts.items()}
    expected = [("x", ["a"], ["A"]), ("y", ["b"], ["B"])]
    assert read(files, ["c"]) == read(files, list(files)[:2]) == expected


@pytest.mark.parametrize("ids", ["x.ids", "x.docids", "x.docs.gz", "DOCUMENT_IDS.tsv"])
def test_the_workflow_is_told_of_each_id_file_that_is_read(read, tmp_path, ids):
    sides = {"x.en": "a\nb\n", "x.de": "A\nB\n"}
    assert len(read(sides)) == 1 and not [*implied_files(tmp_path / "x.en")]
    text = gzip.compress(b"p\nq\n") if ids.endswith(".gz") else "p\nq\n"
    assert len(read({ids: text}, [*sides])) == 2
    assert [*implied_files(tmp_path / "x.en")] == [tmp_path / ids]
