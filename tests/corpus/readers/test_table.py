import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from anaphor.core.errors import AnaphorError

ROWS = [["x", 'He said "no", twice.', "Nein; nie."], ["x", "&amp;", "NA"], ["y", "=1", "Grüße"]]
DOCUMENTS = [("x", [ROWS[0][1], "&amp;"], ["Nein; nie.", "NA"]), ("y", ["=1"], ["Grüße"])]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_a_spreadsheet_saves_it(read, separator, quoting, encoding):
    rows = [["My corpus, 2024"], [], [" Doc ID", "EN ", "De", ""], ROWS[0], ["", "", ""], *ROWS[1:]]
    text = saved(rows, delimiter=separator, quoting=quoting)
    assert read({"export.txt": text.encode(encoding)}) == DOCUMENTS


@pytest.mark.parametrize(
    "labels",
    [
        "document,English,German",
        "talk_id,en-GB,de_DE",
        "docid,Source text,Target text",
        "doc,text_en,text_de",
        "doc_idx,en_tok,de_tok",
        "doc,eng_Latn,deu_Latn",
        "doc,Target (English),Source (German)",
    ],
)
def test_labels(read, labels):
    assert read({"t.csv": f"{labels}\n{saved(ROWS)}"}) == DOCUMENTS


def test_named_columns(read):
    text = saved([["Film", "Q", "A"], *ROWS])
    assert read({"t.csv": text}, columns=("q", "a", "film")) == DOCUMENTS


@pytest.mark.parametrize(
    "rows",
    [
        [['"Hi', '"Hallo'], ['Bye."', 'Tschüss."']],
        [['"Hi."', '"Hallo."']],
        [['"a" b', "c"]],
        [['"a, b"', '"A, B"'], ["c, d", "C"]],
    ],
)
def test_quotes_in_a_plain_tsv_are_text(read, rows):
    text = "en\tde\n" + "".join("\t".join(row) + "\n" for row in rows)
    assert read({"t.tsv": text}) == [("1", [row[0] for row in rows], [row[1] for row in rows])]


def test_blank_rows_merged_cells_and_line_breaks(read):
    assert read({"t.csv": 'en,de\n"a\r\nb",c\rd\n,\ne,\n'}) == [
        ("1", ["a b"], ["c\rd"]),
        ("2", ["e"], [""]),
    ]
    assert read({"t.csv": "doc,en,de\nx,a,A\n,b,B\n"}) == [("x", ["a", "b"], ["A", "B"])]


@pytest.mark.parametrize("name", ["news.de-en.tsv", "NEWS.DE-EN.TSV"])
def test_without_a_header_the_name_gives_the_order(read, name):
    assert read({name: "A\ta\n\t\nB\tb\n"}) == [
        ("1", ["a"], ["A"]),
        ("2", ["b"], ["B"]),
    ]


def test_without_a_header_quotes_around_every_cell_are_not_text(read):
    assert read({"x.en-de.tsv": '"a"\t"A"\n"b"\t"B"\n'}) == [("1", ["a", "b"], ["A", "B"])]
    assert read({"x.en-de.tsv": '"a"\t"A"\nb\tB\n'}) == [("1", ['"a"', "b"], ['"A"', "B"])]


def test_a_sentence_is_not_taken_for_the_header(read):
    text = "A\ta\nDeutsch\tEnglish\n"
    assert read({"x.de-en.tsv": text}) == [("1", ["a", "English"], ["A", "Deutsch"])]
    assert read({"x.de-en.tsv": "Title\t2024\nen\tde\na\tA\n"}) == [("1", ["a"], ["A"])]


def test_two_tables_are_not_the_sides_of_one_text(read):
    files = {"1.txt": "en\tde\na\tA\n", "2.txt": "en\tde\nb\tB\n"}
    assert read(files) == [("1", ["a"], ["A"]), ("2", ["b"], ["B"])]


def test_joined_tables_repeat_their_header(read):
    assert read({"t.csv": "en,de\na,A\n\ufeffEN,DE\nb,B\n"}) == [("1", ["a", "b"], ["A", "B"])]


def test_columns_about_the_text(read):
    text = "src_lang,file,doc_id,en,de,en_url\nde,f,x,a,A,?\nen,f,y,b,B,?\n"
    assert read({"t.csv": text}) == [("x", ["a"], ["A"]), ("y", ["b"], ["B"])]


@pytest.mark.parametrize("labels", ["talk_name\ten\tzh\tzh-cn", "TALK_NAME\tEN\tZH\tZH-CN"])
def test_teds_missing_translations_are_left_out(read, caplog, labels):
    text = f"{labels}\nt\ta\t?\t甲\nt\tb\t?\t__NULL__\nt\tc\t?\t乙 _ _ NULL _ _\n"
    assert read({"t.tsv": text}, tgt="zh") == [("t", ["a"], ["甲"])]
    assert "left out 2 row(s)" in caplog.text


def test_only_teds_text_is_unescaped_and_only_once(read):
    row = "t\t&quot; It &apos;s R&D &#91; 1 &#93;\t&amp;lt;\n"
    expected = [("t", ["\" It 's R&D [ 1 ]"], ["&lt;"])]
    assert read({"t.tsv": f"talk_name\ten\tde\n{row}"}) == expected
    assert read({"t.tsv": f"doc\ten\tde\n{row}"})[0][2] == ["&amp;lt;"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en,fr\na,b\n", "t.csv:1: .*'de' among: en, fr"),
        ("en,de\ra,A\rb,B\r", "t.csv:1: its lines end in CR alone"),
        ("en,de,de\na,b,c\n", "not exactly one column"),
        ("en,de\na,A\nb, c,B\n", "t.csv:3: the row has 3"),
        ("source,target,en_len,de_len\na,A,1,1\n", "not exactly one column"),
        ("en,de_mt,reference\na,?,A\n", "not exactly one column"),
        ("Source: English,Target: German\nen,de\na,A\n", "t.csv:2: both this row and line 1"),
        ("en,de,a,A\nen,de,b,B\n", "t.csv:2: both this row and line 1"),
        ("lp,src,ref\nen-de_DE,a,A\nfr-en,B,b\n", "t.csv:3: 'lp' is 'fr-en' here"),
        ("src_lang,tgt_lang,src,tgt\nen,de,a,A\nen,fr,b,?\n", "t.csv:3: 'tgt_lang' is 'fr'"),
        ("en,de\na\n", "t.csv:2: the row has 1"),
        ('en,de\na,A\n"b,B\nc,C\n', "t.csv:3: the row cannot be split"),
        ("en,de\na,Grüße\n".encode("cp1252"), "t.csv:2: byte 0xfc"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(AnaphorError, match=message):
        read({"t.csv": text})


CELL = st.text("aü\"',;| \u2028").map(lambda text: f"x{text}x")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELL, CELL), min_size=1), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_comes_back(read, rows, separator):
    text = saved([("en", "de"), *rows], delimiter=separator)
    assert read({"t.csv": text}) == [("1", [row[0] for row in rows], [row[1] for row in rows])]
