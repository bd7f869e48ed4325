"""The live display: each running job, each stage's count, and the time for the whole run."""

import time
from collections import Counter

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from anaphor.core.progress import clock
from anaphor.planning.progress.jobs import STAGES, Job
from anaphor.planning.progress.run_state import RunState

_MOST_ROWS = 12
_BAR = 12


def display(state: RunState) -> RenderableType:
    """Draw the run as it stands."""
    if not state.has_plan:
        return Text(f"planning, {clock(time.time() - state.began)}", "dim")
    running = sorted(state.running, key=lambda job: job.begun is None)
    rows = Table.grid(
        Column(no_wrap=True),
        Column(no_wrap=True),
        Column(no_wrap=True),
        Column(no_wrap=True, ratio=1),
        padding=(0, 2),
        expand=True,
    )
    for job in running[:_MOST_ROWS]:
        rows.add_row(*_row(job))
    if more := running[_MOST_ROWS:]:
        queued = sum(job.begun is None for job in more)
        rows.add_row(Text(f"and {len(more)} more, {queued} of them queued", "dim"))
    summary = state.summary() + ("; stopping once the jobs have saved" if state.is_stopping else "")
    return Group(Text(), rows, _stages(state), Text(summary, "bold"))


def _row(job: Job) -> list[RenderableType]:
    named: list[RenderableType] = [Text(job.subject, "cyan"), Text(job.activity)]
    if job.begun is None:
        return [*named, Text("queued", "dim")]
    progress, elapsed = job.progress, Text(clock(time.time() - job.begun), "dim")
    if progress is None:
        return [*named, elapsed]
    bar = ProgressBar(progress.total, progress.done, _BAR) if progress.total else elapsed
    return [*named, bar, Text(", ".join(filter(None, [progress.count, progress.detail])))]


def _stages(state: RunState) -> Text:
    jobs = state.jobs.values()
    planned = Counter(job.stage for job in jobs)
    done = Counter(job.stage for job in jobs if job.finished is not None)
    return Text("  ").join(
        Text(f"{name} {done[name]}/{total}", "green" if done[name] == total else "dim")
        for name in STAGES
        if (total := planned[name])
    )
