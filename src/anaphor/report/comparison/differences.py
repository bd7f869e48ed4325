"""A figure of each system's gain over its baseline, with its interval."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from anaphor.analysis import prose
from anaphor.analysis.comparison import Comparison
from anaphor.core.formats import Record
from anaphor.evaluation import BY_PRONOUN, METRICS
from anaphor.report.plots import Drawing, no_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TITLE = "Differences from the baseline"
_COLOURS = {"better": "#0072b2", "worse": "#d55e00", "": "0.35"}
_PANELS_IN_A_ROW = 5


def plot_differences(comparison: Comparison, notes: Sequence[str] = ()) -> Drawing:
    """Draw a panel for each metric. Those of single pronouns show only if there are no others."""
    measured = [*comparison.verdicts]
    metrics = [metric for metric in measured if not metric.startswith(BY_PRONOUN)] or measured
    panels = {metric: gains for metric in metrics if (gains := comparison.gains(metric))}
    if not panels:
        reason = "No system is tested against a baseline on enough cases."
        return no_figure(_TITLE, [{"note": reason}], [reason, *notes])
    records = [gain for gains in panels.values() for gain in gains]
    key = _key(comparison, next(iter(panels)))
    return Drawing(_TITLE, records, [key, *notes], partial(_draw, comparison.tested, panels))


def _draw(tested: Mapping[str, str], panels: Mapping[str, list[Record]], figure: Figure) -> None:
    rows = -(-len(panels) // _PANELS_IN_A_ROW)
    columns = -(-len(panels) // rows)
    width = max(5, 0.4 + 0.07 * max(map(len, tested)) + 1.6 * columns)
    figure.set_size_inches(width, rows * (0.7 + 0.19 * len(tested)))
    for number, (name, gains) in enumerate(panels.items()):
        title = METRICS[name].label + "\n(lower is better)" * (not METRICS[name].higher_is_better)
        axes = figure.add_subplot(rows, columns, number + 1, title=title)
        _draw_panel(axes, tested, gains)
        axes.tick_params("y", left=False, labelleft=not number % columns)


def _draw_panel(axes: Axes, tested: Mapping[str, str], gains: Sequence[Record]) -> None:
    for gain in gains:
        row, colour = [*tested].index(gain["system"]), _COLOURS[gain["change"]]
        axes.hlines(row, gain["low"], gain["high"], colour, linewidth=1.2)
        face = colour if gain["change"] else "white"
        axes.plot(gain["difference"], row, "o", color=colour, markerfacecolor=face)
    for row, (above, below) in enumerate(pairwise(tested.values())):
        if above != below:
            axes.axhline(row + 0.5, color="0.85", linewidth=0.8)
    axes.axvline(0, color="0.6", linewidth=0.8, zorder=0)
    axes.set(ylim=(len(tested) - 0.5, -0.5), xmargin=0.1)
    axes.set_yticks(range(len(tested)), [*tested])
    axes.locator_params("x", nbins=4)
    axes.spines[["top", "right", "left"]].set_visible(False)


def _key(comparison: Comparison, metric: str) -> str:
    baselines = [*dict.fromkeys(comparison.tested.values())]
    order = ", from the top block down" * (len(baselines) > 1)
    level = comparison.significance.level
    return (
        f"Each system's score minus that of {prose.listed(baselines)}{order}, with the "
        f"{1 - level:.0%} interval. Filled points are significantly better (blue) or worse "
        f"(orange), at p < {level} with no correction ({comparison.judge(metric).describe()}). "
        "Scores on too few cases are left out."
    )
