import numpy as np
import pytest
import torch

from anaphor.model.span_scorer import Links, cluster_band
from anaphor.stages.resolve import count_links
from tests.toys import DEVICES, toy_documents, toy_model, toy_windows, whole_batch


def expected_links(windows):
    """In the toy corpus equal tokens corefer, so each repeat is one link."""
    clusters = [windows.batch(np.array([n])).mentions[:, 3].tolist() for n in range(len(windows))]
    return [len(each) - len(set(each)) for each in clusters]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("system", ["trans-enc", "trans-coref"])
def test_batched_counts_are_those_of_each_window_alone(system, device):
    model, windows = toy_model(system).to(device), toy_windows()
    counts = count_links(model, windows).counts
    alone = [
        count_links(model, windows.select(np.array([n]))).counts[0] for n in range(len(counts))
    ]
    assert counts.tolist() == np.array(alone).tolist()
    assert counts[:, 1].any()
    assert counts[:, 2].tolist() == expected_links(windows)


def test_a_head_that_follows_the_annotator_finds_every_link_and_no_other(monkeypatch):
    model, windows = toy_model(), toy_windows(toy_documents(count=1))
    windows = windows.select(np.array([len(windows) - 1]))
    batch = whole_batch(windows)
    cluster = cluster_band(batch.mentions, torch.Size([*batch.src.shape, 1]))[..., 0]
    same = ((cluster[:, :, None] == cluster[:, None]) & (cluster >= 0)[..., None]).tril(-1)
    starts = torch.arange(batch.src.size(1))[None]
    scores = torch.nn.functional.pad(torch.where(same, 1.0, -torch.inf), (1, 0))
    links = Links(torch.empty(0), starts, starts + 1, batch.src_real, scores)
    monkeypatch.setattr(model.head, "forward", lambda *states: links)

    (count,) = expected_links(windows)
    assert count > 0
    assert count_links(model, windows).counts.tolist() == [[count] * 3]
