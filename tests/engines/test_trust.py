"""A stored file can name code, which is imported only if the user names it too."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from anaphor import AnaphorError, Translator

STORED = Path(__file__).parent.parent / "stored"
TEXT = [["Laura bought a lamp.", "It is old."]]
MODULE = """
import os
from anaphor.annotators.rules.annotator import RulesAnnotator as Annotator
from anaphor.systems.registry import SYSTEMS
from anaphor.text.tokenizers.spacy import SpacyTokenizer as Tokenizer
SYSTEM = SYSTEMS["trans-coref"]
"""
NAMING = {
    "system": lambda card: card["recipe"].update(system="theirs:SYSTEM"),
    "tokenizer": lambda card: card.update(tokenizer="theirs:Tokenizer"),
    "target tokenizer": lambda card: card.update(tgt_tokenizer="theirs:Tokenizer"),
    "annotator": lambda card: card["annotation"].update(annotator="theirs:Annotator"),
}


@pytest.fixture(autouse=True)
def _their_module(tmp_path, monkeypatch):
    (tmp_path / "theirs.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("theirs", None)


def changed(stored, tmp_path, change, file="model.json"):
    folder = shutil.copytree(STORED / stored, tmp_path / "model")
    fields = json.loads((folder / file).read_text())
    change(fields)
    (folder / file).write_text(json.dumps(fields))
    return folder


@pytest.mark.parametrize("part", NAMING)
def test_a_folder_opens_whole_once_its_module_is_named_and_not_before(tmp_path, part):
    folder = changed("set1/model", tmp_path, NAMING[part])
    for trust in ((), "their", ["other"]):
        with pytest.raises(AnaphorError, match=r"model\.json: .*--trust theirs,"):
            Translator(folder, trust=trust)
    assert "theirs" not in sys.modules
    expected = Translator(STORED / "set1/model").translate(TEXT, rerank=True)
    assert Translator(folder, trust="theirs").translate(TEXT, rerank=True) == expected


@pytest.mark.parametrize("command", ["translate", "explain", "export", "convert"])
def test_every_command_that_opens_a_folder_asks(anaphor, tmp_path, command):
    if command == "export":
        pytest.importorskip("ctranslate2")
    folder = changed("set1/model", tmp_path, NAMING["system"])
    output = [tmp_path / "out"] if command in ("export", "convert") else []
    refused = anaphor(command, *output, "--model", folder, stdin="It is old.\n")
    assert refused.code == 2 and "--trust theirs" in refused.err and "theirs" not in sys.modules
    trust = "--trust", "other", "--trust", "theirs"
    assert anaphor(command, *output, "--model", folder, *trust, stdin="It is old.\n").code == 0


def test_an_export_asks(tmp_path):
    pytest.importorskip("ctranslate2")
    name = NAMING["tokenizer"]
    folder = changed("set3/export", tmp_path, lambda fields: name(fields["model"]), "export.json")
    with pytest.raises(AnaphorError, match=r"export\.json: .*--trust theirs"):
        Translator(folder)
    assert "theirs" not in sys.modules
    expected = Translator(STORED / "set3/export").translate(TEXT)
    assert Translator(folder, trust="theirs").translate(TEXT) == expected


def test_a_reranker_asks(tmp_path):
    head, model = changed("set7/model", tmp_path, NAMING["annotator"]), STORED / "set7/model"
    with pytest.raises(AnaphorError, match="--trust theirs"):
        Translator(model, reranker=head)
    assert "theirs" not in sys.modules
    expected = Translator(model, reranker=model).translate(TEXT)
    assert Translator(model, reranker=head, trust="theirs").translate(TEXT) == expected


def test_naming_a_module_does_not_name_those_that_it_imports(tmp_path):
    folder = changed("set1/model", tmp_path, lambda card: card.update(tokenizer="theirs:os.getenv"))
    with pytest.raises(AnaphorError, match=r"--trust theirs:os\.getenv"):
        Translator(folder, trust="theirs")


def test_an_archive_of_allennlp_counts_as_code(tmp_path):
    archive = {"annotator": "allennlp", "path": "annotator/model.tar.gz"}
    folder = changed("set1/model", tmp_path, lambda card: card["annotation"].update(archive))
    with pytest.raises(AnaphorError, match="--trust allennlp"):
        Translator(folder)
    assert Translator(folder, trust="allennlp").translate(TEXT)


def test_the_text_to_translate_cannot_agree_to_a_hugging_face_models_code(anaphor, tmp_path):
    pytest.importorskip("transformers")
    (folder := tmp_path / "llm").mkdir()
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    classes = {"AutoConfig": "own.Config", "AutoTokenizer": ["own.Tokenizer", None]}
    config = {"architectures": ["OwnForCausalLM"], "model_type": "own", "auto_map": classes}
    (folder / "config.json").write_text(json.dumps(config))
    done = anaphor("translate", "--model", folder, "--tgt", "de", stdin="y\ny\n")
    assert done.code == 2 and not done.out and not (tmp_path / "ran").exists()


def test_no_output_overwrites_a_file_of_the_model(anaphor, tmp_path):
    card = changed("set1/model", tmp_path, lambda _: None) / "model.json"
    before = card.read_bytes()
    done = anaphor("explain", "--model", card.parent, "--out", card, stdin="It is old.\n")
    assert done.code == 2 and card.read_bytes() == before
