import torch

from anaphor.model.speed.packing import Packing


def test_packing_has_the_values_and_gradients_of_indexing():
    real = torch.tensor([[False, True, True], [True, False, False]])
    packing, states = Packing(real), torch.randn(2, 3, 4, dtype=torch.float64, requires_grad=True)
    assert torch.equal(packing.pack(states), states[real])
    assert torch.equal(packing.unpack(packing.pack(states)), states * real[..., None])
    assert torch.autograd.gradcheck(lambda each: packing.unpack(packing.pack(each) ** 2), states)
