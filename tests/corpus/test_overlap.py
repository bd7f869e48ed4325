import weakref

from anaphor.core.documents import Document
from anaphor.corpus.overlap import Overlap, count_overlap


def test_each_scored_sentence_counts_if_training_has_it_verbatim():
    training = [Document("t", ["Hi.", "Yes.", "No."], ["Hallo.", "Ja.", "Nein."], context=1)]
    pairs = [
        ("No.", "Nein."),  # only context here
        ("Hi.", "Hallo."),
        ("Hi.", "Hallo."),
        ("Yes.", "Nein."),  # both sides are in training, but not together
        ("yes.", "Ja."),
    ]
    test = [Document("a", *zip(*pairs, strict=True), context=1)]
    assert count_overlap(test, training) == Overlap(sentences=4, sources=3, pairs=2)


def test_the_training_split_is_not_held_in_memory():
    class Sentence(str):
        """Unlike a plain string, it can be referred to weakly."""

    alive = weakref.WeakSet()

    def training():
        for number in range(100):
            assert len(alive) <= 2
            alive.add(sentence := Sentence(number))
            yield Document("t", [sentence], [sentence])

    assert count_overlap([Document("a", ["99"], ["99"])], training()) == Overlap(1, 1, 1)
