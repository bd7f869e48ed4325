"""Drawing attention between mentions, one panel for each system."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from anaphor.experiment.marked_passage import Mention
from anaphor.report.plots import add_captions, save_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

_CLUSTER_COLOURS = ("#D55E00", "#007A5A", "#A8487E", "#8A6500", "#0072B2", "#444444")


@dataclass(frozen=True)
class Panel:
    system: str
    label: str
    weights: NDArray[Any]  # [attending mention, attended mention]


@dataclass(frozen=True)
class HeatMaps:
    title: str
    mentions: Sequence[Mention]
    panels: Sequence[Panel]
    notes: Sequence[str]
    origin: Mapping[str, str]

    def save(self, files: Mapping[str, str]) -> None:
        save_figure(files, self._records(), self._draw)

    def _records(self) -> list[dict[str, object]]:
        return [
            {
                "system": panel.system,
                "query_index": row,
                "query": query.text,
                "key_index": column,
                "key": key.text,
                "coreferent": int(query.cluster == key.cluster),
                "value": round(float(panel.weights[row, column]), 6),
                **self.origin,
            }
            for panel in self.panels
            for row, query in enumerate(self.mentions)
            for column, key in enumerate(self.mentions)
        ]

    def _draw(self) -> Figure:
        from matplotlib.figure import Figure

        side = 1 + 0.28 * len(self.mentions)
        width = 1.8 + side * len(self.panels)
        figure = Figure(figsize=(width, side + 0.9), layout="compressed")
        row = figure.subplots(1, len(self.panels), sharey=True, squeeze=False)[0]
        highest = max(panel.weights.max() for panel in self.panels)
        for letter, axes, panel in zip("abcdefgh", row, self.panels, strict=False):
            image = self._draw_panel(axes, panel, highest)
            axes.set_title(f"({letter}) {panel.label}")
        row[0].set_ylabel("attends from")
        figure.colorbar(image, ax=row, label="share of attention")
        notes = ["Framed cells join mentions of one cluster.", *self.notes]
        add_captions(figure, self.title, notes)
        return figure

    def _draw_panel(self, axes: Axes, panel: Panel, highest: float) -> AxesImage:
        from matplotlib.patches import Rectangle

        image = axes.imshow(panel.weights, cmap="Blues", vmin=0, vmax=highest)
        clusters = list(dict.fromkeys(mention.cluster for mention in self.mentions))
        numbers = np.array([clusters.index(mention.cluster) for mention in self.mentions])
        colours = [_CLUSTER_COLOURS[number % len(_CLUSTER_COLOURS)] for number in numbers]
        texts, places = [mention.text for mention in self.mentions], range(len(self.mentions))
        axes.set_xticks(places, texts, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(places, texts)
        for labels in (axes.get_xticklabels(), axes.get_yticklabels()):
            for label, colour in zip(labels, colours, strict=False):
                label.set_color(colour)
        for row, column in np.argwhere(numbers[:, None] == numbers):
            if row != column:
                corner = (column - 0.45, row - 0.45)
                axes.add_patch(Rectangle(corner, 0.9, 0.9, fill=False, color=colours[row], lw=1.2))
        return image
