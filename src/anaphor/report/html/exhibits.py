"""Tables and figures as the page shows them."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass

from anaphor.planning.plan import Plan
from anaphor.report.provenance import is_as_published
from anaphor.report.published.papers import PublishedTable
from anaphor.report.table import Table

MOST_PIXELS = 1600  # of a figure's width or height

_PIXELS_TO_A_POINT = 2  # figures are drawn at 200 dots an inch, and a page has about 100


@dataclass(frozen=True)
class TableExhibit:
    name: str
    table: Table
    published: PublishedTable
    beside: dict[tuple[str, str, str], str]  # the published value, by heading, row and column
    borrowed: dict[str, str]  # the paper's corpus that stands beside each corpus that differs

    @classmethod
    def of(cls, plan: Plan, name: str, table: Table, published: PublishedTable) -> TableExhibit:
        beside, borrowed = {}, {}
        for cell in table.cells:
            if value := published.beside(cell.record):
                corpus, text = str(cell.record["corpus"]), value.text
                if not (value.corpus == corpus and is_as_published(plan, corpus)):
                    borrowed[corpus], text = value.corpus, f"≠ {text}"
                beside[cell.section, cell.row, cell.column] = text
        return cls(name, table, published, beside, borrowed)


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
