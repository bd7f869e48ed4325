import logging
import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import (
    BackboneSettings,
    CoreferenceSettings,
    ModelSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.core.symbols import EOS, SEPARATOR
from anaphor.engines.native.load_model import open_pretrained
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import Settings
from anaphor.model.tuning import tuned
from anaphor.model.weights import WEIGHTS, copy_weights, load_tensors
from anaphor.stages.backbone import write_backbone
from anaphor.stages.train import train_run
from anaphor.systems.networks import build_model
from anaphor.text.subwords import Vocabulary
from anaphor.training.history import METRICS_LOG
from tests.stages.toy_runs import toy_files
from tests.toys import DEVICES, toy_windows, whole_batch
from tests.training.test_negatives import contrasted

CPU = torch.device("cpu")
TRAINING = TrainingSettings(2, batch_tokens=200, learning_rate=0.01, warmup=1)


@pytest.fixture
def train(checkpoint, tmp_path):
    """`train(run, start)` returns the weights of a run on a tiny T5."""
    files, folder = toy_files(tmp_path), checkpoint("t5")[0]
    write_backbone(folder, "en", "de", files["subwords"], str(tmp_path / "converted"))
    inputs = {"subwords": files.pop("subwords")}
    inputs |= {f"{split}_{name}": files[name] for split in ("train", "valid") for name in files}
    settings = Settings(
        backbone=BackboneSettings(folder, "lora", 2),
        window=WindowSettings(3),
        model=ModelSettings(dropout=0),
        coreference=CoreferenceSettings(hidden=8, frozen_updates=2),
        warm_start=TRAINING,
        training=TRAINING,
    )

    def trained(name, start="converted"):
        run, output = Run.parse("toy", name), tmp_path / name / "weights"
        recipe = recipe_of(run, run.settings(settings))
        train_run(recipe, inputs | {"start": str(tmp_path / start)}, str(output), CPU)
        return load_tensors(output, WEIGHTS)[0]

    return trained


def changed(before, after):
    return {name for name in before if not torch.equal(before[name], after[name])}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("tuning", ["lora", "full"])
@pytest.mark.parametrize("family", ["t5", "flan-t5", "marian"])
def test_merged_weights_are_plain_and_give_the_same_loss(checkpoint, family, tuning, device):
    model = open_pretrained(checkpoint(family)[0], "en", "de", torch.device(device))[2]
    names, batch = copy_weights(model).keys(), whole_batch(toy_windows()).to(device)
    with tuned(model, BackboneSettings("toy", tuning, 2), separates=True):
        first = model.losses(batch, 0.1).objective
        first.backward()
        learning = {name for name, each in model.named_parameters() if each.grad is not None}
        assert all(shift.steps.grad.any() for shift in model.separator_shifts)
        torch.optim.Adam(model.parameters(), 0.01).step()
        adapted = model.losses(batch, 0.1).objective.item()
    assert adapted < first.item()
    assert model.losses(batch, 0.1).objective.item() == pytest.approx(adapted, rel=1e-5)
    assert copy_weights(model).keys() == names
    assert names - learning == ({"output_bias"} if tuning == "full" else names)


def test_lora_starts_as_the_backbone_and_runs_in_bf16(checkpoint):
    model = open_pretrained(checkpoint("mbart")[0], "en", "de", CPU)[2]
    batch = whole_batch(toy_windows(size=1))
    before = model.losses(batch, 0).objective.item()
    with tuned(model, BackboneSettings("toy", "lora"), separates=False):
        assert model.losses(batch, 0).objective.item() == pytest.approx(before)
    with tuned(model, BackboneSettings("toy", "lora"), separates=True):
        with torch.autocast("cpu", torch.bfloat16):
            loss = model.losses(batch, 0).objective
        loss.backward()
        assert before < loss.item() < before + len(batch.tgt.flatten()) * math.log(2)


def test_a_warm_start_with_lora_then_a_document_model(train, tmp_path, caplog):
    original = train("pretrained")
    assert not changed(load_tensors(tmp_path / "converted", WEIGHTS)[0], original)
    warm = train("warm-start")
    matrices = {name for name in original if "coder." in name and original[name].ndim == 2}
    assert changed(original, warm) == matrices

    document = train("trans-coref", "warm-start/weights")
    separator = {"tgt_embedding.weight", "tgt_embedding.separator", "output_bias"}
    assert changed(warm, document) == matrices | separator
    moved = (warm["tgt_embedding.weight"] != document["tgt_embedding.weight"]).any(1)
    assert moved.nonzero().tolist() == [[SEPARATOR]]
    assert document["output_bias"][SEPARATOR] == document["output_bias"][EOS]

    with caplog.at_level(logging.INFO, "anaphor"):
        assert not changed(document, train("trans-coref", "warm-start/weights"))
    assert "has already finished" in caplog.text


def test_frozen_trains_the_head_alone(train, tmp_path):
    name = "trans-coref+backbone.tuning=frozen+training.updates=4+training.validate_every=2"
    original, weights = train("pretrained"), train(name)
    assert changed(original, weights) == {"output_bias"}  # which lets the separator in
    first, last = (
        each["valid"] for each in METRICS_LOG.read_lines(tmp_path / name / "metrics.jsonl")
    )
    assert last["translation"] == first["translation"]
    assert last["coreference"] != first["coreference"]


@pytest.mark.parametrize("family", ["t5", "mbart"])
def test_heat_maps_leave_out_the_prompt_and_the_codes(checkpoint, family):
    card, vocabulary, _ = open_pretrained(checkpoint(family)[0], "en", "de", CPU)
    model = build_model(replace(card.recipe, system="trans-enc"), vocabulary)
    batch = whole_batch(toy_windows())
    for weights in (model.encoder_attention(batch), model.head_attention(batch)):
        assert weights.shape[2:] == (batch.src.size(1),) * 2


def test_the_dropout_is_the_experiments(checkpoint):
    card, vocabulary, _ = open_pretrained(checkpoint("t5")[0], "en", "de", CPU)
    model = build_model(replace(card.recipe, model=ModelSettings(dropout=0.25)), vocabulary)
    assert (model.dropout.rate, model.width) == (0.25, 16)


@pytest.mark.parametrize("aware", [False, True])
@pytest.mark.parametrize("tuning", ["lora", "frozen"])
@pytest.mark.parametrize("system", ["base-doc-negatives", "trans-coref-aligned"])
def test_negatives_train_on_a_backbone(system, tuning, aware, checkpoint, tmp_path):
    folder, subwords = checkpoint("t5")[0], str(tmp_path / "subwords")
    write_backbone(folder, "en", "de", subwords, str(tmp_path / "converted"))
    window = WindowSettings(2, sentence_aware=aware)
    settings = Settings(backbone=BackboneSettings(folder, tuning, 2), window=window)
    model = build_model(recipe_of(Run("toy", system), settings), Vocabulary.load(subwords))
    with tuned(model, settings.backbone, not aware):
        learns = any(each.requires_grad for each in model.parameters())
        assert learns == (aware or tuning == "lora" or system == "trans-coref-aligned")
        for rows, has_negatives in (([1, 3], True), ([0, 2], False)):
            losses = model.losses(contrasted([4, 5]).batch(np.array(rows)), 0.0)
            assert losses.objective.requires_grad == learns
            assert (losses.terms["contrast"] > 0) == has_negatives


def test_han_learns_its_context_layer_and_no_separator(train):
    sentence = train("base-sent")
    han = train("han-next", "base-sent/weights")
    assert han["context_layer.output.weight"].any()
    assert all("coder." in name for name in changed(sentence, han))
