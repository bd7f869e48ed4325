"""Figures as PDF, PNG and CSV: the style that all share, and line and bar plots."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from typing import TYPE_CHECKING, Any

from anaphor.core.atomic import atomic_file, write_text
from anaphor.report.colours import system_colours
from anaphor.report.csv_files import NOT_AVAILABLE, csv_text
from anaphor.report.table import Cell

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Records = Sequence[Mapping[str, object]]

# Markers and hatches repeat the colours' distinction for print in grey.
_MARKERS = "os^Dv<P"
_DASHES = ("-", "--", "-.", ":")
_HATCHES = ("", "///", "...", "xxx", "\\\\\\")
_PANELS_IN_A_ROW = 3
_MOST_TICKS = 12
_CJK = re.compile("[\u2e80-\ud7af\uf900-\uffef\U00020000-\U0003ffff]")


@dataclass(frozen=True)
class Drawing:
    """A figure in the shared style. `draw` sizes and fills it, and `records` go to its CSV."""

    title: str
    records: Records
    notes: Sequence[str]
    draw: Callable[[Figure], None]

    def save(self, files: Mapping[str, str]) -> None:
        import matplotlib.figure
        import matplotlib.style
        import matplotlib.text

        write_text(files["csv"], csv_text(self.records))
        # "default" sets a user's matplotlibrc aside, which might send the text through TeX.
        with matplotlib.style.context(["default", _style()]):
            figure = matplotlib.figure.Figure(layout="constrained")
            self.draw(figure)
            self._add_captions(figure)
            # Publishers prefer Type 42 fonts, but matplotlib embeds the CJK one only as Type 3.
            texts = (text.get_text() for text in figure.findobj(matplotlib.text.Text))
            matplotlib.rcParams["pdf.fonttype"] = 3 if any(map(_CJK.search, texts)) else 42
            for suffix in ("pdf", "png"):
                with atomic_file(files[suffix]) as scratch:
                    figure.savefig(scratch, format=suffix, dpi=200, bbox_inches="tight")

    def _add_captions(self, figure: Figure) -> None:
        width = figure.get_figwidth()
        figure.suptitle("\n".join(_wrap(self.title, width * 13)))
        lines = [line for note in self.notes for line in _wrap(note, width * 18)]
        figure.supxlabel("\n".join(lines), fontsize=7, color="0.3", multialignment="left")
        figure.set_figheight(figure.get_figheight() + 0.3 + 0.12 * len(lines))


def no_figure(title: str, records: Records, notes: Sequence[str]) -> Drawing:
    """Stand in for a figure that this experiment cannot have. `notes` say why."""

    def draw(figure: Figure) -> None:
        figure.set_size_inches(4.8, 1)
        _draw_nothing(figure.subplots())

    return Drawing(title, records, notes, draw)


@dataclass(frozen=True)
class Plot:
    """Lines over a numeric axis, or groups of bars that start from zero.

    A cell's record has its `value`, any `std` for an error bar, and under the key `x` its place.
    """

    title: str
    x_label: str
    y_label: str
    cells: Sequence[Cell]
    notes: Sequence[str]
    bars: bool = False
    x: str = "setting"

    def save(self, files: Mapping[str, str]) -> None:
        records = [cell.record for cell in self.cells]
        Drawing(self.title, records, self.notes, self._draw).save(files)

    def _draw(self, figure: Figure) -> None:
        panels = list(dict.fromkeys(cell.column for cell in self.cells))
        columns = min(len(panels), _PANELS_IN_A_ROW)
        rows = -(-len(panels) // columns)
        figure.set_size_inches(1.8 + 3 * columns, 2.7 * rows)
        legend: dict[str, Any] = {}
        for number, panel in enumerate(panels, start=1):
            axes = figure.add_subplot(rows, columns, number, title=panel)
            if cells := [c for c in self.cells if c.column == panel and c.text != NOT_AVAILABLE]:
                legend |= self._draw_panel(axes, cells)
            else:
                _draw_nothing(axes)
        if legend:
            figure.axes[columns - 1].legend(
                legend.values(), legend, loc="upper left", bbox_to_anchor=(1, 1), frameon=False
            )

    def _draw_panel(self, axes: Axes, cells: Sequence[Cell]) -> dict[str, Any]:
        """Return what was drawn for each series. A series looks the same in every panel."""
        cells = sorted(cells, key=lambda cell: cell.record[self.x])
        ticks = list(dict.fromkeys(cell.record[self.x] for cell in cells))
        places = {x: number if self.bars else x for number, x in enumerate(ticks)}
        colours = system_colours(cell.row for cell in self.cells)
        looks = zip(colours.items(), cycle(_MARKERS), cycle(_DASHES), cycle(_HATCHES))
        drawn: dict[str, Any] = {}
        for number, ((name, colour), marker, dashes, hatch) in enumerate(looks):
            if not (series := [cell for cell in cells if cell.row == name]):
                continue
            xs = [places[cell.record[self.x]] for cell in series]
            ys = [cell.record["value"] for cell in series]
            if self.bars:
                width = 0.8 / len(colours)
                xs = [x - 0.4 + (number + 0.5) * width for x in xs]
                drawn[name] = axes.bar(xs, ys, width, color=colour, hatch=hatch, edgecolor="white")
            else:
                (drawn[name],) = axes.plot(xs, ys, color=colour, marker=marker, linestyle=dashes)
            for x, y, cell in zip(xs, ys, series, strict=True):
                offset = (0, 5)
                if (error := cell.record.get("std", "")) != "":
                    axes.errorbar(x, y, error, color=colour, elinewidth=1, capsize=3)
                    offset = (8, 3)  # clear of the bars
                axes.annotate(
                    cell.mark, (x, y), offset, textcoords="offset points", ha="center", c=colour
                )
        ticks = ticks[:: -(-len(ticks) // _MOST_TICKS)]
        axes.set_xticks([places[x] for x in ticks], [f"{x:,.10g}" for x in ticks])
        axes.set(xlabel=self.x_label, ylabel=self.y_label, ymargin=0.15, axisbelow=True)
        axes.grid(axis="y", color="0.9")
        axes.spines[["top", "right"]].set_visible(False)
        return drawn


def _wrap(text: str, width: float) -> list[str]:
    """Break text into lines as wide as `width` Latin letters. A CJK character takes two."""
    wide_share = len(_CJK.findall(text)) / max(len(text), 1)
    return textwrap.wrap(text, int(width / (1 + wide_share)), break_on_hyphens=False)


def _draw_nothing(axes: Axes) -> None:
    axes.set_axis_off()
    axes.text(0.5, 0.5, NOT_AVAILABLE, ha="center", va="center", fontsize=20, color="0.4")


@cache
def _style() -> dict[str, Any]:
    """DejaVu Sans comes with matplotlib, and covers Latin, Greek, Cyrillic and Vietnamese."""
    from matplotlib.font_manager import fontManager
    from noto_cjk_sans_jp_regular import FONT_PATH

    fontManager.addfont(str(FONT_PATH))
    return {
        "font.family": ["DejaVu Sans", "Noto Sans CJK JP"],
        "font.size": 9,
        "axes.titlesize": 9,
        "text.parse_math": False,
        "axes.formatter.useoffset": False,
        "lines.markersize": 5,
    }
