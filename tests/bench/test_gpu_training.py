from dataclasses import replace

import numpy as np
import pytest
import torch

from anaphor.bench.gpu import europarl
from anaphor.bench.gpu.bundle import Bundle
from anaphor.core.errors import AnaphorError
from anaphor.data.arrays import read_arrays


def test_the_arrays_travel_unchanged(setup, bundle):
    np.testing.assert_equal(bundle.text("bench"), read_arrays(setup.text.arrays(40)))
    np.testing.assert_equal(bundle.mentions("bench"), read_arrays(setup.text.mentions(40, 4)))


def test_missing_arrays_are_refused_with_the_way_to_make_them(tmp_path):
    with pytest.raises(AnaphorError, match="make gpu-arrays"):
        Bundle.open(tmp_path)


def test_a_system_translates_again_only_when_its_settings_change(bundle, tmp_path):
    def train(schedule):
        europarl.train_systems(bundle, tmp_path, torch.device("cpu"), "eager", schedule)
        return (tmp_path / "base-doc.txt").read_text().splitlines()

    tiny = europarl.TINY
    sentences = len(train(tiny))
    (tmp_path / "base-doc.txt").write_text("kept\n")
    assert train(tiny) == ["kept"]
    assert len(train(replace(tiny, further=replace(tiny.further, updates=3)))) == sentences
