"""Tables, figures and the report. Each is one `Target`, and its name stands here alone."""

from collections.abc import Mapping
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.registry import Registry
from anaphor.core.validation import under
from anaphor.experiment.schema import Experiment
from anaphor.planning.plan import Plan, Target

OF_VU = {
    **{f"table{n}": f"anaphor.report.vu.table{n}:TABLE{n}" for n in range(1, 12)},
    "figure1": "anaphor.report.vu.attention:FIGURE1",
    "figure2": "anaphor.report.vu.attention:FIGURE2",
    "figure3": "anaphor.report.vu.figure3:FIGURE3",
    "figure4": "anaphor.report.vu.nbest:FIGURE4",
    "figure5": "anaphor.report.vu.nbest:FIGURE5",
    "figure6": "anaphor.report.vu.figure6:FIGURE6",
}
OF_WONG = {
    **{f"cataphora-table{n}": f"anaphor.report.wong.table{n}:TABLE{n}" for n in range(1, 11)},
    "cataphora-figure1": "anaphor.report.wong.resolution:FIGURE1",
    "cataphora-figure2": "anaphor.report.wong.figure2:FIGURE2",
    "cataphora-figure3": "anaphor.report.wong.resolution:FIGURE3",
}
TARGETS = {
    **OF_VU,
    **OF_WONG,
    "table-context": "anaphor.report.past_and_future:TABLE_CONTEXT",
    "table-context-use": "anaphor.report.context_use:TABLE_CONTEXT_USE",
    "table-aligned-head": "anaphor.report.aligned_head:TABLE_ALIGNED_HEAD",
    "report": "anaphor.report.html:REPORT",
    "report-built": "anaphor.report.html:REPORT_BUILT",
}
_DECLARED = "anaphor.report.rows_by_metric:DECLARED_TABLE"


def load_plan(config: Mapping[str, Any]) -> Plan:
    """Plan the experiment of config.yaml, with `config` overriding that file."""
    return Plan(config, _targets)


def _targets(experiment: Experiment) -> Registry[Target]:
    own = {n: each if isinstance(each, str) else _DECLARED for n, each in experiment.tables.items()}
    figures = {}
    for name, table in experiment.declared_tables.items():
        if table.changes:
            own[name] = "anaphor.report.own_changes:TABLE"
            figures[name.replace("table", "figure", 1)] = "anaphor.report.own_changes:FIGURE"
    targets: Registry[Target] = Registry("target", TARGETS | own | figures, Target)
    for name in own:
        with under("tables", name):
            if name in TARGETS or targets[name].kind != "table":
                cause = "this is no table, or anaphor has one of this name"
                raise AnaphorError(cause, "Choose another name, or the address of a table")
    return targets
