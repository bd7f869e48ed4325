from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import BackboneSettings, WindowSettings
from anaphor.engines.native.likelihood import sentence_log_probs
from anaphor.model.weights import WEIGHTS, copy_weights, save_tensors
from anaphor.stages.backbone import write_backbone
from anaphor.stages.decode import open_run
from anaphor.systems.networks import build_model
from anaphor.text.subwords import Vocabulary
from tests.model.pretrained.checkpoints import write_checkpoint
from tests.stages.toy_runs import toy_files, toy_recipe
from tests.toys import DEVICES, toy_documents

CPU = torch.device("cpu")


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("system", "ahead"), [("base-doc", 0), ("base-doc", 1), ("han-both", 0)])
def test_the_log_probs_of_cxmi_are_those_of_one_sentence_at_a_time(tmp_path, system, ahead, device):
    recipe = toy_recipe(system)
    recipe = replace(recipe, window=WindowSettings(3, ahead=1)) if ahead else recipe
    check_log_probs(tmp_path, recipe, torch.device(device))


@pytest.mark.slow
@pytest.mark.parametrize("family", ["t5", "mbart"])
def test_a_pretrained_backbones_frame_is_not_scored(tmp_path, family):
    (folder := tmp_path / family).mkdir()
    write_checkpoint(family, folder)
    check_log_probs(tmp_path, replace(toy_recipe(), backbone=BackboneSettings(str(folder))), CPU)


def check_log_probs(folder, recipe, device):
    documents = toy_documents()
    inputs = toy_files(folder, documents) | {"weights": str(folder / "weights")}
    if recipe.backbone:
        write_backbone(recipe.backbone.name, "en", "de", inputs["subwords"], inputs["weights"])
    torch.manual_seed(0)
    model = build_model(recipe, Vocabulary.load(inputs["subwords"]))
    save_tensors(inputs["weights"], WEIGHTS, copy_weights(model), {})
    pairs = [pair for document in documents for pair in document]
    _, model, windows = open_run(recipe, inputs, CPU)

    def log_prob(number):
        batch = windows.batch(np.array([number]))
        log_probs = model.logits(model.decode(batch, model.encode(batch)))[0].log_softmax(1)
        earlier = pairs[windows.first[number] : number]
        start = windows.before[number] + sum(len(tgt) + 1 for _, tgt in earlier)
        start *= batch.whole_target
        places = range(start, start + len(pairs[number][1]) + 1)
        return np.mean([log_probs[place, batch.tgt[0, place]].item() for place in places])

    expected = [*map(log_prob, range(len(pairs)))]
    assert sentence_log_probs(model.to(device), windows) == pytest.approx(expected, abs=1e-5)
