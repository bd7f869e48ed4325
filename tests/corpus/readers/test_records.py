"""JSON Lines, Parquet and BConTrasT."""

import json

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.corpus.sources import read_corpus, read_source
from anaphor.report.targets import load_plan

CHAT = {
    "x": [
        {"speaker": "agent", "source": "a", "target": "A"},
        {"speaker": "customer", "source": "B", "target": "b"},
    ]
}
DOCUMENT = ("x", ["a", "b"], ["A", "B"])


@pytest.mark.parametrize(
    "records",
    [
        [{"doc_id": "x", "en": "a", "de": "A"}, {"DE": "B", "EN": "b", "Doc_ID": "x"}],
        [{"doc": "x", "translation": {"en": s, "de": s.upper()}} for s in "ab"],
        [{"id": "x", "src": ["a", "b"], "tgt": ["A", "B"]}],
    ],
)
def test_json_lines(read, records):
    assert read({"records": "\r\n\r\n".join(map(json.dumps, records))}) == [DOCUMENT]


def test_a_null_id_is_no_id(read):
    assert read({"j": '{"id": null, "src": ["a"], "tgt": ["A"]}'}) == [("1", ["a"], ["A"])]


def test_ted_as_parquet_in_shards(read, tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    shards = [[{"de": "A", "en": "a"}, {"en": "?", "fr": "?"}], [{"de": "B", "en": "b"}]]
    for number, shard in enumerate(shards):
        nested = [{"language": list(row), "translation": list(row.values())} for row in shard]
        table = arrow.table({"translations": nested, "talk_name": ["x"] * len(shard)})
        parquet.write_table(table, tmp_path / f"{number}.parquet")
    assert read({}, ["."]) == [DOCUMENT]
    with pytest.raises(AnaphorError, match="not a whole Parquet file"):
        read({"cut": (tmp_path / "0.parquet").read_bytes()[:-20]})


@pytest.mark.parametrize("tgt", ["es", "fr", "ja", "ro", "zh", "vi"])
def test_the_papers_ted_corpora_read_as_the_original_tables_do(tmp_path, shared_data, tgt):
    """The copy is made here from real rows. It leaves out what the table marks as missing."""
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    lines = (shared_data / "format-samples/ted_multi/all_talks_dev.tsv").read_text("utf-8")
    labels, *rows = (line.split("\t") for line in lines.splitlines())
    for row in rows[1:2]:  # this one is only in other varieties of the same languages
        for lacking, other in (("fr", "fr-ca"), ("zh-cn", "zh")):
            row[labels.index(lacking)], row[labels.index(other)] = "__NULL__", "another variety"
    (tmp_path / "t.tsv").write_text("\n".join(map("\t".join, [labels, *rows])), "utf-8")
    listed = [
        [e for e in zip(labels[1:], row[1:], strict=True) if "NULL" not in e[1]] for row in rows
    ]
    nested = [
        dict(zip(("language", "translation"), zip(*e, strict=True), strict=True)) for e in listed
    ]
    copy = arrow.table({"translations": nested, "talk_name": [row[0] for row in rows]})
    parquet.write_table(copy, tmp_path / "t.parquet")

    source = load_plan({"experiment": "paper"}).source(f"ted-en-{tgt}", "valid")
    (talk,) = read_source(source, [tmp_path / "t.parquet"], "en", tgt)
    assert [talk] == read_corpus(tmp_path / "t.tsv", src="en", tgt=tgt)
    assert len(talk.src) == (3 if tgt in ("fr", "zh") else 4) and "&" not in "".join(talk.tgt)


def test_each_turn_of_a_chat_is_put_in_the_asked_direction(read):
    assert read({"c.json": json.dumps(CHAT, indent=1)}) == [DOCUMENT]
    assert read({"c.json": json.dumps(CHAT)}, src="de", tgt="en") == [("x", ["A", "B"], ["a", "b"])]
    with pytest.raises(AnaphorError, match="English and German"):
        read({"c.json": json.dumps(CHAT)}, tgt="fr")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"en": "a", "de": "A"}\n{"en": "b"', "j:2: this is not valid JSON"),
        ('{"en": "a", "fr": "A"}', "j:1: .*among: en, fr"),
        ('{"src": ["a", "b"], "tgt": ["A"]}', "j:1: 'src' and 'tgt' do not match"),
        ('{"src_lang": "de", "src": "A", "tgt": "a"}', "j:1: 'src_lang' is 'de' here"),
        ('{"en": "\\ud83d", "de": "A"}', "surrogate"),
        (json.dumps({"en": "a" * 1_000_000, "de": "A"}), "limit of 100,000"),
        ('[{"en": "a", "de": "A"}, 1]', "1 is not a JSON object"),
        ('[{"src": "a", "dst": ["A"], "true_ind": 0}]', "contrastive suite"),
        (json.dumps(CHAT).replace("customer", "bot"), "a turn of 'x'"),
        (json.dumps(CHAT)[:-5], "j:1: this is not valid JSON"),
    ],
    ids=range(10),
)
def test_refusals(read, text, message):
    with pytest.raises(AnaphorError, match=message):
        read({"j": text})
