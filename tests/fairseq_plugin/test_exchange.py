"""Checkpoints and dictionaries, to fairseq and from it. Nothing here needs fairseq."""

import os
import sys
from argparse import Namespace
from collections import defaultdict
from dataclasses import replace
from types import ModuleType

import numpy as np
import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.symbols import EOS, PAD, RESERVED, SEPARATOR
from anaphor.engines.fairseq.exchange import export_model, import_checkpoint
from anaphor.fairseq_plugin.checkpoints import Checkpoint
from anaphor.fairseq_plugin.dictionaries import SPECIALS, matching_rows, read_dictionary
from anaphor.model.weights import WEIGHTS, load_tensors
from tests.fairseq_plugin.toy_runs import recipe, sentence, vocabulary, write_model

BASE = recipe("base-doc")


def exported(folder, recipe=BASE, joint=True):
    model = write_model(folder, recipe, joint)
    export_model(model, folder / "out")
    return {
        "checkpoint": folder / "out" / "model.pt",
        "src_dictionary": folder / "out" / "dict.en.txt",
        "tgt_dictionary": folder / "out" / "dict.de.txt",
        "subwords": model / "subwords.json",
    }


def imported(inputs, settings=BASE.model):
    output = inputs["checkpoint"].with_name("imported.safetensors")
    import_checkpoint(settings, inputs, output)
    return load_tensors(output, WEIGHTS)[0]


def resave(inputs, change):
    saved = torch.load(inputs["checkpoint"], weights_only=False)
    change(saved)
    torch.save(saved, inputs["checkpoint"])


@pytest.mark.parametrize(("norm", "tying"), [("pre", "all"), ("post", "decoder"), ("pre", "none")])
def test_a_model_comes_back_from_fairseq_unchanged_but_for_its_head(tmp_path, caplog, norm, tying):
    caplog.set_level("INFO", "anaphor")
    coref = recipe(norm=norm, tie_embeddings=tying)
    weights = imported(exported(tmp_path, coref, joint=tying == "all"), coref.model)
    original = load_tensors(tmp_path / "weights.safetensors", WEIGHTS)[0]
    body = {name: value for name, value in original.items() if not name.startswith("head.")}
    torch.testing.assert_close(weights, body, rtol=0, atol=0)
    assert "head is left out" in caplog.text
    assert "100.0% of our subwords" in caplog.text


@pytest.mark.parametrize(
    ("symbols", "expected"),
    [
        (
            ["the", "house@@", "boat", "&apos;s", "cat", "grün"],
            [["the"], ["cat"], ["&apos;s"], ["house@@", "boat"], ["grün"], ["<unk>"]],
        ),
        (
            ["the", "▁the", "▁house", "boat", "'", "s", "▁cat", "▁gr", "ün"],
            [["▁the"], ["▁cat"], ["'", "s"], ["▁house", "boat"], ["▁gr", "ün"], ["<unk>"]],
        ),
    ],
)
def test_subwords_are_found_by_their_text_or_made_of_pieces(symbols, expected):
    subwords, symbols = vocabulary().src, [*SPECIALS, *symbols]
    rows, _ = matching_rows(subwords, symbols)
    ids = subwords.ids(sentence("the cat's houseboat grün der"))
    assert [[symbols[row] for row in rows[number]] for number in ids] == expected
    ends = [symbols[rows[number][0]] for number in (PAD, EOS, SEPARATOR)]
    assert ends == ["<pad>", "</s>", "</s>"]


def test_a_subword_that_a_dictionary_lacks_gets_the_mean_of_its_pieces(tmp_path):
    inputs, subwords = exported(tmp_path), vocabulary().tgt
    before = imported(inputs)["tgt_embedding.weight"]
    kept = {"Ġ", "i", "s"}
    entries = inputs["tgt_dictionary"].read_text("utf-8").splitlines()
    renamed = (entry if entry.split()[0] in kept else f"Ġother{entry}" for entry in entries)
    inputs["tgt_dictionary"].write_text("\n".join(renamed), "utf-8")
    (word,), row_of = subwords.ids(sentence("is")), subwords.to_record()["bpe"]["model"]["vocab"]
    expected = before[[RESERVED + row_of[piece] for piece in kept]].mean(0)
    torch.testing.assert_close(imported(inputs)["tgt_embedding.weight"][word], expected)


