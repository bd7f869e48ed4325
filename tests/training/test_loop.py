import logging
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors import SafetensorError

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings, TrainingSettings
from anaphor.decoding.inference import translate_windows
from anaphor.model import weights
from anaphor.model.weights import copy_weights, set_weights
from anaphor.training.loop import METRICS_LOG, Trainer, learning_rate
from tests.toys import DEVICES, toy_documents, toy_model, toy_windows

QUICK = TrainingSettings(
    updates=12, batch_tokens=50, learning_rate=0.01, warmup=2, validate_every=3, precision="fp32"
)


class Killed(BaseException):
    pass


def trainer(folder, settings=QUICK, model=None, windows=None, origin=None):
    windows = windows or toy_windows(stride=2)
    return Trainer(
        model or toy_model(), windows, windows, settings, 1, folder, origin or {"data": 1}
    )


def interfering(at, fault):
    """Return a model whose `at`-th training batch has `fault` done to its losses."""
    model, calls = toy_model(), iter(range(1, 10**6))
    losses = model.losses

    def interfered(batch, smoothing):
        result = losses(batch, smoothing)
        return fault(result) if model.training and next(calls) == at else result

    model.losses = interfered
    return model


def kill(_):
    raise Killed


def same_weights(one, other):
    return one.keys() == other.keys() and all(torch.equal(one[name], other[name]) for name in one)


@pytest.mark.parametrize("device", DEVICES)
def test_a_model_learns_to_reverse_unseen_sentences(tmp_path, device):
    model = toy_model("base-sent", width=32, feed_forward=64, dropout=0, norm="pre").to(device)
    settings = replace(
        QUICK, updates=250, batch_tokens=300, warmup=30, schedule="linear", validate_every=125
    )
    documents, unseen = toy_documents(1, 400, longest=4), toy_documents(2, 20, longest=4)
    set_weights(model, trainer(tmp_path, settings, model, toy_windows(documents, 1)).run("toy"))
    lists = translate_windows(
        model, toy_windows(unseen, 1), DecodingSettings(), list, explain=False
    )
    references = [tgt for document in unseen for _, tgt in document]
    assert np.mean([each[0].text == tgt for each, tgt in zip(lists, references, strict=True)]) > 0.9


@pytest.mark.parametrize("at", [2, 5, 11])
def test_a_killed_run_resumes_to_the_same_weights_and_log(tmp_path, at):
    unbroken = trainer(tmp_path / "unbroken")
    best = unbroken.run("toy")
    with pytest.raises(Killed):
        trainer(tmp_path / "broken", model=interfering(at, kill)).run("toy")
    resumed = trainer(tmp_path / "broken")
    assert resumed.progress.updates == (at - 1) // 3 * 3
    assert same_weights(resumed.run("toy"), best)
    assert same_weights(copy_weights(resumed.model), copy_weights(unbroken.model))
    logs = [
        METRICS_LOG.read_lines(tmp_path / name / "metrics.jsonl") for name in ("unbroken", "broken")
    ]
    one, other = ([(line["update"], line["train"], line["valid"]) for line in log] for log in logs)
    assert one == other and [update for update, *_ in one] == [3, 6, 9, 12]


def test_a_checkpoint_of_other_data_is_not_resumed_and_says_why(tmp_path, caplog):
    trainer(tmp_path).run("toy")
    assert trainer(tmp_path).progress.finished
    assert trainer(tmp_path, origin={"data": 2}).progress.updates == 0
    assert "starting afresh, as these changed: data" in caplog.text


def test_a_full_disk_leaves_the_previous_checkpoint(tmp_path, monkeypatch):
    save_file, saves = weights.save_file, iter([True, False])

    def filling_up(tensors, path, metadata):
        if not next(saves):
            path.write_bytes(b"half")
            raise SafetensorError("No space left on device")
        save_file(tensors, path, metadata)

    monkeypatch.setattr(weights, "save_file", filling_up)
    with pytest.raises(AnaphorError, match="No space"):
        trainer(tmp_path).run("toy")
    assert trainer(tmp_path).progress.updates == 3
    assert {path.name for path in tmp_path.iterdir()} == {"checkpoint.safetensors", "metrics.jsonl"}


def test_a_nan_stops_training_names_the_batch_and_keeps_the_checkpoint(tmp_path):
    model = interfering(5, lambda losses: replace(losses, objective=losses.objective * torch.nan))
    with pytest.raises(AnaphorError, match=r"not finite at update 5 \(epoch \d, windows \d"):
        trainer(tmp_path, model=model).run("toy")
    kept = trainer(tmp_path)
    assert kept.progress.updates == 3
    assert all(parameter.isfinite().all() for parameter in kept.model.parameters())


def test_training_stops_when_patience_runs_out(tmp_path):
    stuck = trainer(tmp_path, replace(QUICK, updates=100, learning_rate=0, patience=2))
    stuck.run("toy")
    assert stuck.progress.updates == 9


def test_accumulated_batches_give_the_gradient_of_one_large_batch(tmp_path):
    windows, gradients = toy_windows(), []
    for name, split in {"whole": (len(windows), 1), "parts": (2, len(windows))}.items():
        settings = replace(
            QUICK, updates=1, batch_tokens=9999, batch_windows=split[0], accumulate=split[1]
        )
        run = trainer(tmp_path / name, settings, toy_model(dropout=0), windows)
        run.optimizer.register_step_pre_hook(
            lambda *_, model=run.model: gradients.append(
                [p.grad.clone() for p in model.parameters()]
            )
        )
        run.run("toy")
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-4)


def test_long_windows_are_counted_and_progress_shows_the_time_left(tmp_path, caplog):
    caplog.set_level(logging.INFO, "anaphor")
    documents = [[([4] * 8, [4]), ([5] * 8, [5]), ([6], [6] * 30)]]
    trainer(tmp_path, windows=toy_windows(documents, max_tokens=12)).run("toy")
    assert "2 of 3 windows lost context and 1 were dropped" in caplog.text
    assert "12/12" in caplog.text and "0:00:00 left" in caplog.text
    with pytest.raises(AnaphorError, match="no window is within 5 subwords"):
        trainer(tmp_path / "none", windows=toy_windows(documents, max_tokens=5)).run("toy")


@pytest.mark.parametrize(
    ("schedule", "rates"), [("inverse-sqrt", [0.25, 1, 0.5]), ("linear", [0.25, 1, 1 / 13])]
)
def test_the_rate_warms_up_and_then_falls(schedule, rates):
    settings = TrainingSettings(learning_rate=1, warmup=4, schedule=schedule)
    assert [learning_rate(settings, update, 16) for update in (1, 4, 16)] == pytest.approx(rates)
