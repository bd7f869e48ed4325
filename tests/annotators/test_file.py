import gzip
import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.file import FileAnnotator
from anaphor.core.documents import Passage
from anaphor.core.errors import AnaphorError

TOKENS = ["Ann", "sings", ".", "She", "can't", "stop", "."]
CLUSTERS = [[(0, 1), (3, 4)]]
RECORD = {"id": "a", "tokens": TOKENS, "clusters": CLUSTERS}
LINE = json.dumps(RECORD)
OURS = Passage("1", [["Ann", "sings", "."], ["She", "ca", "n't", "stop", "."]])


def annotator_of(folder, *records):
    path = folder / "clusters.jsonl"
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return FileAnnotator("de", str(path))


@pytest.mark.parametrize(
    "content",
    [
        LINE.encode(),
        f"\n{LINE}\r\n\r\n".encode("utf-8-sig"),
        LINE.encode("utf-16"),
        gzip.compress(LINE.encode()),
        b"#begin document\n0 Ann (1)\n1 sings. -\n2 She (1)\n3 can't -\n4 stop. -\n#end document\n",
    ],
    ids=["plain", "windows", "utf-16", "gzip", "conll"],
)
def test_forms_of_file(tmp_path, content):
    (tmp_path / "clusters").write_bytes(content)
    assert FileAnnotator("en", str(tmp_path / "clusters")).annotate([OURS]) == [CLUSTERS]


@given(st.sets(st.integers(1, 19)), st.sets(st.integers(1, 19)))
def test_mentions_cover_the_same_characters(tmp_path_factory, their_cuts, our_cuts):
    text, mentions = "abcdefghijklmnopqrst", {2, 5, 11, 17}
    theirs, ours = (sorted({0, 20} | mentions | cuts) for cuts in (their_cuts, our_cuts))

    def tokens(edges):
        return [text[start:end] for start, end in pairwise(edges)]

    def clusters(edges):
        return [[(edges.index(2), edges.index(5)), (edges.index(11), edges.index(17))]]

    record = {"tokens": tokens(theirs), "clusters": clusters(theirs)}
    annotator = annotator_of(tmp_path_factory.mktemp("file"), record)
    assert annotator.annotate([Passage("1", [tokens(ours)])]) == [clusters(ours)]


def test_a_mention_grows_to_whole_tokens_and_stays_in_one_cluster(tmp_path):
    clusters = [[(0, 1), (3, 4)], [(2, 3), (4, 5), (5, 6)]]
    record = {"tokens": ["he", "/", "she", "him", "her", "hers"], "clusters": clusters}
    ours = Passage("1", [["he/she", "him", "her", "hers"]])
    assert annotator_of(tmp_path, record).annotate([ours]) == [[[(0, 1), (1, 2)], [(2, 3), (3, 4)]]]


def test_accents_match_whether_composed_or_not(tmp_path):
    record = {"tokens": ["Zoe\u0308", "sings", ".", "She"], "clusters": CLUSTERS}
    ours = Passage("1", [["Zo\u00eb", "sings", "."], ["She"]])
    assert annotator_of(tmp_path, record).annotate([ours]) == [CLUSTERS]


def test_equal_texts_are_told_apart_by_id(tmp_path):
    annotator = annotator_of(tmp_path, RECORD, {**RECORD, "id": 2, "clusters": []})
    named = [Passage(name, OURS.sentences) for name in ("2", "a")]
    assert annotator.annotate(named) == [[], CLUSTERS]
    with pytest.raises(AnaphorError, match=r"jsonl:2: .*other clusters"):
        annotator.annotate([OURS])


def test_equal_texts_with_equal_clusters_need_no_id(tmp_path):
    assert annotator_of(tmp_path, RECORD, RECORD).annotate([OURS]) == [CLUSTERS]


def test_an_empty_document_need_not_be_listed(tmp_path):
    assert annotator_of(tmp_path, RECORD).annotate([Passage("1", [[]])]) == [[]]


def test_a_missing_document_is_compared_with_the_nearest(tmp_path):
    annotator = annotator_of(tmp_path, {"tokens": ["Other"], "clusters": []}, RECORD)
    with pytest.raises(AnaphorError, match=r"jsonl:2: .*'talk-7'.*can’t.*can't"):
        annotator.annotate([Passage("talk-7", [["Ann", "sings.", "She", "can’t", "stop."]])])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"clusters": [[[0, 1], [6, 8]]]}, "outside the 7 tokens"),
        ({"clusters": [[[0, 0], [3, 3]]]}, "one past its last token"),
        ({"clusters": [[[-1, 1]]]}, "outside"),
        ({"clusters": [[0, 1]]}, "pair of integers"),
        ({"clusters": [[[0, 1.5]]]}, "pair of integers"),
        ({"clusters": [[[False, True]]]}, "pair of integers"),
        ({"clusters": None}, "'clusters' is missing"),
        ({"tokens": "Ann sings"}, "'tokens' is missing"),
    ],
)
def test_bad_records_are_refused_with_their_line(tmp_path, change, cause):
    with pytest.raises(AnaphorError, match=f"jsonl:2: .*{cause}"):
        annotator_of(tmp_path, RECORD, {**RECORD, **change})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no document"),
        (json.dumps(RECORD, indent=1), "one whole"),
        (f"[{LINE}]", "one whole"),
        (f"# exported today\n{LINE}", ":1: .*one whole"),
    ],
)
def test_other_files_are_refused(tmp_path, text, cause):
    (tmp_path / "clusters").write_text(text)
    with pytest.raises(AnaphorError, match=cause):
        FileAnnotator("en", str(tmp_path / "clusters"))
