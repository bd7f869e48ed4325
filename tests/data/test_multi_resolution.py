import numpy as np
import pytest

from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.data.multi_resolution import at_every_resolution
from tests.toys import toy_windows, whole_batch

LETTERS = {PAD: "", EOS: "", SEPARATOR: "|"} | dict(enumerate("abcdABCD", start=3))
DOCUMENT = [([3 + number], [7 + number]) for number in range(4)]


def spelled(rows):
    return ["".join(map(LETTERS.get, row)) for row in rows.tolist()]


@pytest.mark.parametrize(
    ("size", "ahead", "window", "pieces"),
    [
        (4, 0, 3, ["a|b|c|d", "a|b", "a", "b", "c|d", "c", "d"]),
        (4, 0, 2, ["|a|b|c", "a", "a", "b|c", "b", "c"]),
        (4, 0, 0, ["|||a", "a", "a"]),
        (3, 1, 3, ["c|d|", "c", "d", "d"]),
        (1, 0, 2, ["c"]),
    ],
)
def test_a_window_comes_whole_in_halves_and_in_sentences(size, ahead, window, pieces):
    windows = toy_windows([DOCUMENT], size, ahead=ahead).select(np.array([window]))
    batch = whole_batch(at_every_resolution(windows))
    assert spelled(batch.src) == pieces
    assert spelled(batch.tgt) == [piece.upper() for piece in pieces]
    assert spelled(whole_batch(windows).src) == pieces[:1]


def test_pieces_know_their_lengths_and_stay_within_their_document():
    pieces = at_every_resolution(toy_windows([DOCUMENT[:2], DOCUMENT[2:]], size=4))
    batch = whole_batch(pieces)
    assert pieces.lengths.tolist() == batch.src_real.sum(1).tolist()
    assert {text.strip("|") for text in spelled(batch.src)} == {*"abcd", "a|b", "c|d"}
