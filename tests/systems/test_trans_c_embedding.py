from dataclasses import replace

import torch

from anaphor.systems.trans_c_embedding import cluster_positions
from tests.toys import toy_model, toy_windows, whole_batch


def test_tokens_take_the_position_where_their_cluster_starts():
    # Row 0: "[Ann] saw [[her] old dog] . [It] ran". Row 1 uses the same numbers for other clusters.
    mentions = torch.tensor(
        [[0, 0, 1, 0], [0, 2, 3, 0], [0, 2, 5, 1], [0, 6, 7, 1], [1, 5, 6, 0], [1, 3, 5, 0]]
    )
    assert cluster_positions(mentions, 3, 8).tolist() == [
        [0, 1, 0, 2, 2, 5, 2, 7],
        [0, 1, 2, 3, 3, 3, 6, 7],
        [0, 1, 2, 3, 4, 5, 6, 7],
    ]


def test_clusters_change_the_translation_score():
    model, batch = toy_model("trans-c-embedding"), whole_batch(toy_windows())
    bare = replace(batch, mentions=batch.mentions[:0])
    assert not torch.allclose(model.translation_log_prob(batch), model.translation_log_prob(bare))
