"""What the jobs read of a row that is a user's engine."""

import re

from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan


def engine_rows(plan: Plan) -> str:
    """Return a pattern for the names of such rows."""
    rows = (Run.parse("", name) for name in sorted(plan.experiment.all_rows))
    names = (re.escape(row.name) for row in rows if row.engine and not row.is_output)
    return "|".join(names) or "(?!)"


def engine_files(plan: Plan, row: str) -> list[str]:
    """Return its prompt, its clusters and the files of its models, where they are on this disk."""
    options = plan.files.engine(row)
    folders = filter(None, [options["model"], options.get("reranker")])
    members = (path for folder in folders for path in plan.files.members(folder))
    return [*filter(None, [options.get("prompt"), options.get("clusters")]), *sorted(members)]
