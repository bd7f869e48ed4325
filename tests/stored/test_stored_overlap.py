"""set6 holds the overlap of 20 synthetic test documents with 400 for training."""

from pathlib import Path

from anaphor.corpus.overlap import Overlap


def test_overlap():
    found = Overlap.load(Path(__file__).parent / "set6/overlap.json")
    assert found == Overlap(sentences=165, sources=116, pairs=110)
