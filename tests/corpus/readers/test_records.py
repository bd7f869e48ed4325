"""JSON Lines, Parquet and BConTrasT."""

import json

import pytest

from anaphor.core.errors import AnaphorError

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


def test_each_turn_of_a_chat_is_put_in_the_asked_direction(read):
    assert read({"c.json": json.dumps(CHAT, indent=1)}) == [DOCUMENT]
    assert read({"c.json": json.dumps(CHAT)}, src="de", tgt="en") == [("x", ["A", "B"], ["a", "b"])]
    with pytest.raises(AnaphorError, match="English and German"):
        read({"c.json": json.dumps(CHAT)}, tgt="fr")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"en": "a", "de": "A"}\n{"en": "b"', "j:2: the line is not a whole JSON object"),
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
