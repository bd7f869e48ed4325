import pytest
import torch

from anaphor import AnaphorError
from anaphor.model.weights import WEIGHTS, load_tensors, save_tensors


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data[:-800] + data[-400:] + data[-800:-400],
        lambda data: data[:-10],
    ],
    ids=["half is zeros", "one bit", "blocks exchanged", "cut short"],
)
def test_damaged_weights_are_refused(tmp_path, damage):
    path, weights = tmp_path / "weights", {"a": torch.arange(500.0), "b": torch.ones(3).bfloat16()}
    save_tensors(path, WEIGHTS, weights, {})
    assert load_tensors(path, WEIGHTS)[1] == {}
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(AnaphorError, match=r"cannot be read.*Restore it"):
        load_tensors(path, WEIGHTS)
