"""The name of every table, figure and page, and the plan that can build them."""

from collections.abc import Mapping
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.registry import Registry
from anaphor.core.validation import under
from anaphor.experiment.schema import Experiment
from anaphor.planning.plan import Plan, Target


def _addresses(package: str, modules: Mapping[str, str], prefix: str = "") -> dict[str, str]:
    """`modules` gives the module of each target, which holds it under its name in capitals."""
    return {
        prefix + name: f"anaphor.report.{package}.{module}:{name.upper()}"
        for name, module in modules.items()
    }


OF_VU = _addresses(
    "vu",
    {
        "table1": "table1",
        "table2": "table2",
        "table3": "table3",
        "table4": "table4",
        "table5": "table5",
        "table6": "sweeps",
        "table7": "table7",
        "table8": "table8",
        "table9": "sweeps",
        "table10": "table10",
        "table11": "table11",
        "figure1": "attention",
        "figure2": "attention",
        "figure3": "sweeps",
        "figure4": "sweeps",
        "figure5": "figure5",
        "figure6": "sweeps",
    },
)
OF_WONG = _addresses(
    "wong",
    {
        "table1": "corpus_sizes",
        "table2": "pronoun_counts",
        "table3": "han_tables",
        "table4": "han_tables",
        "table5": "han_tables",
        "table6": "suite_tables",
        "table7": "corpus_sizes",
        "table8": "han_tables",
        "table9": "suite_tables",
        "table10": "table10",
        "figure1": "pronoun_counts",
        "figure2": "figure2",
        "figure3": "pronoun_counts",
    },
    prefix="cataphora-",
)
TARGETS = {
    **OF_VU,
    **OF_WONG,
    "table-context": "anaphor.report.past_and_future:TABLE_CONTEXT",
    "table-context-use": "anaphor.report.context_use:TABLE_CONTEXT_USE",
    "table-aligned-head": "anaphor.report.aligned_head:TABLE_ALIGNED_HEAD",
    "report": "anaphor.report.html.page:REPORT",
    "report-built": "anaphor.report.html.page:REPORT_BUILT",
}
_DECLARED = "anaphor.report.rows_by_metric:DECLARED_TABLE"


def load_plan(config: Mapping[str, Any]) -> Plan:
    """Plan the experiment of config.yaml, with `config` overriding that file."""
    return Plan(config, _targets)


def _targets(experiment: Experiment) -> Registry[Target]:
    own = {
        name: table if isinstance(table, str) else _DECLARED
        for name, table in experiment.tables.items()
    }
    figures = {}
    for name, table in experiment.declared_tables.items():
        if table.changes:
            own[name] = "anaphor.report.declared_changes:TABLE"
            figures[name.replace("table", "figure", 1)] = "anaphor.report.declared_changes:FIGURE"
    targets: Registry[Target] = Registry("target", TARGETS | own | figures, Target)
    for name in own:
        with under("tables", name):
            if name in TARGETS or targets[name].kind != "table":
                cause = "this is no table, or anaphor has one of this name"
                raise AnaphorError(cause, "Choose another name, or the address of a table")
    return targets
