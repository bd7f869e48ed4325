"""The page of `compare` and `probe`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from anaphor import __version__
from anaphor.report.colours import system_colours
from anaphor.report.html.browser import browser_sample, plain_lines
from anaphor.report.html.rendering import render
from anaphor.report.table import plural

if TYPE_CHECKING:
    from anaphor.report.comparison.summary import Summary


def comparison_page(summary: Summary) -> str:
    """Return it as HTML. The systems of a probe are one model's conditions."""
    comparison = summary.comparison
    colours, lines = system_colours(comparison.outputs), [*plain_lines(comparison.documents)]
    names = [
        " · ".join(filter(None, [domain, document.id]))
        for document, domain in zip(comparison.documents, summary.domains, strict=True)
        if document.scored
    ]
    return render(
        "comparison.html",
        summary=summary,
        systems=plural(len(comparison.outputs), "system"),
        colours=colours,
        samples=[browser_sample(comparison, lines, names, colours)],
        version=__version__,
    )
