from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from anaphor.annotators import cache
from anaphor.annotators.cache import CachedAnnotator
from anaphor.core.documents import Passage


def passages(*lengths):
    return [Passage(str(at), [["word"] * length]) for at, length in enumerate(lengths)]


def ends(*lengths):
    return [[[(0, 1), (length - 1, length)]] for length in lengths]


@pytest.fixture
def work(monkeypatch):
    """Install an annotator that links a passage's ends, and return a log of what it did."""
    log = SimpleNamespace(loads=0, lengths=[], fails_at=None)

    class Logged:
        def __init__(self, lang, path, device):
            log.loads += 1

        def annotate(self, batch):
            lengths = [len(passage.tokens) for passage in batch]
            if log.fails_at in lengths:
                raise KeyboardInterrupt
            log.lengths += lengths
            return ends(*lengths)

    monkeypatch.setattr(cache, "ANNOTATORS", {"s2e": Logged, "allennlp": Logged})
    return log


def cached(folder, name="s2e", path=None, device="cpu"):
    return CachedAnnotator(name, "en", path and str(path), device, folder)


def test_equal_passages_are_annotated_once(work, tmp_path):
    annotator = cached(tmp_path)
    assert annotator.annotate(passages(2, 3, 2)) == ends(2, 3, 2)
    assert annotator.annotate(passages(4, 3)) == ends(4, 3)
    assert (work.loads, work.lengths) == (1, [2, 3, 4])


def test_a_full_cache_loads_no_model(work, tmp_path):
    cached(tmp_path).annotate(passages(2, 3))
    assert cached(tmp_path, device="cuda").annotate(passages(3, 2)) == ends(3, 2)
    assert work.loads == 1


def test_sentence_breaks_and_the_annotator_are_in_the_key(work, tmp_path):
    cached(tmp_path).annotate([Passage("1", [["a", "b"]]), Passage("1", [["a"], ["b"]])])
    cached(tmp_path, "allennlp").annotate([Passage("1", [["a", "b"]])])
    assert work.lengths == [2, 2, 2]


def test_a_model_is_known_by_its_content(work, tmp_path):
    model = tmp_path / "model"
    model.mkdir()
    (model / "weights").write_text("old")
    cached(tmp_path, path=model).annotate(passages(2))
    model = model.rename(tmp_path / "moved")
    (model / ".snakemake_timestamp").touch()
    cached(tmp_path, path=model).annotate(passages(2))
    assert work.loads == 1
    (model / "weights").write_text("new")
    cached(tmp_path, path=model).annotate(passages(2))
    assert work.loads == 2


def test_a_killed_job_keeps_its_finished_packs(work, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_PASSAGES_IN_A_PACK", 2)
    work.fails_at = 5
    with pytest.raises(KeyboardInterrupt):
        cached(tmp_path).annotate(passages(2, 3, 4, 5))
    work.fails_at = None
    assert cached(tmp_path).annotate(passages(2, 3, 4, 5)) == ends(2, 3, 4, 5)
    assert work.lengths == [2, 3, 4, 5]


@pytest.mark.parametrize("kept_bytes", [0, 70, -5])
def test_a_damaged_pack_is_made_again(work, tmp_path, kept_bytes):
    cached(tmp_path).annotate(passages(2, 3))
    [pack] = tmp_path.glob("*/*")
    pack.write_bytes(pack.read_bytes()[:kept_bytes])
    assert cached(tmp_path).annotate(passages(2, 3)) == ends(2, 3)
    assert cached(tmp_path).annotate(passages(2, 3)) == ends(2, 3)
    assert work.loads == 2


def test_shards_share_a_folder(work, tmp_path):
    shards = [range(first, first + 10) for first in range(2, 42, 5)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda own: cached(tmp_path).annotate(passages(*own)), shards))
    assert results == [ends(*shard) for shard in shards]
    work.lengths.clear()
    assert cached(tmp_path).annotate(passages(*range(2, 47))) == ends(*range(2, 47))
    assert work.lengths == []
