import os
import re
from dataclasses import asdict
from functools import cache

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from anaphor.annotators.cohesion import has_wordnet
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import WindowSettings
from anaphor.evaluation import METRICS
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import OUTPUT, OUTPUT_NAME, READ_SPLITS, SUITE_NAME, suite_split
from anaphor.planning.check import check_experiment
from anaphor.planning.earlier_models import EarlierModels
from anaphor.planning.run_start import start_run
from anaphor.planning.inputs import corpora, engines, metrics, pronouns, runs
from anaphor.planning.resources import Needs
from anaphor.planning.staleness import Receipts
from anaphor.planning.targets import EVERYTHING, page_needs, target_files, target_needs
from anaphor.planning.tools import environment, fetched, tools
from anaphor.report.targets import load_plan
from anaphor.stages.experiment_lock import lock_experiment
from anaphor.stages.score import next_attempt

try:
    plan = load_plan(config)  # config.yaml, overridden by --config
except AnaphorError as error:
    raise WorkflowError(str(error)) from None
paths = plan.paths
needs = Needs(plan, workflow.resource_settings.cores)
receipts = Receipts(plan, rules, workflow.is_main_process)
earlier_models = EarlierModels(paths)
uses_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
# Scripts read the machine's settings from here, not from params, so a change reruns nothing.
config |= plan.machine.model_dump(mode="json")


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


onstart:
    if not lock_experiment(plan.name):
        raise SystemExit(
            f"anaphor: another run of '{plan.name}', or a job that one has left, is still at work "
            "in this folder. Wait for it or stop it; the lock then goes by itself"
        )
    start_run(plan, workflow, earlier_models, uses_conda, logger)


onsuccess:
    for news in earlier_models.settle():
        logger.warning(news)


onerror:
    for news in earlier_models.settle():
        logger.warning(news)
