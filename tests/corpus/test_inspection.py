import random

import pytest

from anaphor.core.documents import Document
from anaphor.corpus.inspection import inspect_corpus


def test_counts_duplicates_and_overlap():
    documents = [
        Document("x", ["a", "a", "", "bbb"], ["A", "A", "C", "B"]),
        Document("y", ["a", "c" * 90], ["A", "C"], context=1),
        Document("z", [], []),
    ]
    report = inspect_corpus(documents, [Document("t", ["a ", "bbb", ""], ["?", "B", "C"])])
    assert (report["documents"], report["sentences"], report["context_sentences"]) == (3, 6, 1)
    assert report["lengths"]["src_characters"] == {"min": 0, "median": 1, "mean": 19, "max": 90}
    assert report["empty"] == {"documents": 1, "src": 1, "tgt": 0}
    assert report["duplicates"] == 1
    assert report["overlap"] == {"sources": 3, "pairs": 1}


@pytest.mark.parametrize("block", [5000, 36])
def test_misalignment_is_found_where_it_is(monkeypatch, block):
    monkeypatch.setattr("anaphor.corpus.inspection._BLOCK", block)
    lengths = random.Random(0).choices(range(10, 60), k=72)
    source, target = ["s" * 3 * n for n in lengths], ["t" * n for n in lengths]

    def faults(target):
        documents = [
            Document("x", source[:24], target[:24]),
            Document("y", source[24:], target[24:]),
        ]
        return inspect_corpus(documents)["misalignment"]

    assert [fault["count"] for fault in faults(target).values()] == [0, 0]
    shifted = faults(target[:36] + target[37:] + ["t"])["shifted"]
    assert shifted["first"][0] == {"document": "y", "sentence": 13}
    assert abs(shifted["count"] - len(target[37:])) <= 1
    odd = faults([*target[:25], "t" * 300, *target[26:]])["odd_lengths"]
    assert odd == {"count": 1, "first": [{"document": "y", "sentence": 2}]}
