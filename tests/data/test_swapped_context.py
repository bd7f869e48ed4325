import numpy as np
import pytest

from anaphor.core.settings import WindowSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.data.swapped_context import with_context_of, without_context
from anaphor.data.windows import WindowSet
from anaphor.evaluation.context_sample import choose_donors
from tests.toys import text_arrays, toy_documents, toy_windows, whole_batch


def numbered(*lengths):
    """Documents whose sentences are one token: 100 times the document plus the place."""
    return [
        [([100 * document + place], [100 * document + place + 50]) for place in range(length)]
        for document, length in enumerate(lengths, start=1)
    ]


def donors_in(windows):
    documents = np.cumsum(windows.text["positions"] == 0)[windows.current]
    back, ahead = windows.current - windows.first, windows.last - windows.current
    return choose_donors(documents, back, ahead, np.arange(len(windows)))


def swapped(windows, **options):
    return with_context_of(windows, np.arange(len(windows)), donors_in(windows), **options)


def words(ids):
    return [token for token in ids.tolist() if token not in (PAD, EOS, SEPARATOR)]


@pytest.mark.parametrize("ahead", [0, 1, 3])
def test_without_context_a_sentence_is_as_in_a_document_of_its_own(ahead):
    documents = toy_documents()
    windows = toy_windows(documents, size=4, ahead=ahead)
    ours = whole_batch(without_context(windows, np.arange(len(windows))))
    apart = whole_batch(toy_windows([[pair] for each in documents for pair in each], 4, ahead))
    assert ours.src.equal(apart.src) and ours.tgt.equal(apart.tgt)


@pytest.mark.parametrize("ahead", [0, 1, 3])
def test_swapped_context_is_a_stretch_of_one_other_document_in_the_same_places(ahead):
    windows = toy_windows(numbered(6, 1, 2, 7), size=4, ahead=ahead)
    true, other = whole_batch(windows), whole_batch(swapped(windows)[0])
    assert (true.src > SEPARATOR).equal(other.src > SEPARATOR)
    for window, (src, tgt) in enumerate(zip(other.src, other.tgt, strict=True)):
        assert words(tgt) == [token + 50 for token in words(src)]
        place, context = (
            windows.current[window] - windows.first[window],
            dict(enumerate(words(src))),
        )
        own = context.pop(place)
        assert own == words(true.src[window])[place]
        assert len({token - place for place, token in context.items()}) <= 1
        assert all(token // 100 != own // 100 for token in context.values())


def test_a_short_donor_gives_what_it_has_and_one_document_has_none():
    other = whole_batch(swapped(toy_windows(numbered(3, 1)))[0])
    assert [*map(words, other.src)] == [[100], [101], [102], [200]]
    assert donors_in(toy_windows(numbered(3))) is None


def test_no_cluster_joins_a_sentence_to_a_context_that_is_not_its_own():
    sources = [[[3, 4], [5], [4, 6, 6, 7]], [[8, 6], [8, 9], [9]]]  # equal tokens corefer
    windows = toy_windows([[(src, src) for src in each] for each in sources])

    def clusters(windows):
        batch, found = whole_batch(windows), {}
        for _, start, _, cluster in batch.mentions.tolist():
            found.setdefault(cluster, []).append(int(batch.src[0, start]))
        return sorted(found.values())

    own, donor = np.array([2]), np.array([5])
    assert clusters(without_context(windows, own)) == [[6, 6], [7]]
    assert clusters(with_context_of(windows, own, donor)[0]) == [[6], [6, 6], [7], [8, 8]]


@pytest.mark.parametrize(("context", "count"), [(0, 12), (2, 2)])
def test_leading_sentences_get_windows_if_the_corpus_translates_them(context, count):
    windows = WindowSet(text_arrays(numbered(3, 3), context), None, WindowSettings(3))
    led, wanted = swapped(windows, leading=True)
    assert len(led) == count
    assert led.batch(wanted).src.equal(whole_batch(swapped(windows)[0]).src)