def test_a_dictionary_keeps_odd_symbols_in_their_rows(tmp_path):
    path = tmp_path / "dict.txt"
    path.write_text("\ufeffa 9\r\n\xa0 8\r\n7 7 \r\n<unk> 1 #fairseq:overwrite\r\n\r\n", "utf-8")
    assert read_dictionary(path) == [*SPECIALS, "a", "\xa0", "7", "<unk>"]
    path.write_text("a 9\nb\t-2.5\n")
    with pytest.raises(AnaphorError, match=r"dict\.txt:2: this is not a symbol"):
        read_dictionary(path)


def test_another_architecture_is_refused_with_the_settings_to_write(tmp_path):
    other = replace(BASE.model, heads=4, norm="pre", dropout=0.3)
    with pytest.raises(AnaphorError, match=r"Under `model`, write heads: 2, norm: post\.$"):
        imported(exported(tmp_path), other)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved: setattr(saved["args"], "activation_fn", "gelu"), "activation_fn=gelu"),
        (lambda saved: setattr(saved["args"], "decoder_attention_heads", 4), "its decoder 4"),
        (lambda saved: saved.update(args=Namespace(arch="lstm")), "no option 'encoder_layers'"),
        (lambda saved: saved.pop("args"), "holds no fairseq model"),
        (lambda saved: saved["model"].pop("encoder.layers.1.fc1.bias"), "lacks"),
        (
            lambda saved: saved["model"].update({"encoder.embed_positions.weight": torch.ones(1)}),
            "extra parameter 'encoder.embed_positions.weight'",
        ),
    ],
)
def test_a_network_that_we_cannot_be_is_refused(tmp_path, change, message):
    inputs = exported(tmp_path)
    resave(inputs, change)
    with pytest.raises(AnaphorError, match=message):
        imported(inputs)


def test_the_wrong_dictionary_and_a_cut_checkpoint_are_refused(tmp_path):
    inputs = exported(tmp_path)
    inputs["tgt_dictionary"].write_text("a 1\n")
    with pytest.raises(AnaphorError, match=r"dict\.de\.txt: .* it has 5 entries"):
        imported(inputs)
    inputs["checkpoint"].write_bytes(inputs["checkpoint"].read_bytes()[:1000])
    with pytest.raises(AnaphorError, match="cannot be read as a checkpoint"):
        imported(inputs)


def test_code_in_a_checkpoint_does_not_run(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.makedirs, (str(tmp_path / "made"),)

    torch.save({"args": MakesAFolder()}, tmp_path / "model.pt")
    with pytest.raises(AnaphorError, match=r"would run the code of 'os\.makedirs'"):
        Checkpoint(tmp_path / "model.pt")
    assert not (tmp_path / "made").exists()


def test_an_old_checkpoint_with_meters_and_fused_half_precision_weights(tmp_path, monkeypatch):
    untied = recipe("base-doc", tie_embeddings="none")
    inputs = exported(tmp_path, untied)
    expected = imported(inputs, untied.model)
    saved = torch.load(inputs["checkpoint"], weights_only=False)
    state = {name: value.half() for name, value in saved["model"].items()}
    for name in [name for name in state if ".q_proj." in name]:
        parts = [state.pop(name.replace("q_proj", f"{part}_proj")) for part in "qkv"]
        state[name.replace("q_proj.", "in_proj_")] = torch.cat(parts)
    for name in [name for name in state if name.startswith("encoder.layers")]:
        old = name.replace("self_attn_layer_norm", "layer_norms.0")
        state[old.replace("final_layer_norm", "layer_norms.1")] = state.pop(name)
    state["decoder.embed_out"] = state.pop("decoder.output_projection.weight")
    with monkeypatch.context() as patch:
        for module in ("fairseq", "fairseq.meters"):
            patch.setitem(sys.modules, module, ModuleType(module))
        meter = type("AverageMeter", (), {"__module__": "fairseq.meters"})()
        meter.val = np.float64(2.5)
        sys.modules["fairseq.meters"].AverageMeter = type(meter)
        saved |= {"model": state, "extra_state": defaultdict(dict, loss=meter)}
        torch.save(saved, inputs["checkpoint"], _use_new_zipfile_serialization=False)
    torch.testing.assert_close(imported(inputs, untied.model), expected, rtol=1e-3, atol=1e-4)


def test_converting_overwrites_nothing_and_refuses_other_networks(tmp_path):
    model = write_model(tmp_path, recipe("trans-c-embedding"))
    with pytest.raises(AnaphorError, match="already exists"):
        export_model(model, model)
    with pytest.raises(AnaphorError, match="not fairseq's Transformer"):
        export_model(model, tmp_path / "out")
    assert not (tmp_path / "out").exists()
