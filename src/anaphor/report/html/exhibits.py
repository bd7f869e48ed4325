"""Tables and figures as the page shows them."""

import base64
import io
from typing import Any

from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.provenance import is_as_published
from anaphor.report.published.papers import published_table
from anaphor.report.table import Table

MOST_PIXELS = 1600  # of a figure's width or height

_PIXELS_TO_A_POINT = 2  # figures are drawn at 200 dots an inch, and a page has about 100


def table_exhibit(plan: Plan, name: str, table: Table) -> dict[str, Any]:
    """Return a table with what the paper has to say on it.

    `beside` has the published value by heading, row and column, and `borrowed` the paper's corpus
    for each of ours that differs from it.
    """
    published, beside, borrowed = published_table(name), {}, {}
    for cell in table.cells:
        if value := published.beside(cell.record):
            corpus, text = cell.record["corpus"], value.text
            if not (value.corpus == corpus and is_as_published(plan, corpus)):
                borrowed[corpus], text = value.corpus, f"≠ {text}"
            beside[cell.section, cell.row, cell.column] = text
    metrics = {cell.record.get("metric") for cell in table.cells if cell.text != NOT_AVAILABLE}
    caveats = [text for metric, text in published.caveats_by_metric.items() if metric in metrics]
    return {
        "name": name,
        "table": table,
        "published": published,
        "beside": beside,
        "borrowed": borrowed,
        "caveats": [*caveats, *published.caveats],
    }


def figure_exhibit(plan: Plan, name: str) -> dict[str, Any]:
    """Return a built figure as a data address, with the size at which it is shown."""
    from PIL import Image

    with Image.open(plan.paths.figure(name)["png"]) as image:
        width, height = (round(side / _PIXELS_TO_A_POINT) for side in image.size)
        image.thumbnail((MOST_PIXELS, MOST_PIXELS))
        image.convert("RGB").save(packed := io.BytesIO(), "webp", quality=90)
    address = f"data:image/webp;base64,{base64.b64encode(packed.getvalue()).decode()}"
    return {"name": name, "address": address, "width": width, "height": height}
