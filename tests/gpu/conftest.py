"""A test that takes `run` is run twice: by `make test` on a pretended GPU, and by `make test-gpu`
on a card. The latter leaves tests/conftest.py unread, since a node lacks what that imports."""

import warnings
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from anaphor.core.settings import ModelSettings, TrainingSettings
from anaphor.model.hardware import choose_device
from anaphor.model.speed.process import tune_process
from gpu_node.bundle import FOLDER, Bundle
from gpu_node.command import THREADS
from gpu_node.runs import Run
from tests.pretend_gpu import pretend_gpu
from tests.toys import VOCABULARY, mention_arrays, text_arrays, toy_documents

SMALL = ModelSettings(2, 2, width=128, heads=4, feed_forward=256, dropout=0, norm="pre")
BRIEF = TrainingSettings(
    updates=20, batch_tokens=1500, learning_rate=2e-3, warmup=10, validate_every=12, clip_norm=1
)


def pytest_addoption(parser):
    parser.addoption("--arrays", type=Path, default=FOLDER, help="what `make gpu-arrays` wrote")
    parser.addoption("--rehearse", action="store_true", help="tiny models on the CPU, for a card")


@pytest.fixture
def pretended_syncs():
    with pretend_gpu() as syncs:
        yield syncs


@pytest.fixture
def pretended(pretended_syncs):
    """A tiny run on toy text, whose tensors only claim to be on a GPU."""
    documents = toy_documents(count=8)
    model = replace(SMALL, encoder_layers=1, decoder_layers=1, width=16, feed_forward=24)
    training = replace(BRIEF, updates=6, batch_tokens=60, validate_every=4)
    run = Run(text_arrays(documents), mention_arrays(documents, 4), VOCABULARY, model, training)
    return replace(run, coreference=replace(run.coreference, hidden=8))


@pytest.fixture(scope="session")
def card(pytestconfig):
    """A small run on Europarl. Without a card or the arrays it fails, and does not skip."""
    run = Run.on(Bundle.open(pytestconfig.getoption("arrays")), SMALL, BRIEF)
    if pytestconfig.getoption("rehearse"):
        return replace(run.tiny(), device="cpu")
    tune_process(THREADS)
    return replace(run, device=str(choose_device("cuda")))


@pytest.fixture(params=["pretended", pytest.param("card", marks=pytest.mark.gpu)])
def where(request):
    return request.param


@pytest.fixture
def run(request, where):
    return request.getfixturevalue(where)


@pytest.fixture
def count_syncs(request, where, run):
    """Return how often some work makes Python wait for the GPU. A card has torch's own count."""
    if not run.is_on_gpu:
        pytest.skip("nothing waits for a CPU")

    def count(work):
        if where == "pretended":
            (syncs := request.getfixturevalue("pretended_syncs")).clear()
            work()
            return len(syncs)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            torch.cuda.set_sync_debug_mode("warn")
            try:
                work()
            finally:
                torch.cuda.set_sync_debug_mode("default")
        return sum("called a synchronizing" in str(warning.message) for warning in caught)

    return count
