"""The half of test_engine.py that runs in fairseq's environment, which has no pytest.

`python fairseq_check.py FUNCTION ARGUMENT...` prints the function's result as JSON.
"""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch

from anaphor.core.settings import DecodingSettings
from anaphor.core.validation import parse
from anaphor.decoding.inference import translate_windows
from anaphor.engines.fairseq.training import translate_with_fairseq
from anaphor.engines.model_folder import SUBWORDS_FILE, WEIGHTS_FILE, read_card
from anaphor.model.transformer import Blueprint
from anaphor.model.weights import copy_weights
from anaphor.stages.decode import open_run
from anaphor.stages.job import job
from anaphor.stages.train import train_run
from anaphor.systems.recipe import Recipe

CPU = torch.device("cpu")


def train(case_file):
    case = json.loads(Path(case_file).read_text())
    files = {"log": [f"{case_file}.log"], "output": [case["output"]]}
    with job(SimpleNamespace(**files, input={}, params={})):
        train_run(parse(Recipe, case["recipe"]), case["inputs"], case["output"], CPU)


def translate(case_file):
    """Return each case's N-best lists, and how far the engines' log-probabilities are apart."""
    results = []
    for case in json.loads(Path(case_file).read_text()):
        recipe, settings = parse(Recipe, case["recipe"]), DecodingSettings(**case["decoding"])
        _, model, windows = open_run(recipe, case["inputs"], CPU)
        lists = translate_with_fairseq(
            model, recipe, windows, settings, str, hasattr(model, "head")
        )
        lists = [[*map(asdict, candidates)] for candidates in lists]
        results.append({"lists": lists, "gaps": _gaps(model, recipe, windows)})
    return results


def agreement(model_folder):
    """Compare the engines on the first 500 test sentences of the corpus that trained a model."""
    folder = Path(model_folder)
    card = read_card(folder)
    test = folder.parents[2] / "data" / card.corpus / "test"
    inputs = {"subwords": folder / SUBWORDS_FILE, "weights": folder / WEIGHTS_FILE}
    inputs["text"] = test / "text"
    if card.annotation:
        inputs["mentions"] = next(test.glob("mentions*"))
    _, model, windows = open_run(card.recipe, inputs, CPU)
    windows = windows.select(np.arange(500))
    as_fairseq = replace(card.decoding, early_stopping=True)
    ours = translate_windows(model, windows, as_fairseq, str, explain=False)
    theirs = translate_with_fairseq(model, card.recipe, windows, card.decoding, str, False)
    pairs = [(native[0], peer[0]) for native, peer in zip(ours, theirs, strict=True)]
    # The text is one sentence of a window, so equal scores stand for the rest of it.
    leads = [native.translation - peer.translation for native, peer in pairs]
    same_text = [native.text == peer.text for native, peer in pairs]
    return {
        "same_sentence": sum(same_text),
        "same_window": sum(
            t and abs(lead) < 1e-4 for t, lead in zip(same_text, leads, strict=True)
        ),
        "native_scores_higher": sum(lead >= 1e-4 for lead in leads),
        "fairseq_scores_higher": sum(lead <= -1e-4 for lead in leads),
        "gaps": _gaps(model, card.recipe, windows),
    }


def stock_scores(folder, checkpoint, src, tgt):
    """Score a line of symbols with fairseq alone: log p of each of the target's, and of </s>."""
    from fairseq.models.transformer import TransformerModel

    hub = TransformerModel.from_pretrained(folder, checkpoint).eval()
    src_ids = hub.src_dict.encode_line(src, add_if_not_exist=False).long()[None]
    tgt_ids = hub.tgt_dict.encode_line(tgt, add_if_not_exist=False).long()[None]
    logits, _ = hub.models[0](src_ids, None, tgt_ids.roll(1, 1))
    return {
        "log_probs": logits.log_softmax(-1).gather(2, tgt_ids[..., None]).flatten().tolist(),
        "logits": logits.gather(2, tgt_ids[..., None]).flatten().tolist(),
    }


@torch.no_grad()
def _gaps(model, recipe, windows):
    """Return the largest differences: of any subword at any place, and of the head's total."""
    from anaphor.fairseq_plugin.network import (
        INTO_FAIRSEQ,
        OUT_OF_FAIRSEQ,
        Network,
        turn_ids,
        turn_rows,
    )

    sizes = model.src_embedding.num_embeddings, model.tgt_embedding.num_embeddings
    blueprint = Blueprint(*sizes, recipe.model, recipe.coreference, recipe.max_span)
    network = Network(blueprint, copy_weights(model))
    network.module.eval()
    gaps = {"subword": 0.0, "head": 0.0}
    for chosen in np.array_split(np.argsort(windows.lengths), len(windows) // 25 + 1):
        batch = windows.batch(chosen)
        decoded = model.decode(batch, encoded := model.encode(batch))
        ours = model.logits(decoded)[batch.tgt_real]
        src, previous = (turn_ids(ids, INTO_FAIRSEQ) for ids in (batch.src, batch.decoder_input))
        theirs = network.module(src, None, previous)[0][batch.tgt_real]
        gap = ours.log_softmax(-1) - turn_rows(theirs.log_softmax(-1).T, OUT_OF_FAIRSEQ).T
        gaps["subword"] = max(gaps["subword"], gap.abs().max().item())
        if hasattr(model, "head"):
            prepared = model.head.prepare(encoded, batch.src_real)
            explained = model.head.log_prob(batch, *prepared, decoded, batch.tgt_real)
            gap = explained - network.coreference_log_prob(batch)
            gaps["head"] = max(gaps["head"], gap.abs().max().item())
    return gaps


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
