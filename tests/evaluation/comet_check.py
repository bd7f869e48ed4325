"""Run by test_comet.py in envs/comet.yaml: prints our scores and COMET's own, as JSON."""

import json
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import comet
import torch
from comet_checkpoint import ENCODER, save_checkpoint
from huggingface_hub import constants

import anaphor.stages.job
import anaphor.stages.score  # noqa: F401  (the scoring job must import here)
from anaphor.core.errors import AnaphorError
from anaphor.evaluation import METRICS
from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Segments

SAMPLES = [
    {"src": "The dog ran into the garden.", "mt": "Der Hund lief.", "ref": "Der Hund lief hinaus."},
    {"src": "Yes.", "mt": "", "ref": "Ja."},
    {"src": "She saw him.", "mt": "Sie sah ihn.", "ref": ""},
    {"src": "No.", "mt": "und " * 509, "ref": "Nein."},
    {"src": "Hello there.", "mt": "und " * 508, "ref": "Hallo."},
]


def count(model):
    src, mt, ref = ([sample[side] for sample in SAMPLES] for side in ("src", "mt", "ref"))
    counted = count_segments("comet", Segments(mt, ref, "de", src, model=str(model), device="cpu"))
    return {"scores": counted.counts[:, 0].tolist(), "signature": counted.signature}


def refusal(model):
    try:
        METRICS["comet"].prepare(SimpleNamespace(model=str(model)), None)
    except AnaphorError as error:
        return str(error)


folder = Path(sys.argv[1])
torch.manual_seed(0)
# The model is laid out as if it had been fetched from the hub under the name test/comet.
snapshot = folder / "hub/models--test--comet/snapshots/0"
checkpoint = save_checkpoint(snapshot, ENCODER)
(snapshot.parents[1] / "refs").mkdir()
(snapshot.parents[1] / "refs/main").write_text("0")
theirs = comet.load_from_checkpoint(checkpoint).predict(SAMPLES, batch_size=1, gpus=0).scores

connections = []
socket.socket.connect = socket.socket.send = lambda _, to: connections.append(str(to))
socket.getaddrinfo = lambda host, *_, **__: connections.append(host)
constants.HF_HUB_CACHE = str(folder / "hub")
results = {
    "theirs": theirs,
    "ours": count("test/comet"),
    "refusals": [refusal(model) for model in (snapshot, checkpoint, folder, folder / "lost.ckpt")],
    "connections": connections,
}
print(json.dumps(results))
