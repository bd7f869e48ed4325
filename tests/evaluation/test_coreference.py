from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.conll.metrics import coreference_counts, coreference_scores
from anaphor.core.errors import AnaphorError
from anaphor.evaluation.coreference import score_conll

clusterings = st.dictionaries(st.integers(0, 9), st.integers(0, 3)).map(
    lambda entity_of: [
        [(word, word + 1) for word in entity_of if entity_of[word] == entity]
        for entity in set(entity_of.values())
    ]
)


def plain_recall(key, response):
    """(numerator, denominator) of MUC, B-cubed and CEAF-e, straight from their definitions."""
    key, response = [set(c) for c in key], [set(c) for c in response]

    def cluster_of(mention):
        return frozenset(next((c for c in response if mention in c), ()))

    muc = sum(len(k) - len({cluster_of(m) or m for m in k}) for k in key)
    bcub = sum(len(k & cluster_of(m)) / len(k) for k in key for m in k)
    ceafe = max(
        sum(2 * len(k & r) / (len(k) + len(r)) for k, r in zip(key, order, strict=True))
        for order in permutations(response + [set()] * len(key), len(key))
    )
    mentions = sum(map(len, key))
    return [(muc, mentions - len(key)), (bcub, mentions), (ceafe, len(key))]


@given(key=clusterings, response=clusterings)
def test_counts_match_the_definitions(key, response):
    rows = zip(plain_recall(response, key), plain_recall(key, response), strict=True)
    expected = [count for precision, recall in rows for count in (*precision, *recall)]
    assert coreference_counts(key, response).flatten().tolist() == pytest.approx(expected)


def test_a_corpus_sums_counts_and_does_not_average_scores():
    long, short = [[(i, i + 1) for i in range(4)]], [[(0, 1), (1, 2)]]
    scores = coreference_scores([coreference_counts(long, long), coreference_counts(short, [])])
    assert (scores.muc.p, scores.muc.r) == (100, 75)


def test_nothing_scores_zero():
    assert (
        coreference_scores([]).conll == coreference_scores([coreference_counts([], [])]).conll == 0
    )


def document(name, cells):
    header = f"#begin document ({name})\n" if name else "# begin document\n"
    return header + "".join(f"word\t{cell}\n" for cell in cells.split()) + "#end document\n"


FIRST, SECOND = "(1) (1) -", "- (1) (1)"


def score(folder, key, response):
    (folder / "key.conll").write_text(key)
    (folder / "response.conll").write_text(response)
    return score_conll(folder / "key.conll", folder / "response.conll")


def test_named_documents_pair_in_any_order(tmp_path):
    a, b = document("a", FIRST), document("b", SECOND)
    assert score(tmp_path, a + b, b + a).conll == 100


def test_unnamed_documents_pair_by_order(tmp_path):
    both = document("", FIRST) + document("", SECOND)
    assert score(tmp_path, both, both).conll == 100


def test_a_missing_document_counts_as_missed(tmp_path, caplog):
    a, b = document("a", FIRST), document("b", SECOND)
    assert score(tmp_path, a + b, b).muc.r == 50
    assert "lacks 1 document(s), such as a" in caplog.text


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (document("z", FIRST), "the key has no document 'z'"),
        (document("a", "(1) (1)"), "has 2 words, and the key's 'a' has 3"),
        (document("a", FIRST) * 2, "'a' is also at"),
        ("", "the response holds no document"),
    ],
)
def test_a_response_that_does_not_line_up_is_refused(tmp_path, response, cause):
    with pytest.raises(AnaphorError, match=cause):
        score(tmp_path, document("a", FIRST), response)
