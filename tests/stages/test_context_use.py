from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import BackboneSettings, DecodingSettings, WindowSettings
from anaphor.decoding.nbest import read_nbest
from anaphor.evaluation.context_sample import sample
from anaphor.evaluation.metric import Counted
from anaphor.model.weights import WEIGHTS, copy_weights, save_tensors
from anaphor.stages import context_use
from anaphor.stages.backbone import write_backbone
from anaphor.stages.context_use import probe_context
from anaphor.stages.decode import decode_split, open_run
from anaphor.systems.networks import build_model
from anaphor.text.subwords import Vocabulary
from tests.model.pretrained.checkpoints import write_checkpoint
from tests.stages.toy_runs import toy_files, toy_recipe
from tests.toys import DEVICES, toy_documents

CPU = torch.device("cpu")
SEARCH = DecodingSettings(beam=2, max_length_ratio=1, max_length_extra=1)


def probe(folder, recipe, documents, settings=SEARCH, device=CPU):
    inputs = toy_files(folder, documents) | {"weights": str(folder / "weights")}
    if recipe.backbone:
        write_backbone(recipe.backbone.name, "en", "de", inputs["subwords"], inputs["weights"])
    torch.manual_seed(0)
    model = build_model(recipe, Vocabulary.load(inputs["subwords"]))
    save_tensors(inputs["weights"], WEIGHTS, copy_weights(model), {})
    outputs = {name: str(folder / name) for name in ("cxmi", "swapped_cxmi", "nbest")}
    probe_context(recipe, settings, inputs, outputs, device)
    return inputs, *map(Counted.load, [outputs["cxmi"], outputs["swapped_cxmi"]])


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("system", "ahead"), [("base-doc", 0), ("base-doc", 1), ("han-both", 0)])
def test_cxmi_is_that_of_one_sentence_at_a_time(tmp_path, system, ahead, device):
    recipe = toy_recipe(system)
    recipe = replace(recipe, window=WindowSettings(3, ahead=1)) if ahead else recipe
    check_cxmi(tmp_path, recipe, torch.device(device))


@pytest.mark.slow
@pytest.mark.parametrize("family", ["t5", "mbart"])
def test_a_pretrained_backbones_frame_is_not_scored(tmp_path, family):
    (folder := tmp_path / family).mkdir()
    write_checkpoint(family, folder)
    check_cxmi(tmp_path, replace(toy_recipe(), backbone=BackboneSettings(str(folder))), CPU)


def check_cxmi(folder, recipe, device):
    documents = toy_documents()
    inputs, cxmi, _ = probe(folder, recipe, documents, device=device)
    pairs = [pair for document in documents for pair in document]
    alone = toy_files(folder / "alone", [[pair] for pair in pairs])
    _, model, true = open_run(recipe, inputs, CPU)
    _, _, apart = open_run(recipe, inputs | {"text": alone["text"]}, CPU)

    def log_prob(windows, number):
        batch = windows.batch(np.array([number]))
        log_probs = model.logits(model.decode(batch, model.encode(batch)))[0].log_softmax(1)
        earlier = pairs[windows.first[number] : number]
        start = windows.before[number] + sum(len(tgt) + 1 for _, tgt in earlier)
        start *= batch.whole_target
        places = range(start, start + len(pairs[number][1]) + 1)
        return np.mean([log_probs[place, batch.tgt[0, place]].item() for place in places])

    expected = [log_prob(true, each) - log_prob(apart, each) for each in sample(len(pairs), 99)]
    assert cxmi.counts[:, 0] == pytest.approx(expected, abs=1e-5)
    assert np.abs(expected).max() > 0.01


@pytest.mark.parametrize(
    ("system", "mode"),
    [("trans-coref", "window"), ("base-doc", "prefix"), ("han-prev", "window")],
)
def test_a_copy_of_the_true_context_changes_no_translation(tmp_path, monkeypatch, system, mode):
    monkeypatch.setattr(context_use, "MOST_TRANSLATED", 5)
    monkeypatch.setattr(context_use, "choose_donors", lambda *given: (given[-1] + 3) % 6)
    document = [(src, src) for src in ([3, 4, 5], [6, 7], [8, 9, 10, 11])]
    recipe, settings = toy_recipe(system), replace(SEARCH, mode=mode)
    inputs, cxmi, swapped = probe(tmp_path, recipe, [document, document], settings)
    decode_split(recipe, settings, inputs, str(tmp_path / "true"), CPU)

    assert swapped.counts == pytest.approx(cxmi.counts, abs=1e-5)
    true = read_nbest(tmp_path / "true")
    for ours, number in zip(read_nbest(tmp_path / "nbest"), sample(6, 5), strict=True):
        assert [vars(each) | {"wording": None} for each in ours] == [
            pytest.approx(vars(each) | {"wording": None}, abs=1e-4) for each in true[number]
        ]


@pytest.mark.parametrize("system", ["codonmt", "trans-c-embedding", "hybrid-context"])
def test_a_sentence_with_no_context_gains_nothing(tmp_path, system):
    documents = toy_documents()
    _, cxmi, swapped = probe(tmp_path, toy_recipe(system), documents)
    opens = np.array([place == 0 for each in documents for place in range(len(each))])
    opens = opens[sample(len(opens), 99)]
    for counted in (cxmi, swapped):
        assert (np.abs(counted.counts[:, 0]) < 1e-5).tolist() == opens.tolist()
    assert not np.allclose(cxmi.counts, swapped.counts, atol=1e-4)


def test_one_document_has_cxmi_but_nothing_to_swap(tmp_path):
    _, cxmi, swapped = probe(tmp_path, toy_recipe(), toy_documents()[:1])
    assert len(cxmi.counts) and "one document" in swapped.missing
