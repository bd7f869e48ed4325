import os
import re
from dataclasses import asdict
from functools import cache

from snakemake.exceptions import WorkflowError

from anaphor.core.errors import AnaphorError
from anaphor.core.receipts import mark_superseded
from anaphor.evaluation import METRICS
from anaphor.experiment.schema import OUTPUT, OUTPUT_NAME, READ_SPLITS, SUITE_NAME, suite_split
from anaphor.model.speed.process import limit_spinning
from anaphor.planning import pronoun_inputs, snakemake_internals as internals
from anaphor.planning.earlier_models import EarlierModels
from anaphor.planning.faults import describe_faults, find_faults
from anaphor.planning.launcher import obey_launcher
from anaphor.planning.local_jobs import fork_local_jobs
from anaphor.planning.preflight import preflight
from anaphor.planning.progress.events import tell_launcher
from anaphor.planning.resources import Needs
from anaphor.planning.rule_inputs import RuleInputs
from anaphor.planning.slurm import pass_on_slurm_conf
from anaphor.planning.staleness import force_stale_jobs
from anaphor.planning.targets import EVERYTHING, page_needs, target_files, target_needs
from anaphor.planning.tools import environment, fetched, tools
from anaphor.report import load_plan
from anaphor.stages.folder_lock import share_folder

try:
    plan = load_plan(config)  # config.yaml, overridden by --config
except AnaphorError as error:
    raise WorkflowError(str(error)) from None
limit_spinning()
obey_launcher(workflow.is_main_process)
share_folder(workflow.is_main_process)
internals.find_locks_in_any_folder()
force_stale_jobs()
fork_local_jobs(workflow)
tell_launcher(workflow, plan)
pass_on_slurm_conf()
paths, inputs, needs = plan.paths, RuleInputs(plan), Needs(plan, workflow.resource_settings.cores)
earlier_models = EarlierModels(paths)
# Scripts read the machine's settings from here, not from params, so a change reruns nothing.
config.update(plan.machine.model_dump(mode="json"))


wildcard_constraints:
    corpus="[^/]+",
    run="[^/]+",
    split="[a-z0-9_-]+",
    suite=SUITE_NAME,
    metric="[^/]+",
    back=r"\d+",
    ahead=r"\d+",
    side="src|tgt",
    shard=r"\d+",


for target in (EVERYTHING, *plan.targets):

    rule:
        """Build a table, figure or page, with all that it is made from."""
        name:
            target
        input:
            lambda job, target=target: target_files(plan, target),


rule prepare:
    """Take every corpus from its raw files to the arrays that training reads."""
    input:
        lambda job: plan.prepared_files(),


include: "rules/common.smk"
include: "rules/fetch.smk"
include: "rules/corpus.smk"
include: "rules/annotate.smk"
include: "rules/encode.smk"
include: "rules/pronouns.smk"
include: "rules/fairseq.smk"
include: "rules/train.smk"
include: "rules/decode.smk"
include: "rules/engines.smk"
include: "rules/aligned_head.smk"
include: "rules/resolve.smk"
include: "rules/context.smk"
include: "rules/score.smk"
include: "rules/report.smk"
