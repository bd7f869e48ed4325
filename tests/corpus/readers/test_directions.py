import csv
import io
import json

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.corpus.sources import Source, read_source

HEADER = "source_language,target_language,source,reference,doc_id\n"
CHATS = HEADER + "de,en,A,a,x\nen,de,b,B,x\nde,en,C,c,y\n"
WHOLE = [("x", ["a", "b"], ["A", "B"]), ("y", ["c"], ["C"])]
RECORDS = list(csv.DictReader(io.StringIO(CHATS)))


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("files", [{"t.csv": CHATS}, {"t.jsonl": json_lines(RECORDS)}])
def test_opposite_rows_are_swapped_and_counted(read, caplog, files):
    assert read(files) == WHOLE
    (warning,) = caplog.messages
    assert "swapped the sides of 2 of 3 row(s)" in warning
    assert read(files, src="de", tgt="en") == [(name, tgt, src) for name, src, tgt in WHOLE]
    assert "swapped the sides of 1 of 3 row(s)" in caplog.text


def test_parquet_shards_are_judged_together(read, caplog, tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.Table.from_pylist(RECORDS[:1]), tmp_path / "0.parquet")
    parquet.write_table(arrow.Table.from_pylist(RECORDS[1:]), tmp_path / "1.parquet")
    assert read({}, ["0.parquet", "1.parquet"]) == WHOLE
    assert "0.parquet and 1 more: swapped the sides of 2 of 3" in caplog.text


def test_one_chat_of_a_split_may_be_wholly_opposite(read):
    files = {"x.csv": HEADER + "de,en,A,a,x\nen,de,b,B,x\n", "y.csv": HEADER + "de,en,C,c,y\n"}
    assert read(files) == WHOLE


def test_a_record_of_two_lists_is_swapped_whole(read):
    records = [
        {"lp": "en-de", "id": "x", "src": ["a", "b"], "tgt": ["A", "B"]},
        {"lp": "de-en", "id": "y", "src": ["C"], "tgt": ["c"]},
    ]
    assert read({"t.jsonl": json_lines(records)}) == WHOLE


@pytest.mark.parametrize(
    ("labels", "forward", "opposite", "tgt"),
    [
        ("lp", "en-de_DE", "de-en", "de"),
        ("lp", "en_de", "de_en", "de"),
        ("src_lang", "EN", "DE", "de"),
        ("tgt_lang", "deu", "eng", "de"),
        ("Source Language,Target Language", "English,German", "German,English", "de"),
        ("src_lang,tgt_lang,lp", "en,de,en-de", "de,en,de-en", "de"),
        ("src_lang,tgt_lang", "en,pt-br", "pt-br,en", "pt"),
        ("src_lang", "en", "sv", "sv"),
    ],
)
def test_ways_to_state_a_direction(read, labels, forward, opposite, tgt):
    text = f"{labels},src,ref\n{forward},a,A\n{opposite},B,b\n"
    assert read({"t.csv": text}, tgt=tgt) == [("1", ["a", "b"], ["A", "B"])]


@pytest.mark.parametrize("columns", [("source", "reference"), ("reference", "source")])
def test_naming_the_columns_does_not_mix_the_languages(read, columns):
    assert read({"t.csv": CHATS}, columns=columns) == WHOLE


def test_a_split_wholly_opposite_is_read_only_on_request(read, caplog):
    files = {"t.csv": HEADER + "de,en,A,a,x\nde,en,B,b,x\n"}
    with pytest.raises(AnaphorError, match=r"t.csv:2: 'source_language' is 'de'") as refusal:
        read(files)
    assert "`columns: [reference, source]`" in refusal.value.cure
    assert read(files, columns=("reference", "source")) == WHOLE[:1]
    assert not caplog.messages


def test_rows_need_not_state_their_languages_if_none_is_swapped(read, caplog):
    assert read({"t.csv": HEADER + "en,de,a,A,x\n,,b,B,x\n"}) == WHOLE[:1]
    assert not caplog.messages


@pytest.mark.parametrize(
    ("languages", "message"),
    [
        ("fr,en", "'source_language' is 'fr'"),
        ("de,fr", "'target_language' is 'fr'"),
        ("sv,de", "'source_language' is 'sv'"),
        ("de,Swedish", "'target_language' is 'Swedish'"),
        ("de,de", "'source_language' is 'de'"),
        (",", "'source_language' is ''"),
    ],
)
def test_a_row_of_neither_direction_is_refused(read, languages, message):
    with pytest.raises(AnaphorError, match=f"t.csv:5: {message}"):
        read({"t.csv": f"{CHATS}{languages},d,D,y\n"})


def test_a_column_labelled_by_language_is_never_swapped(read):
    with pytest.raises(AnaphorError, match=r"t.csv:3: 'src_lang' is 'de'"):
        read({"t.csv": "src_lang,source,de\nen,a,A\nde,B,B\n"})


@pytest.mark.parametrize(
    ("split", "turns", "chats"), [("train", 17_805, 493), ("valid", 2_569, 82), ("test", 2_041, 67)]
)
def test_wmt24_chats(shared_data, split, turns, chats):
    path = str(shared_data / "wmt24-chat" / split / "en-de.csv.gz")
    documents = list(read_source(Source((path,)), [path], "en", "de"))
    assert (sum(len(document.src) for document in documents), len(documents)) == (turns, chats)
    english = " ".join(sentence for document in documents for sentence in document.src).split()
    assert english.count("ich") < english.count("I") / 100
