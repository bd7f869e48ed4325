from collections import Counter

import numpy as np
import pytest
import torch

from anaphor.core.symbols import RESERVED
from anaphor.data.subsampling import prune_mentions, sample_windows
from tests.toys import mention_arrays, toy_documents, toy_windows

MENTIONS = mention_arrays(toy_documents(count=40, longest=30), size=3)


def rows(mentions):
    windows = np.repeat(np.arange(len(mentions["counts"])), mentions["counts"])
    return {(window, *span) for window, span in zip(windows, mentions["spans"], strict=True)}


def cluster_sizes(mentions):
    return Counter((row[0], row[-1]) for row in rows(mentions))


def test_pruning_drops_its_share_and_more_pruning_drops_the_same_and_more():
    none, some, more = (rows(prune_mentions(MENTIONS, share, 1)) for share in (0, 0.1, 0.3))
    assert rows(MENTIONS) == none > some > more
    assert len(some) / len(none) == pytest.approx(0.9, abs=0.025)
    assert some != rows(prune_mentions(MENTIONS, 0.1, 2))


def test_every_cluster_keeps_two_members():
    expected = {cluster: min(size, 2) for cluster, size in cluster_sizes(MENTIONS).items()}
    assert cluster_sizes(prune_mentions(MENTIONS, 0.999999, 1)) == expected


def test_text_with_no_mentions_can_be_pruned():
    empty = {"spans": np.zeros((0, 4), int), "counts": np.zeros(3, int)}
    assert prune_mentions(empty, 0.5, 1)["counts"].tolist() == [0, 0, 0]


def test_samples_are_nested_and_the_same_sentences_for_every_system():
    documents = toy_documents(count=20)
    windows, sentences = toy_windows(documents), toy_windows(documents, size=1)
    small, half, whole = (set(sample_windows(windows, n, 1).current) for n in (5, 0.5, 10**6))
    assert small < half < whole == set(windows.current)
    assert (len(small), len(half)) == (5, round(len(windows) / 2))
    assert set(sample_windows(sentences, 5, 1).current) == small


def test_shuffled_clusters_keep_their_shape_and_lose_their_words():
    windows = toy_windows(toy_documents(count=40, longest=30))
    windows = windows.select(np.arange(len(windows))[::-2])
    everything = np.arange(len(windows))
    true, shuffled = windows.batch(everything), windows.with_shuffled_clusters().batch(everything)
    (row, start, end, cluster), before = shuffled.mentions.T, true.mentions.T
    assert torch.equal(shuffled.src, true.src)
    assert torch.equal(row, before[0])
    assert torch.equal(cluster, before[3])
    assert torch.equal(end - start, before[2] - before[1])
    assert (start != before[1]).float().mean() > 0.5
    for row, start, end, _ in shuffled.mentions.tolist():
        assert (shuffled.src[row, start:end] >= RESERVED).all()
