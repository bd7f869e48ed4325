"""Tables and figures as the page shows them."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass

from anaphor.planning.plan import Plan
from anaphor.report.provenance import is_as_published
from anaphor.report.published import PublishedTable
from anaphor.report.table import Cell, Table

MOST_PIXELS = 1600  # of a figure's width or height

_PIXELS_TO_A_POINT = 2  # figures are drawn at 200 dots an inch, and a page has about 100


@dataclass(frozen=True)
class Pair:
    """A cell of ours, and the paper's value for it if there is one."""

    ours: Cell
    published: str
    comparable: bool


@dataclass(frozen=True)
class TableExhibit:
    """`sections` maps a heading, a row and a column to a pair."""

    name: str
    table: Table
    published: PublishedTable
    columns: Sequence[str]
    sections: dict[str, dict[str, dict[str, Pair]]]
    borrowed: dict[str, str]  # the paper's corpus that stands beside each corpus that differs

    @classmethod
    def of(cls, plan: Plan, name: str, table: Table, published: PublishedTable) -> TableExhibit:
        sections: dict[str, dict[str, dict[str, Pair]]] = {}
        borrowed = {}
        for cell in table.cells:
            pair = Pair(cell, "", comparable=False)
            if value := published.beside(cell.record):
                corpus = str(cell.record["corpus"])
                pair = Pair(
                    cell, value.text, value.corpus == corpus and is_as_published(plan, corpus)
                )
                if not pair.comparable:
                    borrowed[corpus] = value.corpus
            sections.setdefault(cell.section, {}).setdefault(cell.row, {})[cell.column] = pair
        columns = list(dict.fromkeys(cell.column for cell in table.cells))
        return cls(name, table, published, columns, sections, borrowed)

    @property
    def joined(self) -> bool:
        return any(self.published.beside(cell.record) for cell in self.table.cells)


@dataclass(frozen=True)
class FigureExhibit:
    name: str
    address: str
    width: int
    height: int

    @classmethod
    def of(cls, plan: Plan, name: str) -> FigureExhibit:
        from PIL import Image

        with Image.open(plan.paths.figure(name)["png"]) as image:
            width, height = (round(side / _PIXELS_TO_A_POINT) for side in image.size)
            image.thumbnail((MOST_PIXELS, MOST_PIXELS))
            image.convert("RGB").save(packed := io.BytesIO(), "webp", quality=90)
        address = f"data:image/webp;base64,{base64.b64encode(packed.getvalue()).decode()}"
        return cls(name, address, width, height)
