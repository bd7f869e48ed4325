"""The losses that training logged, for the page to draw."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from anaphor.core.formats import Record
from anaphor.experiment.run_name import WARM_START, Run
from anaphor.planning.plan import Plan
from anaphor.training.history import METRICS_LOG

MOST_POINTS = 60

_SETS = {"valid": "validation", "train": "training"}


def learning_curves(
    plan: Plan, runs: Iterable[Run], colours: Mapping[str, str]
) -> dict[str, list[dict[str, Any]]]:
    """Return each corpus's curves: of the models behind `runs`, and of those they start from.

    Other folders under runs/ may be left from earlier settings.
    """
    curves: dict[str, list[dict[str, Any]]] = {}
    models = dict.fromkeys(
        model for run in runs for model in _lineage(plan, plan.seeds.shown(run).trained)
    )

    def is_variant(run: Run) -> bool:
        return run != plan.seeds.shown(Run(run.corpus, run.system))

    for run in sorted(models, key=is_variant):
        log = Path(plan.paths.curves(run.corpus, run.name))
        if log.is_file() and (history := [*METRICS_LOG.read_lines(log)]):
            warming_up = run.system == WARM_START
            curves.setdefault(run.corpus, []).append(
                {
                    "label": f"Warm start: {run.label}" if warming_up else run.label,
                    "colour": colours[run.entry.label],
                    "shown": not (is_variant(run) or warming_up),
                    "losses": _losses(history),
                }
            )
    return curves


def _lineage(plan: Plan, run: Run | None) -> Iterator[Run]:
    while run:
        yield run
        run = plan.runs.start(run)


def _losses(history: Sequence[Record]) -> dict[str, list[tuple[int, float]]]:
    kept = {round(n * (len(history) - 1) / (MOST_POINTS - 1)) for n in range(MOST_POINTS)}
    losses: dict[str, list[tuple[int, float]]] = {}
    for record in (history[number] for number in sorted(kept)):
        for key, name in _SETS.items():
            for loss, value in record.get(key, {}).items():
                if math.isfinite(value):
                    point = record["update"], round(value, 4)
                    losses.setdefault(f"{loss}, {name} set", []).append(point)
    return losses
