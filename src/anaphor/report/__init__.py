"""Tables and figures."""

from anaphor.core.registry import Registry
from anaphor.pipeline.layout import Layout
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


def target_files(paths: Layout) -> dict[str, list[str]]:
    """Return the files of each named target."""
    tables = {name: paths.table(name) for name in TABLES}
    figures = {name: paths.figure(name) for name in FIGURES}
    return {name: list(files.values()) for name, files in (tables | figures).items()}
