from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.chunks import annotate_in_chunks, join_clusters
from anaphor.core.documents import Passage, tidy_clusters


def link_equal_words(passages):
    results = []
    for passage in passages:
        spans = defaultdict(list)
        for at, token in enumerate(passage.tokens):
            spans[token].append((at, at + 1))
        results.append(tidy_clusters(list(spans.values())))
    return results


@given(st.lists(st.lists(st.integers(0, 30), max_size=8), max_size=3), st.integers(1, 20))
def test_chunks_fit_and_cover_every_token(lengths, limit):
    passages = [
        Passage("1", [[f"{p}.{s}.{t}" for t in range(size)] for s, size in enumerate(sizes)])
        for p, sizes in enumerate(lengths)
    ]
    seen = []

    def record(chunks):
        seen.extend(chunks)
        return [[] for _ in chunks]

    assert annotate_in_chunks(record, passages, limit) == [[] for _ in passages]
    assert all(0 < len(chunk.tokens) <= limit and all(chunk.sentences) for chunk in seen)
    assert {t for chunk in seen for t in chunk.tokens} == {t for p in passages for t in p.tokens}
    short = [s for passage in passages for s in passage.sentences if 0 < len(s) <= limit]
    assert all(any(sentence in chunk.sentences for chunk in seen) for sentence in short)


@given(st.lists(st.lists(st.sampled_from("abcde"), max_size=12), max_size=8), st.integers(2, 20))
def test_spans_count_from_the_start_of_the_passage(sentences, limit):
    passage = Passage("1", sentences)
    [clusters] = annotate_in_chunks(link_equal_words, [passage], limit)
    assert all(len({passage.tokens[start] for start, _ in cluster}) == 1 for cluster in clusters)


def test_chains_are_followed_across_chunks_and_through_a_giant_sentence():
    sentences = [["she", f"verb{number}", "it"] for number in range(50)]
    passages = [Passage("1", sentences), Passage("2", [Passage("", sentences).tokens])]
    assert annotate_in_chunks(link_equal_words, passages, 12) == link_equal_words(passages)


def test_a_later_cluster_can_join_two_earlier_ones():
    a, b, c, d, e, f = ((at, at + 1) for at in range(6))
    assert join_clusters([[a, b], [c, d], [e, f], [b, d]]) == [[a, b, c, d], [e, f]]
