import bz2
import codecs
import gzip
import io
import lzma
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from anaphor.core.errors import AnaphorError
from anaphor.core.lines import decode, read_lines, split_lines

TEXT = "Grüße\n\n日本語 😀\n"
SAVED = {
    "clean": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "joined with cat": "".join(f"\ufeff{line}\n" for line in TEXT.splitlines()).encode(),
    "no last newline": TEXT[:-1].encode(),
    "gzip": gzip.compress(TEXT.encode()),
    "utf-16-le": codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be in gzip": gzip.compress(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")),
    "bzip2": bz2.compress(TEXT.encode()),
    "bzip2 in two streams": bz2.compress(TEXT[:3].encode()) + bz2.compress(TEXT[3:].encode()),
    "utf-16 in xz": lzma.compress(TEXT.encode("utf-16")),
}


@pytest.fixture
def lines_of(tmp_path):
    def read(data, **options):
        (tmp_path / "text").write_bytes(data)
        return list(read_lines(tmp_path / "text", **options))

    return read


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_alike(lines_of, monkeypatch, way):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(SAVED[way]))))
    assert lines_of(SAVED[way]) == list(read_lines("-")) == ["Grüße", "", "日本語 😀"]


@pytest.mark.parametrize("inside", ["\u2028", "\u2029", "\x85", "\f", "\v", "\x1c", "\r"])
def test_only_a_line_feed_ends_a_line(lines_of, inside):
    assert lines_of(f"a{inside}b{inside}c\nd\n".encode()) == [f"a{inside}b{inside}c", "d"]


def test_zstd_is_read(tmp_path):
    with xopen(tmp_path / "text.zst", "wb", threads=0) as file:
        file.write(b"a\n")
    assert [*read_lines(tmp_path / "text.zst")] == ["a"]


def test_a_file_that_is_only_named_as_compressed_is_read(tmp_path):
    (tmp_path / "text.gz").write_text("a\n")
    assert [*read_lines(tmp_path / "text.gz")] == ["a"]


def test_blank_lines_at_the_end_are_kept(lines_of):
    assert lines_of(b"a\n\n\n") == ["a", "", ""]
    assert lines_of(b"\n") == [""]
    assert lines_of(b"") == lines_of(codecs.BOM_UTF8) == lines_of(bz2.compress(b"")) == []


@pytest.mark.parametrize(
    ("data", "cause", "line"),
    [
        (b"fine\n" * 30_000 + b"caf\xe9\n", "0xe9 is not valid UTF-8", 30_001),
        (b"a\nb\xc3", "0xc3", 2),
        (b"a\rb\rc\r", "end in CR alone", 1),
        (b"a\n" + b"x" * 1_000_000, "limit of 100,000", 2),
        (gzip.compress(b"a\n" * 100)[:-9], "cut short", None),
        (bz2.compress(b"a\n")[:-9], "cut short", None),
        (lzma.compress(b"a\n")[:-9], "cut short", None),
        (bz2.compress(b"a\n")[:12] + bytes(99), "damaged", None),
        (lzma.compress(b"a\n")[:12] + bytes(99), "damaged", None),
        ("a\nb\n".encode("utf-16") + b"\x00\xdca\x00", "not valid UTF-16", 3),
        (b"a long text\r" * 100_000, "end in CR alone", 1),
        (b"\xd0\xcf\x11\xe0", "save it as UTF-8 text", 1),
    ],
    ids=range(12),
)
def test_refusals_name_file_and_line(lines_of, tmp_path, data, cause, line):
    with pytest.raises(AnaphorError, match=cause) as refused:
        lines_of(data)
    assert (refused.value.path, refused.value.line) == (str(tmp_path / "text"), line)


def test_the_limit_is_exact_and_can_be_raised(lines_of):
    assert lines_of(b"x" * 200_000 + b"\r\n", limit=200_000) == ["x" * 200_000]
    with pytest.raises(AnaphorError, match="limit"):
        lines_of(b"x" * 200_001 + b"\n", limit=200_000)


def test_an_endless_line_is_refused_early():
    texts = iter(["x" * 10] * 1000)
    with pytest.raises(AnaphorError, match="limit"):
        list(split_lines(texts, "endless", 25))
    assert len(list(texts)) == 997


@given(
    st.lists(st.text("aß語😀 \u2028\x85\f\t")),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 7),
)
def test_chunk_edges_change_nothing(lines, end, encoding, size):
    data = "".join(line + end for line in lines).encode(encoding)
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    assert list(split_lines(decode(chunks, "text"), "text", 1000)) == lines
