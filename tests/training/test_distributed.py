import os
import signal
from dataclasses import replace
from datetime import timedelta
from unittest import mock

import numpy as np
import pytest
import torch
from torch import distributed, nn

from anaphor.core.errors import AnaphorError
from anaphor.model.weights import copy_weights
from anaphor.systems import codonmt
from anaphor.systems.datasets import training_examples, windows_of
from anaphor.systems.networks import build_model
from anaphor.systems.registry import SYSTEMS
from anaphor.training import checkpoint
from anaphor.training.distributed import Workers
from tests.stages.toy_runs import toy_recipe
from tests.toys import VOCABULARY, mention_arrays, text_arrays, toy_documents
from tests.training.runs import (
    QUICK,
    gradients_of,
    in_processes,
    interfering,
    metrics,
    same_weights,
    small_model,
    trainer,
)
from tests.training.test_passes import cramped, exhaust_cpu

ONE_UPDATE = replace(QUICK, updates=1, batch_tokens=200, weight_decay=0.1)


def join(folder, rank):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    meeting = f"file://{folder}/meeting"
    distributed.init_process_group("gloo", meeting, timedelta(minutes=4), world_size=2, rank=rank)


def in_a_pair(function, folder):
    assert in_processes(function, (folder, 0), (folder, 1)) == [0, 0]


def system_run(folder, system, settings):
    recipe, documents = toy_recipe(system, dropout=0), toy_documents()
    mentions = mention_arrays(documents, recipe.window.size, ahead=recipe.window.ahead)
    windows = training_examples(
        recipe, windows_of(recipe, text_arrays(documents), mentions, training=True)
    )
    torch.manual_seed(0)
    model = build_model(recipe, mock.Mock(src=range(VOCABULARY), tgt=range(VOCABULARY)))
    return trainer(folder, settings, model, windows)


def partly_used(folder):
    """One parameter is in no loss, and one only in that of a single window."""
    model, window = small_model(dropout=0), trainer(folder).train.batch(np.array([2])).src[0]
    model.never, model.seldom = nn.Parameter(torch.ones(2)), nn.Parameter(torch.ones(2))
    losses = model.losses

    def with_extra(batch, smoothing):
        found = losses(batch, smoothing)
        if any(torch.equal(row[: len(window)], window) for row in batch.src):
            return replace(found, objective=found.objective + model.seldom.sum())
        return found

    model.losses = with_extra
    return trainer(folder, ONE_UPDATE, model)


def outcome(run):
    gradients = gradients_of(run)
    run.run("toy")
    return gradients[0], copy_weights(run.model), metrics(run.folder)


def compare_with_one_process(folder, rank):
    codonmt._MASKING_RATE = 1  # no chance, as with dropout
    cases = {
        system: lambda path, system=system: system_run(path, system, ONE_UPDATE)
        for system in SYSTEMS
        if not SYSTEMS[system].reranks
    }
    three, single = (
        replace(ONE_UPDATE, batch_windows=2, accumulate=3),
        replace(ONE_UPDATE, batch_windows=1),
    )
    cases["three batches"] = lambda path: system_run(path, "trans-coref", three)
    cases["no window for one"] = lambda path: system_run(path, "trans-coref", single)
    cases["partly used"] = partly_used
    cases["one short of memory"] = lambda path: trainer(
        path,
        ONE_UPDATE,
        cramped(1 if distributed.is_initialized() and rank else 99, exhaust_cpu, True),
    )
    alone = {name: outcome(case(folder / f"{name}{rank}")) for name, case in cases.items()}
    assert {"never", "seldom"} & alone["partly used"][0].keys() == {"seldom"}

    join(folder, rank)
    for name, case in cases.items():
        run = case(folder / name)
        (gradients, weights, log), expected = outcome(run), alone[name]
        assert run.workers.size == 2 and same_weights(*run.workers.gather(weights.copy)), name
        torch.testing.assert_close(
            [gradients, log], [expected[0], expected[2]], atol=1e-5, rtol=1e-4
        )
        for key, value in weights.items():
            # Adam scales even a gradient that is only rounding up to a full step.
            sure = gradients[key].abs() > 1e-5 if key in gradients else ...
            torch.testing.assert_close(value[sure], expected[1][key][sure], atol=1e-6, rtol=0)
    distributed.destroy_process_group()


@pytest.mark.slow
def test_two_processes_make_the_update_of_one_for_every_system(tmp_path):
    in_a_pair(compare_with_one_process, tmp_path)


def meet_faults(folder, rank):
    """Whatever befalls one process, both end alike."""
    settings = replace(QUICK, updates=4, batch_tokens=200)

    def run(name, at=0, fault=None, model=None):
        model = model or interfering(at if rank else 0, fault)
        return trainer(folder / name, settings, model).run("toy")

    def terminate(_):
        signal.raise_signal(signal.SIGTERM)

    with pytest.raises(SystemExit):
        trainer(folder / f"begun alone{rank}", settings, interfering(1, terminate)).run("toy")
    join(folder, rank)
    if rank:
        checkpoint.save_tensors = lambda *_: pytest.fail("only the first process writes")
    draws = Workers(small_model())
    draws.seed_update(1, 0)
    assert len({*draws.gather(lambda: torch.rand(()).item())}) == 2

    for name in ("stopped", "for one"):
        with pytest.raises(SystemExit, match="143"):
            run(name, 2, terminate)
    assert trainer(folder / "stopped").progress.updates == 2
    assert same_weights(run("stopped"), run("unbroken"))
    assert metrics(folder / "stopped") == metrics(folder / "unbroken")
    assert trainer(folder / "begun alone0").progress.updates == 1
    run("begun alone0")

    with pytest.raises(AnaphorError, match="not finite at update 2"):
        run("nan", 2, lambda losses: replace(losses, objective=losses.objective * torch.nan))
    with pytest.raises(AnaphorError, match="does not fit"):
        run("too large", model=cramped(0 if rank else 99, exhaust_cpu))
    checkpoint.save_tensors = mock.Mock(side_effect=AnaphorError("no space", "Free some"))
    with pytest.raises(AnaphorError, match="no space"):
        run("full disk")
    distributed.destroy_process_group()


def test_processes_agree_on_faults_and_resume_in_any_number(tmp_path):
    in_a_pair(meet_faults, tmp_path)
    alone = trainer(tmp_path / "for one", replace(QUICK, updates=4, batch_tokens=200))
    assert alone.progress.updates == 2
    alone.run("toy")
    plans = [
        [
            (line["update"], line["tokens"], line["learning_rate"])
            for line in metrics(tmp_path / name)
        ]
        for name in ("unbroken", "for one", "begun alone0")
    ]
    assert plans[0] == plans[1] == plans[2]


@pytest.mark.parametrize("size", [1, 2, 3, 8])
def test_shares_hold_each_window_once(size):
    batches, workers, shares = np.split(np.arange(20), [1, 8, 10, 17]), Workers(nn.Module()), []
    for rank in range(size):
        workers.rank, workers.size = rank, size
        shares += workers.share(batches)
    assert sorted(np.concatenate(shares)) == [*range(20)] and all(map(len, shares))
