"""How well a trained coreference head finds the annotator's clusters."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import torch

from anaphor.annotators.conll.metrics import coreference_counts
from anaphor.core.documents import Clusters, Span, tidy_clusters
from anaphor.data.batch import Batch
from anaphor.data.batching import batches_by_length
from anaphor.data.windows import WindowSet
from anaphor.decoding.inference import BATCH_TOKENS
from anaphor.evaluation.metric import Counted
from anaphor.model.clusters import follow_links
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.stages.decode import open_run
from anaphor.systems.recipe import Recipe


def resolve_split(
    recipe: Recipe, inputs: Mapping[str, str], output: str, device: torch.device
) -> None:
    """`inputs` has `weights`, `subwords`, `text` and `mentions`."""
    _, model, windows = open_run(recipe, inputs, device)
    assert isinstance(model, CoreferenceTransformer)
    count_links(model, windows).save(output)


@torch.inference_mode()
def count_links(model: CoreferenceTransformer, windows: WindowSet) -> Counted:
    """Count MUC's links [right, predicted, expected] in each window. The decoder reads the
    reference, and each span takes its best antecedent."""
    counts = np.zeros((len(windows), 3), dtype=int)
    for chosen in batches_by_length(windows.lengths, BATCH_TOKENS):
        batch = windows.batch(chosen).to(model.device)
        links = model.predict_links(batch)
        for window, key, response in zip(chosen, _keys(batch), follow_links(links), strict=True):
            right, predicted, _, expected = coreference_counts(key, response)[0]
            counts[window] = right, predicted, expected
    return Counted(counts, "unit:window|mentions:predicted|spans:subwords")


def _keys(batch: Batch) -> list[Clusters]:
    clusters: list[dict[int, list[Span]]] = [defaultdict(list) for _ in batch.src]
    for row, start, end, cluster in batch.mentions.tolist():
        clusters[row][cluster].append((start, end))
    return [tidy_clusters([*found.values()]) for found in clusters]
