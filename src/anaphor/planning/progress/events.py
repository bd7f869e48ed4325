"""In Snakemake's process: telling `anaphor run` of its jobs, in a researcher's words."""

from __future__ import annotations

import logging
import os
from typing import Any

from anaphor.core.formats import Record
from anaphor.core.gpus import visible_gpus
from anaphor.experiment.run_name import WARM_START, Run
from anaphor.planning.plan import Plan
from anaphor.planning.preflight import gpu_hours
from anaphor.planning.snakemake_internals import Workflow, follow_events
from anaphor.stages.notes import FOLDER_VARIABLE, WORKFLOW, NoteWriter


def tell_launcher(workflow: Workflow, plan: Plan) -> None:
    if FOLDER_VARIABLE not in os.environ:
        return
    notes = NoteWriter(WORKFLOW)

    def tell(**event: Any) -> None:
        if "planned" in event:
            event["planned"] = [job | _described(plan, job) for job in event["planned"]]
            event["gpus"] = event["cores"] and len(visible_gpus())
        notes.write(**event)

    if follow_events(workflow, tell):
        logging.getLogger("anaphor").addHandler(notes)


def _described(plan: Plan, job: Record) -> Record:
    wildcards = job["wildcards"]
    if "run" not in wildcards:
        return {}
    run = Run.parse(wildcards["corpus"], wildcards["run"])
    label = run.label
    if run.system == WARM_START:
        label = label.replace(run.entry.label, "warm start", 1)
    return {"system": label, "size": gpu_hours(plan, run) if job["rule"] == "train" else 0}
