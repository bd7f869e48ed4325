from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.core.settings import WindowSettings
from anaphor.core.symbols import PAD
from anaphor.data.multi_resolution import at_every_resolution
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import Settings
from anaphor.training.context_emphasis import discount_context, drop_current_words
from anaphor.training.passes import Passes, read_tallies
from tests.toys import DEVICES, toy_documents, toy_model, toy_windows, whole_batch
from tests.training.runs import QUICK, interfering, metrics, same_weights, small_model, trainer

BOTH = replace(QUICK, updates=6, context_discount=0.1, coword_dropout=0.3)
PAIRS = [pair for document in toy_documents() for pair in document]
KINDS = {
    "past": toy_windows(),
    "ahead": toy_windows(ahead=1),
    "shortened": toy_windows(max_tokens=9),
    "pieces": at_every_resolution(toy_windows(size=4, ahead=1)),
}


def everything(windows):
    return np.arange(len(windows))


@pytest.mark.parametrize("windows", KINDS.values(), ids=KINDS)
def test_just_the_current_sentence_and_its_end_keep_their_weight(windows):
    batch = discount_context(whole_batch(windows), windows.slots(everything(windows)), 0.25)
    for ids, weights, current in zip(batch.tgt, batch.tgt_weights, windows.current, strict=True):
        assert ids[(weights == 1) & (ids != PAD)].tolist()[:-1] == PAIRS[current][1]
    assert batch.tgt_weights.unique().tolist() == [0.25, 1]


@pytest.mark.parametrize("windows", KINDS.values(), ids=KINDS)
def test_just_the_words_of_the_current_source_can_be_hidden(windows):
    batch = drop_current_words(whole_batch(windows), windows.slots(everything(windows)), 1)
    hidden = [ids[mask].tolist() for ids, mask in zip(batch.src, batch.src_hidden, strict=True)]
    assert hidden == [PAIRS[current][0] for current in windows.current]


def test_words_are_hidden_at_the_given_rate():
    torch.manual_seed(0)
    windows = toy_windows(toy_documents(count=300))
    batch, slots = whole_batch(windows), windows.slots(everything(windows))
    some, every = (drop_current_words(batch, slots, rate).src_hidden.sum() for rate in (0.2, 1))
    assert some / every == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("device", DEVICES)
def test_validation_has_the_discounted_loss_and_hides_nothing(device):
    model, windows = toy_model("base-doc").to(device), toy_windows()
    batch = whole_batch(windows).to(device)
    log_probs = model.token_log_probs(batch, model.decode(batch, model.encode(batch))).tolist()
    expected = 0
    for row, length, (_, tgt) in zip(log_probs, batch.tgt_real.sum(1), PAIRS, strict=True):
        start = length - len(tgt) - 1
        expected -= 0.1 * sum(row[:start]) + sum(row[start:])
    (tally,) = read_tallies(
        Passes(model, replace(BOTH, label_smoothing=0)).run(windows, [everything(windows)])
    )
    assert tally.sums["translation"] == pytest.approx(expected, rel=1e-5)
    assert tally.tokens == batch.tgt_real.sum()


@pytest.mark.parametrize(
    ("system", "size", "expected"),
    [
        ("base-doc", 3, (0.1, 0.3)),
        ("base-doc", 1, (None, 0)),
        ("base-sent", 3, (None, 0)),
        ("han-next", 3, (None, 0.3)),
    ],
)
def test_a_recipe_has_only_the_options_that_apply_to_its_windows(system, size, expected):
    settings = Settings(window=WindowSettings(size), training=BOTH)
    training = recipe_of(Run("toy", system), settings).training
    assert (training.context_discount, training.coword_dropout) == expected


@pytest.mark.parametrize(
    ("settings", "changes"), [(QUICK, False), (replace(QUICK, coword_dropout=0.3), True)]
)
def test_an_option_that_is_not_set_draws_and_changes_nothing(settings, changes):
    model, windows = toy_model("base-doc", dropout=0), toy_windows()
    plain = model.losses(whole_batch(windows), settings.label_smoothing).objective.item()
    state = torch.get_rng_state()
    (tally,) = read_tallies(Passes(model, settings).run(windows, [everything(windows)], divisor=1))
    assert (tally.sums["translation"] != pytest.approx(plain)) == changes
    assert torch.equal(state, torch.get_rng_state()) != changes


def test_a_resumed_run_hides_the_same_words(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    unbroken = trainer(tmp_path / "unbroken", BOTH).run("toy")
    with pytest.raises(KeyboardInterrupt):
        trainer(tmp_path / "broken", BOTH, interfering(5, interrupt)).run("toy")
    resumed = trainer(tmp_path / "broken", BOTH, small_model())
    assert resumed.progress.updates == 3
    assert same_weights(resumed.run("toy"), unbroken)
    assert metrics(tmp_path / "broken") == metrics(tmp_path / "unbroken")
