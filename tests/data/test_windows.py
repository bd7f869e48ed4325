import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.core.settings import TrainingSettings, WindowSettings
from anaphor.core.symbols import EOS, PAD, RESERVED, SEPARATOR
from anaphor.data.arrays import arrays_checksum, join_chunks, read_arrays, write_arrays
from anaphor.data.batching import batches_by_length, epoch_updates, planned_updates
from anaphor.data.windows import WindowSet
from tests.toys import mention_arrays, text_arrays, toy_documents, toy_windows

sentences = st.lists(st.integers(RESERVED, 99), max_size=6)
corpora = st.lists(
    st.lists(st.tuples(sentences, sentences), min_size=2, max_size=6), min_size=1, max_size=3
)


def joined(sentences):
    return [*[token for sentence in sentences for token in [*sentence, SEPARATOR]][:-1], EOS]


def plain_window(document, own, settings, limit_target, whole_target):
    offsets = range(-settings.back, settings.ahead + 1)
    kept = [offset for offset in offsets if 0 <= own + offset < len(document)]

    def ids(side):
        shown = offsets if whole_target or side == 0 else [0]
        return joined([document[own + each][side] if each in kept else [] for each in shown])

    while kept != [0] and max(len(ids(0)), len(ids(1)) * limit_target) > settings.max_tokens:
        kept.remove(max(kept, key=abs))
    return ids(0), ids(1)


@given(
    corpora,
    st.integers(1, 4),
    st.integers(5, 30),
    st.tuples(st.booleans(), st.booleans()),
    st.integers(0, 1),
    st.randoms(),
)
def test_batches_equal_windows_built_one_by_one(documents, size, max_tokens, modes, context, draw):
    settings = WindowSettings(size, max_tokens=max_tokens, ahead=draw.randrange(size))
    windows = WindowSet(
        text_arrays(documents, context),
        mention_arrays(documents, size, context, settings.ahead),
        settings,
        limit_target=modes[0],
        whole_target=modes[1],
    )
    plain = [
        plain_window(document, own, settings, *modes)
        for document in documents
        for own in range(context, len(document))
    ]
    assert len(windows) == len(plain)
    chosen = draw.choices(range(len(plain)), k=5)
    batch = windows.batch(np.array(chosen))
    assert windows.select(np.array(chosen)).batch(np.arange(5)).mentions.equal(batch.mentions)
    assert windows.target_tokens(np.array(chosen)) == batch.tgt_real.sum()
    for row, (src, tgt) in enumerate(plain[number] for number in chosen):
        assert batch.src[row].tolist() == src + [PAD] * (batch.src.size(1) - len(src))
        assert batch.tgt[row].tolist() == tgt + [PAD] * (batch.tgt.size(1) - len(tgt))
        expected = [[row, at, at + 1, token] for at, token in enumerate(src) if token >= RESERVED]
        assert batch.mentions[batch.mentions[:, 0] == row].tolist() == expected


def test_sentences_that_are_encoded_apart_are_left_out_one_by_one():
    document = [([5], [5]), ([6] * 9, [6]), ([7], [7]), ([8], [8]), ([9], [9])]
    settings = WindowSettings(5, max_tokens=8, ahead=2)
    windows = WindowSet(
        text_arrays([document]), None, settings, whole_target=False, offsets=(-2, -1, 2)
    )
    batch = windows.batch(np.array([2]))
    assert batch.src.tolist() == [joined([[5], [], [7], [], [9]])]
    assert batch.tgt.tolist() == [[7, EOS]]
    assert [token for token in batch.translated_src[0].tolist() if token != PAD] == [7]
    assert windows.within_limit.tolist() == [0, 2, 3, 4]


@given(
    st.lists(st.integers(1, 40), max_size=50), st.integers(1, 100), st.none() | st.integers(1, 5)
)
def test_each_window_is_in_one_batch_within_the_budget(lengths, budget, most):
    lengths = np.array(lengths, dtype=int)
    batches = batches_by_length(lengths, budget, most)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * lengths[batch].max() <= budget
        assert len(batch) <= (most or len(lengths))


@pytest.mark.parametrize("stride", [1, 3])
def test_as_many_epochs_as_the_stride_take_each_usable_window_once(stride):
    too_long = [([5] * 40, [5]), ([5], [5] * 40)]
    windows = toy_windows([too_long, *toy_documents(count=9)], stride=stride, max_tokens=30)
    settings = TrainingSettings(batch_tokens=60, accumulate=2, epochs=stride)
    updates = [
        each for epoch in range(stride) for each in epoch_updates(windows, settings, 1, epoch)
    ]
    taken = sorted(index for update in updates for batch in update for index in batch)
    assert taken == list(range(2, len(windows)))
    assert planned_updates(windows, settings, 1) == len(updates)


def test_arrays_come_back_from_disk_as_they_were_joined(tmp_path):
    chunks = [
        {"flat": np.arange(n), "rows": np.full((n, 4), n), "none": np.zeros((0, 4))}
        for n in (2, 0, 3)
    ]
    write_arrays(tmp_path / "all", chunks)
    write_arrays(tmp_path / "some", chunks[:1])
    read = read_arrays(tmp_path / "all")
    for name, joined in join_chunks(chunks).items():
        assert read[name].shape == joined.shape and (read[name] == joined).all()
    assert isinstance(read["rows"].base, np.memmap)
    assert arrays_checksum(tmp_path / "all") != arrays_checksum(tmp_path / "some")
