import gzip
import json

import pytest

TEXT = "Hi,  &amp;\n\nZoë\u2028left.\n"


def test_each_line_gives_one_object(anaphor):
    done = anaphor("tokenize", "--lang", "en", stdin="Hi,  you\n\nZoë\u2028left.\n")
    assert [json.loads(line) for line in done.out.splitlines()] == [
        {"tokens": ["Hi", ",", "you"], "offsets": [[0, 2], [2, 3], [5, 8]]},
        {"tokens": [], "offsets": []},
        {"tokens": ["Zoë", "left", "."], "offsets": [[0, 3], [4, 8], [8, 9]]},
    ]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.rstrip().encode(),
        gzip.compress(TEXT.encode()),
    ],
    ids=["bom", "utf-16", "crlf", "no last newline", "gzip"],
)
def test_a_saved_file_reads_as_the_clean_text(anaphor, tmp_path, saved):
    (tmp_path / "text").write_bytes(saved)
    done = anaphor("tokenize", "--lang", "vi", "--tokenizer", "pyvi", tmp_path / "text")
    assert done.code == 0
    assert done.out == anaphor("tokenize", "--lang", "vi", "--tokenizer", "pyvi", stdin=TEXT).out


def test_a_line_separator_inside_a_word_does_not_break_the_output(anaphor):
    done = anaphor("tokenize", "--lang", "vi", "--tokenizer", "pyvi", stdin="sinh\u2028viên")
    (line,) = done.out.splitlines()
    assert json.loads(line)["tokens"] == ["sinh\u2028viên"]


@pytest.mark.parametrize(
    ("options", "stdin", "message"),
    [
        (["--tokenizer", "spcy"], "", "Did you mean 'spacy'?"),
        ([], b"fine\ncaf\xe9\n", "<stdin>:2: byte 0xe9"),
        ([], "a" * 1_000_000, "<stdin>:1: the line is longer"),
        (["absent.txt"], "", "absent.txt: cannot be read"),
    ],
    ids=["name", "encoding", "length", "path"],
)
def test_bad_input_exits_with_a_message(anaphor, options, stdin, message):
    done = anaphor("tokenize", "--lang", "en", *options, stdin=stdin)
    assert done.code == 2
    assert message in done.err
