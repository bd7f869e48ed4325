import logging
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors import SafetensorError

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings, TrainingSettings, WindowSettings
from anaphor.data.batching import validation_batches
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import translate_windows
from anaphor.model import weights
from anaphor.model.weights import copy_weights, set_weights
from anaphor.training.loop import learning_rate
from tests.toys import DEVICES, text_arrays, toy_documents, toy_model, toy_windows
from tests.training.runs import QUICK, gradients_of, interfering, metrics, same_weights, trainer


class Killed(BaseException):
    pass


def kill(_):
    raise Killed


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
    assert metrics(tmp_path / "broken") == metrics(tmp_path / "unbroken")
    assert [line["update"] for line in metrics(tmp_path / "broken")] == [3, 6, 9, 12]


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


def test_a_nan_in_validation_stops_training_and_keeps_the_best_weights(tmp_path):
    def spoil(losses):
        return replace(losses, terms={"translation": losses.objective * torch.nan})

    batches = len(validation_batches(toy_windows(stride=2), QUICK))
    with pytest.raises(AnaphorError, match="validation loss is not finite after update 6"):
        trainer(tmp_path, model=interfering(batches + 1, spoil, training=False)).run("toy")
    kept = trainer(tmp_path)
    assert kept.progress.updates == 3 and same_weights(kept.best_weights, copy_weights(kept.model))


def test_windows_with_no_cluster_or_no_words_train_with_a_finite_loss(tmp_path):
    text = text_arrays([[([], [])], [([4], [4])], [([5], []), ([], [6])]])
    trainer(tmp_path, windows=WindowSet(text, None, WindowSettings(2))).run("toy")
    assert np.isfinite([[*line["valid"].values()] for line in metrics(tmp_path)]).all()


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
        gradients.append(gradients_of(run))
        run.run("toy")
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-4)


def test_long_windows_are_counted_and_progress_shows_the_time_left(tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "anaphor")
    documents = [[([4] * 8, [4]), ([5] * 8, [5]), ([6], [6] * 30)]]
    trainer(tmp_path, windows=toy_windows(documents, max_tokens=12)).run("toy")
    assert "2 of 3 windows lost context and 1 were dropped" in caplog.text
    assert "12/12 updates" in caplog.text and "tokens/s, 0:00 left" in caplog.text
    trainer(tmp_path / "patient", replace(QUICK, patience=9)).run("toy")
    assert "tokens/s, at most 0:00 left" in caplog.text
    with pytest.raises(AnaphorError, match="no window is within 5 subwords"):
        trainer(tmp_path / "none", windows=toy_windows(documents, max_tokens=5)).run("toy")


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [("inverse-sqrt", [0.25, 1, 0.5]), ("linear", [0.25, 1, 1 / 13]), ("constant", [0.25, 1, 1])],
)
def test_the_rate_warms_up_and_then_falls(schedule, rates):
    settings = TrainingSettings(learning_rate=1, warmup=4, schedule=schedule)
    assert [learning_rate(settings, update, 16) for update in (1, 4, 16)] == pytest.approx(rates)
