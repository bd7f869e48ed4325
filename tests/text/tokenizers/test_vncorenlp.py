"""Our side of VnCoreNLP, against a stand-in with its habits. The real jar is not run here."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.text.tokenizers import vietnamese
from anaphor.text.tokenizers.registry import load_tokenizer


class StandIn:
    """Changes folder, logs to standard output, splits sentences and moves tone marks."""

    def __init__(self, annotators, save_dir):
        assert annotators == ["wseg"]
        os.chdir(save_dir)
        os.write(1, b"INFO Loading Word Segmentation model\n")

    def word_segment(self, text):
        spaced = " ".join(text.replace(".", " . ").replace("òa", "oà").split())
        joined = spaced.replace("hoà bình", "hoà_bình").replace("Chúng ta", "Chúng_ta")
        return joined.replace(" . ", " .\n").split("\n")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "models" / "wordsegmenter").mkdir(parents=True)
    (tmp_path / "models" / "wordsegmenter" / "vi-vocab").touch()
    (tmp_path / "models" / "wordsegmenter" / "wordsegmenter.rdr").touch()
    (tmp_path / "VnCoreNLP-1.2.jar").touch()
    monkeypatch.setenv("ANAPHOR_VNCORENLP", str(tmp_path))
    monkeypatch.setitem(sys.modules, "py_vncorenlp", SimpleNamespace(VnCoreNLP=StandIn))
    yield tmp_path
    vietnamese._start_vncorenlp.cache_clear()


def test_respelt_words_point_into_the_raw_line_which_stays_one_sentence():
    first, empty = load_tokenizer("vi").tokenize(["Chúng ta  yêu\thòa\u00a0bình. a_b _ c.", " "])
    assert first.tokens == ["Chúng ta", "yêu", "hòa\u00a0bình", ".", "a_b", "_", "c", "."]
    assert empty.tokens == []


def test_it_starts_once_and_leaves_the_working_folder_and_stdout_alone(capfd):
    before = Path.cwd()
    load_tokenizer("vi")
    load_tokenizer("vi")
    os.write(1, b"result")
    assert Path.cwd() == before
    assert capfd.readouterr() == ("result", "INFO Loading Word Segmentation model\n")


def test_lost_characters_are_refused(monkeypatch):
    monkeypatch.setattr(StandIn, "word_segment", lambda self, text: [text[1:]])
    with pytest.raises(AnaphorError, match="added or lost characters in 'xin chào'"):
        load_tokenizer("vi").tokenize(["xin chào"])


def test_a_missing_wrapper_is_not_replaced_by_pyvi(monkeypatch):
    monkeypatch.setitem(sys.modules, "py_vncorenlp", None)
    with pytest.raises(AnaphorError, match=r"envs/vncorenlp\.yaml, or choose the tokenizer 'pyvi'"):
        load_tokenizer("vi")


def test_missing_files_are_named(folder, monkeypatch):
    (folder / "VnCoreNLP-1.2.jar").unlink()
    with pytest.raises(AnaphorError, match=r"VnCoreNLP-1\.2\.jar: this part"):
        load_tokenizer("vi")
    monkeypatch.delenv("ANAPHOR_VNCORENLP")
    with pytest.raises(AnaphorError, match="Set ANAPHOR_VNCORENLP"):
        load_tokenizer("vi")


def test_a_failed_start_is_explained(monkeypatch):
    def without_java(self, annotators, save_dir):
        os.chdir(save_dir)
        raise Exception("Unable to find javac")

    monkeypatch.setattr(StandIn, "__init__", without_java)
    before = Path.cwd()
    with pytest.raises(AnaphorError, match="Check that Java is installed"):
        load_tokenizer("vi")
    assert Path.cwd() == before
