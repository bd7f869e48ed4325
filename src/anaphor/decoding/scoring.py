"""The scores that a model gives to translations that are written already.

A suite's candidates share their source and much of their text. So a source is encoded once, and
its translations are decoded as one tree, in which a common beginning stands once.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.progress import under_way
from anaphor.core.symbols import PAD
from anaphor.data.batch import Batch
from anaphor.data.batching import batches_by_length
from anaphor.data.windows import WindowSet
from anaphor.decoding.coreference_scores import Explainer, Explanation
from anaphor.decoding.inference import BATCH_TOKENS, device_batches
from anaphor.decoding.stepping import decode_trees
from anaphor.decoding.suite_terms import Terms, combined
from anaphor.model.transformer import Transformer

_NODES_AT_ONCE = 1500  # few, so that the trees of a batch are of like size


@dataclass
class _Tree:
    """The translations of one source. A node is an input of the decoder; node 0 starts them all."""

    rows: list[int] = field(default_factory=list)  # of each translation, in the batch
    paths: list[list[int]] = field(default_factory=list)  # the node that predicts each token
    nodes: dict[tuple[int, int], int] = field(default_factory=dict)  # by parent and token

    def add(self, row: int, tokens: Sequence[int]) -> None:
        """Add the translation in this `row`, reusing the nodes of its beginning."""
        path = [0]
        for token in tokens[:-1]:
            path.append(self.nodes.setdefault((path[-1], token), len(self.nodes) + 1))
        self.rows.append(row)
        self.paths.append(path)

    def ancestry(self, size: int) -> NDArray[np.bool_]:
        """Return [size, size], True on each node itself and on those above it."""
        reads = np.eye(size, dtype=bool)
        for (parent, _), node in self.nodes.items():
            reads[node] |= reads[parent]
        return reads


def score_references(
    model: Transformer, windows: WindowSet, beta: float | None
) -> NDArray[np.float64]:
    """Return log p(y | x) of each window's given translation, or with a β, its score in eq. 13."""
    return combined(score_terms(model, windows, explain=beta is not None), beta)


@torch.inference_mode()
def score_terms(model: Transformer, windows: WindowSet, *, explain: bool) -> list[Terms]:
    """Return log p(y | x) of each window's given translation, and to `explain`, the head's."""
    model.eval()
    terms: dict[int, Terms] = {}
    for chosen, batch in device_batches(model, windows, 1, BATCH_TOKENS):
        trees = _trees(batch)
        sizes = [max(len(tree.nodes) + 1, batch.src.size(1)) for tree in trees]
        for some in batches_by_length(sizes, _NODES_AT_ONCE):
            group = [trees[number] for number in some]
            rows = chosen[[row for tree in group for row in tree.rows]].tolist()
            terms.update(zip(rows, _terms(model, batch, group, explain), strict=True))
            under_way(len(rows), unless="translating")  # a reranker scores rivals meanwhile
    return [terms[window] for window in range(len(windows))]


def _trees(batch: Batch) -> list[_Tree]:
    mentions: dict[int, list[int]] = defaultdict(list)
    for row, *mention in batch.mentions.tolist():
        mentions[row] += mention
    trees: dict[tuple[tuple[int, ...], ...], _Tree] = defaultdict(_Tree)
    for row, (src, tgt) in enumerate(zip(batch.src.tolist(), batch.tgt.tolist(), strict=True)):
        trees[tuple(src), tuple(mentions[row])].add(row, [token for token in tgt if token != PAD])
    return list(trees.values())


def _terms(model: Transformer, batch: Batch, trees: Sequence[_Tree], explain: bool) -> list[Terms]:
    new = batch.src.new_tensor
    sources = batch.select(new([tree.rows[0] for tree in trees]))
    encoded = model.encode(sources)
    tokens = pad_sequence([new([token for _, token in tree.nodes]) for tree in trees], True, PAD)
    size = tokens.size(1) + 1
    ancestry = torch.from_numpy(np.stack([tree.ancestry(size) for tree in trees]))
    explainer = Explainer(model, sources, encoded) if explain else None
    aligns = bool(explainer and explainer.aligns)
    decoded = decode_trees(model, sources, encoded, tokens, ancestry.to(tokens.device), aligns)
    states, traces = (values.flatten(0, 1) for values in decoded)

    owners = [number for number, tree in enumerate(trees) for _ in tree.rows]
    paths = [new(path) + size * number for number, tree in enumerate(trees) for path in tree.paths]
    tgt = batch.tgt[new([row for tree in trees for row in tree.rows])]
    real = tgt != PAD
    used, asked = torch.cat(paths).unique(return_inverse=True)
    log_probs = model.log_probs(states[used], asked, tgt[real])
    totals = log_probs.new_zeros(tgt.shape).masked_scatter(real, log_probs).sum(1).tolist()
    ids = [row[: len(path)] for row, path in zip(tgt.tolist(), paths, strict=True)]
    explained = [Explanation()] * len(ids)
    if explainer:
        explained = explainer.explain(owners, ids, [traces[path] for path in paths])
    return [
        Terms(total, len(target), *explanation)
        for total, target, explanation in zip(totals, ids, explained, strict=True)
    ]
