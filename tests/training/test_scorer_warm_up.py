from dataclasses import replace

import pytest
import torch

from anaphor.core.settings import BackboneSettings, CoreferenceSettings, TrainingSettings
from anaphor.core.validation import parse
from anaphor.data.arrays import read_arrays
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import Settings
from anaphor.model.weights import WEIGHTS, load_tensors
from anaphor.stages.resolve import count_links
from anaphor.stages.train import train_run
from anaphor.systems.datasets import windows_of
from anaphor.systems.networks import load_model
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from tests.stages.toy_runs import toy_files, toy_recipe

CPU = torch.device("cpu")


def test_a_head_links_after_its_warm_up_and_the_translator_is_untouched(tmp_path):
    files = toy_files(tmp_path)
    inputs = {"subwords": files["subwords"]}
    for split in ("train", "valid"):
        inputs |= {f"{split}_text": files["text"], f"{split}_mentions": files["mentions"]}

    def trained(frozen_updates):
        recipe, output = toy_recipe(updates=1), tmp_path / str(frozen_updates) / "weights"
        head = CoreferenceSettings(1, 32, 0, keep_ratio=0.99, frozen_updates=frozen_updates)
        idle = replace(recipe.training, learning_rate=0)
        recipe = replace(recipe, coreference=head, training=idle)
        train_run(recipe, inputs, str(output), CPU)
        model = load_model(recipe, Vocabulary.load(files["subwords"]), output, CPU)
        windows = windows_of(recipe, read_arrays(files["text"]), read_arrays(files["mentions"]))
        right, predicted, expected = count_links(model, windows).counts.sum(0)
        return load_tensors(output, WEIGHTS)[0], 2 * right / (predicted + expected)

    (before, cold_f1), (after, warm_f1) = trained(None), trained(150)

    assert cold_f1 < 0.05 and warm_f1 > 0.6
    assert all(torch.equal(before[name], after[name]) for name in before if "head." not in name)


@pytest.mark.parametrize(
    ("settings", "updates"),
    [
        (Settings(), None),
        (Settings(warm_start=TrainingSettings()), 600),
        (Settings(warm_start=TrainingSettings(), training=TrainingSettings(2)), 150),
        (Settings(backbone=BackboneSettings("t5")), 600),
        (Settings(warm_start=TrainingSettings(), engine="fairseq"), None),
        (
            Settings(
                warm_start=TrainingSettings(), coreference=CoreferenceSettings(frozen_updates=0)
            ),
            None,
        ),
    ],
)
def test_only_a_trained_translator_gives_a_warm_up(settings, updates):
    recipe = recipe_of(Run("toy", "trans-coref"), settings)
    assert recipe.coreference.frozen_updates == updates
    assert parse(Recipe, recipe.record()) == recipe
