import os
import random
import sys

import pytest
import torch
import yaml

from anaphor.bench import decode, train
from anaphor.bench.setup import Setup, Size
from anaphor.bench.text import Text
from anaphor.core.settings import ModelSettings
from anaphor.report.targets import load_plan
from gpu_node.bundle import Bundle
from gpu_node.pack import pack
from tests.bench import torch_transformer
from tests.conftest import ROOT

# With no dropout, sides that do the same work have the same loss.
MODEL = ModelSettings(2, 2, width=16, heads=2, feed_forward=32, dropout=0)
TINY = Size(MODEL, merges=40, updates=2, training_tokens=200, decoding_tokens=1500, documents=2)

PAIRS = [
    ("Anna opened the door.", "Anna a ouvert la porte."),
    ("She closed it again, and left.", "Elle l'a refermée, et elle est partie."),
    ("The report is long.", "Le rapport est long."),
    ("It has 2,000 pages, and nobody reads it.", "Il a 2 000 pages, et personne ne le lit."),
]


@pytest.fixture(scope="session")
def setup(tmp_path_factory):
    folder, choose = tmp_path_factory.mktemp("bench"), random.Random(1).choices
    documents = [choose(PAIRS, k=size) for size in (7, 2, 6, 9, 3)]
    for side, lang in enumerate(("en", "fr")):
        blocks = ("".join(f"{pair[side]}\n" for pair in document) for document in documents)
        (folder / f"toy.{lang}").write_text("\n".join(blocks), "utf-8")
    splits = {split: {"files": ["toy.en", "toy.fr"]} for split in ("train", "valid", "test")}
    (folder / "toy.yaml").write_text(yaml.safe_dump({"corpora": {"toy-en-fr": splits}}))
    text = Text(load_plan({"experiment": str(folder / "toy.yaml"), "cache": folder / "cache"}))
    return Setup(text, {"tiny": TINY}, window=4, repeats=2, threads=1, device=torch.device("cpu"))


@pytest.fixture(scope="session")
def bundle(setup, tmp_path_factory):
    pack(setup.text, folder := tmp_path_factory.mktemp("packed") / "gpu", merges=(40, 20))
    return Bundle.open(folder)


@pytest.fixture(
    params=[pytest.param(name, marks=pytest.mark.slow) for name in ("torch", "fairseq")]
)
def peer(request, monkeypatch):
    """The peer's name and interpreter. torch's Transformer stands in where there is no fairseq."""
    if request.param == "fairseq":
        if python := os.environ.get("ANAPHOR_FAIRSEQ_PYTHON"):
            return "fairseq", python
        pytest.skip("set ANAPHOR_FAIRSEQ_PYTHON to the interpreter of envs/fairseq.yaml")
    monkeypatch.setattr(train, "_FAIRSEQ", f"{torch_transformer.__name__}:Training")
    monkeypatch.setattr(decode, "_FAIRSEQ", f"{torch_transformer.__name__}:Decoding")
    monkeypatch.chdir(ROOT)
    return "torch", sys.executable
