"""A figure of each system's gain over its baseline, with its interval."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from anaphor.analysis import prose
from anaphor.analysis.compare import Comparison
from anaphor.core.formats import Record
from anaphor.evaluation import BY_PRONOUN, METRICS
from anaphor.report.plots import NoFigure, add_captions, save_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TITLE = "Differences from the baseline"
_COLOURS = {"better": "#0072b2", "worse": "#d55e00", "": "0.35"}
_PANELS_IN_A_ROW = 5


@dataclass
class Differences:
    """A panel for each of `metrics`, which by default are all but those of single pronouns."""

    comparison: Comparison
    metrics: Sequence[str] = ()
    notes: Sequence[str] = ()

    def save(self, files: Mapping[str, str]) -> None:
        if records := [record for panel in self._panels.values() for record in panel]:
            save_figure(files, records, self._draw)
        else:
            reason = "No system is tested against a baseline on enough cases."
            NoFigure(_TITLE, [{"note": reason}], [reason, *self.notes]).save(files)

    @cached_property
    def _panels(self) -> dict[str, list[Record]]:
        measured = [*self.comparison.verdicts]
        usual = [metric for metric in measured if not metric.startswith(BY_PRONOUN)] or measured
        panels = {metric: self.comparison.gains(metric) for metric in self.metrics or usual}
        return {metric: gains for metric, gains in panels.items() if gains}

    def _draw(self) -> Figure:
        from matplotlib.figure import Figure

        tested = self.comparison.tested
        rows = -(-len(self._panels) // _PANELS_IN_A_ROW)
        columns = -(-len(self._panels) // rows)
        width = max(5, 0.4 + 0.07 * max(map(len, tested)) + 1.6 * columns)
        figure = Figure((width, rows * (0.7 + 0.19 * len(tested))), layout="constrained")
        for number, metric in enumerate(self._panels):
            axes = figure.add_subplot(rows, columns, number + 1)
            self._draw_panel(axes, metric)
            axes.set_yticks(range(len(tested)), [*tested])
            axes.tick_params("y", left=False, labelleft=not number % columns)
        add_captions(figure, _TITLE, [self._key(), *self.notes])
        return figure

    def _draw_panel(self, axes: Axes, metric: str) -> None:
        tested = self.comparison.tested
        for gain in self._panels[metric]:
            row, colour = [*tested].index(gain["system"]), _COLOURS[gain["change"]]
            axes.hlines(row, gain["low"], gain["high"], colour, linewidth=1.2)
            face = colour if gain["change"] else "white"
            axes.plot(gain["difference"], row, "o", color=colour, markerfacecolor=face)
        for row, (above, below) in enumerate(pairwise(tested.values())):
            if above != below:
                axes.axhline(row + 0.5, color="0.85", linewidth=0.8)
        title = METRICS[metric].label + "\n(lower is better)" * (
            not METRICS[metric].higher_is_better
        )
        axes.axvline(0, color="0.6", linewidth=0.8, zorder=0)
        axes.set(title=title, ylim=(len(tested) - 0.5, -0.5), xmargin=0.1)
        axes.locator_params("x", nbins=4)
        axes.spines[["top", "right", "left"]].set_visible(False)

    def _key(self) -> str:
        baselines = [*dict.fromkeys(self.comparison.tested.values())]
        order = ", from the top block down" * (len(baselines) > 1)
        judge = self.comparison.judge(next(iter(self._panels)))
        level = judge.significance.level
        return (
            f"Each system's score minus that of {prose.listed(baselines)}{order}, with the "
            f"{1 - level:.0%} interval. Filled points are significantly better (blue) or worse "
            f"(orange), at p < {level} with no correction ({judge.describe()}). Scores on too few "
            "cases are left out."
        )
