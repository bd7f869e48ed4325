"""Trans+COREF against the numbers that Vu et al.'s own code gives for the same weights."""

import json
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from anaphor.core.settings import PAPER_HEAD, ModelSettings
from anaphor.data.batch import Batch
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.transformer import Blueprint
from anaphor.model.weights import set_weights


class Release:
    def __init__(self, folder):
        self.folder, values = folder, json.loads((folder / "values.json").read_text())
        self.cases, self.label_smoothing = values["cases"], values["label_smoothing"]
        sizes = [values["vocabulary"]] * 2
        settings = ModelSettings(**values["model"]), replace(PAPER_HEAD, **values["coreference"])
        self.model = CoreferenceTransformer(Blueprint(*sizes, *settings, values["max_span"]), True)
        set_weights(self.model, load_file(folder / "weights.safetensors"))

    def batch(self, name):
        src, tgt, mentions = (self.cases[name][key] for key in ("src", "tgt", "mentions"))
        mentions = torch.tensor(mentions, dtype=torch.long).view(-1, 4)
        return Batch(torch.tensor(src), torch.tensor(tgt), mentions)

    def losses(self, batch):
        losses = self.model.losses(batch, self.label_smoothing)
        return {f"{name}_loss": value for name, value in losses.terms.items()} | {
            "total_loss": losses.objective
        }


@pytest.fixture
def release(shared_data):
    return Release(shared_data / "transcoref-values")


def close(ours, theirs):
    return ours.item() == pytest.approx(theirs, rel=2e-6)


@pytest.mark.parametrize("name", ["equal_lengths", "alone_0", "alone_1", "alone_2"])
def test_losses_and_kept_spans_are_theirs(release, name):
    batch, theirs = release.batch(name), release.cases[name]["authors"]
    assert all(close(ours, theirs[key]) for key, ours in release.losses(batch).items())
    links = release.model.predict_links(batch)
    kept = torch.stack([links.starts, links.ends], -1).tolist()
    assert kept == [window["kept_spans"] for window in theirs["windows"]]


def test_gradients_are_theirs(release):
    batch = release.batch("equal_lengths")
    (release.losses(batch)["total_loss"] / batch.tgt_real.sum()).backward()
    ours = {name: parameter.grad for name, parameter in release.model.named_parameters()}
    theirs = load_file(release.folder / "gradients.safetensors")
    torch.testing.assert_close(ours, theirs, atol=3e-5, rtol=1e-5)


def test_only_they_ignore_a_mention_at_the_first_token(release):
    batch = release.batch("mention_at_token_0")
    theirs = release.cases["mention_at_token_0"]["authors"]["coreference_loss"]
    without = replace(batch, mentions=batch.mentions[batch.mentions[:, 1] > 0])
    assert close(release.losses(without)["coreference_loss"], theirs)
    assert not close(release.losses(batch)["coreference_loss"], theirs)


def test_only_their_head_reads_padding(release):
    batch, theirs = release.batch("padded"), release.cases["padded"]["authors"]
    ours = release.losses(batch)
    assert close(ours["translation_loss"], theirs["translation_loss"])
    assert not close(ours["coreference_loss"], theirs["coreference_loss"])
    # The batch is one window of `equal_lengths`, and those that they also scored alone.
    first = release.losses(release.batch("equal_lengths").select(torch.tensor([2])))
    alone = sum(release.cases[f"alone_{n}"]["authors"]["coreference_loss"] for n in range(3))
    assert close(ours["coreference_loss"], first["coreference_loss"].item() + alone)
