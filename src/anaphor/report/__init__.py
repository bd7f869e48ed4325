"""Tables and figures."""

from anaphor.core.registry import Registry
from anaphor.pipeline.plan import Plan
from anaphor.report.target import Target

TABLES: Registry[Target] = Registry(
    "table",
    {
        "table1": "anaphor.report.table1:TABLE1",
        "table3": "anaphor.report.table3:TABLE3",
    },
)
FIGURES: Registry[Target] = Registry(
    "figure",
    {
        "figure1": "anaphor.report.attention:FIGURE1",
        "figure2": "anaphor.report.attention:FIGURE2",
    },
)
EVERYTHING = "reproduce-all"
TARGETS = (EVERYTHING, *TABLES, *FIGURES)


def products(plan: Plan, target: str) -> dict[str, list[str]]:
    """Return the files of each table and figure that a target stands for."""
    tables = {name: plan.paths.table(name) for name in TABLES}
    figures = {name: plan.paths.figure(name) for name in FIGURES}
    return {
        name: list(files.values())
        for name, files in (tables | figures).items()
        if target in (name, EVERYTHING)
    }


def target_files(plan: Plan, target: str) -> list[str]:
    """Return a target's products and what they are made from. Without the latter, a table that
    came with the checkout would pass for one that was computed here."""
    return [
        path
        for name, files in products(plan, target).items()
        for path in (*files, *(TABLES if name in TABLES else FIGURES)[name].needs(plan))
    ]
