from itertools import count, islice

from hypothesis import given
from hypothesis import strategies as st

from anaphor.core.chunks import gather
from anaphor.core.settings import WindowSettings
from anaphor.corpus.long_documents import cut_pieces
from anaphor.corpus.windows import cut_windows


def windows_of(sentences, scored, window):
    return [sentences[start:end] for start, end in cut_windows(len(sentences), scored, window)]


@given(st.lists(st.integers(0, 14)), st.integers(0, 3), st.integers(0, 2), st.integers(1, 5))
def test_pieces_have_the_windows_of_whole_documents(lengths, back, ahead, size):
    window = WindowSettings(back + 1 + ahead, ahead=ahead)
    documents = [[(number, n) for n in range(length)] for number, length in enumerate(lengths)]
    pieces = [
        piece
        for document in documents
        for piece in cut_pieces("", ((each, each) for each in document), (back, ahead), size)
    ]
    assert [each for piece in pieces for each in windows_of(piece.src, piece.scored, window)] == [
        each for whole in documents for each in windows_of(whole, range(len(whole)), window)
    ]
    for piece in pieces:
        assert piece.speakers == piece.src
        assert piece.src[piece.context][1] % size == 0 and len(piece.scored) <= size + ahead


def test_an_endless_document_is_read_only_as_far_as_needed():
    sentences = count()
    chunks = gather(
        cut_pieces("1", ((each, "") for each in sentences), (2, 0), 5),
        lambda each: len(each.scored),
        10,
    )
    _, (third, fourth) = islice(chunks, 2)
    assert (third.src, third.id) == ([*range(8, 15)], "1, from its sentence 9 on")
    assert fourth.src[-1] == 19 and next(sentences) == 21
