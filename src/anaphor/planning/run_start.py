"""What happens once Snakemake has chosen its jobs, before the first one starts."""

import logging
import os
from pathlib import Path
from typing import Any

from anaphor.core.formats import Record
from anaphor.core.gpus import visible_gpus
from anaphor.core.receipts import Job, mark_superseded
from anaphor.experiment.machine import workflow_folder
from anaphor.experiment.run_name import WARM_START, Run
from anaphor.model.speed.process import limit_spinning
from anaphor.planning.earlier_models import EarlierModels
from anaphor.planning.plan import Plan
from anaphor.planning.preflight import gpu_hours, preflight
from anaphor.stages.messages import WORKFLOW, MessageWriter


def start_run(
    plan: Plan, workflow: Any, earlier: EarlierModels, uses_conda: bool, log: logging.Logger
) -> None:
    """Give the jobs their environment, tell `anaphor run` of them, and guard what they replace.

    Of `workflow.dag`, this uses only what Snakemake publishes for its scheduler plugins.
    """
    limit_spinning()
    os.environ.update(slurm_variables())
    jobs = [job for job in workflow.dag.needrun_jobs() if job.log]  # others only name a target
    MessageWriter(WORKFLOW).write(
        planned=[_described(plan, workflow.dag, job) for job in jobs],
        cores=workflow.cores if workflow.local_exec else None,
        gpus=len(visible_gpus()) if workflow.local_exec else None,
    )
    outputs = [str(path) for job in jobs for path in job.output]
    if any(job.name == "train" for job in jobs):
        log.warning(preflight(plan, outputs, uses_conda, stale=outputs))
    if count := earlier.keep(outputs):
        log.warning(
            f"To make again: {count} finished model(s). "
            f"Any that comes out differently is kept in {earlier.folder}."
        )
    for job in jobs:
        if job.name in ("table", "figure"):
            mark_superseded(Path(job.output[0]))


def slurm_variables() -> dict[str, str]:
    """Inside a job, the Slurm executor removes SLURM_CONF before it calls srun, which then cannot
    find a cluster whose settings lie in an unusual place. These bring in our `srun`, which puts it
    back."""
    conf, path = os.environ.get("SLURM_CONF"), os.environ["PATH"]
    if not conf or "ANAPHOR_SLURM_PATH" in os.environ:
        return {}
    ours_first = f"{workflow_folder() / 'workflow_scripts/bin'}{os.pathsep}{path}"
    return {"ANAPHOR_SLURM_CONF": conf, "ANAPHOR_SLURM_PATH": path, "PATH": ours_first}


def _described(plan: Plan, dag: Any, job: Job) -> Record:
    """Return the fields of the display's `Job`."""
    wildcards = dict(job.wildcards.items())
    fields = {
        "id": job.jobid,
        "rule": job.name,
        "wildcards": wildcards,
        "log": job.log[0],
        "threads": job.threads,
        "gpus": job.resources.get("gpu") or 0,
        "after": [earlier.jobid for earlier in dag.job_dependencies(job)],
    }
    if "run" not in wildcards:
        return fields
    run = Run.parse(wildcards["corpus"], wildcards["run"])
    label = run.label
    if run.system == WARM_START:
        label = label.replace(run.entry.label, "warm start", 1)
    return fields | {"system": label, "size": gpu_hours(plan, run) if job.name == "train" else 0}
