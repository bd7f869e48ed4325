"""Tables, figures and the report."""

from anaphor.core.registry import Registry
from anaphor.planning.plan import Plan
from anaphor.report.target import Target

TABLES: Registry[Target] = Registry(
    "table",
    {
        **{f"table{n}": f"anaphor.report.vu.table{n}:TABLE{n}" for n in range(1, 12)},
        **{f"cataphora-table{n}": f"anaphor.report.wong.table{n}:TABLE{n}" for n in range(1, 11)},
        "table-context": "anaphor.report.context:TABLE_CONTEXT",
        "table-context-use": "anaphor.report.context_use:TABLE_CONTEXT_USE",
        "table-aligned-head": "anaphor.report.aligned_head:TABLE_ALIGNED_HEAD",
    },
)
FIGURES: Registry[Target] = Registry(
    "figure",
    {
        "figure1": "anaphor.report.vu.attention:FIGURE1",
        "figure2": "anaphor.report.vu.attention:FIGURE2",
        "figure3": "anaphor.report.vu.figure3:FIGURE3",
        "figure4": "anaphor.report.vu.nbest:FIGURE4",
        "figure5": "anaphor.report.vu.nbest:FIGURE5",
        "figure6": "anaphor.report.vu.figure6:FIGURE6",
        "cataphora-figure1": "anaphor.report.wong.resolution:FIGURE1",
        "cataphora-figure2": "anaphor.report.wong.figure2:FIGURE2",
        "cataphora-figure3": "anaphor.report.wong.resolution:FIGURE3",
    },
)
PAGES: Registry[Target] = Registry("page", {"report": "anaphor.report.html:REPORT"})

EVERYTHING = "reproduce-all"
TARGETS = (EVERYTHING, *TABLES, *FIGURES, *PAGES)


def find_target(name: str) -> Target:
    return next(kind for kind in (TABLES, FIGURES, PAGES) if name in kind)[name]


def products(plan: Plan, target: str) -> dict[str, list[str]]:
    """Return the files of each table, figure and page that a target stands for."""
    everything = {name: [*plan.paths.table(name).values()] for name in TABLES}
    everything |= {name: [*plan.paths.figure(name).values()] for name in FIGURES}
    everything |= {"report": [plan.paths.report()]}
    if target in (EVERYTHING, "report"):
        return everything
    return {name: files for name, files in everything.items() if name == target}


def target_files(plan: Plan, target: str) -> list[str]:
    """Return a target's products and what they are made from. Without the latter, a table that
    came with the checkout would pass for one that was computed here."""
    made = products(plan, target)
    needed = (path for name in made for path in find_target(name).needs(plan))
    return list(dict.fromkeys([*(path for files in made.values() for path in files), *needed]))


def report_files(plan: Plan) -> list[str]:
    """Return what the report reads."""
    return [path for path in target_files(plan, "report") if path != plan.paths.report()]
