"""Files that mix what belongs apart: documents, varieties of a language, or text and scores."""

import json

import pytest

from anaphor import AnaphorError, read_corpus

PROP = '<prop type="doc">{}</prop>'
ROWS = [("p", "a"), ("q", "b"), ("p", "c"), ("r", "d"), ("q", "e"), ("q", "f"), ("p", "g")]


def json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def tmx(*units):
    return f"<tmx><body>{''.join(f'<tu>{unit}</tu>' for unit in units)}</body></tmx>"


def unit(*languages, text="a"):
    return "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang in languages)


def wmt(*languages):
    side = '<{0} lang="{1}"><seg id="1">a</seg></{0}>'.format
    documents = (f'<doc id="{e}">{side("src", "en")}{side("ref", e)}</doc>' for e in languages)
    return f"<dataset>{''.join(documents)}</dataset>"


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "conversation_id,en,de\n" + "".join(f"{a},{b},{b}\n" for a, b in ROWS)},
        {"a.jsonl": json_lines({"doc": a, "en": b, "de": b} for a, b in ROWS)},
        {"a.jsonl": json_lines({"doc": a, "en": [b], "de": [b]} for a, b in ROWS)},
        {"a.tmx": tmx(*(PROP.format(a) + unit("en", "de", text=b) for a, b in ROWS))},
    ],
)
def test_the_rows_of_a_document_need_not_stand_together(read, files, caplog):
    expected = {"p": "acg", "q": "bef", "r": "d"}
    assert read(files) == [(name, [*text], [*text]) for name, text in expected.items()]
    assert "scattered rows of 2 document(s)" in caplog.text


def test_gathered_rows_keep_their_speakers_also_across_shards(tmp_path):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    rows = pandas.DataFrame(
        {"doc": a, "en": b, "de": b.upper(), "speaker": b * (b != "c")} for a, b in ROWS
    )
    rows[:3].to_parquet(tmp_path / "1.parquet")
    rows[3:].to_parquet(tmp_path / "2.parquet")
    first, *others = read_corpus(tmp_path, src="en", tgt="de")
    assert (first.tgt, first.speakers, len(others)) == ([*"ACG"], ["a", "", "g"], 2)


@pytest.mark.parametrize("row", ["1.05\tGo.\tGeh.", "Go.\tGeh.\tCC-BY", "7\t0.9\tGo.\tGeh."])
def test_a_name_cannot_say_which_of_three_columns_are_the_text(read, row):
    with pytest.raises(AnaphorError, match=r"en-de.tsv:1: .*[34] columns and no header"):
        read({"mined.en-de.tsv": f"{row}\n{row}\n"})
    assert read({"two.en-de.tsv": "Go.\tGeh.\t\n"}) == [("1", ["Go."], ["Geh."])]


@pytest.mark.parametrize(("one", "other"), [("zh-CN", "zh-TW"), ("pt_BR", "pt_PT")])
@pytest.mark.parametrize(
    ("name", "write", "can_choose"),
    [
        ("a.tmx", lambda *both: tmx(*(unit("en", lang) for lang in both)), True),
        ("a.tmx", lambda *both: tmx(unit("en", *both)), True),
        ("a.xml", wmt, True),
        ("a.jsonl", lambda *e: json_lines({"translation": {"en": "a", x: "b"}} for x in e), True),
        ("a.csv", lambda *e: "source,target,tgt_lang\na,b,{}\na,b,{}\n".format(*e), False),
    ],
)
def test_two_varieties_of_a_language_are_not_pooled(read, name, write, can_choose, one, other):
    with pytest.raises(AnaphorError, match=f"both ({one} and {other}|{other} and {one})"):
        read({name: write(one, other)}, tgt=one[:2])
    assert read({name: write(one, one.lower())}, tgt=one[:2])
    if can_choose:
        assert sum(len(src) for _, src, _ in read({name: write(one, other)}, tgt=other)) == 1


@pytest.mark.parametrize(
    ("varieties", "src", "tgt"),
    [("en-US en-GB", "en", "de"), ("en-US en-GB", "de", "en"), ("fr-FR fr-CA", "fr", "de")],
)
def test_varieties_of_english_or_of_the_source_are_read_together(read, caplog, varieties, src, tgt):
    units = (unit(variety, "de") for variety in varieties.split())
    [(_, sources, _)] = read({"a.tmx": tmx(*units)}, src=src, tgt=tgt)
    assert len(sources) == 2 and "read them as one language" in caplog.text


@pytest.mark.parametrize(("one", "other"), [("zh-CN", "zh-TW"), ("sr-Latn", "sr-Cyrl")])
def test_two_scripts_of_the_source_are_not_pooled(read, one, other):
    with pytest.raises(AnaphorError, match=f"both {one} and {other}"):
        read({"a.tmx": tmx(unit(one, "de"), unit(other, "de"))}, src=one[:2], tgt="de")


def test_of_wmt25s_pairs_the_one_asked_for_is_read_by_paragraph(read):
    def document(name, src, tgt, refs):
        return {"doc_id": name, "src_lang": src, "tgt_lang": tgt, "src_text": text, "refs": refs}

    text, refs = "a\n\nb", {"refA": {"ref": "A\n\nB"}}
    pairs = [("p", "cs", "de_DE", refs), ("q", "en", "de_DE", refs), ("r", "en", "de_DE", {})]
    records = [document(*pair) for pair in (*pairs, ("s", "en", "ja_JP", refs))]
    assert read({"wmt25.jsonl": json_lines(records)}) == [("q", ["a", "b"], ["A", "B"])]


def test_two_varieties_can_be_the_two_sides(read):
    assert read({"a.tmx": tmx(unit("zh-CN", "zh-TW"))}, src="zh-CN", tgt="zh-TW")


def test_the_same_id_in_two_files_is_two_documents(read):
    table = "doc,en,de\np,a,A\n"
    assert [name for name, *_ in read({"1.csv": table, "2.csv": table})] == ["p", "p#2"]
