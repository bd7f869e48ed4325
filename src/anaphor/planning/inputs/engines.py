"""What the jobs read of a row that is a user's engine."""

import re
from pathlib import Path

from anaphor.core.formats import Record
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.systems.registry import SYSTEMS

_MODELS = ("model", "reranker")
_WITH_A_FOLDER = {name for name in SYSTEMS if not SYSTEMS[name].reranks}


def engine_rows(plan: Plan) -> str:
    """Return a pattern for the names of such rows."""
    rows = (Run.parse("", name) for name in sorted(plan.experiment.all_rows))
    names = (re.escape(row.name) for row in rows if row.engine and not row.is_output)
    return "|".join(names) or "(?!)"


def engine_options(plan: Plan, row: Run) -> Record:
    """Return the `Options` that open a row's engine."""
    options = plan.files.engine(row.name)
    return plan.languages(row.corpus) | options | _own_folders(plan, row.corpus, options)


def engine_files(plan: Plan, row: Run) -> list[str]:
    """Return its prompt, its clusters, and its models where they are on this disk or made here."""
    options = plan.files.engine(row.name)
    folders = filter(None, map(options.get, _MODELS))
    members = sorted(path for folder in folders for path in plan.files.members(folder))
    own = _own_folders(plan, row.corpus, options).values()
    return [*filter(None, [options.get("prompt"), options.get("clusters")]), *members, *own]


def _own_folders(plan: Plan, corpus: str, options: Record) -> dict[str, str]:
    """Return the folder of each model that is named as a run of the experiment."""
    folders = {}
    for key in ("reranker",) if "server" in options else _MODELS:
        name = options.get(key, "")
        if name.partition("+")[0] in _WITH_A_FOLDER and not Path(name).exists():
            folders[key] = plan.paths.model(corpus, plan.runs.named(corpus, name).name)
    return folders
