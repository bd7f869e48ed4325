import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from anaphor.core.hub import cache_first, from_pretrained, is_cached, model_file

hub = pytest.importorskip("huggingface_hub")


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """Cache the model a/b, and return the files that the hub is then asked for."""
    for file in ("refs/main", "snapshots/1/config.json", ".no_exist/1/vocab.json"):
        (tmp_path / "models--a--b" / file).parent.mkdir(parents=True)
        (tmp_path / "models--a--b" / file).write_text("1")
    files = []

    def unreachable(name, file):
        files.append(file)
        raise OSError

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "hf_hub_download", unreachable)
    return files


def test_the_hub_is_asked_only_about_files_that_the_cache_does_not_know(asked):
    assert model_file("a/b", "config.json").read_text() == "1"
    assert model_file("a/b", "vocab.json") is model_file("a/b", "new.json") is None
    assert asked == ["new.json"]


def test_what_is_cached_is_known_without_the_hub(asked, monkeypatch):
    assert is_cached("a/b")
    assert not any(map(is_cached, ["a/c", "./no/such/folder", "https://example.invalid/m.tgz"]))
    assert not asked
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert not is_cached("a/b")


def test_a_file_can_be_the_first_thing_that_a_process_asks_for(tmp_path):
    """The library loads its parts lazily, and in this process other tests have loaded them."""
    code = "from anaphor.core.hub import model_file; print(model_file('a/b', 'config.json'))"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=offline, text=True) == "None\n"


def test_a_tokenizer_is_fetched_where_the_cache_has_only_the_configuration(tmp_path):
    """Offline, transformers makes up an empty one for Qwen and GPT-2, and raises nothing."""
    transformers = pytest.importorskip("transformers")
    (tmp_path / "config.json").write_text('{"model_type": "qwen2"}')

    def load(name, local_files_only, **options):
        if local_files_only:
            return transformers.AutoTokenizer.from_pretrained(tmp_path, **options)
        return "fetched"

    assert from_pretrained(SimpleNamespace(from_pretrained=load), "a/b") == "fetched"


def test_a_fault_that_no_download_cures_is_raised_at_once():
    def load(offline):
        assert offline
        raise RuntimeError("out of memory")

    with pytest.raises(RuntimeError):
        cache_first(load)
