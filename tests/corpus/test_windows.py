from hypothesis import given
from hypothesis import strategies as st

from anaphor.core.settings import WindowSettings
from anaphor.corpus.windows import cut_windows, project_clusters


def test_each_scored_sentence_has_one_window():
    assert cut_windows(5, range(5), WindowSettings(3)) == [(0, 1), (0, 2), (0, 3), (1, 4), (2, 5)]
    assert cut_windows(4, range(4), WindowSettings(3, ahead=1)) == [(0, 2), (0, 3), (1, 4), (2, 4)]
    assert cut_windows(4, range(3, 4), WindowSettings(4)) == [(0, 4)]
    assert cut_windows(0, range(0), WindowSettings(4)) == []


@given(
    st.lists(st.integers(0, 5), min_size=1, max_size=7).filter(any), st.integers(1, 4), st.data()
)
def test_a_window_sees_the_mentions_that_lie_in_it_and_have_a_partner_there(lengths, size, data):
    tokens = sum(lengths)
    every = [(s, e) for s in range(tokens) for e in range(s + 1, min(s + 3, tokens) + 1)]
    spans = data.draw(st.lists(st.sampled_from(every), unique=True))
    clusters = [spans[0::2], spans[1::2]]
    window = WindowSettings(size, ahead=data.draw(st.integers(0, size - 1)))
    windows = cut_windows(len(lengths), range(len(lengths)), window)
    for (first, stop), seen in zip(
        windows, project_clusters(clusters, lengths, windows), strict=True
    ):
        low, high = sum(lengths[:first]), sum(lengths[:stop])
        inside = [
            sorted((s - low, e - low) for s, e in c if low <= s and e <= high) for c in clusters
        ]
        assert seen == sorted(cluster for cluster in inside if len(cluster) > 1)
