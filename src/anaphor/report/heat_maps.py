"""Attention as heat maps: between the mentions of a passage, or from one sentence to another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from anaphor.experiment.marked_passage import Mention
from anaphor.report.plots import Drawing
from anaphor.systems.registry import SYSTEMS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

_CLUSTER_COLOURS = ("#D55E00", "#007A5A", "#A8487E", "#8A6500", "#0072B2", "#444444")


def between_mentions(
    title: str,
    mentions: Sequence[Mention],
    panels: Mapping[str, NDArray[Any]],
    notes: Sequence[str],
    columns: Mapping[str, str],
) -> Drawing:
    """Draw each system's weights [attending mention, attended mention]. Every row of the CSV also
    gets `columns`."""
    texts = [mention.text for mention in mentions]
    clusters = list(dict.fromkeys(mention.cluster for mention in mentions))
    numbers = np.array([clusters.index(mention.cluster) for mention in mentions])

    def draw(figure: Figure) -> None:
        side = 1 + 0.28 * len(mentions)
        figure.set_size_inches(1.8 + side * len(panels), side + 0.9)
        figure.set_layout_engine("compressed")
        row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        highest = max(weights.max() for weights in panels.values())
        for letter, axes, (system, weights) in zip("abcdefgh", row, panels.items(), strict=False):
            image = _draw_weights(axes, weights, texts, texts, highest)
            _mark_clusters(axes, numbers)
            axes.set_title(f"({letter}) {SYSTEMS[system].label}")
        row[0].set_ylabel("attends from")
        figure.colorbar(image, ax=row, label="share of attention")

    coreferent = (numbers[:, None] == numbers).ravel()
    records = [
        {"system": system, **record, "coreferent": int(is_coreferent), **columns}
        for system, weights in panels.items()
        for record, is_coreferent in zip(_records(weights, texts, texts), coreferent, strict=True)
    ]
    return Drawing(title, records, ["Framed cells join mentions of one cluster.", *notes], draw)


def to_next_sentence(
    title: str,
    words: Sequence[Sequence[str]],
    weights: NDArray[Any],
    notes: Sequence[str],
    columns: Mapping[str, str],
) -> Drawing:
    """Draw weights [word, next sentence's word], given the `words` of both sentences."""
    queries, keys = words

    def draw(figure: Figure) -> None:
        figure.set_size_inches(max(4.8, 2.2 + 0.28 * len(keys)), 1 + 0.28 * len(queries))
        axes = figure.add_subplot(xlabel="next sentence", ylabel="translated sentence")
        image = _draw_weights(axes, weights, queries, keys, weights.max())
        figure.colorbar(image, ax=axes, label="share of attention")

    records = [{**record, **columns} for record in _records(weights, queries, keys)]
    return Drawing(title, records, notes, draw)


def _records(
    weights: NDArray[Any], queries: Sequence[str], keys: Sequence[str]
) -> list[dict[str, object]]:
    return [
        {
            "query_index": row,
            "query": query,
            "key_index": column,
            "key": key,
            "value": round(float(weights[row, column]), 6),
        }
        for (row, query), (column, key) in product(enumerate(queries), enumerate(keys))
    ]


def _draw_weights(
    axes: Axes, weights: NDArray[Any], queries: Sequence[str], keys: Sequence[str], highest: float
) -> AxesImage:
    image = axes.imshow(weights, cmap="Blues", vmin=0, vmax=highest)
    axes.set_xticks(range(len(keys)), keys, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(queries)), queries)
    return image


def _mark_clusters(axes: Axes, numbers: NDArray[Any]) -> None:
    """Colour each mention's label by the number of its cluster, and frame the cells of one."""
    from matplotlib.patches import Rectangle

    colours = [_CLUSTER_COLOURS[number % len(_CLUSTER_COLOURS)] for number in numbers]
    for labels in (axes.get_xticklabels(), axes.get_yticklabels()):
        for label, colour in zip(labels, colours, strict=False):
            label.set_color(colour)
    for row, column in np.argwhere(numbers[:, None] == numbers):
        if row != column:
            corner = (column - 0.45, row - 0.45)
            axes.add_patch(Rectangle(corner, 0.9, 0.9, fill=False, color=colours[row], lw=1.2))
